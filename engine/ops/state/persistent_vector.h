#pragma once

#include "engine/ops/state/chunked.h"

#include <array>
#include <cstdint>
#include <memory>

namespace gs {

/// A vector whose copies share their storage, as a tree of small chunks. Copying takes constant time, and a change
/// copies at most the chunks above one element. Elements that were never edited take no memory.
template <class T>
class PersistentVector {
public:
    int64_t size() const { return m_size; }

    /// The index must be below size().
    const T& operator[](int64_t index) const
    {
        static const T unset = T();
        const void* node = m_root.get();
        for (int height = m_height; height > 0 && node; --height)
            node = (*static_cast<const Branch*>(node))[digit(index, height)].get();
        return node ? (*static_cast<const Leaf*>(node))[digit(index, 0)] : unset;
    }

    T& edit(int64_t index)
    {
        Link* link = &m_root;
        for (int height = m_height; height > 0; --height)
            link = &own<Branch>(*link)[digit(index, height)];
        return own<Leaf>(*link)[digit(index, 0)];
    }

    /// At most 2^32 elements.
    void resize(int64_t size)
    {
        if (size < m_size)
            dropFrom(m_root, m_height, size);
        m_size = size;
        for (; size > spanOf(m_height + 1); ++m_height)
            m_root = m_root ? std::make_shared<Branch>(Branch{std::move(m_root)}) : nullptr;
    }

    void append(T value)
    {
        resize(m_size + 1);
        edit(m_size - 1) = std::move(value);
    }

    /// Calls visit(index, element) in order, skipping most elements that were never edited, until it gives false.
    template <class Visit>
    void whileStored(Visit visit) const
    {
        const auto inRange = [&](int64_t index, const T& element) { return index < m_size && visit(index, element); };
        visitNode(m_root, m_height, 0, inRange, [](const void*, size_t) { return true; });
    }

    /// Calls visit(element) within the chunks that `enter` accepts, for unused places too.
    template <class Visit>
    void forEachIn(const ChunkFilter& enter, Visit visit) const
    {
        const auto always = [&](int64_t, const T& element) {
            visit(element);
            return true;
        };
        visitNode(m_root, m_height, 0, always, enter);
    }

private:
    static constexpr int digitBits = 3;
    static constexpr int width = 1 << digitBits;
    using Link = std::shared_ptr<void>; ///< A Leaf at height 0, and a Branch above.
    using Leaf = std::array<T, width>;
    using Branch = std::array<Link, width>;

    /// How many elements lie under one entry of a node at that height.
    static int64_t spanOf(int height) { return int64_t{1} << (digitBits * height); }
    static int digit(int64_t index, int height) { return index >> (digitBits * height) & (width - 1); }

    template <class Node>
    static Node& own(Link& link)
    {
        if (!link)
            link = std::make_shared<Node>();
        else if (link.use_count() > 1)
            link = std::make_shared<Node>(*static_cast<const Node*>(link.get()));
        return *static_cast<Node*>(link.get());
    }

    static void dropFrom(Link& link, int height, int64_t first)
    {
        if (!link || first == 0) {
            link.reset();
        } else if (height == 0) {
            Leaf& leaf = own<Leaf>(link);
            std::fill(leaf.begin() + first, leaf.end(), T());
        } else {
            Branch& branch = own<Branch>(link);
            std::fill(branch.begin() + digit(first, height) + 1, branch.end(), nullptr);
            dropFrom(branch[digit(first, height)], height - 1, first % spanOf(height));
        }
    }

    template <class Visit, class Enter>
    static bool visitNode(const Link& link, int height, int64_t first, const Visit& visit, const Enter& enter)
    {
        if (!link || !enter(link.get(), height == 0 ? sizeof(Leaf) : sizeof(Branch)))
            return true;
        for (int entry = 0; entry < width; ++entry, first += spanOf(height)) {
            const bool goesOn = height == 0
                ? visit(first, (*static_cast<const Leaf*>(link.get()))[entry])
                : visitNode((*static_cast<const Branch*>(link.get()))[entry], height - 1, first, visit, enter);
            if (!goesOn)
                return false;
        }
        return true;
    }

    Link m_root;
    int m_height = 0;
    int64_t m_size = 0;
};

} // namespace gs
