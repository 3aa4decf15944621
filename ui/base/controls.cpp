#include "ui/base/controls.h"

namespace gs {

Label::Label(const QString& text, Tint tint, int style)
    : m_tint(tint)
{
    setTextFormat(Qt::PlainText);
    setText(text);
    setWordWrap(style & Wrapped);
    if (style & Bold) {
        QFont bold;
        bold.setBold(true);
        setFont(bold);
    }
}

void Label::setTint(Tint tint)
{
    m_tint = tint;
    update();
}

void Label::showText(const QString& text)
{
    setText(text);
    setHidden(text.isEmpty());
}

QSize Label::minimumSizeHint() const
{
    return {std::min(sizeHint().width(), 24), fontMetrics().height()};
}

bool Label::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || wordWrap() || sizeHint().width() <= width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), literal(text()), this);
    return true;
}

void Label::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(currentTheme().*m_tint);
    const QRect area = contentsRect();
    if (wordWrap())
        painter.drawText(area, alignment() | Qt::TextWordWrap, text());
    else
        painter.drawText(area, alignment(), fontMetrics().elidedText(text(), elisionFor(text()), area.width() + 1));
}

Qt::TextElideMode elisionFor(const QString& text)
{
    return text.section(' ', 0, 0).contains('/') ? Qt::ElideLeft : Qt::ElideRight;
}

Label* plainLabel(const QString& objectName, Tint tint, int style)
{
    auto* label = new Label({}, tint, style);
    label->setObjectName(objectName);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

Label* hintLabel(const QString& objectName, const QString& text)
{
    Label* label = plainLabel(objectName, &Theme::mutedText, Label::Wrapped);
    label->setText(text);
    label->setAlignment(Qt::AlignCenter);
    label->setContentsMargins(12, 4, 12, 4);
    return label;
}

void paintHint(QWidget& widget, const QString& text)
{
    QPainter painter(&widget);
    painter.setPen(currentTheme().mutedText);
    painter.drawText(widget.rect().adjusted(16, 4, -16, -4), Qt::AlignCenter | Qt::TextWordWrap, text);
}

QToolButton* iconButton(const QString& icon, const QString& name, std::function<void()> onClick)
{
    auto* button = named(name, new QToolButton);
    button->setIcon(themedIcon(icon));
    button->setToolTip(literal(name));
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, button, std::move(onClick));
    return button;
}

QToolButton* textButton(const QString& icon, const QString& text, std::function<void()> onClick)
{
    QToolButton* button = iconButton(icon, text, std::move(onClick));
    button->setText(text);
    button->setToolTip({});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int margin)
{
    auto* row = new QHBoxLayout;
    row->setContentsMargins(margin, margin, margin, margin);
    row->setSpacing(4);
    for (QWidget* widget : widgets) {
        if (widget)
            row->addWidget(widget);
        else
            row->addStretch();
    }
    return row;
}

QVBoxLayout* columnIn(QWidget* parent, int margin, int spacing)
{
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(spacing);
    return column;
}

} // namespace gs
