#pragma once

#include "ui/layout/arrangement.h"
#include "ui/layout/face.h"

namespace gs::picture {

/// An item that is drawn. Boxes are numbered depth first, from the root, which has no frame of its own.
struct Box {
    int item = 0;
    int parent = -1;
    int end = 0;
    int depth = 0;
    bool isOpen = false;
    QRectF rect;
    Face face;

    /// What stands for it under the pointer: a card, or an open box's title bar.
    QRectF handle() const { return isOpen ? QRectF(rect.topLeft(), QSizeF(rect.width(), headerHeight)) : rect; }
};

/// The edges that leave one point of a closed box.
struct Net {
    enum Kind : uint8_t { Data, Control, Backward };

    Kind kind = Data;
    int source = 0;
    std::vector<int> targets; ///< Closed boxes. None for a result that nothing reads.
    std::vector<int> links;
    TensorRef tensor; ///< Null unless it carries exactly one.
    TensorRef read; ///< The same tensor as a consumer names it.
    double offset = 0; ///< Of its outlet, from the centre of the box's side.
    Text label; ///< Placed in the scene.
};

/// The part of a net's way to some targets that lies directly inside one open box.
struct Wire {
    int net = 0;
    int frame = 0;
    int into = -1; ///< The child that it ends on, or -1 where it leaves the frame.
    Route route;
    QRectF bounds;
};

/// The picture as geometry. Immutable, and safe to share between threads.
struct Scene {
    OutlinePtr outline;
    ViewState state;
    std::vector<Box> boxes;
    std::vector<Net> nets;
    std::vector<Wire> wires;
    std::vector<int> boxOfItem; ///< Its own box, or the closed one that it is in; -1 where it is left out.

    QRectF bounds() const { return boxes.front().rect; }
    const Item& itemOf(int box) const { return (*outline)[boxes[box].item]; }
    bool holds(int box, int other) const { return other >= box && other < boxes[box].end; }
    /// The box that stands for a node. 0 or -1 if none does.
    int boxOfNode(int node) const { return node < 0 ? -1 : boxOfItem[outline->itemOf(node)]; }
    /// The innermost box there, or 0.
    int boxAt(QPointF point) const;
    /// A node's own box, or its row in a card. Empty if it has neither.
    QRectF rectOfNode(int node) const;
    /// The wire lies on the way to this box, or to one inside it.
    bool leadsTo(const Wire& wire, int box) const;
};

using ScenePtr = std::shared_ptr<const Scene>;

/// Lays out what is open, one box at a time. Throws Cancelled or Error.
ScenePtr buildScene(OutlinePtr outline, const ViewState& state, Graphviz& graphviz, const std::stop_token& stop = {});

/// Fills in the nets of a scene that has its boxes, with their labels' texts.
void findNets(Scene& scene);

} // namespace gs::picture
