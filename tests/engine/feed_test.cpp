#include "engine/io/bytes.h"
#include "engine/io/feeds/sources.h"
#include "engine/io/media/image.h"
#include "engine/io/media/wav.h"
#include "engine/io/npy.h"
#include "engine/io/tables/table_text.h"
#include "engine/tensor/statistics.h"
#include "engine/tensor/text.h"
#include "proto/example.pb.h"
#include "tests/engine/scratch.h"

using namespace gs;

namespace {

constexpr int64_t any = unknownDim;

/// "float32 [2] [1, 2]", or the message of the refusal.
QString fed(std::string_view text, DType dtype = DType::Float32, const Shape& shape = Shape::unknown(),
            const std::filesystem::path& folder = {})
{
    try {
        const Tensor value = readFeed(text, {"x", dtype, shape}, folder);
        return QString::fromStdString(fmt::format("{} {} {}", value.dtype(), value.shape(), tensorText(value)));
    } catch (const Error& error) {
        return error.what();
    }
}

std::string record(std::string_view data)
{
    const uint64_t size = data.size();
    return fmt::format("{}{}{}{}", bytesOf(size), bytesOf(Checksum().add(bytesOf(size)).value()), data,
                       bytesOf(Checksum().add(data).value()));
}

} // namespace

#define VERIFY_HOLDS(text, part) QVERIFY2((text).contains(part), qPrintable(text))

class FeedTest : public QObject {
    Q_OBJECT

    QString fedFile(std::string_view contents, const std::string& options = {}, DType dtype = DType::Float32,
                    const Shape& shape = Shape::unknown()) const
    {
        m_scratch.write("data", contents);
        return fed("@data" + options, dtype, shape, m_scratch / "");
    }

    Scratch m_scratch;

private slots:
    void literalsAreReadAsPeopleWriteThem()
    {
        for (const char* text :
             {"[[1, 2], [3, 4]]", "[[1. 2.]\n [3. 4.]]", "((1,2,),(+3,4e0))", " [1,2],[3,4] ", "1\t2\r\n3\t4\r\n"})
            QCOMPARE(fed(text), "float32 [2,2] [[1, 2], [3, 4]]");
        QCOMPARE(fed("[nan, -inf, \u22122]"), "float32 [3] [nan, -inf, -2]");
        QCOMPARE(fed("9007199254740993", DType::Int64), "int64 [] 9007199254740993");
        QCOMPARE(fed("[True, false]", DType::Bool), "bool [2] [true, false]");
        QCOMPARE(fed("[1-2j, 3]", DType::Complex64), "complex64 [2] [1-2j, 3+0j]");
        QCOMPARE(fed("[[], []]", DType::String), "string [2,0] []");
        QCOMPARE(fed("[\"a,\\\"b]\", b'\\x41?k=v']", DType::String), "string [2] [\"a,\\\"b]\", \"A?k=v\"]");
        QCOMPARE(fed("why?not=this", DType::String), "string [] \"why?not=this\"");
        QCOMPARE(fed("[1, 2]", DType::Invalid), "int32 [2] [1, 2]");
        QCOMPARE(fed("[1, 2]", DType::Float32, {any, 2}), "float32 [1,2] [[1, 2]]");
    }

    void wrongLiteralsAreRefused()
    {
        VERIFY_HOLDS(fed("[[1, 2], [3]]"), "has 1 items, but those before it have 2");
        VERIFY_HOLDS(fed("[1,, 2]"), "missing");
        VERIFY_HOLDS(fed("[[1], 2]"), "mixed");
        VERIFY_HOLDS(fed("[1, 2"), "not closed");
        VERIFY_HOLDS(fed("[1, ..., 9]"), "\"...\" is not a number");
        VERIFY_HOLDS(fed(std::string(100000, '[')), "nested");
        VERIFY_HOLDS(fed("[1, 300]", DType::UInt8), "uint8, which cannot hold 300 at [1]");
        VERIFY_HOLDS(fed("2.5", DType::UInt8), "cannot hold 2.5");
        VERIFY_HOLDS(fed("nan", DType::Int32), "cannot hold nan");
        VERIFY_HOLDS(fed("1e39"), "cannot hold 1e+39");
        VERIFY_HOLDS(fed("2", DType::Bool), "cannot hold 2");
        VERIFY_HOLDS(fed("[1, 2, 3]", DType::Float32, {any, 2}), "[?,2], but was given [3]");
    }

