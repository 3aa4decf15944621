#pragma once

#include "ui/canvas/graph_view.h"

namespace gs {

/// What the user is looking at, shared by the picture and the panels.
class Focus : public QObject {
    Q_OBJECT

public:
    explicit Focus(GraphView& view);

    GraphView& view() const { return m_view; }
    /// The selected node. Null if nothing, or a scope, is selected.
    NodeRef node() const { return m_node; }
    /// The tensor whose values the inspector shows: an output or an input of the selection.
    TensorRef inspected() const { return m_inspected; }
    /// What plots and histories show: the user's last choice, which stepping leaves alone, else inspected().
    TensorRef tensor() const { return m_tensor ? m_tensor : m_inspected; }

    /// Selects and reveals the node, and chooses its tensor.
    void select(NodeRef node);
    void select(TensorRef tensor);
    /// Selects the node, where a run has stopped.
    void follow(NodeRef node);
    void choose(TensorRef tensor);
    /// The file that names a classifier's classes.
    const QString& labelsFile() const { return m_labelsFile; }
    void setLabelsFile(const QString& file);
    /// Forgets the nodes of a model that is going away.
    void clear();

signals:
    void selectionChanged();
    void tensorChanged();
    void labelsChanged();
    // A panel asks for another to be brought up, for tensor().
    void plotRequested();
    void historyRequested();

private:
    GraphView& m_view;
    NodeRef m_node;
    TensorRef m_inspected;
    TensorRef m_tensor;
    QString m_labelsFile;
};

} // namespace gs
