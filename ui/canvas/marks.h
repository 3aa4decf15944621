#pragma once

#include "ui/canvas/look.h"

namespace gs::picture {

/// What the window and the search want marked, whatever the scene.
struct Annotations {
    RunOverlay run;
    std::unordered_map<NodeRef, BreakpointMark> nodeBreakpoints;
    std::map<QString, BreakpointMark> scopeBreakpoints;
    std::vector<NodeRef> chain;
    std::vector<int> matches;
};

/// Works out a scene's marks, each when it is first painted. The annotations must outlive it unchanged.
class Marks {
public:
    Marks(ScenePtr scene, const Annotations& annotations, NodeRef selected);

    const BoxMarks& box(int box);
    const NetMarks& net(int net);

private:
    void markNodes(NodeRef selected);
    void tag(NodeRef node);
    std::optional<NodeStatus> statusOf(int box) const;
    QString progressOf(int box) const;
    QString runText(TensorRef tensor) const;

    ScenePtr m_scene;
    const Outline& m_outline;
    const Annotations& m_annotations;
    std::vector<BoxMarks> m_boxes;
    std::vector<bool> m_isComplete;
    std::vector<std::optional<NetMarks>> m_nets;
};

/// The edges of a box that the picture leaves out, as pairs of boxes.
std::vector<std::pair<int, int>> cutEdgesOf(const Scene& scene, int box);

} // namespace gs::picture
