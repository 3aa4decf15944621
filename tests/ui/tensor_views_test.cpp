#include "engine/io/media/wav.h"
#include "engine/io/npy.h"
#include "engine/tensor/text.h"
#include "tests/engine/scratch.h"
#include "ui/plots/plot_export.h"
#include "ui/plots/plot_view.h"
#include "ui/plots/thinning.h"
#include "ui/tensors/feed_dialog.h"
#include "ui/tensors/picture_view.h"
#include "ui/tensors/tensor_table.h"
#include "ui/tensors/tensor_view.h"

#include <QSignalSpy>
#include <QtWidgets>

using namespace gs;

namespace {

using Numbers = std::vector<double>;

Tensor tensorOf(std::string_view text, DType dtype = DType::Float32)
{
    return readFeed(text, {"x", dtype});
}

template <class Widget>
Widget& child(const QWidget& parent, const QString& name)
{
    auto* found = parent.findChild<Widget*>(name);
    GS_ASSERT(found);
    return *found;
}

QString labelText(const QWidget& parent, const QString& name)
{
    return child<QLabel>(parent, name).text();
}

QString pathText(const std::filesystem::path& path)
{
    return QString::fromStdString(path);
}

/// A view as narrow as in its dock.
struct DockedView : TensorView {
    explicit DockedView(const Tensor& tensor)
    {
        resize(340, 420);
        show();
        setTensor(tensor, "x");
        settle();
    }
    void settle() const
    {
        GS_ASSERT(QTest::qWaitFor([this] { return isSettled(); }, 60'000));
    }
    void trigger(const QString& action) const
    {
        child<QAction>(*this, action).trigger();
        settle();
    }
    void choose(Mode mode)
    {
        setMode(mode);
        settle();
    }
    QString status() const { return labelText(*this, "tensorStatus"); }
};

} // namespace

class TensorViewsTest : public QObject {
    Q_OBJECT

private slots:
    void plotsSuitTheirTensors()
    {
        QCOMPARE(plotAgainstIndex("y", tensorOf("[[1, 2, 3]]")).kind, PlotKind::Bar);
        QCOMPARE(plotAgainstIndex("y", tensorOf("zeros?shape=20,30")).kind, PlotKind::Heatmap);
        const PlotData columns = plotAgainstIndex("y", tensorOf("range(6)?shape=3,2"));
        QCOMPARE(columns.series.at(1).name, "y[:,1]");
        QCOMPARE(columns.series.at(1).y, (Numbers{1, 3, 5}));
        QCOMPARE(plotAgainst("y", tensorOf("[1, 2, 3]"), "x", tensorOf("[2, 0, 1]")).kind, PlotKind::Scatter);
        VERIFY_REFUSED(plotAgainst("y", tensorOf("[1, 2, 3]"), "x", tensorOf("[1, 2]")),
                       "[3] cannot be plotted against x");

        const PlotData summary =
            plotOverTime("h", std::array{tensorOf("range(11)"), tensorOf("[1, nan]")}, "iteration");
        QCOMPARE(summary.series.at(0).y.at(0), 5.0);
        QVERIFY(std::isnan(summary.series.at(2).y.at(1)));

        Tensor large = Tensor::zeros(DType::Int8, {3'000'000});
        large.mutableData<int8_t>()[1'234'567] = 9;
        QCOMPARE(std::ranges::max(plotAgainstIndex("y", large).series.at(0).y), 9.0);
    }

    void aPlotReadsOutAndReportsThePointUnderThePointer()
    {
        PlotView view;
        view.resize(500, 300);
        view.show();
        QVERIFY(child<QLabel>(view, "plotHint").isVisible());
        const std::array values{tensorOf("2"), tensorOf("4"), tensorOf("6.1"), tensorOf("8"), tensorOf("10")};
        view.setData(plotOverTime("add", values, "iteration"));
        view.grab();
        QSignalSpy clicks(&view, &PlotView::pointClicked);
        QTest::mouseMove(view.windowHandle(), {268, 120});
        QTRY_COMPARE(labelText(view, "plotReadout"), "iteration 2: 6.1");
        QTest::mouseClick(view.windowHandle(), Qt::LeftButton, {}, {268, 120});
        QCOMPARE(clicks.size(), 1);
        QCOMPARE(clicks[0][1].toInt(), 2);

        QTest::mouseClick(&child<QToolButton>(view, "plotLogY"), Qt::LeftButton);
        QTest::keyClick(&child<QComboBox>(view, "plotKind"), Qt::Key_Down);
        view.setData(plotOverTime("add", values, "iteration"));
        QVERIFY(view.data().logY && view.data().kind == PlotKind::Scatter);
        view.setData(plotOverTime("other", values, "iteration"));
        QVERIFY(!view.data().logY && view.data().kind == PlotKind::Line);
    }

