#include "ui/panels/parts/controls.h"

#include "ui/session/text.h"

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

void openForm(QWidget* parent, const QString& title, QFormLayout* form, std::function<void()> onAccept)
{
    auto* dialog = named(title, new QDialog(parent->window()));
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(420);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QVBoxLayout* column = columnIn(dialog, 16, 14);
    form->setSpacing(8);
    column->addLayout(form);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, std::move(onAccept));
    dialog->open();
}

void askToSave(QWidget& window, const QString& what, std::function<void()> onSave, std::function<void()> onDiscard)
{
    auto* question = new QMessageBox(QMessageBox::Question, "GraphStep", "Save the changes to " + what + "?",
                                     QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question, &QMessageBox::finished, &window, [=](int answer) {
        if (answer == QMessageBox::Save)
            onSave();
        else if (answer == QMessageBox::Discard)
            onDiscard();
    });
    question->open();
}

QFileDialog* askForFile(QWidget* parent, const QString& title, QFileDialog::AcceptMode mode, const QString& start,
                        const QString& filter, std::function<void(const QString&)> onChosen)
{
    auto* dialog = new QFileDialog(parent->window(), title, start, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(mode);
    if (mode == QFileDialog::AcceptSave)
        dialog->setDefaultSuffix(QFileInfo(start).suffix());
    else
        dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(onChosen));
    QTimer::singleShot(0, dialog, qOverload<>(&QDialog::open));
    return dialog;
}

} // namespace gs
