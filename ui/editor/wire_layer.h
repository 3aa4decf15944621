#pragma once

#include "engine/build/editing/edits.h"
#include "ui/editor/cut_marks.h"

namespace gs {

/// Lies over the picture. It shows ports, problems and a cut's preview, and lets the user drag wires
/// and pick several nodes with Ctrl.
class WireLayer : public QWidget {
    Q_OBJECT

public:
    WireLayer(Editor& editor, const CutMarks& cut);

    /// In the picture's coordinates. Empty if the node is not drawn.
    std::optional<QPointF> outputSpot(TensorRef tensor) const;
    std::optional<QPointF> inputSpot(NodeRef node, int input) const;

    /// The top-level nodes of the selection, and those picked with Ctrl.
    build::Names chosenNodes() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Target {
        NodeRef node;
        int input = 0;
    };

    const picture::Canvas& canvas() const;
    std::vector<int> boxesInSight() const;
    /// The top-level ones that are drawn large enough to wire.
    std::vector<NodeRef> nodesInSight() const;
    bool isRow(NodeRef node) const;
    QPointF spotOnEdge(const QRectF& card, bool isOutput, int position, int count) const;
    TensorRef outputAt(QPointF point) const;
    Target targetAt(QPointF point) const;
    bool press(const QMouseEvent& event);
    void drop(QPointF point);

    void paintPorts(QPainter& painter, NodeRef node) const;
    void paintWire(QPainter& painter) const;
    void paintCut(QPainter& painter) const;

    Editor& m_editor;
    const CutMarks& m_cut;
    GraphView& m_view;
    std::set<NodeRef> m_picked;
    TensorRef m_dragged;
    QPointF m_pointer;
};

} // namespace gs
