#include "ui/plots/plot_view.h"

#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/base/latest_job.h"
#include "ui/plots/chart.h"
#include "ui/plots/plot_export.h"
#include "ui/plots/plottables.h"

#include <QtWidgets>

namespace gs {
namespace {

QString noteOf(const PlotData& data)
{
    const bool isCut = data.kind != PlotKind::Heatmap && data.series.size() > mostDrawnSeries;
    return isCut ? QString("The first %1 of %2 series").arg(mostDrawnSeries).arg(data.series.size()) : data.note;
}

} // namespace

PlotView::PlotView(QWidget* parent)
    : QWidget(parent)
    , m_chart(new Chart)
    , m_hint(hintLabel("plotHint", "Select a tensor to plot it."))
    , m_readout(plainLabel("plotReadout"))
    , m_controls(makeControls())
    , m_pages(new QStackedLayout(this))
{
    m_readout->setContentsMargins(6, 0, 0, 0);

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    auto* footer = new QHBoxLayout;
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(m_chart, 1);
    column->addLayout(footer);
    footer->addWidget(m_readout, 1);
    footer->addWidget(m_controls);
    m_pages->addWidget(m_hint);
    m_pages->addWidget(page);

    connect(m_chart, &Chart::pointClicked, this, &PlotView::pointClicked);
    connect(m_chart, &Chart::readoutChanged, this,
            [this](const QString& text) { m_readout->setText(text.isEmpty() ? noteOf(m_data) : text); });
}

QWidget* PlotView::makeControls()
{
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(0, 0, 2, 2);
    row->setSpacing(2);
    m_kind = new QComboBox;
    m_kind->setObjectName("plotKind");
    m_kind->setAccessibleName("Kind of plot");
    for (const QString& name : plotKindNames())
        m_kind->addItem(name.front().toUpper() + name.mid(1));
    connect(m_kind, &QComboBox::activated, this, [this](int index) {
        m_chosenKind = m_data.kind = static_cast<PlotKind>(index);
        redraw(false);
    });
    row->addWidget(m_kind);

    const auto addButton = [&](const QString& name, const QString& text, const QString& tip, auto action) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        button->setToolTip(tip);
        button->setAutoRaise(true);
        connect(button, &QToolButton::clicked, this, action);
        row->addWidget(button);
        return button;
    };
    const auto toggling = [this](bool& isLog) {
        return [this, &isLog](bool checked) {
            isLog = checked;
            redraw(false);
        };
    };
    m_logX = addButton("plotLogX", "Log x", "Logarithmic x axis", toggling(m_data.logX));
    m_logY = addButton("plotLogY", "Log y", "Logarithmic y axis", toggling(m_data.logY));
    m_logX->setCheckable(true);
    m_logY->setCheckable(true);
    addButton("plotFit", "Fit", "Show all of the plot (or double-click it)", [this] { m_chart->fit(); });
    addButton("plotSave", "Save…", "Save as PNG, SVG or PDF", &PlotView::saveAs);
    return controls;
}

void PlotView::setData(PlotData data)
{
    const bool isSame = data.title == m_data.title && data.xLabel == m_data.xLabel;
    if (isSame) {
        data.logX = m_data.logX;
        data.logY = m_data.logY;
    }
    if (!isSame || data.isSummary)
        m_chosenKind.reset();
    data.kind = m_chosenKind.value_or(data.kind);
    m_data = std::move(data);
    redraw(isSame);
}

void PlotView::redraw(bool keepZoom)
{
    m_pages->setCurrentIndex(m_data.isEmpty() ? 0 : 1);
    m_kind->setCurrentIndex(static_cast<int>(m_data.kind));
    m_kind->setVisible(!m_data.isSummary);
    m_logX->setChecked(m_data.logX);
    m_logY->setChecked(m_data.logY);
    for (QToolButton* button : {m_logX, m_logY})
        button->setEnabled(m_data.kind != PlotKind::Heatmap);
    m_readout->setText(noteOf(m_data));
    m_chart->draw(m_data, Theme::of(palette()), keepZoom);
}

void PlotView::setMarker(std::optional<double> x)
{
    m_chart->setMarker(x);
}

void PlotView::setHint(const QString& text)
{
    m_hint->setText(text);
}

void PlotView::setControlsVisible(bool visible)
{
    m_controls->setVisible(visible);
}

void PlotView::saveAs()
{
    if (m_data.isEmpty())
        return;
    askForFile(this, "Save Plot", QFileDialog::AcceptSave, "plot.png",
               "PNG picture (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)", [this](const QString& file) {
                   const auto report = [this](const QString& text) { showFailure(this, "Save Plot", text); };
                   std::function<void()> write;
                   if (const QString failure = failureOf([&] { write = drawPlot(m_data, file); }); !write)
                       return report(failure);
                   LatestJob::startOwn(*this, report, [write] {
                       write();
                       return [] {};
                   });
               });
}

void PlotView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        redraw(true);
    QWidget::changeEvent(event);
}

} // namespace gs
