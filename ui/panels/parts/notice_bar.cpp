#include "ui/panels/parts/notice_bar.h"

namespace gs {

NoticeBar::NoticeBar(const QString& name)
    : m_text(new QLabel)
    , m_buttons(rowOf({}))
{
    named(name, this);
    m_text->setTextFormat(Qt::PlainText);
    m_text->setWordWrap(true);

    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    m_text->setMaximumHeight(fontMetrics().lineSpacing() * 7);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(36, 5, 6, 6);
    row->addWidget(m_text, 1);
    row->addLayout(m_buttons);
    row->addWidget(iconButton("close", "Dismiss", [this] { hide(); }));
    hide();
}

void NoticeBar::post(const Notice& notice)
{
    constexpr int longest = 2000;
    m_kind = notice.kind;
    m_text->setText(notice.text.left(longest));
    while (const QLayoutItem* item = m_buttons->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    for (QAction* action : actions()) {
        removeAction(action);
        action->deleteLater();
    }
    for (const Notice::Button& offer : notice.buttons) {
        connect(addAction(offer.text), &QAction::triggered, this, offer.action);
        auto* button = named(offer.text, new QPushButton(offer.text));
        connect(button, &QPushButton::clicked, this, offer.action);
        m_buttons->addWidget(button);
    }
    setHidden(notice.text.isEmpty());
    update();
}

void NoticeBar::dismissUnlessOffering()
{
    if (m_buttons->isEmpty())
        hide();
}

QString NoticeBar::text() const
{
    return isHidden() ? QString() : m_text->text();
}

Tint NoticeBar::tint() const
{
    return m_kind == Notice::Kind::Tip    ? &Theme::accent
        : m_kind == Notice::Kind::Warning ? &Theme::warning
                                          : &Theme::error;
}

void NoticeBar::paintEvent(QPaintEvent*)
{
    const Theme& theme = currentTheme();
    QPainter painter(this);
    painter.fillRect(rect(), mix(theme.surface, theme.*tint(), 0.1));
    painter.fillRect(0, height() - 1, width(), 1, mix(theme.surface, theme.*tint(), 0.35));
    themedIcon(m_kind == Notice::Kind::Tip ? "info" : "warning", tint()).paint(&painter, 10, height() / 2 - 9, 18, 18);
}

} // namespace gs
