#include "ui/canvas/figure_export.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QMessageBox>
#include <QMimeData>
#include <QtConcurrentRun>

namespace gs::picture {
namespace {

using Extent = GraphView::Extent;

/// Runs `draw` on another thread. What it returns then runs on the view's, and gives the message to show.
void inBackground(GraphView& view, std::function<std::function<QString()>()> draw)
{
    const auto guarded = [&view, draw]() -> std::function<QString()> {
        try {
            return draw();
        } catch (const Error& error) {
            return [&view, text = QString::fromUtf8(error.what())] {
                auto* box = new QMessageBox(QMessageBox::Warning, "Export Figure", text, QMessageBox::Ok, &view);
                box->setTextFormat(Qt::PlainText);
                box->setAttribute(Qt::WA_DeleteOnClose);
                box->open();
                return text;
            };
        }
    };
    auto* watcher = new QFutureWatcher<std::function<QString()>>(&view);
    QObject::connect(watcher, &QFutureWatcherBase::finished, &view, [&view, watcher] {
        emit view.message(watcher->result()());
        watcher->deleteLater();
    });
    watcher->setFuture(QtConcurrent::run(guarded));
}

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
            auto* box = new QComboBox;
            box->setObjectName(label.toLower());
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
        connect(buttons, &QDialogButtonBox::accepted, this, [this] { askForFile(); });
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

private:
    void askForFile()
    {
        if (!m_stage.navigator().scene())
            return reject();
        const QString suffix = m_format->currentText().toLower();
        const Figure figure = figureOf(m_stage, static_cast<Extent>(m_extent->currentIndex()), m_values->isChecked(),
                                       m_theme->currentIndex() == 0 ? Theme::light() : Theme::dark());
        auto* chooser =
            new QFileDialog(&m_view, windowTitle(), "graph." + suffix, m_format->currentText() + " (*." + suffix + ')');
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setAcceptMode(QFileDialog::AcceptSave);
        chooser->setDefaultSuffix(suffix);
        connect(chooser, &QFileDialog::fileSelected, &m_view, [&view = m_view, figure](const QString& file) {
            inBackground(view, [figure, file] {
                saveFigure(figure, file);
                return [file] { return "Saved " + file; };
            });
        });
        accept();
        chooser->open();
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
    Marks marks(scene, annotations, {});
    std::vector<BoxMarks> boxes(1);
    std::vector<NetMarks> nets;
    while (boxes.size() < scene->boxes.size())
        boxes.push_back(marks.box(static_cast<int>(boxes.size())));
    while (nets.size() < scene->nets.size())
        nets.push_back(marks.net(static_cast<int>(nets.size())));
    figure.look.boxMarks = [boxes = std::move(boxes)](int box) { return boxes[box]; };
    figure.look.netMarks = [nets = std::move(nets)](int net) { return nets[net]; };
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
    inBackground(view, [figure] {
        return [image = figureImage(figure), svg = figureSvg(figure)] {
            auto* data = new QMimeData;
            data->setImageData(image);
            data->setData("image/svg+xml", svg);
            QGuiApplication::clipboard()->setMimeData(data);
            return QString("Copied the picture");
        };
    });
}

} // namespace gs::picture
