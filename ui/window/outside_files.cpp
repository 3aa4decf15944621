#include "ui/window/outside_files.h"

#include "engine/tensor/text.h"
#include "ui/base/controls.h"
#include "ui/session/text.h"

namespace gs {

void askAboutOutsideFiles(QWidget& window, const Document& document, std::function<void(OutsideFiles)> onAnswer)
{
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle("Files Outside the Project");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(600, 270);

    auto* paths = named("Files outside the project", new QPlainTextEdit);
    paths->setReadOnly(true);
    paths->setTabChangesFocus(true);
    for (const std::filesystem::path& file : document.outsideFiles)
        paths->appendPlainText(qt(printable(file.string())));
    paths->moveCursor(QTextCursor::Start);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    const auto answer = std::make_shared<OutsideFiles>(OutsideFiles::Ask);
    const auto addAnswer = [&](const QString& text, OutsideFiles meaning) {
        QPushButton* button = named(QString(text).remove('&'), buttons->addButton(text, QDialogButtonBox::ActionRole));
        QObject::connect(button, &QPushButton::clicked, dialog, [=] {
            *answer = meaning;
            dialog->accept();
        });
        return button;
    };
    addAnswer("&Read Them", OutsideFiles::Read);
    QPushButton* safest = addAnswer("Open &Without Them", OutsideFiles::Skip);

    QVBoxLayout* column = columnIn(dialog, 16, 10);
    column->addWidget(new Label(pathText(document.request.file.filename()) + " asks for files outside its folder",
                                &Theme::text, Label::Bold | Label::Wrapped));
    column->addWidget(new Label("What they hold will be shown here, and may end up in results that you pass on. If the "
                                "project is somebody else's, allow only files that you expect.",
                                &Theme::text, Label::Wrapped));
    column->addWidget(paths, 1);
    column->addWidget(buttons);
    safest->setDefault(true);
    safest->setFocus();
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::finished, &window,
                     [answer, onAnswer = std::move(onAnswer)] { onAnswer(*answer); });
    dialog->open();
}

} // namespace gs
