#include "ui/tensors/tensor_picture.h"

#include "engine/tensor/histogram.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

constexpr int64_t longestSide = 4096;

/// A matrix brought down to a size that can be drawn.
class Reduced {
public:
    Reduced(const Tensor& matrix, int64_t mostRows, int64_t mostColumns)
        : m_columns(matrix.dim(1))
        , m_rowStep((matrix.dim(0) + mostRows - 1) / mostRows)
        , m_columnStep((m_columns + mostColumns - 1) / mostColumns)
        , m_size(static_cast<int>((m_columns + m_columnStep - 1) / m_columnStep),
                 static_cast<int>((matrix.dim(0) + m_rowStep - 1) / m_rowStep))
        , m_indices(int64_t{m_size.width()} * m_size.height(), -1)
        , m_values(m_indices.size())
    {
        constexpr int64_t blockSize = 4096;
        Tensor block;
        for (int64_t row = 0; row < matrix.dim(0); ++row) {
            for (int64_t column = 0; column < m_columns; column += blockSize) {
                realsInto(block, matrix.window(row * m_columns + column, {std::min(blockSize, m_columns - column)}));
                take(block.values<double>(), row, column);
            }
        }
    }

    QSize size() const { return m_size; }
    bool isWhole() const { return m_rowStep == 1 && m_columnStep == 1; }
    double value(int x, int y) const { return m_values[int64_t{y} * m_size.width() + x]; }
    int64_t index(QPoint pixel) const { return m_indices[int64_t{pixel.y()} * m_size.width() + pixel.x()]; }

    void paint(QImage& image, QPoint corner, const ColourScale& scale) const
    {
        for (int y = 0; y < m_size.height(); ++y) {
            auto* line = reinterpret_cast<QRgb*>(image.scanLine(corner.y() + y)) + corner.x();
            for (int x = 0; x < m_size.width(); ++x)
                line[x] = scale(value(x, y));
        }
    }

private:
    void take(std::span<const double> values, int64_t row, int64_t column)
    {
        int64_t pixel = row / m_rowStep * m_size.width() + column / m_columnStep;
        int64_t left = m_columnStep - column % m_columnStep;
        for (int64_t index = row * m_columns + column; const double value : values) {
            if (m_indices[pixel] < 0 || std::isnan(value) || std::abs(value) > std::abs(m_values[pixel])) {
                m_values[pixel] = value;
                m_indices[pixel] = index;
            }
            ++index;
            if (--left == 0) {
                left = m_columnStep;
                ++pixel;
            }
        }
    }

    int64_t m_columns;
    int64_t m_rowStep;
    int64_t m_columnStep;
    QSize m_size;
    std::vector<int64_t> m_indices;
    std::vector<double> m_values;
};

ColourScale scaleFor(const Tensor& tensor, const Theme& theme)
{
    const Statistics range = statisticsOf(tensor);
    return {theme, range.min, range.max};
}

/// The values that are shown as black and as white.
std::pair<double, double> brightnessRange(const Tensor& pixels)
{
    const Statistics range = statisticsOf(pixels);
    if (range.min >= 0 && range.max <= 1 && pixels.dtype() != DType::UInt8)
        return {0, 1};
    constexpr double dimmestPicture = 32;
    if (pixels.dtype() == DType::UInt8 || (range.min >= 0 && range.max <= 255 && range.max >= dimmestPicture))
        return {0, 255};
    return {range.min, range.max > range.min ? range.max : range.min + 1};
}

} // namespace

TensorPicture heatmapOf(const Tensor& matrix, const Theme& theme)
{
    const Tensor rows = matrix.rank() == 2 ? matrix : matrix.reshaped({1, matrix.size()});
    const auto reduced = std::make_shared<const Reduced>(rows, longestSide / 4, longestSide / 4);
    const QSize size = reduced->size();
    TensorPicture picture{.image = QImage(size, QImage::Format_RGB32),
                          .elementAt = [reduced](QPoint pixel) { return reduced->index(pixel); },
                          .scale = scaleFor(rows, theme),
                          .caption = reduced->isWhole() ? "" : "Each pixel shows the largest magnitude that it covers",
                          .keepsAspect = size.width() < 3 * size.height() && size.height() < 3 * size.width()};
    reduced->paint(picture.image, {}, *picture.scale);
    return picture;
}

