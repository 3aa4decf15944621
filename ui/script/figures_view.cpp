#include "ui/script/figures_view.h"

#include "ui/base/controls.h"
#include "ui/plots/plot_view.h"

namespace gs {

FiguresView::FiguresView()
{
    named("Figures", this);
    setAccessibleDescription("What a script draws with matplotlib.pyplot appears here.");
    tabBar()->setAccessibleName("Figures");
    setDocumentMode(true);
    setTabBarAutoHide(true);
    setTabPosition(South);
}

void FiguresView::paintEvent(QPaintEvent* event)
{
    QTabWidget::paintEvent(event);
    if (count() == 0)
        paintHint(*this, accessibleDescription());
}

void FiguresView::add(const std::vector<Subplot>& plots)
{
    constexpr int mostFigures = 20;
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins({});
    for (const auto& [data, area] : plots) {
        auto* cell = new QWidget;
        auto* title = new Label({}, &Theme::text, Label::Bold);
        auto* view = named("Figure", new PlotView);
        view->setControlsVisible(plots.size() == 1);
        view->setData(data);
        QVBoxLayout* column = columnIn(cell);
        column->addWidget(title);
        column->addWidget(view, 1);
        title->setAlignment(Qt::AlignCenter);
        title->showText(data.title);
        grid->addWidget(cell, qRound(area.top() / area.height()), qRound(area.left() / area.width()));
    }
    if (count() == mostFigures)
        delete widget(0);
    setCurrentIndex(addTab(page, QString("Figure %1").arg(++m_shownCount)));
}

void FiguresView::removeAll()
{
    while (count() > 0)
        delete widget(0);
    m_shownCount = 0;
}

} // namespace gs