    void aLegendKeepsClearOfTheCurves()
    {
        const auto topRight = [](bool hasLegend) {
            PlotView view;
            view.resize(500, 300);
            view.show();
            view.setData({.series = {{"a", {0, 1, 2, 3}, {0, 1, 2, 3}}, {"b", {0, 1, 2, 3}, {1, 2, 3, 4}}},
                          .hasLegend = hasLegend});
            QCoreApplication::processEvents();
            return view.grab({300, 0, 200, 100}).toImage();
        };
        QCOMPARE(topRight(true), topRight(false));
    }

    void thinningKeepsPeaksGapsAndWhatIsZoomedInOn()
    {
        Series series{.x = std::vector<double>(1'000'000), .y = std::vector<double>(1'000'000)};
        std::iota(series.x.begin(), series.x.end(), 0);
        series.y[123'457] = 9;
        series.y[123'458] = -9;
        series.y[900'001] = qQNaN();
        const Series thin = thinned(series, 500'000, 500'099);
        QVERIFY(thin.x.size() < mostDrawnPoints && std::ranges::is_sorted(thin.x));
        for (const double kept : {0, 123'457, 123'458, 900'001, 999'999})
            QCOMPARE(std::ranges::count(thin.x, kept), 1);
        QCOMPARE(std::ranges::count_if(thin.x, [](double x) { return x >= 500'000 && x < 500'100; }), 100);
    }

    void everyKindOfPlotIsSaved()
    {
        const Scratch scratch;
        for (int kind = 0; kind < plotKindNames().size(); ++kind) {
            for (const char* values : {"[[1, nan, -3], [inf, 0, 2]]", "5", "[nan, nan]"}) {
                PlotData data = plotAgainstIndex("a<b>&", tensorOf(values), static_cast<PlotKind>(kind));
                data.logY = values[0] == '[';
                savePlot(data, pathText(scratch / "plot.svg"));
                QVERIFY(readFile(scratch / "plot.svg").find(">a&lt;b&gt;&amp;</text>") != std::string::npos);
            }
        }
        const PlotData data = plotAgainstIndex("y", tensorOf("[1, 2]"));
        savePlot(data, pathText(scratch / "plot.png"));
        const QImage picture(pathText(scratch / "plot.png"));
        QCOMPARE(picture.pixelColor(picture.width() * 3 / 4, picture.height() / 2), Theme::light().series(0));
        savePlot(data, pathText(scratch / "plot.pdf"));
        QVERIFY(readFile(scratch / "plot.pdf").starts_with("%PDF"));
        VERIFY_REFUSED(savePlot(data, pathText(scratch / "plot.doc")), ".png, .svg or .pdf");
    }

    void statisticsAndTableFollowTheSliceAndSliders()
    {
        DockedView view(tensorOf("range(24)?shape=2,3,4"));
        QVERIFY(view.minimumSizeHint().width() <= 340);
        QCOMPARE(labelText(view, "tensorMean"), "11.5");
        QCOMPARE(view.table().textAt(2, 3), "11");
        QTest::keyClick(&child<QSlider>(view, "axis0"), Qt::Key_Right);
        QTRY_COMPARE(view.table().textAt(2, 3), "23");
        QTest::keyClicks(&child<QLineEdit>(view, "tensorSlice"), "[0, :, ::-2]");
        view.settle();
        QCOMPARE(labelText(view, "tensorMin"), "1");
        QCOMPARE(view.table().textAt(1, 0), "7");

        auto& table = child<TensorTable>(view, "tensorTable");
        QTest::keyClick(&table, Qt::Key_Home);
        QTest::keyClick(&table, Qt::Key_Right, Qt::ShiftModifier);
        view.trigger("tensorCopy");
        QCOMPARE(QGuiApplication::clipboard()->text(), "3\t1");

        view.setSlice("7");
        view.settle();
        QVERIFY2(view.status().contains('7'), qPrintable(view.status()));
        view.setTensor({}, "x");
        QVERIFY(child<QLabel>(view, "tensorHint").isVisible());
    }

    void theTableJumpsThroughAHundredMillionElements()
    {
        Tensor bytes = Tensor::zeros(DType::UInt8, {100'000'000});
        bytes.mutableData<uint8_t>()[99'999'990] = 7;
        DockedView view(bytes);
        view.trigger("tensorLargest");
        QCOMPARE(view.status(), "[99999990] = 7");
        QVERIFY(view.table().verticalScrollBar()->value() > 99'999'900);
    }

    void nansAreCountedAndVisitedInTurn()
    {
        DockedView view(tensorOf("[[[1, nan], [3, 4]], [[inf, 6], [nan, 8]]]"));
        QCOMPARE(labelText(view, "tensorSpecials"), "2 NaN, 1 Inf");
        for (const char* place : {"[0,0,1] = nan", "[1,1,0] = nan", "[0,0,1] = nan"}) {
            view.trigger("tensorNextNaN");
            QCOMPARE(view.status(), place);
        }
    }

    void picturesKeepEachElementsPlace()
    {
        DockedView view(tensorOf("range(96)?shape=1,4,4,6"));
        const TensorPicture& picture = child<PictureView>(view, "tensorPicture").picture();
        view.choose(TensorMode::Channels);
        QCOMPARE(picture.image.size(), QSize(14, 9));
        QCOMPARE(picture.elementAt({6, 7}), (2 * 4 + 1) * 6 + 4);
        QVERIFY(!picture.elementAt({4, 0}));

        QCOMPARE(usualMode(tensorOf("zeros?shape=1,3,20,30")), TensorMode::Image);
        QCOMPARE(usualMode(tensorOf("zeros?shape=1,14,14,64")), TensorMode::Channels);
        QCOMPARE(usualMode(tensorOf("zeros?shape=3,3,64,64")), TensorMode::Table);

        Tensor wide = Tensor::zeros(DType::Float32, {2, 5000});
        wide.mutableData<float>()[9999] = NAN;
        const TensorPicture heatmap = heatmapOf(wide, Theme::light());
        QCOMPARE(heatmap.image.pixel(heatmap.image.rect().bottomRight()), ColourScale::special(Theme::light()));
        QCOMPARE(imageOf(tensorOf("[[[1, 0.5, 0]]]"), Theme::light()).image.pixel(0, 0), qRgb(255, 128, 0));
    }

    void topClassesTakeTheirLabels()
    {
        const Scratch scratch;
        DockedView view(tensorOf("[[0.05, 0.1, 0.6, 0.25]]"));
        view.setLabelsFile(pathText(scratch.write("labels.txt",
                                                  "\xef\xbb\xbf"
                                                  "cat\r\ndog\r\nfox\r\n\r\n")));
        view.settle();
        QCOMPARE(view.mode(), TensorMode::Classes);
        const auto& rows = child<QTreeWidget>(view, "topClasses");
        QCOMPARE(rows.topLevelItem(0)->text(1), "dog");
        QCOMPARE(rows.topLevelItem(0)->text(2), "0.6");
        child<QSpinBox>(view, "labelOffset").setValue(0);
        QCOMPARE(rows.topLevelItem(0)->text(1), "fox");
    }

    void aTensorIsSavedInEachFormat()
    {
        const Scratch scratch;
        const Tensor tensor = tensorOf("[[0.5, -0.25], [0, 0.125], [0.75, 0]]");
        DockedView view(tensor);
        view.choose(TensorMode::Heatmap);
        for (const char* name : {"x.npy", "x.csv", "x.png", "x.wav"}) {
            view.save({pathText(scratch / name)});
            view.settle();
        }
        QVERIFY(readNpy(scratch / "x.npy").isIdenticalTo(tensor));
        QCOMPARE(readFile(scratch / "x.csv"), "0.5,-0.25\n0,0.125\n0.75,0\n");
        QCOMPARE(QImage(pathText(scratch / "x.png")).size(), QSize(2, 3));
        QVERIFY(decodeWav(readFile(scratch / "x.wav")).samples.isIdenticalTo(tensor));
    }

    void theDialogAcceptsOnlyWhatFits()
    {
        FeedDialog dialog({"x", DType::UInt8, {unknownDim, unknownDim}}, "");
        dialog.show();
        auto& typed = child<QPlainTextEdit>(dialog, "feedValue");
        QTest::keyClicks(&typed, "[1, 300]");
        dialog.accept();
        QTRY_VERIFY(labelText(dialog, "feedVerdict").contains("cannot hold 300"));
        QVERIFY(dialog.isVisible() && !child<QPushButton>(dialog, "feedAccept").isEnabled());

        typed.setPlainText("name\ta\tb\nfirst\t1\t2\n");
        auto& columns = child<QListWidget>(dialog, "option_columns");
        QTRY_COMPARE(columns.count(), 3);
        QCOMPARE(columns.item(0)->checkState(), Qt::Unchecked);
        columns.item(1)->setCheckState(Qt::Unchecked);
        dialog.accept();
        QTRY_VERIFY(!dialog.isVisible());
        QCOMPARE(tensorText(tensorOf(dialog.text().toStdString())), "[[2]]");
    }

    void theDialogPreviewsAPictureWithItsOptions()
    {
        FeedDialog dialog({"image", DType::Float32, {unknownDim, 32, 32, 3}}, "@shapes_sample.png?order=bgr",
                          "../resources/examples");
        dialog.show();
        QTRY_COMPARE(labelText(dialog, "feedVerdict"), "Fits: float32 [1,32,32,3]");
        child<QComboBox>(dialog, "option_scale").setCurrentText("0..1");
        QTRY_VERIFY(labelText(dialog, "tensorMax").startsWith("0.9"));
        QTRY_VERIFY(child<PictureView>(dialog, "tensorPicture").isVisible());
        QCOMPARE(dialog.text(), "@shapes_sample.png?order=bgr&scale=0..1");

        child<QTabBar>(dialog, "feedSource").setCurrentIndex(2);
        QTRY_COMPARE(dialog.text(), "zeros");
        QTRY_VERIFY(labelText(dialog, "feedVerdict").startsWith("Made-up"));
    }
};

QTEST_MAIN(TensorViewsTest)
#include "tensor_views_test.moc"