    void rangesAndMadeUpValuesTakeTheInputsShape()
    {
        QCOMPARE(fed("range(1, 7, 2)", DType::Int32), "int32 [3] [1, 3, 5]");
        QCOMPARE(fed("range(4)", DType::Float32, {any, 2}), "float32 [2,2] [[0, 1], [2, 3]]");
        QCOMPARE(fed("linspace(-1, 1, 3)", DType::Float32, {any, 1}), "float32 [3,1] [[-1], [0], [1]]");
        QCOMPARE(fed("zeros", DType::Int64, {any, 2}), "int64 [1,2] [[0, 0]]");
        QCOMPARE(fed("ones?shape=2,1", DType::Half), "float16 [2,1] [[1], [1]]");
        QCOMPARE(fed("random(7)?shape=5"), fed("random(7)?shape=5"));
        QVERIFY(fed("random(7)?shape=5") != fed("random(8)?shape=5"));
        const Statistics dice = statisticsOf(readFeed("random?scale=1..6", {"x", DType::Int32, {500}}));
        QCOMPARE(std::pair(dice.min, dice.max), std::pair(1.0, 6.0));
        const Statistics normal = statisticsOf(readFeed("normal(1)", {"x", DType::Float32, {40000}}));
        QVERIFY(std::abs(normal.mean) < 0.02 && std::abs(normal.deviation - 1) < 0.02);
        QVERIFY(isMadeUp("random(3)?shape=2") && !isMadeUp("range(3)") && !isMadeUp("@zeros"));
        VERIFY_HOLDS(fed("zeros?shap=2"), "no option \"shap\"");
        QCOMPARE(fed("range(-9000000000000000001, 9000000000000000000, 8000000000000000000)", DType::Int64),
                 "int64 [3] [-9000000000000000001, -1000000000000000001, 6999999999999999999]");
        VERIFY_HOLDS(fed("range(1e12)"), "cannot have");
    }

