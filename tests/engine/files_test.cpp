#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/feed.h"
#include "engine/io/npy.h"
#include "engine/io/tables/table_text.h"
#include "engine/run/session.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/histogram.h"
#include "engine/tensor/text.h"
#include "tests/engine/scratch.h"

using namespace gs;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

const fs::path formats = "corpus/formats";

std::string npyFile(const std::string& type, const std::string& shape, const std::string& data, bool isFortran = false)
{
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                                           isFortran ? "True" : "False", shape);
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::unique_ptr<Checkpoint> openCheckpoint(const fs::path& prefix)
{
    return Checkpoint::open(prefix, [](const std::string& file) { return file; });
}

NamedTensors runGraph(const fs::path& file, const RunOptions& options)
{
    const ModelPtr model = openModel(file);
    return Session(*model, options, {}).run();
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void statisticsLeaveOutSpecialValues()
    {
        // A large mean and a small spread, over several chunks, is where a careless formula fails.
        std::vector<double> values(600'003, 1e9 + 1);
        std::fill_n(values.begin(), 300'000, 1e9 - 1);
        values[600'000] = std::nan("");
        values[600'001] = INFINITY;
        values[600'002] = -INFINITY;
        const Tensor tensor = Tensor::from(values);
        const Statistics statistics = statisticsOf(tensor);
        QCOMPARE(std::tuple(statistics.nans, statistics.positiveInfinities, statistics.negativeInfinities),
                 std::tuple(1, 1, 1));
        QVERIFY(statistics.min == 1e9 - 1 && statistics.max == 1e9 + 1);
        QVERIFY(std::abs(statistics.mean - 1e9) < 1e-5 && std::abs(statistics.deviation - 1) < 1e-6);
        QCOMPARE(histogramOf(tensor, statistics, 2).counts, (std::vector<int64_t>{300'000, 300'000}));
        QCOMPARE(extremeIndices(tensor, 2), (std::vector<int64_t>{600'001, 300'000}));
        QVERIFY(std::isnan(statisticsOf(Tensor::scalar(NAN)).mean));
        QCOMPARE(statisticsOf(Tensor::from<Complex64>({{3, 4}, {0, 0}})).max, 5.0);
        QCOMPARE(statisticsOf(Tensor::from<int8_t>({0, -0, 3})).zeros, 2);
    }

    void specialValuesAreFoundInEveryFloatType()
    {
        std::vector<float> values(5000, 65000);
        values[2500] = -INFINITY;
        values[4999] = -NAN;
        for (const DType dtype : {DType::Float32, DType::Float64, DType::Half, DType::BFloat16, DType::Complex64}) {
            const Tensor tensor = cast(Tensor::from(values), dtype);
            QCOMPARE(findSpecial(tensor, Special::NaN), 4999);
            QCOMPARE(findSpecial(tensor, Special::Inf), 2500);
            QVERIFY(!findSpecial(tensor, Special::Inf, 2501));
        }
    }

    void arraysAreReadInEveryLayout()
    {
        const Scratch scratch;
        const auto read = [&](const std::string& bytes) { return tensorText(readNpy(scratch.write("a.npy", bytes))); };
        QCOMPARE(read(npyFile(">i2", "(2,)", "\1\0\0\2"s)), "[256, 2]");
        QCOMPARE(read(npyFile("|u1", "(2, 3)", "\1\2\3\4\5\6", true)), "[[1, 3, 5], [2, 4, 6]]");
        QCOMPARE(read(npyFile("<U2", "()", "\xe9\0\0\0\0\0\0\0"s)), "\"\u00e9\"");
        VERIFY_REFUSED(read(npyFile("|O", "(1,)", "\x80\4")), "pickled");
        VERIFY_REFUSED(read(npyFile("<f4", "(1000000000000,)", "")), "cut short");

        const NamedTensors saved{{"a/b:0", Tensor::from<std::string>({"x", "", "a\0b"s})},
                                 {"empty", Tensor(DType::Half, {0, 2})}};
        writeNpz(scratch / "a.npz", saved);
        QVERIFY(std::ranges::equal(readNpz(scratch / "a.npz"), saved, [](const auto& a, const auto& b) {
            return a.first == b.first && a.second.isIdenticalTo(b.second);
        }));
    }

    void aSavedStringIsNoFormula()
    {
        const std::vector<std::string> cells{"=1+1", "+a", "-a", "@a", " =a", "\t=a", "\r=a", "a\",=b", "a\n=b", "a"};
        QCOMPARE(tableText(Tensor::from(cells, {1, 10}), ','),
                 "\"'=1+1\",\"'+a\",\"'-a\",\"'@a\",\"' =a\",\"'\t=a\",\"'\r=a\",\"a\"\",=b\",\"a\n=b\",\"a\"\n");
    }

    void aFailedWriteLeavesTheOldFile()
    {
        const Scratch scratch;
        const fs::path file = scratch.write("a.npz", "old");
        VERIFY_REFUSED(writeNpz(file, {{"list", Tensor(DType::Variant, {})}}), "cannot be saved");
        QCOMPARE(readFile(file), "old");
        VERIFY_REFUSED(writeFileAtomically(scratch / "no/such", ""), "cannot write");
    }

    void anyFileOfAModelOpensIt_data()
    {
        QTest::addColumn<QString>("opened");
        QTest::addColumn<QString>("graph");
        const auto rows = [](const QString& folder, const QStringList& names, const QString& graph) {
            for (const QString& name : names)
                QTest::addRow("%s/%s", qPrintable(folder), qPrintable(name)) << folder + "/" + name << graph;
        };
        rows("keras3_dense",
             {"", "export/", "export/fingerprint.pb", "export/variables", "export/variables/variables.index"},
             "saved_model.pb");
        rows("checkpoint_earlier_step", {"", "checkpoint"}, "model.ckpt-200.meta");
        rows("checkpoint_earlier_step",
             {"model.ckpt-100", "model.ckpt-100.index", "model.ckpt-100.data-00000-of-00001"}, "model.ckpt-100.meta");
        rows("checkpoint_v1", {"", "model.ckpt"}, "model.ckpt.meta");
    }

    void anyFileOfAModelOpensIt()
    {
        QFETCH(QString, opened);
        QFETCH(QString, graph);
        const ModelFile model = openModelFile(formats / opened.toStdString());
        QCOMPARE(model.path.filename().string(), graph.toStdString());
        QVERIFY(!model.setup.empty() && model.warnings.empty());
    }

    void choicesAreListedAndHeeded()
    {
        const ModelFile steps =
            openModelFile(formats / "checkpoint_earlier_step", {.checkpoint = "model.ckpt-100.index"});
        QCOMPARE(steps.checkpoints.size(), 2);
        QCOMPARE(steps.chosen.checkpoint, steps.checkpoints.front());
        const fs::path twoSets = formats / "saved_model_two_tag_sets/export";
        for (const std::string& tags : openModelFile(twoSets).tagSets)
            QCOMPARE(openModelFile(twoSets, {.tags = tags}).chosen.tags, tags);
        QCOMPARE(openModelFile(formats / "event_folder/logs").logRuns, std::vector{"train"s});
        VERIFY_REFUSED(openModelFile(twoSets, {.tags = "nosuch"}), "Choose one of");
        VERIFY_REFUSED(openModelFile(formats / "event_folder/logs", {.logRun = "eval"}), "Choose one of: train");
        VERIFY_REFUSED(openModelFile(formats / "checkpoint_v2", {.checkpoint = "nosuch"}), "no checkpoint nosuch");
    }

    void aMissingOrDamagedCheckpointStillShowsTheGraph()
    {
        const Scratch scratch;
        fs::copy(formats / "checkpoint_v2", scratch / "");
        const std::string data = "model.ckpt.data-00000-of-00001";
        scratch.write(data, std::string(fs::file_size(scratch / data), 'x'));
        VERIFY_REFUSED(openedResources(*openModel(scratch / ""), {}, {.readable = {fs::canonical(scratch / "")}}),
                       "fails its checksum");
        scratch.write("model.ckpt.index", readFile(scratch / "model.ckpt.index").substr(0, 100));
        QVERIFY(openModelFile(scratch / "").warnings.at(0).find("damaged") != std::string::npos);
        fs::remove(scratch / "model.ckpt.index");
        const ModelFile model = openModelFile(scratch / "");
        QVERIFY(model.setup.empty() && model.warnings.at(0).find("missing") != std::string::npos);
    }

    void checkpointsAreWrittenAndReadInSlices()
    {
        const Scratch scratch;
        const std::vector<SavedTensor> left{{"w", "2 3 -:0,1", Tensor::from<float>({1, 4}, {2, 1})},
                                            {"words", "", Tensor::from<std::string>({"a", "", "bc"})}};
        const std::vector<SavedTensor> right{{"w", "2 3 -:1,2", Tensor::from<float>({2, 3, 5, 6}, {2, 2})},
                                             {"step", "", Tensor::scalar<int64_t>(7)}};
        writeBundle(scratch / "parts/a", left);
        writeBundle(scratch / "parts/b", right);
        VERIFY_REFUSED(openCheckpoint(scratch / "parts/a")->read("w"), "only 2 of the 6");
        mergeBundles(std::array<std::string, 2>{scratch / "parts/a", scratch / "parts/b"}, scratch / "v2");
        writeSliceTable(scratch / "v1-00000-of-00002", left);
        writeSliceTable(scratch / "v1-00001-of-00002", right);
        for (const char* prefix : {"v1", "v2"}) {
            const auto checkpoint = openCheckpoint(scratch / prefix);
            QCOMPARE(tensorText(checkpoint->read("w")), "[[1, 2, 3], [4, 5, 6]]");
            QCOMPARE(tensorText(checkpoint->read("w", "2 3 1,1:0,2")), "[[4, 5]]");
            QCOMPARE(tensorText(checkpoint->read("words")), R"(["a", "", "bc"])");
            QCOMPARE(checkpoint->read("step").toInt(), 7);
            VERIFY_REFUSED(checkpoint->read("w", "2 3 1,2:-"), "does not lie within");
            VERIFY_REFUSED(checkpoint->read("nosuch"), "no tensor named nosuch");
        }
        QCOMPARE(Slice::parse("200 100,100").key("w"), "\0w\0\1\1\1\xc0\x64\xc0\x64"s);
    }

    void theBundledClassifierKnowsItsSample()
    {
        const fs::path examples = "../resources/examples";
        const Tensor scores = runGraph(examples / "shapes_classifier.pb",
                                       {.feeds = {{"image", "@shapes_sample.png"}}, .folder = examples})
                                  .at(0)
                                  .second;
        const QStringList labels = QString::fromStdString(readFile(examples / "shapes_labels.txt")).split('\n');
        QCOMPARE(labels[extremeIndices(scores, 1).at(0)], "star");
    }
};

QTEST_APPLESS_MAIN(FilesTest)
#include "files_test.moc"
