#pragma once

#include "ui/theme/theme.h"
#include "ui/view/scopes.h"

namespace gs::picture {

/// A card, or a box that holds others. Items are numbered depth first, so that a box holds those up to its `end`.
struct Item {
    Kind kind = Kind::Root;
    Category category = Category::Other; ///< A box takes that of its most telling op.
    DType dtype = DType::Invalid; ///< Of its last result.
    bool isAside = false;
    bool opensAtFirst = false;
    bool hasLoop = false; ///< It is one, or holds one.
    int parent = -1;
    int end = 0;
    int node = -1; ///< A card's own, a caller, or a v1 loop's LoopCond.
    std::string title;
    std::string path; ///< A box's scope, without the last slash.

    int members = 0; ///< See Unit.
    int part = 0;
    int partCount = 0;
    int repeats = 1; ///< How many siblings have its structure, itself included.
    uint64_t structure = 0; ///< A hash of its ops and their wiring.

    int cardCount = 0;
    int nodeCount = 0; ///< Hidden ones included.
    int layerCount = 0; ///< Convolutions and matrix products.
    int64_t parameters = 0;
    double flops = 0;
    std::string_view device;
    bool hasSeveralDevices = false;

    bool isCard() const { return kind == Kind::Card; }
    /// It is a scope of the graph's own, and not a grouping of ours.
    bool isNamed() const { return kind >= Kind::Scope && kind <= Kind::Cond; }
};

/// Why a link has no edge.
enum class Cut : uint8_t { None, Implied, Aside, Hub };

/// A model as nested boxes, whichever of them are open. Immutable, and safe to share between threads.
class Outline {
public:
    Outline(NodeIndexPtr index, Simplifications simplifications);

    const NodeIndex& index() const { return m_flow.index(); }
    const Flow& flow() const { return m_flow; }
    const Simplifications& simplifications() const { return m_simplifications; }

    int size() const { return static_cast<int>(m_items.size()); }
    const Item& operator[](int item) const { return m_items[item]; }
    /// In an order in which edges run forward.
    std::vector<int> children(int item) const;
    /// It is that item, or inside it.
    bool holds(int box, int item) const { return item >= box && item < m_items[box].end; }
    /// The item that stands for a node, hidden or not. The root stands for those that nothing does.
    int itemOf(int node) const { return m_itemOfNode[node]; }
    std::vector<int> nodesIn(int item) const;
    Cut cut(int link) const { return m_cuts[link]; }

    /// Names an item so that it can be found in another outline of the model. A card's key is its node's path,
    /// and a scope's is mostly its path with a last slash.
    std::string keyOf(int item) const;
    /// -1 if there is none.
    int findKey(const std::string& key) const;
    /// The boxes of a scope, given without the last slash: several if it is split, or is partly in an aside.
    std::vector<int> findScope(const std::string& path) const;
    /// The first box of a scope, given with or without the last slash. -1 if there is none.
    int findBox(std::string path) const;

    bool isOpen(int item, const ViewState& state) const;
    void setOpen(int item, bool open, ViewState& state) const;
    /// Opens the boxes around it.
    void uncover(int item, ViewState& state) const;
    /// Opens that many levels of boxes inside `box`, and closes those below.
    void openLevels(int box, int levels, ViewState& state) const;

private:
    friend class OutlineBuilder;

    Simplifications m_simplifications;
    Flow m_flow;
    std::vector<Item> m_items;
    std::vector<int> m_itemOfNode;
    std::vector<Cut> m_cuts;
    std::vector<std::pair<std::string, int>> m_itemsOfScopes;
};

using OutlinePtr = std::shared_ptr<const Outline>;

/// Fills in the items' counts, categories and repeats.
void measureItems(std::vector<Item>& items, const Outline& outline);
/// Sets opensAtFirst: far enough to show the model's layers, and the first of each repeated block.
void chooseFirstView(std::vector<Item>& items, const Outline& outline);

} // namespace gs::picture
