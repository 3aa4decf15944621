#pragma once

#include "engine/tensor/tensor.h"

#include <QWidget>

namespace gs {

/// Shows one tensor: statistics, a table, a heatmap, an image, its channels, a histogram or the top classes, of the
/// whole or of a NumPy slice. Fits a dock 340 pixels wide, and computes on other threads.
class TensorView : public QWidget {
    Q_OBJECT

public:
    enum class Mode : uint8_t { Table, Heatmap, Image, Channels, Histogram, Classes };

    explicit TensorView(QWidget* parent = nullptr);
    ~TensorView() override;

    /// While the name stays the same, so do the mode, the slice and the scroll position.
    /// A tensor with no value shows the hint.
    void setTensor(const Tensor& tensor, const QString& name);
    /// What to say while there is no value.
    void setHint(const QString& text);

    Mode mode() const;
    /// Ignored if the mode does not suit the tensor.
    void setMode(Mode mode);
    /// A NumPy subscript without its brackets.
    void setSlice(const QString& slice);
    /// Names for the classes, one on each line.
    void setLabelsFile(const QString& path);
    /// Selects an element in the table, by its flat index in what is shown.
    void showElement(qint64 index);
    /// Nothing is being computed, so what is shown is complete.
    bool isSettled() const;

signals:
    void labelsFileChosen(const QString& path);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace gs
