#include "ui/canvas/navigator.h"

#include "ui/base/disposal.h"

namespace gs::picture {
namespace {

constexpr size_t longestHistory = 200;

} // namespace

/// What the thread keeps from one scene to the next.
struct Navigator::Workshop : QObject {
    std::optional<Graphviz> graphviz;
    NodeIndexPtr index;
    OutlinePtr outline;

    /// While the model is still being read.
    void warmUp()
    {
        graphviz.emplace();
        for (const Style style : {Style::Title, Style::Subtitle, Style::Badge, Style::Key})
            widthOf("x", style);
    }

    ScenePtr build(const ModelPtr& model, const Simplifications& simplifications, const ViewState& state,
                   const std::stop_token& stop)
    {
        if (!index || &index->model() != model.get()) {
            outline.reset();
            index = std::make_shared<NodeIndex>(model);
        }
        if (!outline || outline->simplifications() != simplifications)
            outline = disposable(std::make_shared<Outline>(index, simplifications));
        return disposable(buildScene(outline, state, *graphviz, stop));
    }
};

Navigator::Navigator(QObject* parent)
    : QObject(parent)
    , m_workshop(new Workshop)
{
    m_workshop->moveToThread(&m_thread);
    connect(&m_thread, &QThread::finished, m_workshop, &QObject::deleteLater);
    m_thread.start();
    QMetaObject::invokeMethod(m_workshop, [workshop = m_workshop] { workshop->warmUp(); });
}

Navigator::~Navigator()
{
    m_stop.request_stop();
    m_thread.quit();
    m_thread.wait();
}

void Navigator::setModel(ModelPtr model, ViewState state)
{
    m_stop.request_stop();
    m_steps.clear();
    m_history.clear();
    m_place = -1;
    m_breakpointNodes.clear();
    m_foundNode.clear();
    m_state = std::move(state);
    // Listeners may still hold its nodes until they have heard of this.
    const ModelPtr oldModel = std::exchange(m_model, std::move(model));
    const ScenePtr oldScene = std::exchange(m_scene, nullptr);
    const bool hadSelection = !std::exchange(m_selection, {}).isEmpty();
    m_selectedItem = -1;
    emit sceneChanged(oldScene);
    if (hadSelection)
        emit selectionChanged();
    if (m_model) {
        rebuild();
    } else {
        QMetaObject::invokeMethod(m_workshop, [workshop = m_workshop] {
            workshop->outline.reset();
            workshop->index.reset();
        });
        setBusy(false);
    }
}

Simplifications Navigator::wantedSimplifications() const
{
    Simplifications wanted = m_state.simplifications;
    wanted.shownNodes.insert(m_breakpointNodes.begin(), m_breakpointNodes.end());
    if (!m_foundNode.empty())
        wanted.shownNodes.insert(m_foundNode);
    return wanted;
}

void Navigator::rebuild()
{
    if (!m_model)
        return;
    m_stop.request_stop();
    m_stop = {};
    const auto work = [this, model = m_model, wanted = wantedSimplifications(), state = m_state,
                       stop = m_stop.get_token()] {
        const auto answer = [&](auto step) {
            QMetaObject::invokeMethod(this, [stop, step] {
                if (!stop.stop_requested())
                    step();
            });
        };
        try {
            if (!stop.stop_requested())
                answer([this, scene = m_workshop->build(model, wanted, state, stop)] { finish(scene); });
        } catch (const Cancelled&) {
        } catch (const std::exception& error) {
            answer([this, message = QString::fromUtf8(error.what())] {
                cancel();
                emit failed(message);
            });
        }
    };
    QMetaObject::invokeMethod(m_workshop, work);
    setBusy(true);
}

void Navigator::finish(ScenePtr scene)
{
    const std::stop_token stop = m_stop.get_token();
    std::swap(m_scene, scene);
    const bool isNewOutline = !scene || scene->outline != m_scene->outline;
    if (isNewOutline)
        m_selectedItem = itemOf(m_selection);
    emit sceneChanged(scene);
    if (isNewOutline && !m_selection.key.empty())
        emit selectionChanged();
    // A step may ask for another scene. Those that it adds then come before the rest, which wait for that one.
    while (!stop.stop_requested() && !m_steps.empty()) {
        std::deque<std::function<void()>> rest = std::exchange(m_steps, {});
        rest.front()();
        std::move(rest.begin() + 1, rest.end(), std::back_inserter(m_steps));
    }
    if (!stop.stop_requested())
        setBusy(false);
}

void Navigator::cancel()
{
    m_stop.request_stop();
    m_steps.clear();
    if (m_scene)
        m_state = m_scene->state;
    emit stateChanged();
    setBusy(false);
}

void Navigator::setBusy(bool isBusy)
{
    if (std::exchange(m_isBusy, isBusy) != isBusy)
        emit busyChanged();
}

void Navigator::whenReady(std::function<void()> step)
{
    if (m_isBusy)
        m_steps.push_back(std::move(step));
    else if (m_scene)
        step();
}

void Navigator::change(const std::function<void(ViewState&)>& edit)
{
    const ViewState before = m_state;
    edit(m_state);
    if (m_state == before)
        return;
    rebuild();
    emit stateChanged();
}

void Navigator::setOpen(int item, bool open)
{
    change([&](ViewState& state) { m_scene->outline->setOpen(item, open, state); });
}

void Navigator::setBreakpointNodes(const std::vector<NodeRef>& nodes)
{
    whenReady([this, nodes] {
        const Outline& outline = *m_scene->outline;
        std::set<std::string> hidden;
        for (const NodeRef node : nodes) {
            const int id = outline.index().idOf(node);
            const Form form = id < 0 ? Form::Op : outline.flow().forms()[id];
            if (form == Form::Embedded || form == Form::Bypassed
                || (id >= 0 && m_breakpointNodes.contains(node.path())))
                hidden.insert(node.path());
        }
        if (std::exchange(m_breakpointNodes, hidden) != hidden)
            rebuild();
    });
}

void Navigator::showFound(NodeRef node)
{
    whenReady([this, node] {
        const Form form = m_scene->outline->flow().forms()[m_scene->outline->index().idOf(node)];
        if (form == Form::Embedded || form == Form::Bypassed) {
            m_foundNode = node.path();
            rebuild();
        }
    });
    goTo({node}, Move::Centre);
}

int Navigator::itemOf(const Target& target) const
{
    if (!m_scene || target.isEmpty())
        return -1;
    const Outline& outline = *m_scene->outline;
    if (!target.node)
        return outline.findKey(target.key);
    const int id = outline.index().idOf(target.node);
    return id < 0 ? -1 : outline.itemOf(id);
}

Target Navigator::targetOf(int item) const
{
    const Outline& outline = *m_scene->outline;
    if (item <= 0)
        return {};
    const int node = outline[item].node;
    if (node >= 0 && outline.itemOf(node) == item && (outline[item].isCard() || outline.index()[node]->hasCallees()))
        return {outline.index()[node]};
    return {{}, outline.keyOf(item)};
}

void Navigator::setSelection(const Target& target)
{
    if (std::exchange(m_selection, target) == target)
        return;
    m_selectedItem = itemOf(target);
    emit selectionChanged();
}

void Navigator::select(const Target& target)
{
    if (!target.isEmpty() && (m_place < 0 || m_history[m_place] != target)) {
        m_history.resize(m_place + 1);
        m_history.push_back(target);
        if (m_history.size() > longestHistory)
            m_history.pop_front();
        m_place = static_cast<int>(m_history.size()) - 1;
    }
    setSelection(target);
}

Target Navigator::previousSelection() const
{
    return m_place > 0 ? m_history[m_place - 1] : Target();
}

void Navigator::reveal(const Target& target, Move move)
{
    whenReady([this, target, move] {
        const int item = itemOf(target);
        if (item <= 0)
            return;
        if (const int box = m_scene->boxOfItem[item]; box > 0 && m_scene->boxes[box].item == item)
            return emit revealed(item, move);
        const ViewState before = m_state;
        change([&](ViewState& state) {
            m_scene->outline->uncover(item, state);
            if (m_scene->boxOfItem[item] < 0)
                state.trace = {};
        });
        if (m_state == before)
            emit revealed(item, move);
        else
            reveal(target, move);
    });
}

void Navigator::goTo(const Target& target, Move move)
{
    select(target);
    reveal(target, move);
}

bool Navigator::canTravel(int steps) const
{
    return m_place + steps >= 0 && m_place + steps < std::ssize(m_history);
}

void Navigator::travel(int steps)
{
    if (!canTravel(steps))
        return;
    m_place += steps;
    const Target target = m_history[m_place];
    setSelection(target);
    reveal(target);
}

} // namespace gs::picture
