#include "ui/editor/edit_actions.h"

#include "ui/base/dialogs.h"
#include "ui/canvas/navigator.h"
#include "ui/session/text.h"

namespace gs {
namespace {

constexpr const char* nodesFormat = "application/x-graphstep-nodes";

} // namespace

EditActions::EditActions(Editor& editor)
    : QObject(&editor)
    , m_editor(editor)
    , m_cut(new CutMarks(editor))
    , m_layer(new WireLayer(editor, *m_cut))
{
    addHistory();
    addAdding();
    addArranging();
    addSurgery();
    GraphView& view = editor.focus().view();
    connect(&editor, &Editor::changed, this, &EditActions::refresh);
    connect(&editor, &Editor::edited, this, [this](const ModelPtr&, const std::function<void(Project&)>& keepSettings) {
        if (!keepSettings)
            showWholeGraph(true);
    });
    connect(m_cut, &CutMarks::changed, this, &EditActions::refresh);
    connect(&view, &GraphView::selectionChanged, this, &EditActions::refresh);
    connect(view.action("copyName"), &QAction::triggered, this, [this] {
        if (m_editor.isEditing())
            copy();
    });
    connect(&view, &GraphView::contextMenuAboutToShow, this, [this](QMenu* menu) {
        menu->addSeparator();
        for (const char* name : {"markInput", "markOutput", "rename", "group", "copyNodes", "paste", "delete"}) {
            if (action(name)->isEnabled())
                menu->addAction(action(name));
        }
    });
    refresh();
}

QAction* EditActions::add(const char* name, const QString& text, const QKeySequence& keys, Condition applies,
                          std::function<void()> act)
{
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, std::move(act));
    m_actions.emplace_back(action, std::move(applies));
    return action;
}

void EditActions::addForPicture(const char* name, const QString& text, const QKeySequence& keys, Condition applies,
                                std::function<void()> act)
{
    QAction* action = add(name, text, keys, std::move(applies), std::move(act));
    action->setShortcutContext(Qt::WidgetShortcut);
    m_editor.focus().view().viewport()->addAction(action);
}

void EditActions::addHistory()
{
    add("edit", "&Edit the Graph", {"Ctrl+Shift+E"}, {}, [this] {
        m_editor.setEditing(!m_editor.isEditing());
    })->setCheckable(true);
    action("edit")->setIcon(themedIcon("edit"));
    action("edit")->setIconText("Edit");
    connect(action("edit"), &QAction::toggled, this, &EditActions::showWholeGraph);
    add(
        "undo", "Undo", {"Ctrl+Z"}, [this] { return !m_editor.labelOf(-1).isEmpty(); },
        [this] { m_editor.travel(-1); });
    add(
        "redo", "Redo", {"Ctrl+Shift+Z"}, [this] { return !m_editor.labelOf(1).isEmpty(); },
        [this] { m_editor.travel(1); });
    add("saveGraph", "Save the &Graph As…", {}, {}, [this] { m_editor.saveAs(); });
}

void EditActions::addAdding()
{
    add("addOp", "&Add an Op…", {"Ctrl+I"}, {}, [this] {
        m_editor.setEditing(true);
        emit opFieldRequested();
    });
    const auto adder = [this](const QString& label, build::Template kind) {
        return [=, this] {
            m_editor.setEditing(true);
            m_editor.apply(label, [kind](build::Draft& draft) { return EditOutcome{build::addTemplate(draft, kind)}; });
        };
    };
    add("addLoop", "Add a &Loop", {}, {}, adder("Add a Loop", build::Template::Loop))->setIconText("Loop");
    add("addCond", "Add a C&ond", {}, {}, adder("Add a Cond", build::Template::Cond))->setIconText("Cond");
}

void EditActions::addArranging()
{
    const auto isEditing = [this] { return m_editor.isEditing(); };
    const auto hasSelection = [this] { return !m_editor.focus().view().selection().isEmpty(); };
    const auto hasChoice = [=] { return isEditing() && hasSelection(); };
    addForPicture("rename", "&Rename", {"Shift+F2"}, hasSelection, [this] {
        m_editor.setEditing(true);
        emit nameFieldRequested();
    });
    add("group", "Group into a &Scope…", {"Ctrl+Shift+G"}, hasChoice, [this] { askForScope(); });
    add("copyNodes", "&Copy Nodes", {}, hasChoice, [this] { copy(); });
    addForPicture("paste", "&Paste Nodes", QKeySequence::Paste, isEditing, [this] { paste(); });
    addForPicture("delete", "&Delete Nodes", QKeySequence::Delete, hasChoice, [this] {
        m_editor.apply("Delete", [nodes = m_layer->chosenNodes()](build::Draft& draft) {
            build::deleteNodes(draft, nodes);
            return EditOutcome{};
        });
    });
}

