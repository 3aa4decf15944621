#pragma once

#include "ui/base/icons.h"
#include "ui/base/words.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace gs {

/// Plain text in one of the theme's colours. It never widens its parent: it wraps, or else is cut short.
class Label : public QLabel {
    Q_OBJECT

public:
    enum Style { Plain = 0, Bold = 1, Wrapped = 2 };

    explicit Label(const QString& text = {}, Tint tint = &Theme::text, int style = Plain);

    void setTint(Tint tint);
    /// Sets the text, and hides the label if there is none.
    void showText(const QString& text);
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Tint m_tint;
};

/// A path keeps its end, and other text its beginning.
Qt::TextElideMode elisionFor(const QString& text);

/// Gives a widget its name for screen readers, by which tests find it too.
template <class Widget>
Widget* named(const QString& name, Widget* widget)
{
    widget->setObjectName(name);
    widget->setAccessibleName(name);
    return widget;
}

/// Takes whatever width is left over. A screen reader reads its text, so the name is only for tests.
Label* plainLabel(const QString& objectName, Tint tint = &Theme::mutedText, int style = Label::Plain);
/// Stands in the middle of an empty view, and says what to do.
Label* hintLabel(const QString& objectName, const QString& text);

/// The same words, for a view that paints itself.
void paintHint(QWidget& widget, const QString& text);

QToolButton* iconButton(const QString& icon, const QString& name, std::function<void()> onClick);
QToolButton* textButton(const QString& icon, const QString& text, std::function<void()> onClick);

/// A row of widgets, in which a null one is a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int margin = 0);
QVBoxLayout* columnIn(QWidget* parent, int margin = 0, int spacing = 0);

} // namespace gs
