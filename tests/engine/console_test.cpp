#include "engine/debug/console.h"
#include "engine/debug/json.h"
#include "engine/debug/project.h"
#include "tests/engine/scratch.h"
#include "tests/engine/sketch.h"

#include <QtTest>

using namespace gs;
using namespace gs::sketch;

namespace {

struct Console {
    explicit Console(ModelPtr opened, RunOptions options = {})
        : debugger(std::move(opened), std::move(options), [this](std::string_view text) { printed += text; })
    {
    }

    /// One part of the last command's answer, as JSON in single quotes; all of it, if it lacks that part.
    QString operator()(std::initializer_list<std::string_view> commands, const std::string& pointer)
    {
        Json answer;
        for (const std::string_view command : commands) {
            if (answer.contains("error"))
                break;
            answer = Json::parse(runCommand(debugger, command, Format::Json).text);
        }
        const Json::json_pointer part(pointer);
        return QString::fromStdString(answer.contains(part) ? answer[part].dump() : answer.dump()).replace('"', '\'');
    }

    std::string printed;
    Debugger debugger;
};

/// w goes 1, 0.5, 0.25... as "train" is run.
Console training()
{
    return Console(model(variable("w", {1, 1}, {2}) + constant("rate", {0.25}) + node("loss", "Square", {"w/read"})
                         + node("slope", "AddV2", {"w/read", "w/read", "^loss"})
                         + node("train", "ApplyGradientDescent", {"w", "rate", "slope"})),
                   {.fetches = {"loss", "train"}, .inits = {"w/Assign"}});
}

} // namespace

class ConsoleTest : public QObject {
    Q_OBJECT

    static void bothKindsOfLoop()
    {
        QTest::addColumn<QString>("version");
        QTest::newRow("Switch and Merge") << "1";
        QTest::newRow("While") << "2";
    }

    static Console counting()
    {
        QFETCH(QString, version);
        return Console(corpusModel(version == "1" ? "examples/while_print" : "examples/while_print_v2"));
    }

    static Console flow(const std::string& name, RunOptions options)
    {
        QFETCH(QString, version);
        return Console(corpusModel("flow/" + name + "_v" + version.toStdString()), std::move(options));
    }

private slots:
    void movesThroughALoop_data() { bothKindsOfLoop(); }
    void movesThroughALoop()
    {
        Console console = counting();
        QCOMPARE(console({"break while iteration 2", "run"}, "/node"), "'while'");
        QCOMPARE(console({"where"}, "/stack"), "[{'node':'while','kind':'loop','iteration':2}]");
        QCOMPARE(console({"until while/add", "print while/add"}, "/value"), "[6.0]");
        QCOMPARE(console({"iterate"}, "/iterations"), "[3]");
        QCOMPARE(console({"history while/add[0]"}, "/values"), "[2.0,4.0,6.0,8.0]");
        QCOMPARE(console({"finish"}, "/iterations"), "[]");
        QCOMPARE(console({"reverse-continue"}, "/iterations"), "[2]");
        QCOMPARE(console({"history while/add"}, "/iterations"), "[[0],[1]]");
        QCOMPARE(console({"reverse-continue"}, "/stopped"), "'start'");
        QCOMPARE(console({"delete", "continue"}, "/stopped"), "'finished'");
        QCOMPARE(console.printed, "[2]\n[4]\n[6]\n[8]\n[10]\n");
    }

    void nextGoesOverLoops_data() { bothKindsOfLoop(); }
    void nextGoesOverLoops()
    {
        Console console = counting();
        int stops = 0;
        for (; console.debugger.next().reason == StopReason::Step; ++stops)
            QVERIFY(console.debugger.stop().iterations.empty());
        QVERIFY(stops >= 4);
    }

