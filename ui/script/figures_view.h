#pragma once

#include "ui/plots/plot_export.h"

#include <QTabWidget>

namespace gs {

/// The figures that a script has shown, a tab for each.
class FiguresView : public QTabWidget {
public:
    FiguresView();

    void add(const std::vector<Subplot>& plots);
    void removeAll();

private:
    void paintEvent(QPaintEvent* event) override;

    int m_shownCount = 0;
};

} // namespace gs