void EditActions::addSurgery()
{
    const auto tensor = [this] {
        const Focus& focus = m_editor.focus();
        const NodeRef node = focus.view().selection().node;
        return !node || node->outputCount() == 0 ? TensorRef{}
            : focus.inspected().node == node     ? focus.inspected()
                                                 : TensorRef{node, 0};
    };
    const auto hasTensor = [tensor] { return bool(tensor()); };
    add("markInput", "Mark as a New &Input", {"Ctrl+Shift+I"}, hasTensor, [=, this] { m_cut->toggle(tensor(), true); });
    add("markOutput", "Mark as a New O&utput", {"Ctrl+Shift+U"}, hasTensor,
        [=, this] { m_cut->toggle(tensor(), false); });
    add(
        "cut", "Cu&t at the Marks", {}, [this] { return !m_cut->isEmpty(); }, [this] { m_cut->cut(); });
    add("freeze", "&Freeze the Variables", {}, {}, [this] { m_cut->freeze(); });
    add("batchSize", "Change the &Batch Size…", {}, {}, [this] { askForBatchSize(); });
}

void EditActions::fillMenu(QMenu& menu) const
{
    const QString layout = "undo redo - edit addOp addLoop addCond - rename group copyNodes paste delete - "
                           "markInput markOutput cut freeze batchSize - saveGraph";
    for (const QString& name : layout.split(' '))
        name == "-" ? void(menu.addSeparator()) : menu.addAction(action(name));
}

void EditActions::refresh()
{
    for (const auto& [action, applies] : m_actions)
        action->setEnabled(m_editor.session().model() && (!applies || applies()));
    action("edit")->setChecked(m_editor.isEditing());
    for (const auto& [name, direction] : {std::pair("Undo", -1), std::pair("Redo", 1)}) {
        QAction* travel = action(QString(name).toLower());
        travel->setText((name + (' ' + m_editor.labelOf(direction))).trimmed().replace('&', "&&"));
        travel->setIconText(name);
    }
}

/// A node must be drawn to be wired. A large graph keeps its simplifications, without which it could not be read.
void EditActions::showWholeGraph(bool isEditing)
{
    constexpr size_t mostNodes = 300;
    const ModelPtr& model = m_editor.session().model();
    const bool unfolds = isEditing && model->graph().body().nodes.size() <= mostNodes;
    if (!unfolds && m_switchedOff.empty())
        return;
    m_editor.focus().view().navigator().change([&](picture::ViewState& state) {
        using picture::Simplifications;
        for (const auto simplification : std::exchange(m_switchedOff, {}))
            state.simplifications.*simplification = true;
        for (const auto each :
             {&Simplifications::movesAside, &Simplifications::cutsHubs, &Simplifications::foldsRepeats}) {
            if (unfolds && std::exchange(state.simplifications.*each, false))
                m_switchedOff.push_back(each);
        }
    });
}

void EditActions::copy()
{
    m_editor.ask(
        [nodes = m_layer->chosenNodes(), name = m_editor.focus().view().selection().name](build::Draft& draft) {
            return [name, copied = QByteArray::fromStdString(build::copyNodes(draft, nodes))] {
                auto* data = new QMimeData;
                data->setText(name);
                data->setData(nodesFormat, copied);
                QGuiApplication::clipboard()->setMimeData(data);
            };
        });
}

void EditActions::paste()
{
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    m_editor.apply("Paste", [copied = data ? data->data(nodesFormat).toStdString() : ""](build::Draft& draft) {
        return EditOutcome{build::pasteNodes(draft, copied).front()};
    });
}

void EditActions::askForScope()
{
    auto* form = new QFormLayout;
    auto* name = named("Scope name", new QLineEdit);
    form->addRow("Name", name);
    openForm(&m_editor.window(), "Group into a Scope", form, [this, name, nodes = m_layer->chosenNodes()] {
        m_editor.apply("Group", [nodes, scope = name->text().trimmed().toStdString()](build::Draft& draft) {
            const build::Renames renames = build::groupNodes(draft, nodes, scope);
            return EditOutcome{renames.at(nodes.back()), renames};
        });
    });
}

void EditActions::askForBatchSize()
{
    auto* form = new QFormLayout;
    auto* size = named("Batch size", new QSpinBox);
    size->setRange(0, std::numeric_limits<int>::max());
    size->setSpecialValueText("any");
    size->setValue(1);
    form->addRow("Batch size (0 for any)", size);
    openForm(&m_editor.window(), "Change the Batch Size", form, [this, size] {
        m_editor.apply("Change the Batch Size", [rows = size->value()](build::Draft& draft) {
            build::setBatchSize(draft, rows == 0 ? unknownDim : rows);
            return EditOutcome{};
        });
    });
    size->selectAll();
    size->setFocus();
}

} // namespace gs
