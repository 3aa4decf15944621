#pragma once

#include "engine/ops/linalg/product.h"

namespace gs {

/// A product is made of tiles of up to this many rows, by panels of columns that are one cache line wide.
inline constexpr int tileRows = 6;
inline constexpr int panelBytes = 64;

/// How many panels fill the registers, for a tile of that many rows.
constexpr int panelsOfTile(int64_t rows)
{
    return rows == 1 ? 4 : rows <= 3 ? 2 : 1;
}

struct Tile {
    const LeftMatrix* left;
    const int64_t* rowOffsets;
    const std::byte* panel;
    int64_t lineStride; ///< Bytes between a panel's rows.
    int64_t panelStride; ///< Bytes between panels.
    std::byte* result;
    int64_t resultStride; ///< Bytes between rows.
    int64_t columns; ///< Those to write, which may leave the last panel short.
    const std::byte* upcoming; ///< Memory to bring into the cache meanwhile...
    int64_t upcomingStride; ///< ...at this many bytes for each row of the panel.
};

using TileKernel = void (*)(const Tile&);

/// By number of rows less one: the kernels for half a panel, for one, and for panelsOfTile() of them.
struct TileKernels {
    std::array<TileKernel, tileRows> half;
    std::array<TileKernel, tileRows> narrow;
    std::array<TileKernel, tileRows> wide;
};

const TileKernels& tileKernels(DType dtype);

} // namespace gs
