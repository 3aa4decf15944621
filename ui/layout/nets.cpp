#include "ui/layout/scene.h"
#include "ui/view/labels.h"

namespace gs::picture {
namespace {

/// A box that gives out more tensors than this bundles them.
constexpr size_t mostOutlets = 4;
constexpr double widestLabel = 150;

/// What sets a box's nets apart: their kind, then the card and output that they come from.
using NetKey = std::tuple<Net::Kind, int, int>;
using Outlets = std::map<NetKey, Net>;

QString labelOf(const Scene& scene, const Net& net, bool isOneOfSeveral)
{
    const QString shape = scene.state.showsShapes ? tensorLabel(*scene.outline, net.tensor) : "";
    const NodeRef node = net.tensor.node;
    const Item& source = scene.itemOf(net.source);
    if (source.isCard() && node->role == Role::Switch)
        return ((net.tensor.output == 0 ? "false  " : "true  ") + shape).trimmed();
    const bool isNumbered = source.isCard() && (isOneOfSeveral || net.tensor.output > 0);
    return isNumbered ? QString(":%1  %2").arg(net.tensor.output).arg(shape).trimmed() : shape;
}

void bundle(Outlets& outlets, const Scene& scene)
{
    const auto end = outlets.lower_bound({Net::Control, -1, -1});
    const auto count = std::distance(outlets.begin(), end);
    for (auto outlet = outlets.begin(); outlet != end && count <= mostOutlets; ++outlet)
        outlet->second.label.text = labelOf(scene, outlet->second, count > 1);
    if (count <= mostOutlets)
        return;
    Net& all = outlets.begin()->second;
    for (auto outlet = std::next(outlets.begin()); outlet != end; outlet = outlets.erase(outlet)) {
        std::ranges::copy(outlet->second.targets, std::back_inserter(all.targets));
        std::ranges::copy(outlet->second.links, std::back_inserter(all.links));
    }
    all.tensor = all.read = {};
    all.label.text = counted(count, "tensor");
}

/// A card that feeds no edge still shows its shape and its value.
void addLooseEnd(Outlets& outlets, const Scene& scene, int box)
{
    const Item& item = scene.itemOf(box);
    if (!item.isCard() || (!outlets.empty() && outlets.begin()->second.kind == Net::Data))
        return;
    const NodeRef node = scene.outline->index()[item.node];
    if (node->outputCount() > 0)
        outlets[{Net::Data, item.node, 0}] = {.source = box, .tensor = {node, 0}, .read = {node, 0}};
}

} // namespace

void findNets(Scene& scene)
{
    const Outline& outline = *scene.outline;
    const Flow& flow = outline.flow();
    std::vector<Outlets> outlets(scene.boxes.size());
    for (int id = 0; id < std::ssize(flow.links()); ++id) {
        const Link& link = flow.links()[id];
        int source = scene.boxOfNode(link.from);
        int target = scene.boxOfNode(link.to);
        if (outline.cut(id) != Cut::None || source == target || source < 0 || target < 0)
            continue;
        const Net::Kind kind = flow.isBackward(link) ? Net::Backward
            : link.kind == LinkKind::Control         ? Net::Control
                                                     : Net::Data;
        if (kind == Net::Backward)
            std::swap(source, target);
        Net& net = outlets[source][kind == Net::Data ? NetKey(kind, link.from, link.output) : NetKey(kind, 0, 0)];
        if (net.links.empty() && kind == Net::Data) {
            net.tensor = {outline.index()[link.from], link.output};
            net.read = link.read;
        }
        net.kind = kind;
        net.source = source;
        net.targets.push_back(target);
        net.links.push_back(id);
    }
    for (int box = 0; box < std::ssize(outlets); ++box) {
        addLooseEnd(outlets[box], scene, box);
        bundle(outlets[box], scene);
        for (auto& [key, net] : outlets[box]) {
            std::ranges::sort(net.targets);
            net.targets.erase(std::ranges::unique(net.targets).begin(), net.targets.end());
            net.label.style = Style::Label;
            net.label.text = elided(net.label.text, Style::Label, widestLabel);
            net.label.width = widthOf(net.label.text, Style::Label);
            scene.nets.push_back(std::move(net));
        }
    }
}

} // namespace gs::picture
