#include "ui/canvas/figure_export.h"

#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/base/latest_job.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QMessageBox>
#include <QMimeData>

namespace gs::picture {
namespace {

void inBackground(GraphView& view, LatestJob::Work draw)
{
    const auto report = [&view](const QString& text) {
        emit view.message({});
        showFailure(&view, "Export Figure", text);
    };
    emit view.message("Drawing the figure…");
    LatestJob::startOwn(view, report, std::move(draw));
}

/// The marks of a figure, worked out by the thread that draws it.
struct OwnMarks {
    OwnMarks(const ScenePtr& scene, Annotations copied)
        : annotations(std::move(copied))
        , marks(scene, annotations, {})
    {
    }

    Annotations annotations;
    Marks marks;
};

class ExportDialog : public QDialog {
public:
    ExportDialog(GraphView& view, const Stage& stage)
        : QDialog(&view)
        , m_view(view)
        , m_stage(stage)
    {
        setObjectName("exportFigureDialog");
        setWindowTitle("Export Figure");
        setAttribute(Qt::WA_DeleteOnClose);
        auto* form = new QFormLayout(this);
        const auto addChoice = [&](const QString& label, const QStringList& choices) {
            auto* box = named(label, new QComboBox);
            box->addItems(choices);
            form->addRow(label + ':', box);
            return box;
        };
        m_extent = addChoice("Draw", {"The whole graph", "What is in view"});
        if (stage.look().selected > 0)
            m_extent->addItem("The selection");
        m_format = addChoice("Format", {"SVG", "PDF", "PNG", "DOT"});
        m_theme = addChoice("Theme", {"Light", "Dark"});
        m_values = new QCheckBox("With the run's values and marks");
        m_values->setObjectName("values");
        m_values->setChecked(bool(stage.annotations().run.status));
        m_values->setEnabled(m_values->isChecked());
        form->addRow(m_values);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
        form->addRow(buttons);
        connect(buttons, &QDialogButtonBox::accepted, this, [this] { askForName(); });
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

private:
    void askForName()
    {
        if (!m_stage.navigator().scene())
            return reject();
        const QString suffix = m_format->currentText().toLower();
        const Figure figure = figureOf(m_stage, static_cast<Extent>(m_extent->currentIndex()), m_values->isChecked(),
                                       m_theme->currentIndex() == 0 ? Theme::light() : Theme::dark());
        accept();
        askForFile(&m_view, windowTitle(), QFileDialog::AcceptSave, "graph." + suffix,
                   m_format->currentText() + " (*." + suffix + ')', [&view = m_view, figure](const QString& file) {
                       inBackground(view, [&view, figure, file] {
                           saveFigure(figure, file);
                           return [&view, file] { emit view.message("Saved " + file); };
                       });
                   });
    }

    GraphView& m_view;
    const Stage& m_stage;
    QComboBox* m_extent;
    QComboBox* m_format;
    QComboBox* m_theme;
    QCheckBox* m_values;
};

} // namespace

Figure figureOf(const Stage& stage, Extent extent, bool withValues, const Theme& theme)
{
    const ScenePtr& scene = stage.navigator().scene();
    require(scene != nullptr, "there is no picture to export yet");
    const Look& shown = stage.look();
    Figure figure{scene, {.theme = &theme, .tints = shown.tints}};
    if (extent == Extent::View)
        figure.area = stage.camera().visible(stage.size());
    if (extent == Extent::Selection) {
        require(shown.selected > 0, "nothing is selected to export");
        figure.box = shown.selected;
    }
    if (!withValues)
        return figure;
    Annotations annotations = stage.annotations();
    annotations.matches.clear();
    const auto own = std::make_shared<OwnMarks>(scene, std::move(annotations));
    figure.look.boxMarks = [own](int box) { return own->marks.box(box); };
    figure.look.netMarks = [own](int net) { return own->marks.net(net); };
    return figure;
}

void exportWithDialog(GraphView& view, const Stage& stage)
{
    (new ExportDialog(view, stage))->open();
}

void copyPicture(GraphView& view, const Stage& stage)
{
    const int selected = stage.look().selected;
    const bool isFrame = selected > 0 && stage.navigator().scene()->boxes[selected].isOpen;
    const Figure figure = figureOf(stage, isFrame ? Extent::Selection : Extent::Graph, true, *stage.look().theme);
    inBackground(view, [&view, figure] {
        return [&view, image = figureImage(figure), svg = figureSvg(figure)] {
            auto* data = new QMimeData;
            data->setImageData(image);
            data->setData("image/svg+xml", svg);
            QGuiApplication::clipboard()->setMimeData(data);
            emit view.message("Copied the picture");
        };
    });
}

} // namespace gs::picture
