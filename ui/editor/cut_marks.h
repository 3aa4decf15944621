#pragma once

#include "engine/build/editing/surgery.h"
#include "ui/editor/editor.h"

namespace gs {

/// The tensors that the user has marked as the ends of a cut, and what that cut would keep.
class CutMarks : public QObject {
    Q_OBJECT

public:
    explicit CutMarks(Editor& editor);

    /// Marks the tensor, or unmarks it. A mark that makes the cut impossible is refused with the reason.
    void toggle(TensorRef tensor, bool isInput);
    void clear();
    void cut();
    /// With the values that the variables have now. Without marks it keeps what the model's outputs need.
    void freeze();

    bool isEmpty() const { return m_marks.empty(); }
    /// True for an input.
    const std::map<TensorRef, bool>& marks() const { return m_marks; }
    /// Of a top-level node or a scope, without the last slash: nothing of it would be left.
    bool wouldGo(const std::string& name) const;

signals:
    void changed();

private:
    build::Cut endsOf(const std::map<TensorRef, bool>& marks) const;
    void offer(int total);

    Editor& m_editor;
    std::map<TensorRef, bool> m_marks;
    std::set<std::string> m_kept;
};

} // namespace gs
