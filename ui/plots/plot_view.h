#pragma once

#include "ui/plots/plot_data.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedLayout;
class QToolButton;

namespace gs {

class Chart;

/// A plot with its controls: kind, log axes, fit and save, and a read-out of the point under the pointer.
/// The wheel zooms, dragging pans and a double click fits. Follows the widget's palette.
class PlotView : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(QWidget* parent = nullptr);

    /// While the title stays the same, the user's zoom, kind and log axes are kept. Empty data shows the hint.
    void setData(PlotData data);
    /// With the user's choice of kind and axes, so savePlot(data(), path) saves what is shown.
    const PlotData& data() const { return m_data; }
    /// A vertical line, such as at the current iteration.
    void setMarker(std::optional<double> x);
    /// What to say while there is no data.
    void setHint(const QString& text);
    void setControlsVisible(bool visible);
    /// Asks for a file name, and saves a PNG, SVG or PDF.
    void saveAs();

signals:
    /// `index` counts within the series.
    void pointClicked(int series, qint64 index, double x);

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeControls();
    void redraw(bool keepZoom);

    PlotData m_data;
    std::optional<PlotKind> m_chosenKind;
    Chart* m_chart;
    QLabel* m_hint;
    QLabel* m_readout;
    QComboBox* m_kind = nullptr;
    QToolButton* m_logX = nullptr;
    QToolButton* m_logY = nullptr;
    QWidget* m_controls;
    QStackedLayout* m_pages;
};

} // namespace gs