    void conditions_data()
    {
        QTest::addColumn<QString>("breakpoint");
        QTest::addColumn<QString>("iterations");
        QTest::newRow("value") << "while/add if value > 5"
                               << "[2]";
        QTest::newRow("no spaces") << "while/add:0 if max>=8"
                                   << "[3]";
        QTest::newRow("letter case") << "while/add IF AbsMax == 10"
                                     << "[4]";
        QTest::newRow("with an iteration") << "while/add iteration 3 if mean != 0"
                                           << "[3]";
        QTest::newRow("size") << "while/add if size == 1"
                              << "[0]";
        QTest::newRow("op type") << "op Print iteration 1"
                                 << "[1]";
        QTest::newRow("scope") << "while/ iteration 4"
                               << "[4]";
        QTest::newRow("suffix") << "add iteration 1"
                                << "[1]";
    }
    void conditions()
    {
        QFETCH(QString, breakpoint);
        QFETCH(QString, iterations);
        Console console(corpusModel("examples/while_print"));
        QCOMPARE(console({"break " + breakpoint.toStdString(), "run"}, "/iterations"), iterations);
        QCOMPARE(console({"breakpoints"}, "/breakpoints/0/hits"), "1");
        QCOMPARE(console({"disable 1", "run"}, "/stopped"), "'finished'");
    }

    void nestedIterations_data() { bothKindsOfLoop(); }
    void nestedIterations()
    {
        Console console = flow("nested_loops", {.fetches = {"total"}, .feeds = {{"rows", "5"}}});
        QCOMPARE(console({"break outer/inner iteration 3,1", "run"}, "/iterations"), "[3,1]");
        QCOMPARE(console({"delete", "break outer/inner iteration 2", "run"}, "/iterations"), "[2,2]");
        QVERIFY(console({"break outer iteration 1,2,3"}, "/error").contains("not 3"));
    }

    void anUntakenBranchIsDead_data() { bothKindsOfLoop(); }
    void anUntakenBranchIsDead()
    {
        QFETCH(QString, version);
        const std::string suffix = version == "1" ? "" : "_0";
        Console console = flow("cond_in_loop", {.fetches = {"steps"}, .feeds = {{"start", "7"}}});
        QCOMPARE(console({"break while/next" + suffix, "run", "print while/cond/climb" + suffix}, "/value"), "22");
        QCOMPARE(console({"continue", "print while/cond/climb" + suffix}, "/dead"), "true");
    }

    void aChangeIsPartOfTheTimeline_data() { bothKindsOfLoop(); }
    void aChangeIsPartOfTheTimeline()
    {
        Console console = counting();
        QCOMPARE(console({"run", "until while/add iteration 1", "set while/add = [7]"}, "/edited"), "true");
        QCOMPARE(console({"continue", "history while/add"}, "/values"), "[[2.0],[7.0],[9.0],[11.0]]");
        QCOMPARE(console({"goto 0", "continue", "print result"}, "/value"), "[11.0]");
        QCOMPARE(console({"goto 0", "until while/add", "set while/add[0] = 4", "continue", "print result"}, "/value"),
                 "[10.0]");
        QVERIFY(console({"set result = \"text\""}, "/error").contains("float32"));
    }

    void findsWhereANaNBegan()
    {
        // x doubles until Exp overflows, and 0 times that is the first NaN.
        Console console(model(constant("start", {0, 1}, {2}) + constant("mask", {1, 0}, {2})
                              + loop(12, "start",
                                     invariant("mask") + node("while/Exp", "Exp", {"while/x"})
                                         + node("while/masked", "Mul", {"while/Exp", "while/mask"})
                                         + node("while/zero", "Sub", {"while/masked", "while/masked"})
                                         + node("while/twice", "AddV2", {"while/x", "while/x"})
                                         + node("while/next", "AddV2", {"while/twice", "while/zero"}))
                              + node("loss", "Neg", {"while/Exit"})));
        QCOMPARE(console({"until inf"}, "/node"), "'while/Exp'");
        QCOMPARE(console({"until nan", "where"}, "/iterations"), "[7]");
        QCOMPARE(console({"break nan", "run"}, "/operands"),
                 "[{'tensor':'while/Exp:0','value':'inf'},{'tensor':'while/mask:0','value':'0'}]");
        QCOMPARE(console({"run"}, "/index"), "[1]");
        QCOMPARE(console({"continue", "origin loss"}, "/chain/0/node"), "'while/Exp'");
        QCOMPARE(console({"origin loss"}, "/chain/0/iterations"), "[7]");
        QCOMPARE(console({"origin loss"}, "/chain/1/node"), "'while/masked'");
        QCOMPARE(console.debugger.marks().nans.size(), 1);
        QCOMPARE(console({"ignore while/masked", "run"}, "/stopped"), "'finished'");
    }

