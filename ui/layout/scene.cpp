#include "ui/layout/scene.h"

namespace gs::picture {

int Scene::boxAt(QPointF point) const
{
    int found = 0;
    for (int box = 1; box < boxes[found].end;) {
        if (boxes[box].rect.contains(point))
            found = box++;
        else
            box = boxes[box].end;
    }
    return found;
}

QRectF Scene::rectOfNode(int node) const
{
    const int id = boxOfNode(node);
    if (id <= 0)
        return {};
    const Box& box = boxes[id];
    const Forms& forms = outline->flow().forms();
    if (forms[node] != Form::Embedded)
        return box.item == outline->itemOf(node) && forms[node] != Form::Bypassed ? box.handle() : QRectF();
    const int value = forms.sourceOf({outline->index()[node], 0}).node;
    for (const Face::Line& line : box.face.lines) {
        if (std::ranges::count(line.nodes, value) > 0)
            return {box.rect.left(), box.rect.top() + line.top, box.rect.width(), Face::lineHeight};
    }
    return {};
}

bool Scene::leadsTo(const Wire& wire, int box) const
{
    return std::ranges::any_of(nets[wire.net].targets, [&](int target) {
        return holds(box, target) && (wire.into < 0 ? !holds(wire.frame, target) : holds(wire.into, target));
    });
}

} // namespace gs::picture
