#pragma once

#include "engine/tensor/tensor.h"

#include <QWidget>

class QPushButton;
class QSpinBox;
class QTreeWidget;

namespace gs {

/// The highest scores of a vector, each with its label and a bar.
class ClassList : public QWidget {
    Q_OBJECT

public:
    static constexpr int shownClasses = 20;

    ClassList();

    /// `best` holds the indices of the highest scores, in order.
    void setScores(const Tensor& scores, std::vector<int64_t> best);
    void setLabels(QStringList labels, const QString& fileName);
    bool hasLabelsFor(int64_t classCount) const;

signals:
    void labelsWanted();

private:
    void guessOffset();
    void fill();

    QTreeWidget* m_rows;
    QPushButton* m_choose;
    QSpinBox* m_offset;
    QStringList m_labels;
    Tensor m_scores;
    std::vector<int64_t> m_best;
};

} // namespace gs
