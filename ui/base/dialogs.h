#pragma once

#include <QFileDialog>

class QFormLayout;

namespace gs {

/// Opens a form with OK and Cancel, and returns at once.
void openForm(QWidget* parent, const QString& title, QFormLayout* form, std::function<void()> onAccept);
/// Asks whether to save the changes to `what`, and returns at once.
void askToSave(QWidget& window, const QString& what, std::function<void()> onSave, std::function<void()> onDiscard);
/// Opens a file dialog soon, so it can still be adjusted. `start` is a folder, or for saving a file whose suffix is the
/// default until a filter is chosen. A relative one starts in the folder of the main window's windowFilePath().
QFileDialog* askForFile(QWidget* parent, const QString& title, QFileDialog::AcceptMode mode, const QString& start,
                        const QString& filter, std::function<void(const QString&)> onChosen);

/// Shows a failure as plain text, and returns at once.
void showFailure(QWidget* parent, const QString& title, const QString& text);

} // namespace gs
