#pragma once

#include "engine/tensor/histogram.h"
#include "ui/base/latest_job.h"
#include "ui/tensors/plane.h"
#include "ui/tensors/tensor_saving.h"

#include <QWidget>

class QComboBox;

class QLineEdit;
class QMenu;
class QStackedLayout;

namespace gs {

class AxisSliders;
class ClassList;
class Label;
class PictureView;
class PlotView;
class StatisticsStrip;
class TensorTable;

/// Shows one tensor: statistics, a table, a heatmap, an image, its channels, a histogram or the top classes, of the
/// whole or of a NumPy slice. Fits a dock 340 pixels wide, and computes on other threads.
class TensorView : public QWidget {
    Q_OBJECT

public:
    using Mode = TensorMode;

    explicit TensorView(QWidget* parent = nullptr);

    /// While the name stays the same, so do the slice and the scroll position. The chosen mode is kept for every
    /// tensor that it suits. A tensor with no value shows the hint.
    void setTensor(const Tensor& tensor, const QString& name);
    /// What to say while there is no value.
    void setHint(const QString& text);

    Mode mode() const { return m_mode; }
    /// A tensor that the mode does not suit is shown as a table.
    void setMode(Mode mode);
    /// A NumPy subscript without its brackets.
    void setSlice(const QString& slice);
    /// Names for the classes, one on each line. An empty path removes them.
    void setLabelsFile(const QString& path);
    /// Selects an element in the table, by its flat index in the slice.
    void showElement(qint64 index);
    /// False if there is no value.
    bool askToSave();
    void save(const SaveRequest& request);

    /// Nothing is being computed, so what is shown is complete.
    bool isSettled() const;
    const TensorTable& table() const { return *m_table; }

signals:
    void labelsFileChosen(const QString& path);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// The slice that is shown, with what is worked out once for all of it.
    struct Subject {
        Tensor values;
        std::optional<Statistics> statistics;
        QString problem; ///< With a wrong slice, the whole tensor is shown.
    };
    using Finder = std::function<std::optional<int64_t>(const Tensor&, int64_t after)>;

    QLayout* makeToolbar();
    void addMenuActions(QMenu& menu);
    void connectViews();
    void takeSlice();
    void showSubject(Subject subject);
    void chooseMode();
    void render();
    void showPlane(const Plane& plane, QWidget* view, const QString& caption = {});
    void showTable(const Plane& plane);
    void goTo(const Finder& find, const QString& ifNone);
    void copy();
    void say(const QString& text, bool isError = false);
    LatestJob newJob();

    Tensor m_tensor;
    QString m_name;
    Subject m_subject;
    Plane m_plane;
    std::optional<Mode> m_wantedMode;
    Mode m_mode = Mode::Table;
    std::optional<int64_t> m_wantedElement;
    QString m_caption;

    QComboBox* m_modes;
    QLineEdit* m_slice;
    StatisticsStrip* m_statistics;
    AxisSliders* m_sliders;
    TensorTable* m_table;
    PictureView* m_picture;
    PlotView* m_histogram;
    ClassList* m_classes;
    Label* m_status;
    Label* m_hint;
    QStackedLayout* m_views;
    QStackedLayout* m_pages;

    LatestJob m_slicing = newJob();
    LatestJob m_rendering = newJob();
    LatestJob m_searching = newJob();
    LatestJob m_saving = newJob();
    LatestJob m_labelling = newJob();
};

} // namespace gs
