#include "engine/ops/linalg/product.h"

#include "engine/ops/linalg/tile.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

constexpr double costOfMultiplyAdd = 0.025;

int64_t ceilDivide(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

template <class T>
void packPanelOf(const RightMatrix& matrix, int64_t panel, T* target)
{
    constexpr int64_t width = panelBytes / sizeof(T);
    const int64_t columns = std::min(width, matrix.columns - panel * width);
    const T* source = reinterpret_cast<const T*>(matrix.data) + panel * width * matrix.columnStride;
    for (int64_t row = 0; row < matrix.depth; ++row, source += matrix.rowStride, target += width) {
        if (columns == width && matrix.columnStride == 1) {
            std::memcpy(target, source, panelBytes);
            continue;
        }
        std::fill_n(target, width, T());
        for (int64_t column = 0; column < columns; ++column)
            target[column] = source[column * matrix.columnStride];
    }
}

void packPanel(DType dtype, const RightMatrix& matrix, int64_t panel, std::byte* target)
{
    dispatch<Types<uint32_t, uint64_t, Complex128>>(
        elementSize(dtype) == sizeof(uint32_t) ? DType::UInt32
            : dtype == DType::Complex128       ? dtype
                                               : DType::UInt64,
        [&]<class T>() { packPanelOf(matrix, panel, reinterpret_cast<T*>(target)); });
}

void findRowOffsets(const LeftMatrix& left, int64_t first, int64_t count, int64_t* offsets)
{
    while (count > 0) {
        int64_t offset = 0;
        int64_t rest = first;
        for (int axis = LeftMatrix::rowAxes - 1; rest > 0; --axis) {
            offset += rest % left.rowSizes[axis] * left.rowStrides[axis];
            rest /= left.rowSizes[axis];
        }
        const int64_t run = std::min(count, left.rowSizes.back() - (first ? first % left.rowSizes.back() : 0));
        for (int64_t row = 0; row < run; ++row)
            *offsets++ = offset + row * left.rowStrides.back();
        first += run;
        count -= run;
    }
}

class Product {
public:
    Product(DType dtype, const LeftMatrix& left, const RightMatrix& right, std::byte* result, int64_t resultStride)
        : m_dtype(dtype)
        , m_width(static_cast<int64_t>(elementSize(dtype)))
        , m_panelColumns(panelBytes >> std::countr_zero(elementSize(dtype)))
        , m_kernels(tileKernels(dtype))
        , m_left(left)
        , m_right(right)
        , m_result(result)
        , m_resultStride(resultStride * m_width)
    {
    }

    int64_t panels() const { return ceilDivide(m_right.columns, m_panelColumns); }

    /// Takes as many rows at a time as stay in the second-level cache while the panels pass.
    void compute(int64_t firstRow, int64_t endRow, int64_t firstPanel, int64_t endPanel) const
    {
        constexpr int64_t cacheBytes = 256 << 10;
        constexpr int64_t leastTiles = 9;
        int64_t blockRows = endRow - firstRow;
        if (blockRows > leastTiles * tileRows) {
            const int64_t rowBytes = (m_left.segmentLength + 2 * m_panelColumns) * m_width;
            const int64_t most = std::clamp(cacheBytes / (rowBytes * tileRows), leastTiles, maxBlockRows / tileRows);
            const int64_t tiles = ceilDivide(blockRows, tileRows);
            blockRows = ceilDivide(tiles, ceilDivide(tiles, most)) * tileRows;
        }
        for (int64_t row = firstRow; row < endRow; row += blockRows)
            computeBlock(row, std::min(blockRows, endRow - row), firstPanel, endPanel);
    }

private:
    static constexpr int64_t maxBlockRows = 40 * tileRows;

    void computeBlock(int64_t firstRow, int64_t rows, int64_t firstPanel, int64_t endPanel) const
    {
        int64_t offsets[maxBlockRows];
        findRowOffsets(m_left, firstRow, rows, offsets);
        const int group = panelsOfTile(rows);
        for (int64_t panel = firstPanel; panel < endPanel;) {
            const bool isWide = group > 1 && panel + group <= endPanel && isReadInPlace(rows, panel + group);
            const int64_t count = isWide ? group : 1;
            Tile tile = tileOfPanel(panel, rows, panel + count < endPanel);
            tile.columns = std::min(count * m_panelColumns, m_right.columns - panel * m_panelColumns);
            const auto& kernels = isWide            ? m_kernels.wide
                : 2 * tile.columns > m_panelColumns ? m_kernels.narrow
                                                    : m_kernels.half;
            for (int64_t row = 0; row < rows;) {
                // Two middling tiles keep the registers busier than a full one and a sliver.
                const int64_t left = rows - row;
                const int64_t height = left <= tileRows ? left : left < tileRows + 4 ? (left + 1) / 2 : tileRows;
                tile.rowOffsets = offsets + row;
                tile.result = m_result + (firstRow + row) * m_resultStride + panel * panelBytes;
                kernels[height - 1](tile);
                tile.upcoming += tile.upcomingStride * m_right.depth;
                row += height;
            }
            panel += count;
        }
    }

    /// Whether the panels before `endPanel` need no packing: they are packed already, or are whole and read only once.
    bool isReadInPlace(int64_t rows, int64_t endPanel) const
    {
        return m_right.packed
            || (rows <= tileRows && m_right.columnStride == 1 && endPanel * m_panelColumns <= m_right.columns);
    }

    Tile tileOfPanel(int64_t panel, int64_t rows, bool hasNext) const
    {
        Tile tile{.left = &m_left, .lineStride = panelBytes, .panelStride = m_right.depth * panelBytes};
        tile.resultStride = m_resultStride;
        if (m_right.packed) {
            tile.panel = m_right.packed + panel * tile.panelStride;
        } else if (isReadInPlace(rows, panel + 1)) {
            tile.panel = m_right.data + panel * panelBytes;
            tile.lineStride = m_right.rowStride * m_width;
            tile.panelStride = panelBytes;
        } else {
            thread_local Tensor scratch;
            if (scratch.size() < tile.panelStride)
                scratch = Tensor(DType::UInt8, {tile.panelStride});
            packPanel(m_dtype, m_right, panel, scratch.mutableBytes());
            tile.panel = scratch.bytes();
        }
        // The tiles of one panel share the fetching of the next, which may have to come from main memory.
        const bool fetchesNext = m_right.packed && hasNext && rows > tileRows;
        tile.upcoming = tile.panel + (fetchesNext ? tile.panelStride : 0);
        tile.upcomingStride = fetchesNext ? ceilDivide(panelBytes * tileRows, rows) : 0;
        return tile;
    }

    DType m_dtype;
    int64_t m_width;
    int64_t m_panelColumns;
    const TileKernels& m_kernels;
    const LeftMatrix& m_left;
    const RightMatrix& m_right;
    std::byte* m_result;
    int64_t m_resultStride;
};

} // namespace

