#include "ui/canvas/marks.h"

#include "ui/view/labels.h"

namespace gs::picture {
namespace {

/// A closed box is judged by about this many of its cards.
constexpr int sampleSize = 64;
constexpr int mostLoopVariables = 4;
constexpr size_t mostCutEdges = 60;
constexpr double widestValue = 170;

/// Higher for the status that a box should show, if any of its nodes has it.
int urgencyOf(NodeStatus status)
{
    constexpr NodeStatus ranked[] = {NodeStatus::NotRun, NodeStatus::Dead, NodeStatus::Ran, NodeStatus::Changed,
                                     NodeStatus::Failed};
    return static_cast<int>(std::ranges::find(ranked, status) - ranked);
}

} // namespace

Marks::Marks(ScenePtr scene, const Annotations& annotations, NodeRef selected)
    : m_scene(std::move(scene))
    , m_outline(*m_scene->outline)
    , m_annotations(annotations)
    , m_boxes(m_scene->boxes.size())
    , m_isComplete(m_boxes.size())
    , m_nets(m_scene->nets.size())
{
    markNodes(selected);
    for (const auto& [name, mark] : annotations.scopeBreakpoints) {
        if (const int item = m_outline.findBox(name.toStdString()); item > 0 && m_scene->boxOfItem[item] > 0)
            m_boxes[m_scene->boxOfItem[item]].breakpoint = mark;
    }
}

void Marks::markNodes(NodeRef selected)
{
    // The root is not painted, so it takes the marks of whatever is not drawn.
    const auto marksOfId = [&](int id) -> BoxMarks& { return m_boxes[std::max(m_scene->boxOfNode(id), 0)]; };
    const auto marksOf = [&](NodeRef node) -> BoxMarks& { return marksOfId(m_outline.index().idOf(node)); };
    for (const auto& [node, mark] : m_annotations.nodeBreakpoints)
        marksOf(node).breakpoint = std::min(mark, marksOf(node).breakpoint.value_or(mark));
    for (const NodeRef node : m_annotations.chain)
        marksOf(node).isInChain = true;
    for (const int id : m_annotations.matches)
        ++marksOfId(id).matches;
    marksOf(m_annotations.run.current).isCurrent = true;
    tag(selected);
    tag(m_annotations.run.current);
}

void Marks::tag(NodeRef node)
{
    const int id = m_outline.index().idOf(node);
    const int box = m_scene->boxOfNode(id);
    if (box <= 0)
        return;
    const Form form = m_outline.flow().forms()[id];
    const bool isPlainToSee =
        m_scene->itemOf(box).node == id && form != Form::Bypassed && form != Form::Variable && form != Form::NextValue;
    if (isPlainToSee)
        return;
    const RunOverlay& run = m_annotations.run;
    const bool isDead = run.status && run.status(node) == NodeStatus::Dead;
    m_boxes[box].tag = elided(displayText(node->name), Style::Badge, 220) + (isDead ? "  (dead)" : "");
}

const BoxMarks& Marks::box(int box)
{
    if (!m_isComplete[box]) {
        m_boxes[box].status = statusOf(box);
        m_boxes[box].progress = progressOf(box);
        m_isComplete[box] = true;
    }
    return m_boxes[box];
}

std::optional<NodeStatus> Marks::statusOf(int box) const
{
    const RunOverlay& run = m_annotations.run;
    if (!run.status)
        return {};
    NodeStatus result = NodeStatus::NotRun;
    const auto consider = [&](NodeRef node) { result = std::ranges::max(result, run.status(node), {}, urgencyOf); };
    const int first = m_scene->boxes[box].item;
    const int step = 1 + (m_outline[first].end - first) / sampleSize;
    for (int item = first; item < m_outline[first].end; item += m_outline[item].isCard() ? step : 1) {
        if (m_outline[item].node >= 0)
            consider(m_outline.index()[m_outline[item].node]);
    }
    if (m_boxes[box].isCurrent && run.status(run.current) == NodeStatus::Failed)
        return NodeStatus::Failed;
    if (m_outline[first].isCard()) {
        for (const Row& row : m_outline.flow().rows(m_outline[first].node)) {
            if (run.status(m_outline.index()[row.node]) == NodeStatus::Changed)
                consider(m_outline.index()[row.node]);
        }
    }
    return result;
}

QString Marks::progressOf(int box) const
{
    const RunOverlay& run = m_annotations.run;
    const Item& loop = m_scene->itemOf(box);
    const bool isLoop = loop.kind == Kind::Loop && run.iteration;
    const std::optional<int64_t> iteration = isLoop ? run.iteration(m_outline.index()[loop.node]) : std::nullopt;
    if (!iteration)
        return {};
    QStringList parts = {QString("iteration %1").arg(*iteration)};
    for (const int child : m_outline.children(m_scene->boxes[box].item)) {
        const int card = m_outline[child].node;
        if (!run.value || !m_outline[child].isCard() || m_outline.flow().forms()[card] != Form::Variable)
            continue;
        const QString value = run.value({m_outline.index()[card], 0});
        if (!value.isEmpty() && widthOf(value, Style::Badge) <= 90 && parts.size() <= mostLoopVariables)
            parts << elided(loopVariableName(m_outline, card), Style::Badge, 90) + " = " + value;
    }
    return parts.join("  ·  ");
}

QString Marks::runText(TensorRef tensor) const
{
    const RunOverlay& run = m_annotations.run;
    if (!tensor || tensor.output >= tensor.node->outputCount())
        return {};
    QStringList parts;
    const std::optional<Shape> shape = run.shape ? run.shape(tensor) : std::nullopt;
    if (shape && *shape != m_outline.index().model().shapes().shape(tensor))
        parts << "→ " + edgeLabel(*shape);
    // A value is whole or left out: with its middle cut it would read as another.
    const QString value = run.value ? run.value(tensor) : QString();
    if (!value.isEmpty() && widthOf(parts.join("") + " = " + value, Style::Badge) <= widestValue)
        parts << "= " + value;
    return elided(parts.join(' '), Style::Badge, widestValue);
}

const NetMarks& Marks::net(int id)
{
    if (m_nets[id])
        return *m_nets[id];
    const Net& net = m_scene->nets[id];
    const RunOverlay& run = m_annotations.run;
    NetMarks marks{.text = runText(net.tensor)};
    if (marks.text.isEmpty() && net.read != net.tensor && !m_scene->itemOf(net.source).isCard())
        marks.text = runText(net.read);
    if (net.tensor && run.status)
        marks.status = run.status(net.tensor.node);
    marks.isInChain = m_boxes[net.source].isInChain;
    return m_nets[id].emplace(std::move(marks));
}

std::vector<std::pair<int, int>> cutEdgesOf(const Scene& scene, int box)
{
    const Outline& outline = *scene.outline;
    const Flow& flow = outline.flow();
    std::set<std::pair<int, int>> edges;
    const auto add = [&](int link) {
        const int from = scene.boxOfNode(flow.links()[link].from);
        const int to = scene.boxOfNode(flow.links()[link].to);
        if (outline.cut(link) >= Cut::Aside && from > 0 && to > 0 && from != to && edges.size() < mostCutEdges)
            edges.emplace(from, to);
    };
    const int first = scene.boxes[box].item;
    for (int item = first; item < outline[first].end && !scene.boxes[box].isOpen; ++item) {
        if (outline[item].isCard()) {
            std::ranges::for_each(flow.linksInto(outline[item].node), add);
            std::ranges::for_each(flow.linksOutOf(outline[item].node), add);
        }
    }
    return {edges.begin(), edges.end()};
}

} // namespace gs::picture
