#pragma once

#include "ui/base/controls.h"

namespace gs {

struct Notice {
    enum class Kind { Tip, Warning, Error };
    struct Button {
        QString text;
        std::function<void()> action;
    };

    Kind kind = Kind::Tip;
    QString text;
    std::vector<Button> buttons;
};

/// A message above the picture, with what can be done about it. It interrupts nothing.
/// Each button is also one of its actions, for the keyboard to reach.
class NoticeBar : public QWidget {
    Q_OBJECT

public:
    explicit NoticeBar(const QString& name);

    /// A notice with no text hides the bar.
    void post(const Notice& notice);
    /// Hides a notice that has had its day, but not one that waits for an answer.
    void dismissUnlessOffering();
    /// Empty while hidden.
    QString text() const;

private:
    Tint tint() const;
    void paintEvent(QPaintEvent* event) override;

    Notice::Kind m_kind = Notice::Kind::Tip;
    QLabel* m_text;
    QHBoxLayout* m_buttons;
};

} // namespace gs
