#pragma once

#include "ui/layout/scene.h"

#include <QObject>
#include <QThread>

#include <deque>

namespace gs::picture {

/// A node, or else a box by its key. Unlike an item's number, it outlasts a change of outline.
struct Target {
    NodeRef node;
    std::string key;

    bool isEmpty() const { return !node && key.empty(); }
    bool operator==(const Target&) const = default;
};

/// What is shown of a model and what is selected. It makes scenes on a thread of its own.
class Navigator : public QObject {
    Q_OBJECT

public:
    enum class Move {
        Nudge, ///< No further than it takes to see the target.
        Centre,
    };

    explicit Navigator(QObject* parent);
    ~Navigator() override;

    void setModel(ModelPtr model, ViewState state);
    const ModelPtr& model() const { return m_model; }
    /// The latest that is finished, which may lag behind state(). Null until the model's first.
    const ScenePtr& scene() const { return m_scene; }
    bool isBusy() const { return m_isBusy; }
    /// Runs once the scene matches the state, which may be at once. Dropped if that fails or is cancelled.
    void whenReady(std::function<void()> step);
    void cancel();

    const ViewState& state() const { return m_state; }
    void change(const std::function<void(ViewState&)>& edit);
    void setOpen(int item, bool open);
    /// Gives hidden nodes cards of their own for as long as they have a breakpoint or were just searched for.
    void setBreakpointNodes(const std::vector<NodeRef>& nodes);
    void showFound(NodeRef node);

    const Target& selection() const { return m_selection; }
    /// What was selected before that, if anything.
    Target previousSelection() const;
    /// In the scene's outline; -1 if there is none.
    int itemOf(const Target& target) const;
    int selectedItem() const { return m_selectedItem; }
    Target targetOf(int item) const;
    void select(const Target& target);
    /// Opens what hides it, and then asks the canvas to show it.
    void reveal(const Target& target, Move move = Move::Nudge);
    void goTo(const Target& target, Move move = Move::Nudge);

    /// Through the selections so far: -1 is back, and 1 forward.
    bool canTravel(int steps) const;
    void travel(int steps);

signals:
    void sceneChanged(gs::picture::ScenePtr previous);
    void stateChanged();
    void selectionChanged();
    void busyChanged();
    void failed(const QString& message);
    void revealed(int item, gs::picture::Navigator::Move move);

private:
    struct Workshop;

    Simplifications wantedSimplifications() const;
    void rebuild();
    void finish(ScenePtr scene);
    void setBusy(bool isBusy);
    void setSelection(const Target& target);

    QThread m_thread;
    Workshop* m_workshop;
    std::stop_source m_stop;
    bool m_isBusy = false;
    std::deque<std::function<void()>> m_steps;

    ModelPtr m_model;
    ViewState m_state;
    std::set<std::string> m_breakpointNodes;
    std::string m_foundNode;
    ScenePtr m_scene;

    Target m_selection;
    int m_selectedItem = -1;
    std::deque<Target> m_history;
    int m_place = -1; ///< In the history.
};

} // namespace gs::picture
