#include "ui/base/dialogs.h"

#include "ui/base/controls.h"

namespace gs {
namespace {

constexpr const char* useName = "use";

QWidget* mainWindowOf(QWidget* widget)
{
    while (widget->parentWidget())
        widget = widget->parentWidget();
    return widget;
}

/// Qt's own dialog starts with columns too narrow for sizes and dates. The desktop's has none of these widgets.
void widenColumns(QFileDialog& dialog)
{
    constexpr int typeColumn = 2;
    for (const QTreeView* files : dialog.findChildren<QTreeView*>()) {
        files->header()->setStretchLastSection(false);
        files->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        files->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        files->header()->hideSection(typeColumn);
    }
    for (QListView* places : dialog.findChildren<QListView*>("sidebar"))
        places->setMinimumWidth(130);
}

/// Qt's own dialog is kept for the next use, because deleting it waits for the disk to take its settings.
/// The desktop's is not, because GTK's outgrows a small screen when it is shown again.
void putAway(QFileDialog& dialog, QWidget& mainWindow)
{
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    dialog.setParent(name ? &mainWindow : nullptr, dialog.windowFlags());
    if (!name)
        return dialog.deleteLater();
    // The completions would stay, or come back, over the window. The field takes them up again with the focus.
    name->completer()->popup()->hide();
    name->completer()->setWidget(nullptr);
    name->clearFocus();
    name->clear();
}

QFileDialog* fileDialogOf(QWidget& window)
{
    if (auto* known = window.findChild<QFileDialog*>())
        return known;
    auto* dialog = new QFileDialog(&window);
    dialog->resize(820, 520);
    widenColumns(*dialog);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& chosen) {
        if (dialog->acceptMode() == QFileDialog::AcceptSave)
            dialog->setDefaultSuffix(QRegularExpression("\\*\\.(\\w+)").match(chosen).captured(1));
    });
    return dialog;
}

} // namespace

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
    QWidget* mainWindow = mainWindowOf(parent);
    QFileDialog* dialog = fileDialogOf(*mainWindow);
    dialog->setParent(parent->window(), dialog->windowFlags());
    dialog->setAttribute(Qt::WA_Moved, false); // To be placed over its parent anew.
    dialog->setWindowTitle(title);
    dialog->setAcceptMode(mode);
    dialog->setFileMode(mode == QFileDialog::AcceptSave ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
    dialog->setNameFilter(filter.isEmpty() ? "All files (*)" : filter);
    const QFileInfo first(QFileInfo(mainWindow->windowFilePath()).dir().absoluteFilePath(start));
    dialog->setDefaultSuffix(mode == QFileDialog::AcceptSave ? first.suffix() : QString());
    dialog->setDirectory(first.isDir() ? first.filePath() : first.path());
    if (!first.isDir())
        dialog->selectFile(first.fileName());

    // The connections of this use go with it.
    delete dialog->findChild<QObject*>(useName);
    auto* use = new QObject(dialog);
    use->setObjectName(useName);
    QObject::connect(dialog, &QDialog::finished, use,
                     [=, asker = QPointer(parent), onChosen = std::move(onChosen)](int result) {
                         const QString file = dialog->selectedFiles().value(0);
                         putAway(*dialog, *mainWindow);
                         if (asker && result == QDialog::Accepted)
                             QMetaObject::invokeMethod(asker, std::bind_front(onChosen, file), Qt::QueuedConnection);
                     });
    QTimer::singleShot(0, use, [dialog] { dialog->open(); });
    return dialog;
}

void showFailure(QWidget* parent, const QString& title, const QString& text)
{
    auto* box = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Ok, parent->window());
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace gs