void multiply(DType dtype, const LeftMatrix& left, const RightMatrix& right, std::byte* result, int64_t resultStride,
              Threads threads)
{
    const int64_t rows = left.rows();
    if (rows == 0 || right.columns == 0)
        return;
    const Product product(dtype, left, right, result, resultStride);
    const int64_t panels = product.panels();
    // With few rows, the time goes to reading the right operand.
    const double cost = threads == Threads::One ? 0 : costOfMultiplyAdd * right.depth * panelBytes / sizeof(float);
    const bool splitsRows = rows > right.columns || (panels % 2 == 1 && rows > panels * tileRows);
    if (splitsRows) {
        parallelFor(rows, cost * panels, [&](int64_t begin, int64_t end) { product.compute(begin, end, 0, panels); });
    } else {
        parallelFor(panels, cost * std::max<int64_t>(rows, 3),
                    [&](int64_t begin, int64_t end) { product.compute(0, rows, begin, end); });
    }
}

Tensor packColumns(DType dtype, const RightMatrix& matrix)
{
    const int64_t panels = ceilDivide(matrix.columns * static_cast<int64_t>(elementSize(dtype)), panelBytes);
    Tensor packed(DType::UInt8, {panels, matrix.depth, panelBytes});
    std::byte* target = packed.mutableBytes();
    parallelFor(panels, 5.0 * matrix.depth, [&](int64_t begin, int64_t end) {
        for (int64_t panel = begin; panel < end; ++panel)
            packPanel(dtype, matrix, panel, target + panel * matrix.depth * panelBytes);
    });
    return packed;
}

RightMatrix WeightCache::withPacking(const Tensor& weights, RightMatrix matrix)
{
    if (const Tensor* packed = find(weights, [&] { return packColumns(weights.dtype(), matrix); }))
        matrix.packed = packed->bytes();
    return matrix;
}

bool WeightCache::holds(const Tensor& weights) const
{
    return m_weights.hasValue() && weights.bytes() == m_weights.bytes() && weights.shape() == m_weights.shape()
        && weights.dtype() == m_weights.dtype();
}

bool WeightCache::shouldHold(const Tensor& weights)
{
    if (m_weights.hasValue()) {
        m_weights.clear();
        m_derived.clear();
        m_patience *= 4;
    }
    m_sightings = weights.buffer() && weights.bytes() == m_lastSeen ? m_sightings + 1 : 0;
    m_lastSeen = weights.bytes();
    return m_sightings >= m_patience;
}

} // namespace gs
