#include "ui/canvas/descriptions.h"

#include "ui/view/labels.h"

namespace gs::picture {
namespace {

constexpr int mostListed = 8;

QString plain(const QString& text)
{
    return elided(text, Style::Key, 640).toHtmlEscaped();
}

QString plain(std::string_view text)
{
    return plain(displayText(text));
}

QString tip(const QStringList& lines)
{
    return "<p style='white-space:pre'>" + lines.join("<br>") + "</p>";
}

QString tensorLine(const Outline& outline, TensorRef tensor, const RunOverlay& run)
{
    if (tensor.output >= tensor.node->outputCount())
        return {};
    QString line = plain(fmt::format("{} {}", tensor.dtype(), outline.index().model().shapes().shape(tensor)));
    if (const std::optional<Shape> shape = run.shape ? run.shape(tensor) : std::nullopt)
        line += ", in this run " + plain(shape->toString());
    if (const QString value = run.value ? run.value(tensor) : QString(); !value.isEmpty())
        line += " = " + plain(value);
    return line;
}

void addCosts(QStringList& lines, const Item& item)
{
    if (item.parameters > 0)
        lines << counted(item.parameters, "parameter");
    if (item.flops > 0)
        lines << amountLabel(item.flops) + " FLOPs";
}

QStringList nodeLines(const Outline& outline, NodeRef node, const RunOverlay& run)
{
    QStringList lines = {"<b>" + plain(node.path()) + "</b>", plain(node->op)};
    if (!node->device.empty())
        lines.back() += " on " + plain(node->device);
    for (int output = 0; output < std::min(node->outputCount(), mostListed); ++output)
        lines << QString(":%1  ").arg(output) + tensorLine(outline, {node, output}, run);
    for (const std::string& problem :
         {node->problem, node.calleeProblem(), outline.index().model().shapes().conflict(node)}) {
        if (!problem.empty())
            lines << "<i>" + plain(problem) + "</i>";
    }
    return lines;
}

bool passesNear(const Wire& wire, QPointF point, double reach)
{
    for (size_t end = 1; end < wire.route.size() && wire.bounds.contains(point); ++end) {
        const QPointF from = wire.route[end - 1];
        const QPointF way = wire.route[end] - from;
        const double share = QPointF::dotProduct(point - from, way) / std::max(QPointF::dotProduct(way, way), 1.0);
        if (QLineF(from + way * std::clamp(share, 0.0, 1.0), point).length() <= reach)
            return true;
    }
    return false;
}

} // namespace

QString describeNode(const Outline& outline, NodeRef node, const RunOverlay& run)
{
    return tip(nodeLines(outline, node, run));
}

QString describeItem(const Outline& outline, int id, const RunOverlay& run)
{
    const Item& item = outline[id];
    const bool isNode = item.isCard() || (item.node >= 0 && outline.index()[item.node]->hasCallees());
    QStringList lines = isNode ? nodeLines(outline, outline.index()[item.node], run)
                               : QStringList("<b>" + plain(item.isNamed() ? item.path + '/' : item.title) + "</b>");
    if (!item.isCard())
        lines << counted(item.nodeCount, "op");
    addCosts(lines, item);
    if (item.repeats > 1)
        lines << QString("One of %1 with the same ops and wiring").arg(item.repeats);
    if (item.partCount > 1)
        lines << QString("Part %1 of %2: data leaves this scope and comes back").arg(item.part).arg(item.partCount);
    if (!item.isCard())
        lines << "<i>Double-click to open or close</i>";
    return tip(lines);
}

QString describeEdgeAt(const Scene& scene, QPointF point, double reach, const RunOverlay& run)
{
    const auto wire = std::ranges::find_if(scene.wires, [&](const Wire& w) { return passesNear(w, point, reach); });
    if (wire == scene.wires.end())
        return {};
    const Outline& outline = *scene.outline;
    QStringList lines;
    for (const int id : scene.nets[wire->net].links) {
        const Link& link = outline.flow().links()[id];
        const TensorRef tensor{outline.index()[link.from], link.output};
        const QString line = link.output < 0
            ? "after <b>" + plain(tensor.node.path()) + "</b>"
            : "<b>" + plain(tensor.path()) + "</b>  " + tensorLine(outline, tensor, run);
        if (!lines.contains(line))
            lines << line;
        if (lines.size() == mostListed)
            break;
    }
    return tip(lines);
}

} // namespace gs::picture
