#pragma once

#include "ui/plots/plot_data.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QCPItemStraightLine;
class QCPItemTracer;
class QCustomPlot;

namespace gs {

/// The drawing itself, which the window and the saved files share.
class Chart : public QWidget {
    Q_OBJECT

public:
    explicit Chart(QWidget* parent = nullptr);

    /// `data` must stay until the next call. A zoom that the user made is kept if asked.
    void draw(const PlotData& data, const Theme& theme, bool keepZoom);
    /// Adds a title above and the note below, for a figure that stands alone.
    void addCaptions(const Theme& theme);
    void setMarker(std::optional<double> x);
    void fit();
    using Placed = std::pair<std::unique_ptr<Chart>, QRect>;
    static void paintOn(QPaintDevice& device, std::span<const Placed> charts, double scale, bool isVector);

signals:
    /// Empty when the pointer is near no point.
    void readoutChanged(const QString& text);
    void pointClicked(int series, qint64 index, double x);

protected:
    void leaveEvent(QEvent* event) override;

private:
    struct Hit {
        int series;
        qint64 index;
    };

    std::optional<Hit> pointAt(QPointF position) const;
    std::optional<Hit> cellAt(QPointF position) const;
    void hover(std::optional<Hit> hit);

    QCustomPlot* m_plot;
    QCPItemStraightLine* m_marker;
    QCPItemTracer* m_tracer;
    PlotData m_bins;
    const PlotData* m_shown = &m_bins;
    QPoint m_pressed;
    bool m_isZoomed = false;
};

} // namespace gs
