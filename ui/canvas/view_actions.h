#pragma once

#include "ui/canvas/canvas.h"
#include "ui/canvas/graph_view.h"

class QAction;
class QMenu;

namespace gs::picture {

class Minimap;
class SearchBox;

/// Everything that can be asked of the picture, for menus, shortcuts and the command palette.
class ViewActions : public QObject {
    Q_OBJECT

public:
    ViewActions(GraphView& view, Canvas& canvas, SearchBox& search, Minimap& minimap);

    /// Null if there is none.
    QAction* find(const QString& name) const;
    void fillViewMenu(QMenu& menu) const;
    void fillContextMenu(QMenu& menu) const;

private:
    /// When an action is enabled. It is asked only while there is a scene.
    using Condition = std::function<bool()>;

    QAction* add(const QString& name, const QString& text, const QString& keys, std::function<void()> act,
                 Condition isEnabled = {});
    /// A checkable action that mirrors a field of the state.
    template <class Field>
    void addSwitch(const QString& name, const QString& text, Field field);
    void addTo(QMenu& menu, const QString& names) const;
    void refresh();

    void addCameraActions();
    void addOpeningActions();
    void addFindingActions(SearchBox& search);
    void addTraceActions();
    void addAppearanceActions(Minimap& minimap);
    void addSimplificationActions();
    void addSelectionActions();

    const Outline& outline() const { return *m_navigator.scene()->outline; }
    /// The selection's exact path; empty if it has none.
    std::string selectedName() const;
    std::string keyOf(const Target& target) const;

    GraphView& m_view;
    Canvas& m_canvas;
    Navigator& m_navigator;

    std::vector<std::function<void()>> m_refreshers;
};

} // namespace gs::picture
