#include "ui/base/dialogs.h"

#include "ui/base/controls.h"

namespace gs {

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
    auto* dialog = new QFileDialog(parent->window(), title, start, filter.isEmpty() ? "All files (*)" : filter);
    dialog->resize(820, 520);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(mode);
    if (mode == QFileDialog::AcceptSave) {
        dialog->setDefaultSuffix(QFileInfo(start).suffix());
        QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& chosen) {
            dialog->setDefaultSuffix(QRegularExpression("\\*\\.(\\w+)").match(chosen).captured(1));
        });
    } else {
        dialog->setFileMode(QFileDialog::ExistingFile);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(onChosen));
    QTimer::singleShot(0, dialog, qOverload<>(&QDialog::open));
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
