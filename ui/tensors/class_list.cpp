#include "ui/tensors/class_list.h"

#include "engine/tensor/histogram.h"
#include "engine/tensor/text.h"
#include "ui/theme/theme.h"

#include <QtWidgets>

namespace gs {
namespace {

enum Column { Index, Label, Score };

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRectF bar = option.rect.adjusted(0, 2, 0, -2);
        bar.setWidth(bar.width() * index.data(Qt::UserRole).toDouble());
        painter->fillRect(bar, mix(option.palette.color(QPalette::Base), Theme::of(option.palette).accent, 0.3));
        QStyledItemDelegate::paint(painter, option, index);
    }
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 8);
    }
};

double scoreAt(const Tensor& scores, int64_t index)
{
    Tensor real;
    realsInto(real, scores.window(index, {}));
    return real.item<double>();
}

} // namespace

ClassList::ClassList()
    : m_rows(new QTreeWidget)
    , m_choose(new QPushButton("Labels…"))
    , m_offset(new QSpinBox)
{
    m_rows->setObjectName("topClasses");
    m_rows->setAccessibleName("Top classes");
    m_rows->setHeaderLabels({"Class", "Label", "Score"});
    m_rows->setRootIsDecorated(false);
    m_rows->setItemDelegateForColumn(Label, new BarDelegate(this));
    m_rows->header()->setStretchLastSection(false);
    m_rows->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_rows->header()->setSectionResizeMode(Label, QHeaderView::Stretch);
    m_choose->setToolTip("Choose a text file with one class name on each line");
    m_choose->setAutoDefault(false);
    m_offset->setObjectName("labelOffset");
    m_offset->setAccessibleName("The class of the first label");
    m_offset->setPrefix("First is class ");
    m_offset->setRange(-99, 99);
    m_offset->hide();

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addWidget(m_rows, 0, 0, 1, 3);
    grid->addWidget(m_choose, 1, 0);
    grid->addWidget(m_offset, 1, 2);
    grid->setColumnStretch(1, 1);
    connect(m_choose, &QPushButton::clicked, this, &ClassList::labelsWanted);
    connect(m_offset, &QSpinBox::valueChanged, this, &ClassList::fill);
}

void ClassList::setScores(const Tensor& scores, std::vector<int64_t> best)
{
    const bool isOtherCount = scores.size() != m_scores.size();
    m_scores = scores;
    m_best = std::move(best);
    if (isOtherCount)
        guessOffset();
    fill();
}

void ClassList::setLabels(QStringList labels, const QString& fileName)
{
    constexpr int widestName = 130;
    m_labels = std::move(labels);
    m_choose->setText(fileName.isEmpty()
                          ? "Labels…"
                          : fontMetrics().elidedText(fileName, Qt::ElideMiddle, widestName).replace('&', "&&"));
    m_offset->setVisible(!m_labels.isEmpty());
    guessOffset();
    fill();
}

bool ClassList::hasLabelsFor(int64_t classCount) const
{
    return !m_labels.isEmpty() && std::abs(classCount - m_labels.size()) <= 1;
}

/// A background class comes first, in the scores or in the labels, where the other has one fewer.
void ClassList::guessOffset()
{
    m_offset->setValue(hasLabelsFor(m_scores.size()) ? static_cast<int>(m_scores.size() - m_labels.size()) : 0);
}

void ClassList::fill()
{
    m_rows->clear();
    if (m_best.empty())
        return;
    const double low = std::min(scoreAt(m_scores, m_best.back()), 0.0);
    const double high = std::max(scoreAt(m_scores, m_best.front()), 1.0);
    for (const int64_t index : m_best) {
        auto* row = new QTreeWidgetItem(m_rows,
                                        {QString::number(index), m_labels.value(index - m_offset->value()),
                                         QString::fromStdString(elementText(m_scores, index))});
        const double share = (scoreAt(m_scores, index) - low) / (high - low);
        row->setData(Label, Qt::UserRole, std::isfinite(share) ? share : 0);
        row->setTextAlignment(Score, Qt::AlignRight | Qt::AlignVCenter);
    }
}

} // namespace gs