    void tablesGiveTheSameHoweverTheyAreSaved_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& text) { QTest::newRow(name) << text; };
        row("plain", "1.5,2\n-3,1234.25");
        row("header", "a,b\r\n1.5,2\r\n-3,1234.25\r\n");
        row("mark and old line ends",
            "\xef\xbb\xbf"
            "1.5,2\r-3,1234.25\r");
        row("title and empty rows", "Results,\nExported 2024,\n,\na,b\n\n1.5,2\n,\n-3,1234.25\n\n");
        row("title alone", "Results\n1.5,2\n-3,1234.25\n");
        row("semicolons", "a;b\n1,5;2\n-3;1.234,25\n");
        row("hint", "sep=;\na;b\n1,5;2\n-3;1 234,25\n");
        row("quoted decimal commas", "\"1,5\",\"2\"\n\"-3\",\"1234,25\"\n");
        row("accounts", "a,b,\n150%,$2,\n(3),\"1,234.25\",\nTotal,1236.25,\n");
        row("tabs", "first name\tb\n1.5\t2\n-3\t1234.25\n");
        row("numpy", "# a b\n1.5e+00  2.0\n -3.0 1.23425e3\n");
        row("spaces after commas", "1.5, 2\n-3, 1234.25\n");
        row("pandas index", ",a,b\n0,1.5,2\n1,-3,1234.25\n");
        row("json", "[[1.5, 2], [-3, 1234.25]]");
        const QString unicode = u"\ufeffa\tb\r\n1.5\t2\r\n-3\t1234.25\r\n"_qs;
        row("utf-16", QByteArray(reinterpret_cast<const char*>(unicode.utf16()), unicode.size() * 2));
    }

    void tablesGiveTheSameHoweverTheyAreSaved()
    {
        QFETCH(QByteArray, text);
        QCOMPARE(fedFile(text.toStdString()), "float32 [2,2] [[1.5, 2], [-3, 1234.25]]");
    }

    void tablesNeverGuessACell()
    {
        VERIFY_HOLDS(fedFile("a,b\n1,2\n\n3,\n"), "row 4, column 2 (b) is empty");
        VERIFY_HOLDS(fedFile("a,b\r\n1,2\r\n3,x\r\n5,6\r\n"), "row 3, column 2 (b) holds \"x\"");
        VERIFY_HOLDS(fedFile("N/A,N/A\n1,2\n"), "row 1, column 1 holds \"N/A\"");
        VERIFY_HOLDS(fedFile("1,x\n3,4\n5,6\n"), "row 1, column 2");
        VERIFY_HOLDS(fedFile("1.5,2\n3,4,5\n6,7\n"), "row 2 has 3 cells");
        VERIFY_HOLDS(fedFile("a\n1\n\"\"\n2\n"), "row 3, column 1 (a) is empty");
        VERIFY_HOLDS(fedFile("a\nabout 1\n2\n3\n"), "row 2, column 1 (a) holds");
        QCOMPARE(fedFile("word,n\ntotal,1\n# x,2\n", "?columns=n"), "float32 [2,1] [[1], [2]]");
        VERIFY_HOLDS(fedFile("a;b\n1.234;2\n"), "?decimal=");
        VERIFY_HOLDS(fedFile("price\n1,5\n2,25\n"), "two numbers or one");
        VERIFY_HOLDS(fedFile("0,1\n0.5,0.25\n"), "?header=");
        VERIFY_HOLDS(fedFile("1,2\n3,\"4\n"), "not closed");
        VERIFY_HOLDS(fedFile("1,2.5\n", "", DType::Int32), "row 1, column 2");
        QCOMPARE(fedFile("a;b\n1.234;2\n", "?decimal=comma"), "float32 [1,2] [[1234, 2]]");
        QCOMPARE(fedFile("price\n1,5\n2,25\n", "?decimal=comma"), "float32 [2,1] [[1.5], [2.25]]");
        QCOMPARE(fedFile("0,1\n0.5,0.25\n", "?header=yes"), "float32 [1,2] [[0.5, 0.25]]");
    }

    void columnsAndRowsAreChosen()
    {
        const std::string table = "id,\"mass, kg\",kind,z\n9007199254740993,2,cat,3\n4,5,dog,6\n";
        VERIFY_HOLDS(fedFile(table), "?columns=id,mass%2C kg,z");
        QCOMPARE(fedFile(table, "?columns=Z,mass%2C kg"), "float32 [2,2] [[3, 2], [6, 5]]");
        QCOMPARE(fedFile(table, "?columns=1-2&rows=0", DType::Int64), "int64 [2] [9007199254740993, 2]");
        QCOMPARE(fedFile(table, "?columns=kind", DType::String, {any}), "string [2] [\"cat\", \"dog\"]");
        QCOMPARE(fedFile("1,2,3,4\n", "", DType::Float32, {any, 2, 2}), "float32 [1,2,2] [[[1, 2], [3, 4]]]");
        QCOMPARE(fedFile("a\r\nb c\r\n", "?as=lines", DType::String), "string [2] [\"a\", \"b c\"]");
        QCOMPARE(fed("cells(a\tb\n1\t2\n)?columns=b"), "float32 [1,1] [[2]]");
        VERIFY_HOLDS(fedFile(table, "?columns=w"), "no column \"w\"");
        VERIFY_HOLDS(fedFile("1\n2\n3\n4\n", "", DType::Float32, {any, 2}), "4 rows and 1 columns");
    }

    void savedTablesAreSafeAndReadBack()
    {
        QCOMPARE(tableText(Tensor::from<std::string>({"=1+1", "a\"b"}), ','), "\"'=1+1\"\n\"a\"\"b\"\n");
        const Tensor numbers = Tensor::from<float>({0.1F, -1e-30F, 16777216, 1.0F / 3}, {2, 2});
        QVERIFY(readFeed(tableText(numbers, '\t'), {"x", DType::Float32}).isIdenticalTo(numbers));
    }

    void picturesAreResizedOrderedAndNormalised()
    {
        const std::string png = encodePng(Tensor::from<uint8_t>({0, 102, 255, 100, 102, 55}, {1, 2, 3}));
        QCOMPARE(fedFile(png, "", DType::UInt8, {any, any, any, 3}),
                 "uint8 [1,1,2,3] [[[[0, 102, 255], [100, 102, 55]]]]");
        QCOMPARE(fedFile(png, "?order=bgr", DType::Float32, {1, 1, 3}), "float32 [1,1,3] [[[155, 102, 50]]]");
        QCOMPARE(fedFile(png, "?resize=1x1&fit=crop&scale=-1..1"), "float32 [1,1,3] [[[-1, -0.2, 1]]]");
        QCOMPARE(fedFile(png, "?resize=1x1&method=nearest&mean=100,100,5&std=2"), "float32 [1,1,3] [[[0, 1, 25]]]");
        VERIFY_HOLDS(fedFile(png, "", DType::Float32, {any, 3, 8, 6}), "float32 [1,3,8,6] [[[[0, 0, 33.33");
        VERIFY_HOLDS(fedFile(png, "", DType::Float32, {any, 784}), "float32 [1,784]");
        VERIFY_HOLDS(fedFile(png, "", DType::Float32, {any, 28, 28}), "float32 [1,28,28]");
        VERIFY_HOLDS(fedFile(png, "", DType::String, {any}), "string [1] [\"\\x89PNG");
        VERIFY_HOLDS(fedFile(png, "?scale=-1..1", DType::UInt8), "cannot hold -1");
        VERIFY_HOLDS(fedFile(png.substr(0, 50)), "cut short");
    }

    void soundsBecomeSamples()
    {
        const std::string wav = encodeWav(Tensor::from<float>({0.5, 0.25, -1, 0}, {2, 2}), 8000);
        QCOMPARE(fedFile(wav), "float32 [2,2] [[0.5, 0.25], [-1, 0]]");
        QCOMPARE(fedFile(wav, "?channel=mix&length=3", DType::Float32, {any, 3}), "float32 [1,3] [[0.375, -0.5, 0]]");
        QCOMPARE(fedFile(wav, "?channel=2", DType::Int16, {any}), "int16 [2] [8192, 0]");
        VERIFY_HOLDS(fedFile(wav, "", DType::Float32, {16000, 1}), "?length=");
    }

    void examplesAreTypedOrTakenFromRecords()
    {
        const Tensor batch = readFeed("example(age=41, w=[1.5, 2], town=\"a;b\"; age=7)", {"x", DType::String, {any}});
        QCOMPARE(batch.shape(), Shape{2});
        tensorflow::Example first;
        QVERIFY(first.ParseFromString(batch.data<std::string>()[0]));
        QCOMPARE(first.features().feature().at("age").int64_list().value(0), 41);
        QCOMPARE(first.features().feature().at("w").float_list().value(1), 2.0F);
        QCOMPARE(first.features().feature().at("town").bytes_list().value(0), "a;b");

        const std::string records = record("one") + record("two");
        QCOMPARE(fedFile(records, "", DType::String, {any}), "string [2] [\"one\", \"two\"]");
        QCOMPARE(fedFile(records, "?rows=1", DType::String, {}), "string [] \"two\"");
        VERIFY_HOLDS(fedFile(records, "", DType::String, {}), "?rows=0");
        VERIFY_HOLDS(fedFile(records.substr(0, records.size() - 1), "", DType::String), "cut short after 1 records");
    }

    void archivesAreSearchedByName()
    {
        writeNpz(m_scratch / "both.npz", {{"x:0", Tensor::scalar(1.0)}, {"y", Tensor::scalar(2)}});
        QCOMPARE(fed("@both.npz", DType::Float32, {}, m_scratch / ""), "float32 [] 1");
        QCOMPARE(fed("@both.npz?key=y", DType::Float32, {}, m_scratch / ""), "float32 [] 2");
        VERIFY_HOLDS(fed("@both.npz?key=z", DType::Float32, {}, m_scratch / ""), "only: x:0, y");
    }

    void awkwardNamesSurviveTheTextForm()
    {
        FeedText feed = FeedText::ofSource("@what?a=b.csv");
        QCOMPARE(FeedText(feed.toString()).source(), feed.source());
        const std::vector<std::string> names{"a,b", "50%", "km/h&?"};
        feed.setList("columns", names);
        QCOMPARE(FeedText(feed.toString()).source(), feed.source());
        QCOMPARE(FeedText(feed.toString()).list("columns"), names);
    }
};

QTEST_APPLESS_MAIN(FeedTest)
#include "feed_test.moc"