TensorPicture imageOf(const Tensor& pixels, const Theme& theme)
{
    const int64_t width = pixels.dim(1);
    const int64_t channels = pixels.rank() == 3 ? pixels.dim(2) : 1;
    const int64_t step = (std::max(pixels.dim(0), width) + longestSide - 1) / longestSide;
    const auto [black, white] = brightnessRange(pixels);
    const auto level = [low = black, scale = 255 / (white - black)](double value) {
        return static_cast<int>(std::fmin((value - low) * scale + 0.5, 255));
    };
    QImage image(static_cast<int>((width + step - 1) / step), static_cast<int>((pixels.dim(0) + step - 1) / step),
                 QImage::Format_ARGB32);
    Tensor row;
    for (int y = 0; y < image.height(); ++y) {
        realsInto(row, pixels.row(y * step));
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x) {
            const std::span pixel = row.values<double>().subspan(x * step * channels, channels);
            const bool isFinite = std::ranges::all_of(pixel, [](double value) { return std::isfinite(value); });
            line[x] = isFinite ? qRgba(level(pixel[0]), level(pixel[1 % channels]), level(pixel[2 % channels]),
                                       channels == 4 ? level(pixel[3]) : 255)
                               : ColourScale::special(theme);
        }
    }
    return {.image = image,
            .elementAt = [=](QPoint pixel) { return (pixel.y() * width + pixel.x()) * step * channels; },
            .caption = QString("%1 × %2, with %3 as black and %4 as white")
                           .arg(width)
                           .arg(pixels.dim(0))
                           .arg(black, 0, 'g', 4)
                           .arg(white, 0, 'g', 4)};
}

TensorPicture channelGridOf(const Tensor& maps, const Theme& theme)
{
    constexpr int64_t mostTiles = 4096;
    const int64_t channels = maps.dim(2);
    const auto count = static_cast<int>(std::min(channels, mostTiles));
    const double aspect = static_cast<double>(maps.dim(0)) / static_cast<double>(maps.dim(1));
    const int across = std::clamp(static_cast<int>(std::ceil(std::sqrt(count * aspect))), 1, count);
    const int down = (count + across - 1) / across;
    const Tensor planes = withAxes(maps, std::array<int64_t, 3>{2, 0, 1});
    const auto tiles = std::make_shared<std::vector<Reduced>>();
    for (int tile = 0; tile < count; ++tile)
        tiles->emplace_back(planes.row(tile), std::max<int64_t>(longestSide / 2 / down, 1),
                            std::max<int64_t>(longestSide / 2 / across, 1));

    const QSize size = tiles->front().size();
    const int gap = 1 + size.width() / 24;
    const QSize pitch = size + QSize(gap, gap);
    QImage image(across * pitch.width() - gap, down * pitch.height() - gap, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    for (int tile = 0; tile < count; ++tile)
        (*tiles)[tile].paint(image, {tile % across * pitch.width(), tile / across * pitch.height()},
                             scaleFor(planes.row(tile), theme));
    const auto elementAt = [=](QPoint pixel) -> std::optional<int64_t> {
        const int tile = pixel.y() / pitch.height() * across + pixel.x() / pitch.width();
        const QPoint inside(pixel.x() % pitch.width(), pixel.y() % pitch.height());
        if (tile >= count || !QRect({}, size).contains(inside))
            return std::nullopt;
        return (*tiles)[tile].index(inside) * channels + tile;
    };
    return {.image = image,
            .elementAt = elementAt,
            .caption =
                QString("%1%2 channels, each on its own scale").arg(count < channels ? "The first " : "").arg(count)};
}

} // namespace gs
