#include "ui/tensors/statistics_strip.h"

#include "ui/base/controls.h"

#include <QtWidgets>

namespace gs {

StatisticsStrip::StatisticsStrip()
    : m_counts(plainLabel("tensorCounts"))
    , m_specials(plainLabel("tensorSpecials", &Theme::error))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(1);
    for (int column = 0; const QString name : {"Min", "Max", "Mean", "Deviation"}) {
        QLabel* caption = plainLabel({});
        caption->setText(name);
        m_numbers[column] = plainLabel("tensor" + name, &Theme::text);
        grid->addWidget(caption, 0, column);
        grid->addWidget(m_numbers[column], 1, column);
        grid->setColumnStretch(column++, 1);
    }
    auto* counts = new QHBoxLayout;
    counts->setContentsMargins(0, 3, 0, 0);
    counts->addWidget(m_counts, 1);
    counts->addWidget(m_specials);
    grid->addLayout(counts, 2, 0, 1, -1);
    m_specials->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
}

void StatisticsStrip::setStatistics(const Statistics& statistics, DType dtype)
{
    for (int column = 0; const double value : {statistics.min, statistics.max, statistics.mean, statistics.deviation}) {
        const bool isShortInteger = value == std::floor(value) && std::abs(value) < 1e8;
        const bool isElement = column < 2 && dtype == DType::Float32;
        QLabel& label = *m_numbers[column++];
        label.setText(std::isnan(value) ? "–" : QString::number(value, 'g', isShortInteger ? 8 : 4));
        label.setToolTip(
            QString::fromStdString(isElement ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value)));
    }
    const QString zeros = statistics.zeros == 0 ? "no zeros" : counted(statistics.zeros, "zero");
    m_counts->setText(grouped(statistics.count) + " values, " + zeros);
    QStringList specials;
    if (statistics.nans > 0)
        specials << grouped(statistics.nans) + " NaN";
    if (const int64_t infinities = statistics.positiveInfinities + statistics.negativeInfinities)
        specials << grouped(infinities) + " Inf";
    m_specials->setText(specials.join(", "));
}

} // namespace gs
