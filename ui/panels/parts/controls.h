#pragma once

#include "ui/panels/parts/icons.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QToolButton>

class QFormLayout;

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

QToolButton* iconButton(const QString& icon, const QString& name, std::function<void()> onClick);
QToolButton* textButton(const QString& icon, const QString& text, std::function<void()> onClick);

/// A row of widgets, in which a null one is a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int margin = 0);
QVBoxLayout* columnIn(QWidget* parent, int margin = 0, int spacing = 0);

/// Opens a form with OK and Cancel, and returns at once.
void openForm(QWidget* parent, const QString& title, QFormLayout* form, std::function<void()> onAccept);
/// Asks whether to save the changes to `what`, and returns at once.
void askToSave(QWidget& window, const QString& what, std::function<void()> onSave, std::function<void()> onDiscard);
/// Opens a file dialog soon, so it can still be adjusted. `start` is a folder, or for saving a file whose suffix is the
/// default.
QFileDialog* askForFile(QWidget* parent, const QString& title, QFileDialog::AcceptMode mode, const QString& start,
                        const QString& filter, std::function<void(const QString&)> onChosen);

} // namespace gs
