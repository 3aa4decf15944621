#pragma once

#include "ui/layout/graphviz.h"

#include <QRectF>

namespace gs::picture {

// The contents of one open box, as bare geometry. Everything here flows downward; left to right is its transpose.

struct Block {
    enum Role : uint8_t {
        Closed, ///< Edges may arrive anywhere along its top.
        Open,
        Entry, ///< Where an edge comes in through the top of the enclosing box.
        Exit,
    };

    Role role = Closed;
    QSizeF size = {0, 0};
    double labelWidth = 0; ///< The width that it needs with the labels below it.
    double labelHeight = 0;
    bool isAside = false;

    bool isPort() const { return role == Entry || role == Exit; }
};

/// A point of a block's top or bottom, counted from its centre.
struct Terminal {
    int block = 0;
    double offset = 0;
};

/// The edges from one outlet. They share a lane until each turns off to its block.
struct Strand {
    Terminal start;
    std::vector<Terminal> ends;
};

/// Points that are not above each other are joined by an S-curve.
using Route = std::vector<QPointF>;

struct Arrangement {
    QSizeF size = {0, 0};
    std::vector<QPointF> positions; ///< Each block's top left.
    std::vector<std::vector<Route>> routes; ///< For each end of each strand.
};

/// Blocks come in an order in which every strand runs forward. Routes from entries begin at the top,
/// and those to exits end at the bottom.
Arrangement arrange(const std::vector<Block>& blocks, const std::vector<Strand>& strands, Graphviz& graphviz,
                    const std::stop_token& stop);

/// The same for blocks that are all connected.
Arrangement arrangeConnected(const std::vector<Block>& blocks, const std::vector<Strand>& strands, Graphviz& graphviz,
                             const std::stop_token& stop);

} // namespace gs::picture