    void aNaNIsFoundAcrossTrainingRuns()
    {
        Console console(model(variable("w", {2.5}, {}) + constant("one", {1}) + node("root", "Sqrt", {"w/read"})
                              + node("train", "AssignSub", {"w", "one", "^root"})),
                        {.fetches = {"train"}, .inits = {"w/Assign"}});
        QCOMPARE(console({"break nan", "run 10"}, "/run"), "3");
        QCOMPARE(console({"where"}, "/node"), "'root'");
    }

    void anUpdateThatSpoilsAVariableIsTheOrigin()
    {
        Console console(model(variable("w", {3e38}, {}) + node("half", "Neg", {"w/read"})
                              + node("train", "AssignSub", {"w", "half"})),
                        {.fetches = {"train"}, .inits = {"w/Assign"}});
        QCOMPARE(console({"until inf"}, "/node"), "'train'");
        QCOMPARE(console({"run 2", "origin half"}, "/chain/0/node"), "'train'");
    }

    void variablesLastUntilReset()
    {
        Console console = training();
        QCOMPARE(console({"run 3", "history loss[0]"}, "/values"), "[1.0,0.25,0.0625]");
        QCOMPARE(console({"history loss"}, "/runs"), "[0,1,2]");
        QCOMPARE(console({"run", "print w"}, "/value"), "[0.0625,0.0625]");
        QCOMPARE(console({"until train", "run", "print w"}, "/value"), "[0.03125,0.03125]");
        QCOMPARE(console({"set w[1] = 8", "run", "print w"}, "/value"), "[0.015625,4.0]");
        QCOMPARE(console({"reset", "print w"}, "/value"), "[1.0,1.0]");
        QCOMPARE(console({"set w = 6", "run", "print w"}, "/value"), "[3.0,3.0]");
    }

    void anErrorIsAStop()
    {
        Console console(model(placeholder("a", {-1}) + placeholder("b", {-1}) + node("twice", "AddV2", {"a", "a"})
                              + node("sum", "AddV2", {"twice", "b"})),
                        {.feeds = {{"a", "[1, 2]"}, {"b", "[1, 2, 3]"}}});
        QCOMPARE(console({"run"}, "/inputs/1/shape"), "[3]");
        QCOMPARE(console({"where"}, "/node"), "'sum'");
        QCOMPARE(console({"print twice"}, "/value"), "[2.0,4.0]");
        QCOMPARE(console({"set b = [5, 5]", "continue", "print sum"}, "/value"), "[7.0,9.0]");
    }

    void warnsWhereBothOperandsAreStretched()
    {
        Console console(model(constant("a", {1}, {200, 1}) + constant("b", {1}, {200}) + node("gap", "Sub", {"a", "b"})
                              + node("fine", "Mul", {"gap", "b"})));
        QCOMPARE(console({"run"}, "/warnings"),
                 "[{'node':'gap','message':'broadcasting [200,1] with [200] stretches both to [200,200]'}]");
    }

    void oddNamesWork()
    {
        Console console(model(constant("a b", {1}) + node("nan", "Neg", {"a b"}) + node("x[0]", "Neg", {"nan"})));
        QCOMPARE(console({"break \"nan\"", "run"}, "/node"), "'nan'");
        QCOMPARE(console({"print \"a b\""}, "/value"), "1.0");
        QCOMPARE(console({"continue", "print x[0]"}, "/value"), "1.0");
    }

