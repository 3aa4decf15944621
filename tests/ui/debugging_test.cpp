#include "tests/ui/window_driver.h"
#include "ui/panels/timeline_bar.h"
#include "ui/plots/plot_view.h"

namespace gs {

/// Running, stepping and going back, in the real window.
class DebuggingTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static void addBothLoops(const QString& name)
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("Switch and Merge") << fixture("corpus/examples/" + name + "/graph.pb");
        QTest::newRow("While") << fixture("corpus/examples/" + name + "_v2/graph.pb");
    }

private slots:
    void stopsAtAnIteration_data() { addBothLoops("while_print"); }
    void stopsAtAnIteration()
    {
        QFETCH(QString, file);
        WindowDriver user;
        user.drop(file);
        user.clickNode("while/add");
        user.press({"Shift+F9"});
        user.type("Iteration", "3");
        user.press({"F5"});
        QCOMPARE(user.stop().iterations, std::vector<int64_t>{3});
        QCOMPARE(user.inspectedValue(), "output = 8");
        QVERIFY(user.column("Stack", 1).contains("iteration 3"));
        user.click("Plot");
        QCOMPARE(user.plotted(), (Numbers{2, 4, 6, 8}));

        user.click("Back");
        QCOMPARE(user.plotted(), (Numbers{2, 4, 6}));
        user.click("Step");
        user.click("Iteration");
        QCOMPARE(user.inspectedValue(), "output = 10");
        user.click("Rewind");
        QCOMPARE(user.inspectedValue(), "output = 8");
        user.click("Out");
        QVERIFY(user.stop().iterations.empty());
    }

    void watchesAValueInALoop_data() { addBothLoops("while_print"); }
    void watchesAValueInALoop()
    {
        QFETCH(QString, file);
        WindowDriver user;
        user.drop(file);
        user.clickNode("while/add");
        user.click("Watch");
        user.click("Run");
        QCOMPARE(user.column("Watches", 0), QStringList{"10"});
        user.click("History");
        QCOMPARE(user.column("History", 1), (QStringList{"2", "4", "6", "8", "10"}));
        QCOMPARE(user.plotted("History plot"), (Numbers{2, 4, 6, 8, 10}));

        user.clickRow("History", 1);
        QCOMPARE(user.stop().iterations, std::vector<int64_t>{1});
        QCOMPARE(user.column("Watches", 0), QStringList{"4"});
        QVERIFY(!user.column("Watches", 0, Qt::BackgroundRole).front().isEmpty());
        user.press({"F11"});
        QVERIFY(user.column("Watches", 0, Qt::BackgroundRole).front().isEmpty());
    }

    void managesBreakpoints()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.clickNode("while/add");
        GraphView& view = user.window().view();
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.breakpointSpot(user.node("while/add")));
        user.showPanel("Breakpoints");
        user.press({"F5"});
        user.press({"F5"});
        QCOMPARE(user.column("Breakpoints", 1), QStringList{"2 hits"});

        user.clickRow("Breakpoints", 0);
        QVERIFY(!user.session().snapshot()->breakpoints.front().isEnabled);
        user.type("New breakpoint", "while/add if value > 7");
        user.press({"F5"});
        QCOMPARE(user.inspectedValue(), "output = 8");
        user.press({"F9"});
        QCOMPARE(user.column("Breakpoints", 0), QStringList{});
    }

    void scrubsTheTimeline()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.press({"F5"});
        auto* timeline = user.find<TimelineBar>("Timeline");
        QCOMPARE_GE(timeline->marks().iterations.size(), 5U);
        QTest::mouseClick(timeline, Qt::LeftButton, {}, timeline->pointOf(20));
        user.settle();
        QCOMPARE(user.stop().step, 20);
        user.press({"Left"});
        QCOMPARE(user.stop().step, 19);
        user.press({"F5"});
        QCOMPARE(user.find<QPlainTextEdit>("Console output")->toPlainText().count("adding 2 to"), 5);
    }

    void plotsTheGaussian()
    {
        WindowDriver user;
        user.drop(fixture("corpus/examples/gaussian/graph.pb"));
        user.click("Run");
        user.clickNode("gaussian");
        user.click("Plot");
        QCOMPARE_LT(std::abs(std::ranges::max(user.plotted()) - 0.399), 0.0006);

        QCOMPARE(user.find<PlotView>("Plot")->data().xLabel, "x");
        QTest::keyClicks(user.find<QComboBox>("Plot against"), "sub");
        user.settle();
        QCOMPARE(user.find<PlotView>("Plot")->data().xLabel, "sub");
        user.type("Feed for sigma", "2", false);
        user.press({"F5"});
        QCOMPARE_LT(std::abs(std::ranges::max(user.plotted()) - 0.1995), 0.0006);
    }

    void showsStaticBesideDynamicShape()
    {
        WindowDriver user;
        user.drop(fixture("corpus/examples/unique_shapes/graph.pb"));
        QCOMPARE(user.label("Note on x"), "Made-up values, not your data");
        user.type("Feed for x", "[0, 0.5]");
        QVERIFY(!user.label("Problem with x").isEmpty());
        user.type("Feed for x", "[0, 0, 0, 0, 1]");
        user.clickNode("Unique");
        QCOMPARE(user.column("Tensors", 1).front(), "[?]");
        user.click("Run");
        QCOMPARE(user.column("Tensors", 1).front(), "[?]");
        QCOMPARE(user.column("Tensors", 2).front(), "[2]");
    }

    void explainsShapeTrouble()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/difference.pbtxt"));
        user.type("Feed for predicted", "ones?shape=200,1");
        user.type("Feed for wanted", "ones?shape=200");
        user.click("Run");
        QVERIFY(user.notice().contains("[200,200]"));

        user.type("Feed for predicted", "[[1, 2, 3]]");
        user.click("Run");
        QCOMPARE(user.window().view().selection().name, "gap");
        QVERIFY(user.notice().contains("[1,3]") && user.notice().contains("[200]"));
        QCOMPARE(user.column("Tensors", 2), (QStringList{"–", "[1,3]", "[200]"}));
        QCOMPARE(user.column("Tensors", 0)[1], R"(<b>scaled</b> & "more")");
        QVERIFY(user.column("Tensors", 0, Qt::ToolTipRole)[1].contains("&lt;b&gt;scaled"));

        user.clickNode(R"(<b>scaled</b> & "more")");
        QCOMPARE(user.inspectedValue(), "output = [[-1, -2, -3]]");
        user.press({"F9"});
        user.click("Run");
        QCOMPARE(user.stop().reason, StopReason::Breakpoint);
    }

    void runsWhatAnUnknownOpDoesNotBlock()
    {
        WindowDriver user;
        const QByteArray type = " attr { key: 'T' value { type: DT_FLOAT } } } ";
        user.drop(user.file("custom.pbtxt",
                            "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } } "
                            "node { name: 'blocked' op: 'VendorMagic' input: 'x'"
                                + type + "node { name: 'y' op: 'Neg' input: 'blocked'" + type
                                + "node { name: 'z' op: 'Neg' input: 'x'" + type));
        user.type("Feed for x", "3");
        user.click("Run");
        user.click("Run the rest");
        QCOMPARE(user.column("Fetches", 0, Qt::AccessibleTextRole), QStringList{"z\n-3"});
    }

    void findsTheFirstNaN_data() { addBothLoops("nan_in_loop"); }
    void findsTheFirstNaN()
    {
        QFETCH(QString, file);
        WindowDriver user;
        user.drop(file);
        user.click("Find NaN");
        QVERIFY(user.window().view().selection().name.endsWith("while/Log"));
        QVERIFY(user.notice().contains("in iteration 37, from ") && user.notice().contains(" = -"));

        user.click("Continue");
        QVERIFY(user.notice().contains("holds a NaN"));
        user.clickNode("result");
        user.choose("Where Did This NaN Come From?");
        QVERIFY(user.notice().contains("while/Log in iteration 37"));
        user.click("Go there");
        QCOMPARE(user.stop().iterations, std::vector<int64_t>{37});

        user.press({"F2"});
        user.type("New value", "0");
        QCOMPARE(user.inspectedValue(), "output = 0 (changed by you)");
        user.click("Find NaN");
        QCOMPARE(user.stop().iterations, std::vector<int64_t>{38});
        user.click("Ignore it here");
        QCOMPARE(user.stop().reason, StopReason::Finished);
    }

    void marksTheBranchNotTaken()
    {
        WindowDriver user;
        user.click("Scopes");
        user.click("Run");
        user.clickNode("temperature/cond/mul");
        QVERIFY(user.inspectedValue().contains("dead"));
        user.type("Feed for is_sharp", "true");
        user.press({"Ctrl+F10"});
        QCOMPARE(user.stop().name, "temperature/cond/mul");
    }

    void trainsAcrossRuns()
    {
        WindowDriver user;
        user.click("Training a line");
        user.press({"Ctrl+F5"});
        user.click("OK");
        const Numbers loss = user.plotted();
        QCOMPARE(loss.size(), 100U);
        QCOMPARE_LT(loss.back(), loss.front() / 1000);

        user.showPanel("Variables");
        const qsizetype slope = user.column("Variables", 0).indexOf("line/slope");
        QVERIFY(user.column("Variables", 2).value(slope).startsWith("2.99"));
        user.click("Reset");
        QCOMPARE(user.column("Variables", 2).value(slope), "0");
    }

    void changesPartOfATensor()
    {
        WindowDriver user;
        user.click("add_one");
        user.clickNode("add");
        user.press({"Ctrl+F10"});
        user.click("Change");
        user.type("Elements", "1:3", false);
        user.type("New value", "0");
        user.click("Continue");
        QCOMPARE(user.column("Fetches", 0, Qt::AccessibleTextRole), QStringList{"Identity\n[2, 0, 0, 5, 6]"});
        QVERIFY(user.label("Run state").contains("1 value changed by you"));
        user.command("goto 0");
        user.click("Continue");
        QCOMPARE(user.column("Fetches", 0, Qt::AccessibleTextRole), QStringList{"Identity\n[2, 0, 0, 5, 6]"});
    }

    void pausesAnEndlessLoop()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.type("Feed for x", "[-inf]");
        QTest::keyClick(&user.window(), Qt::Key_F5);
        QTRY_VERIFY(user.session().progress() > 1000);
        user.press({"F6"});
        QCOMPARE(user.stop().reason, StopReason::Interrupted);

        QTest::keyClick(&user.window(), Qt::Key_F5);
        QVERIFY(user.session().isRunning());
        user.drop(fixture("ui/data/layer.pbtxt"));
        user.click("Run");
        QCOMPARE(user.stop().reason, StopReason::Finished);
    }

    void takesABreakpointWhileRunning()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.type("Feed for x", "[-inf]");
        user.clickNode("while/add");
        QTest::keyClick(&user.window(), Qt::Key_F5);
        QTRY_VERIFY(user.session().progress() > 1000);
        user.press({"F9"});
        QCOMPARE(user.stop().reason, StopReason::Breakpoint);
    }

    void completesAndRecallsCommands()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.type("Console command", "print resu", false);
        user.press({"Tab"});
        auto* input = user.find<QLineEdit>("Console command");
        QCOMPARE(input->text(), "print result");
        user.command("run");
        user.press({"Up"});
        QCOMPARE(input->text(), "run");
        user.command("help");
        QVERIFY(user.find<QPlainTextEdit>("Console output")->toPlainText().contains("reverse-continue"));
    }
};

} // namespace gs

QTEST_MAIN(gs::DebuggingTest)
#include "debugging_test.moc"
