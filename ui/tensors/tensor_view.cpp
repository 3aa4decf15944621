#include "ui/tensors/tensor_view.h"

#include "engine/io/files.h"
#include "engine/io/tables/table_text.h"
#include "engine/tensor/slicing.h"
#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/plots/plot_view.h"
#include "ui/tensors/axis_sliders.h"
#include "ui/tensors/class_list.h"
#include "ui/tensors/picture_view.h"
#include "ui/tensors/statistics_strip.h"
#include "ui/tensors/tensor_table.h"

#include <QtWidgets>

namespace gs {
namespace {

auto extremeFinder(bool largest)
{
    return [largest](const Tensor& tensor, int64_t) {
        const std::vector<int64_t> best =
            isNumeric(tensor.dtype()) ? extremeIndices(tensor, 1, largest) : std::vector<int64_t>{};
        return best.empty() ? std::nullopt : std::optional(best.front());
    };
}

auto specialFinder(Special special)
{
    return [special](const Tensor& tensor, int64_t after) {
        const std::optional<int64_t> next = findSpecial(tensor, special, after + 1);
        return next ? next : findSpecial(tensor, special);
    };
}

/// One row of several that sum to 1, as a classifier gives.
bool holdsProbabilities(const Tensor& values, const std::optional<Statistics>& statistics)
{
    constexpr int64_t fewestClasses = 5;
    return statistics && values.rank() == 2 && values.dim(0) == 1 && values.size() >= fewestClasses
        && statistics->min > 0 && std::abs(statistics->mean * static_cast<double>(values.size()) - 1) < 1e-4;
}

std::vector<int64_t> positionOf(const Shape& shape, int64_t index)
{
    std::vector<int64_t> position(shape.rank());
    for (int axis = shape.rank() - 1; axis >= 0; index /= shape[axis--])
        position[axis] = index % shape[axis];
    return position;
}

} // namespace

TensorView::TensorView(QWidget* parent)
    : QWidget(parent)
    , m_modes(new QComboBox)
    , m_slice(new QLineEdit)
    , m_statistics(new StatisticsStrip)
    , m_sliders(new AxisSliders)
    , m_table(new TensorTable)
    , m_picture(new PictureView)
    , m_histogram(new PlotView)
    , m_classes(new ClassList)
    , m_status(plainLabel("tensorStatus", &Theme::mutedText, Label::Wrapped))
    , m_hint(hintLabel("tensorHint", "No value yet."))
    , m_views(new QStackedLayout)
    , m_pages(new QStackedLayout(this))
{

    m_histogram->setControlsVisible(false);
    m_histogram->setHint("No value is finite.");

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addWidget(m_statistics);
    column->addLayout(makeToolbar());
    column->addWidget(m_sliders);
    column->addLayout(m_views, 1);
    column->addWidget(m_status);
    for (QWidget* view : std::initializer_list<QWidget*>{m_table, m_picture, m_histogram, m_classes})
        m_views->addWidget(view);
    m_pages->addWidget(m_hint);
    m_pages->addWidget(page);
    connectViews();
}

LatestJob TensorView::newJob()
{
    return {this, [this](const QString& message) { say(message, true); }};
}

QLayout* TensorView::makeToolbar()
{
    m_modes->setObjectName("tensorMode");
    m_modes->setAccessibleName("View");
    m_modes->addItems({"Table", "Heatmap", "Image", "Channels", "Histogram", "Top classes"});
    m_slice->setObjectName("tensorSlice");
    m_slice->setAccessibleName("Slice");
    m_slice->setPlaceholderText("Slice, as 0, :, 2:5");
    m_slice->setClearButtonEnabled(true);
    auto* more = new QToolButton;
    more->setText("⋯");
    more->setAccessibleName("Find, copy and save");
    more->setToolTip(more->accessibleName());
    more->setAutoRaise(true);
    more->setPopupMode(QToolButton::InstantPopup);
    more->setStyleSheet("QToolButton::menu-indicator { image: none; }");
    more->setMenu(new QMenu(more));
    addMenuActions(*more->menu());

    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    row->addWidget(m_modes);
    row->addWidget(m_slice, 1);
    row->addWidget(more);
    return row;
}

void TensorView::addMenuActions(QMenu& menu)
{
    const auto add = [&](const QString& name, const QString& text, const std::function<void()>& act) {
        QAction* action = menu.addAction(text, this, act);
        action->setObjectName(name);
        return action;
    };
    add("tensorLargest", "Go to the largest value", [this] { goTo(extremeFinder(true), "There is no number here."); });
    add("tensorSmallest", "Go to the smallest value",
        [this] { goTo(extremeFinder(false), "There is no number here."); });
    add("tensorNextNaN", "Go to the next NaN", [this] { goTo(specialFinder(Special::NaN), "There is no NaN."); });
    add("tensorNextInf", "Go to the next infinity",
        [this] { goTo(specialFinder(Special::Inf), "There is no infinity."); });
    menu.addSeparator();
    QAction* copying = add("tensorCopy", "Copy", [this] { copy(); });
    copying->setShortcut(QKeySequence::Copy);
    copying->setShortcutContext(Qt::WidgetShortcut);
    add("tensorSave", "Save as…", [this] { askToSave(); });
    for (QWidget* view : std::initializer_list<QWidget*>{m_table, m_picture}) {
        view->addActions(menu.actions());
        view->setContextMenuPolicy(Qt::ActionsContextMenu);
    }
}

void TensorView::connectViews()
{
    const auto describe = [this](qint64 index) {
        say(index >= 0 && index < m_plane.values.size() ? QString::fromStdString(m_plane.describe(index)) : m_caption);
    };
    connect(m_modes, &QComboBox::activated, this, [this](int index) { setMode(static_cast<Mode>(index)); });
    connect(m_slice, &QLineEdit::textEdited, this, &TensorView::takeSlice);
    connect(m_sliders, &AxisSliders::moved, this, &TensorView::render);
    connect(m_table, &TensorTable::currentChanged, this, describe);
    connect(m_picture, &PictureView::elementHovered, this, describe);
    connect(m_picture, &PictureView::elementDoubleClicked, this,
            [this](qint64 index) { showElement(m_plane.wholeIndex(index)); });
    connect(m_classes, &ClassList::labelsWanted, this, [this] {
        askForFile(this, "Choose Labels", QFileDialog::AcceptOpen, {},
                   "Text (*.txt *.csv *.names *.labels);;All files (*)", [this](const QString& path) {
                       setLabelsFile(path);
                       emit labelsFileChosen(path);
                   });
    });
}

void TensorView::setTensor(const Tensor& tensor, const QString& name)
{
    if (name != m_name) {
        m_slice->clear();
        m_slicing.cancel();
        m_wantedElement.reset();
    }
    m_tensor = tensor;
    m_name = name;
    takeSlice();
}

void TensorView::setHint(const QString& text)
{
    m_hint->setText(text);
}

void TensorView::setSlice(const QString& slice)
{
    m_slice->setText(slice);
    takeSlice();
}

void TensorView::takeSlice()
{
    if (!m_tensor.hasValue()) {
        for (LatestJob* job : {&m_slicing, &m_rendering, &m_searching})
            job->cancel();
        m_subject = {};
        m_pages->setCurrentWidget(m_hint);
        return;
    }
    QString slice = m_slice->text().trimmed();
    if (slice.startsWith('[') && slice.endsWith(']'))
        slice = slice.mid(1).chopped(1);
    m_slicing.start([this, tensor = m_tensor, slice = slice.toStdString()]() -> LatestJob::Finish {
        Subject subject{tensor};
        try {
            if (!slice.empty())
                subject.values = subscript(tensor, slice);
        } catch (const Error& error) {
            subject.problem = error.what();
        }
        if (isNumeric(tensor.dtype()) && subject.values.size() > 1)
            subject.statistics = statisticsOf(subject.values);
        return [this, subject] { showSubject(subject); };
    });
}

void TensorView::showSubject(Subject subject)
{
    m_subject = std::move(subject);
    m_searching.cancel();
    m_statistics->setVisible(m_subject.statistics.has_value());
    if (m_subject.statistics)
        m_statistics->setStatistics(*m_subject.statistics, m_subject.values.dtype());
    chooseMode();
}

void TensorView::setMode(Mode mode)
{
    m_wantedMode = mode;
    chooseMode();
}

void TensorView::chooseMode()
{
    const Tensor& values = m_subject.values;
    if (!values.hasValue())
        return;
    const auto* items = static_cast<QStandardItemModel*>(m_modes->model());
    for (int index = 0; index < m_modes->count(); ++index)
        items->item(index)->setEnabled(shownAxes(static_cast<Mode>(index), values).has_value());
    const bool holdsClasses = values.rank() > 0 && values.rank() <= 2
        && (m_classes->hasLabelsFor(values.dim(-1)) || holdsProbabilities(values, m_subject.statistics));
    m_mode = m_wantedMode.value_or(holdsClasses ? Mode::Classes : usualMode(values));
    if (!shownAxes(m_mode, values))
        m_mode = Mode::Table;
    m_modes->setCurrentIndex(static_cast<int>(m_mode));
    m_sliders->setAxes(values.shape(), *shownAxes(m_mode, values));
    if (m_wantedElement && *m_wantedElement < values.size())
        m_sliders->setPosition(positionOf(values.shape(), *m_wantedElement));
    m_rendering.cancel();
    render();
}

void TensorView::render()
{
    if (!m_subject.values.hasValue())
        return;
    m_rendering.start([this, subject = m_subject, mode = m_mode, position = m_sliders->position(), name = m_name,
                       &theme = Theme::of(palette())]() -> LatestJob::Finish {
        const Plane plane(subject.values, *shownAxes(mode, subject.values), position);
        const Tensor& values = plane.values;
        if (mode == Mode::Table)
            return [=, this] { showTable(plane); };
        if (mode == Mode::Classes)
            return [=, this, best = extremeIndices(values, ClassList::shownClasses)] {
                m_classes->setScores(plane.values, best);
                showPlane(plane, m_classes);
            };
        if (mode == Mode::Histogram)
            return [=, this, bins = histogramOf(values, *subject.statistics, mostHistogramBins)] {
                m_histogram->setData(bins.counts.empty() ? PlotData{} : plotOfHistogram(name, bins));
                showPlane(plane, m_histogram);
            };
        const auto draw = mode == Mode::Heatmap ? heatmapOf : mode == Mode::Image ? imageOf : channelGridOf;
        return [=, this, picture = draw(values, theme)] {
            m_picture->setPicture(picture);
            showPlane(plane, m_picture, picture.caption);
        };
    });
}

void TensorView::showPlane(const Plane& plane, QWidget* view, const QString& caption)
{
    m_plane = plane;
    m_caption = caption;
    m_views->setCurrentWidget(view);
    m_pages->setCurrentIndex(1);
    say(m_subject.problem.isEmpty() ? caption : m_subject.problem, !m_subject.problem.isEmpty());
}

void TensorView::showTable(const Plane& plane)
{
    m_table->setValues(plane.values);
    showPlane(plane, m_table);
    // The table's axes are the last long ones, so its elements lie together.
    if (m_wantedElement && m_slicing.isIdle())
        m_table->select(*std::exchange(m_wantedElement, std::nullopt) - plane.offset);
}

void TensorView::showElement(qint64 index)
{
    m_wantedElement = std::max<qint64>(index, 0);
    setMode(Mode::Table);
}

void TensorView::goTo(const Finder& find, const QString& ifNone)
{
    const std::optional<int64_t> current = m_views->currentWidget() == m_table ? m_table->currentIndex() : std::nullopt;
    m_searching.start([=, this, values = m_subject.values,
                       after = current ? m_plane.wholeIndex(*current) : -1]() -> LatestJob::Finish {
        return [=, this, found = find(values, after)] { found ? showElement(*found) : say(ifNone); };
    });
}

void TensorView::copy()
{
    if (m_views->currentWidget() == m_picture)
        return QGuiApplication::clipboard()->setImage(m_picture->picture().image);
    constexpr int64_t mostCopied = 2'000'000;
    const Tensor values = m_views->currentWidget() == m_table ? m_table->selectedValues() : m_plane.values;
    if (values.size() > mostCopied)
        return say(grouped(values.size()) + " values are too many to copy. Select fewer, or save them as a file.",
                   true);
    m_searching.start([values]() -> LatestJob::Finish {
        return [text = QString::fromStdString(tableText(values, '\t'))] {
            QGuiApplication::clipboard()->setText(text.chopped(text.isEmpty() ? 0 : 1));
        };
    });
}

bool TensorView::askToSave()
{
    if (m_subject.values.hasValue())
        askWhereToSave(this, m_name, m_subject.values, m_views->currentWidget() == m_picture,
                       [this](const SaveRequest& request) { save(request); });
    return m_subject.values.hasValue();
}

void TensorView::save(const SaveRequest& request)
{
    const QImage picture = m_views->currentWidget() == m_picture ? m_picture->picture().image : QImage();
    m_saving.start([=, this, values = m_subject.values]() -> LatestJob::Finish {
        saveTensor(request, values, picture);
        return [=, this] { say("Saved " + QFileInfo(request.path).fileName()); };
    });
}

void TensorView::setLabelsFile(const QString& path)
{
    m_labelling.start([this, path]() -> LatestJob::Finish {
        const std::string text = path.isEmpty() ? "" : readTextFile(toPath(path));
        QStringList labels = QString::fromStdString(text).split(QRegularExpression("\r\n|\r|\n"));
        while (!labels.isEmpty() && labels.last().trimmed().isEmpty())
            labels.removeLast();
        return [=, this] {
            m_classes->setLabels(labels, QFileInfo(path).fileName());
            chooseMode();
        };
    });
}

void TensorView::say(const QString& text, bool isError)
{
    m_status->setTint(isError ? &Theme::error : &Theme::mutedText);
    m_status->setText(text);
    // Under a picture the line stays, so that pointing at it does not make it jump.
    m_status->setVisible(!text.isEmpty() || m_views->currentWidget() == m_picture);
}

bool TensorView::isSettled() const
{
    return LatestJob::areIdleIn(*this);
}

void TensorView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        render();
    QWidget::changeEvent(event);
}

} // namespace gs
