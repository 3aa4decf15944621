#include "ui/canvas/figure_export.h"

#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/base/latest_job.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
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

QComboBox* addChoice(QFormLayout& form, const QString& label, const QStringList& choices)
{
    auto* box = named(QString(label).remove('&'), new QComboBox);
    box->addItems(choices);
    form.addRow(label, box);
    return box;
}

void askWhereToSave(GraphView& view, const Figure& figure, const QString& format)
{
    const QString suffix = '.' + format.toLower();
    const QString model = QFileInfo(view.window()->windowFilePath()).completeBaseName();
    askForFile(&view, "Export Figure", QFileDialog::AcceptSave, (model.isEmpty() ? "graph" : model) + suffix,
               format + " (*" + suffix + ')', [&view, figure](const QString& file) {
                   inBackground(view, [&view, figure, file] {
                       saveFigure(figure, file);
                       return [&view, file] { emit view.message("Saved " + file); };
                   });
               });
}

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
    auto* form = new QFormLayout;
    QComboBox* extent = addChoice(*form, "&Draw", {"The whole graph", "What is in view"});
    if (stage.look().selected > 0)
        extent->addItem("The selection");
    QComboBox* format = addChoice(*form, "&Format", {"SVG", "PDF", "PNG", "DOT"});
    QComboBox* theme = addChoice(*form, "&Theme", {"Light", "Dark"});
    auto* values = new QCheckBox("With the run's &values and marks");
    values->setObjectName("values");
    values->setChecked(bool(stage.annotations().run.status));
    values->setEnabled(values->isChecked());
    form->addRow("", values);
    openForm(&view, "Export Figure", form, [=, &view, &stage] {
        if (!stage.navigator().scene())
            return;
        askWhereToSave(view,
                       figureOf(stage, static_cast<Extent>(extent->currentIndex()), values->isChecked(),
                                theme->currentIndex() == 0 ? Theme::light() : Theme::dark()),
                       format->currentText());
    });
    extent->setFocus();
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
