#include "ui/panels/forms.h"

#include "engine/tensor/text.h"
#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/session/debug_session.h"
#include "ui/session/text.h"
#include "ui/tensors/feed_dialog.h"

namespace gs {
namespace {

QLineEdit* field(const QString& name, const QString& placeholder, const QString& pattern = ".*")
{
    auto* edit = named(name, new QLineEdit);
    edit->setPlaceholderText(placeholder);
    edit->setValidator(new QRegularExpressionValidator(QRegularExpression(pattern), edit));
    return edit;
}

QComboBox* choice(const QString& name, const QStringList& items)
{
    auto* box = named(name, new QComboBox);
    box->addItems(items);
    return box;
}

Label* note(const QString& text)
{
    return new Label(text, &Theme::mutedText, Label::Wrapped);
}

} // namespace

void askForBreakpoint(QWidget* parent, DebugSession& session, const QString& name, const std::vector<int>& replaced)
{
    QLineEdit* iteration = field("Iteration", "any", "[0-9, ]*");
    QComboBox* statistic = choice("Statistic", {"value", "min", "max", "mean", "absmax", "size"});
    QComboBox* comparison = choice("Comparison", {">", ">=", "<", "<=", "==", "!="});
    QLineEdit* number = field("Number", "no condition", "[-+.0-9a-z]*");
    auto* form = new QFormLayout;
    form->addRow("Stop after", new Label(name, &Theme::text, Label::Bold));
    form->addRow("In &iteration", iteration);
    form->addRow("", note("Counted from 0. For nested loops, the outermost first: 2, 5"));
    form->addRow("Only if", rowOf({statistic, comparison, number}));
    openForm(parent, "Breakpoint", form, [=, &session] {
        QString line = commandOn("break", name.toStdString());
        if (const QString numbers = iteration->text().remove(' '); !numbers.isEmpty())
            line += " iteration " + numbers;
        if (!number->text().isEmpty())
            line += QString(" if %1 %2 %3").arg(statistic->currentText(), comparison->currentText(), number->text());
        for (const int id : replaced)
            session.command(QString("delete %1").arg(id));
        session.command(line);
    });
    iteration->setFocus();
}

void askForNewValue(QWidget* parent, DebugSession& session, const std::string& name, const Tensor& value)
{
    QLineEdit* text = field("New value", "a number, a list, zeros, ones, random or @file.npy");
    QLineEdit* slice = field("Elements", "all, or a slice such as 0, 2:5");
    if (value.hasValue() && value.size() <= 16)
        text->setText(qt(tensorText(value)));
    auto* form = new QFormLayout;
    form->addRow("Change", new Label(qt(name), &Theme::text, Label::Bold));
    form->addRow("New &value", text);
    form->addRow("&Elements", slice);
    form->addRow("", note("The run goes on from here with the new value. Its later steps are dropped."));
    openForm(parent, "Change a Value", form, [=, &session] {
        const QString subscript = slice->text().trimmed();
        session.command(commandOn("set", name) + (subscript.isEmpty() ? "" : '[' + subscript + ']') + " = "
                        + text->text());
    });
    text->selectAll();
    text->setFocus();
}

void askForRunCount(QWidget* parent, DebugSession& session)
{
    auto* count = named("Runs", new QSpinBox);
    count->setRange(1, 100'000'000);
    count->setValue(100);
    auto* form = new QFormLayout;
    form->addRow("&Runs", count);
    form->addRow("", note("Variables keep their values from run to run. To train, add the training op under Fetches."));
    openForm(parent, "Run Many Times", form,
             [=, &session] { session.command("run " + QString::number(count->value())); });
    count->selectAll();
    count->setFocus();
}

void askForStep(QWidget* parent, DebugSession& session)
{
    QLineEdit* step =
        field("Step", "0 to " + grouped(session.snapshot()->moment->furthestStep) + ", or further", "[0-9]*");
    auto* form = new QFormLayout;
    form->addRow("&Step", step);
    openForm(parent, "Go to Step", form, [=, &session] { session.command("goto " + step->text()); });
    step->setFocus();
}

void askForFeed(QWidget* parent, DebugSession& session, TensorRef tensor, const QString& file)
{
    const SnapshotPtr now = session.snapshot();
    const auto input = std::ranges::find(now->setup->inputs, tensor, &RunSetup::Input::tensor);
    const QString current = input == now->setup->inputs.end() ? QString() : qt(input->text);
    auto* dialog =
        new FeedDialog(feedTargetOf(*session.model(), tensor),
                       !file.isEmpty() || current.isEmpty() || isMadeUp(current.toStdString()) ? '@' + file : current,
                       now->options.folder, parent->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(&session, &DebugSession::opened, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, dialog, tensor] {
        session.changeOptions(
            [tensor, text = dialog->text().toStdString()](RunOptions& options) { setFeed(options, tensor, text); });
    });
    dialog->open();
}

} // namespace gs
