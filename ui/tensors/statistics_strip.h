#pragma once

#include "engine/tensor/statistics.h"

#include <QWidget>

class QLabel;

namespace gs {

/// Min, max, mean and deviation side by side, over the counts of zeros, NaNs and infinities.
class StatisticsStrip : public QWidget {
public:
    StatisticsStrip();

    void setStatistics(const Statistics& statistics, DType dtype);

private:
    std::array<QLabel*, 4> m_numbers{};
    QLabel* m_counts;
    QLabel* m_specials;
};

} // namespace gs
