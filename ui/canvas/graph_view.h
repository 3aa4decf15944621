#pragma once

#include "engine/analysis/model.h"
#include "ui/canvas/run_overlay.h"

#include <QWidget>

class QMenu;

namespace gs {

namespace picture {
class Canvas;
class Navigator;
class ViewActions;
} // namespace picture

/// What is selected in the picture: a node (a call or While too), a scope, or nothing.
struct Selection {
    NodeRef node; ///< Null for a scope.
    QString name; ///< The exact path. A scope's ends in a slash, as `break` takes it; a section has none.
    QString title; ///< As the picture shows it.
    int nodeCount = 0; ///< With all that is inside.
    int64_t parameters = 0;
    double flops = 0;

    bool isEmpty() const { return nodeCount == 0; }
};

/// The picture of a graph, with its search box, breadcrumbs, minimap and legend.
/// It builds and lays out the picture on other threads; what is asked of it meanwhile is done once it can be.
class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(QWidget* parent = nullptr);
    ~GraphView() override;

    /// Shows the model's first view, or the view of a saveState(). Null shows nothing. Clears overlays and marks.
    /// What the state names and the model no longer has is left out.
    void setModel(ModelPtr model, const QString& state = {});
    /// JSON: open scopes, simplifications, direction, colouring, selection, zoom and position.
    QString saveState() const;

    /// False until a model's first picture, with which its saved selection and position come back.
    bool hasPicture() const;
    /// Now or once no layout is under way. Never, if another model comes first.
    void whenLaidOut(std::function<void()> step);
    /// Nothing is being built, laid out or animated.
    bool isSettled() const;
    /// Gives up a layout under way, and keeps the picture as it was.
    void cancelLayout();

    Selection selection() const;
    /// Every node of the selection: one, or those of a scope.
    std::vector<NodeRef> selectedNodes() const;
    /// Selects the node and reveals it. Null clears the selection.
    void select(NodeRef node);
    /// Opens what hides the node, and scrolls no further than it takes to see it.
    void reveal(NodeRef node);
    /// By its path, with or without the last slash. Returns false if there is no such scope, loop or call.
    bool setScopeOpen(const QString& scope, bool open);
    bool isScopeOpen(const QString& scope) const;

    /// A new current node is revealed, while the "followRun" action is checked.
    void setRunOverlay(RunOverlay overlay);
    /// Scopes are named as in Selection::name.
    void setBreakpoints(std::unordered_map<NodeRef, BreakpointMark> nodes,
                        std::map<QString, BreakpointMark> scopes = {});
    /// Reveals and marks the path that a NaN took, earliest first. Empty clears it.
    void setChain(std::vector<NodeRef> chain);
    /// Takes the place of the chosen colouring until it is given nothing.
    void setHeat(HeatPtr heat);

    /// Adds all of its actions, in groups and submenus, as for a View menu.
    void fillMenu(QMenu& menu) const;

    /// By object name: "zoomIn", "zoomOut", "zoomFit", "zoomReset", "expand", "collapse", "expandAll", "collapseAll",
    /// "find", "traceUpstream", "traceDownstream", "traceBetween", "traceOff", "back", "forward", "copyName",
    /// "copyPicture", "exportFigure", "leftToRight", "followRun", "minimap"...
    QAction* action(const QString& name) const;

    /// The widget that takes the mouse and the keys. It starts in this one's corner, so both have the same coordinates.
    QWidget* viewport() const;
    /// The node's card, or its row in another card. Empty if it is not drawn.
    QRect nodeRect(NodeRef node) const;
    /// A closed scope's card, or an open one's title bar; a double click on either toggles it. Empty if not drawn.
    QRect scopeRect(const QString& scope) const;
    /// Where a click toggles the node's breakpoint.
    QPoint breakpointSpot(NodeRef node) const;

    /// The state that the scope tree shares with the picture.
    picture::Navigator& navigator() const { return *m_navigator; }

signals:
    void selectionChanged(const gs::Selection& selection);
    /// A click in a card's margin.
    void breakpointToggleRequested(const gs::Selection& target);
    /// `node` is null where they fell on no node.
    void filesDropped(const QStringList& files, gs::NodeRef node);
    /// The menu holds the picture's own actions, and is about to show. `target` is selected already.
    void contextMenuAboutToShow(QMenu* menu, const gs::Selection& target);
    void busyChanged(bool isBusy);
    void settled();

    /// For the status bar: an export's result, or why a layout failed.
    void message(const QString& text);

private:
    picture::Navigator* m_navigator;
    picture::Canvas* m_canvas;
    picture::ViewActions* m_actions;
};

} // namespace gs
