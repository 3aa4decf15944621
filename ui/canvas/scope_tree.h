#pragma once

#include <QTreeView>

namespace gs {

class GraphView;

/// The scopes and nodes of a view's model. Selecting in either selects in the other.
class ScopeTree : public QTreeView {
    Q_OBJECT

public:
    explicit ScopeTree(GraphView& view, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace gs