    void mistakesSayWhatIsWrong_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("words");
        QTest::newRow("command") << "fly"
                                 << "`help`";
        QTest::newRow("name") << "print while/ad"
                              << "while/add";
        QTest::newRow("ambiguous") << "print Identity"
                                   << "while[body]/Identity";
        QTest::newRow("output") << "print x:3"
                                << "no output 3";
        QTest::newRow("not run") << "print result"
                                 << "not run yet";
        QTest::newRow("no loop") << "break x iteration 1"
                                 << "in no loop";
        QTest::newRow("condition") << "break x if median > 1"
                                   << "not a condition";
        QTest::newRow("count") << "step -1"
                               << "whole number";
        QTest::newRow("breakpoint") << "delete 4"
                                    << "no breakpoint 4";
        QTest::newRow("missing") << "break"
                                 << "needs an argument";
    }
    void mistakesSayWhatIsWrong()
    {
        QFETCH(QString, command);
        QFETCH(QString, words);
        Debugger debugger(corpusModel("examples/while_print_v2"), {}, {});
        const Answer answer = runCommand(debugger, command.toStdString());
        QVERIFY(answer.failed);
        QVERIFY2(QString::fromStdString(answer.text).contains(words), answer.text.c_str());
    }

    void completesCommandsAndNames()
    {
        const ModelPtr opened = corpusModel("examples/while_print_v2");
        QCOMPARE(completeCommand(opened->graph(), "hi"), std::vector<std::string>{"history"});
        QCOMPARE(completeCommand(opened->graph(), "print while/Str"),
                 std::vector<std::string>{"print while/StringFormat"});
    }

    void aReplayDoesNotReadAChangedFile()
    {
        const Scratch scratch;
        scratch.write("note.txt", "first");
        Console console(openModel(scratch.write("graph.pbtxt",
                                                node("name", "Placeholder", {}, type("dtype", "DT_STRING"))
                                                    + node("read", "ReadFile", {"name"}, ""))),
                        {.feeds = {{"name", "note.txt"}}});
        QCOMPARE(console({"run", "goto 0", "continue", "print read"}, "/value"), "'first'");
        scratch.write("note.txt", "second");
        QVERIFY(console({"goto 0", "continue"}, "/message").contains("note.txt has changed"));
        QCOMPARE(console({"run", "print read"}, "/value"), "'second'");
    }

    void aLongStringShowsItsStart()
    {
        Console console(model(node("bytes", "Placeholder", {}, type("dtype", "DT_STRING"))),
                        {.fetches = {"bytes"}, .feeds = {{"bytes", std::string(100000, 'x')}}});
        for (const char* command : {"run", "print bytes", "history bytes"}) {
            const std::string text = runCommand(console.debugger, command).text;
            QVERIFY2(text.size() < 3000 && text.ends_with("... (100000 bytes)"), command);
        }
        QCOMPARE(console({"print bytes"}, "/value").size(), 100002);
    }

    void aProjectKeepsAFeedFromTheHomeFolder()
    {
        const Scratch scratch;
        const auto restoreHome = qScopeGuard([home = qgetenv("HOME")] { qputenv("HOME", home); });
        qputenv("HOME", (scratch / "home").c_str());
        writeProject(scratch / "a.graphstep", {.model = "graph.pb", .run = {.feeds = {{"x", "@~/x.npz?key=a//b"}}}});
        QCOMPARE(readProject(scratch / "a.graphstep").run.feeds.at(0).second,
                 "@" + (scratch / "home/x.npz").string() + "?key=a//b");
    }

    void aProjectMovesWithItsFolder()
    {
        const QTemporaryDir scratch;
        const std::filesystem::path root = scratch.path().toStdString();
        std::filesystem::create_directories(root / "here/data");
        std::filesystem::copy("corpus/examples/while_print/graph.pb", root / "here/graph.pb");
        writeNpy(root / "here/data/x.npy", Tensor::from<float>({3}));
        Console first(openModel(root / "here/graph.pb"),
                      {.feeds = {{"x", "@data/x.npy"}}, .folder = root / "here", .seed = 5, .allowWrite = true});
        QCOMPARE(first({"break while/add iteration 1", "watch while/add", "run"}, "/watches/while~1add"), "[7.0]");
        writeProject(root / "here/finding.graphstep", projectOf(first.debugger));

        std::filesystem::rename(root / "here", root / "there");
        QVERIFY(isProjectFile(root / "there/finding.graphstep"));
        const Project project = readProject(root / "there/finding.graphstep");
        QCOMPARE(project.run.seed, 5);
        QVERIFY(!project.run.allowWrite);
        Console second(openModel(project.model), project.run);
        QVERIFY(applyProject(project, second.debugger).empty());
        QCOMPARE(second({"run"}, "/watches/while~1add"), "[7.0]");
    }
};

QTEST_GUILESS_MAIN(ConsoleTest)
#include "console_test.moc"
