// Workflow 8: a script that is typed, run and debugged in the window.

#include "engine/io/files.h"
#include "tests/ui/window_driver.h"
#include "ui/plots/plot_view.h"
#include "ui/script/script_editor.h"
#include "ui/script/script_pane.h"

namespace gs {
namespace {

using Lines = std::set<int>;

const QByteArray countingLoop = R"(import tensorflow as tf
start = tf.placeholder(tf.int32, [], name="start")
def body(n):
    seen = tf.py_func(lambda k: print("saw", k) or k, [n], tf.int32)
    return tf.add(tf.reshape(seen, []), 2, name="next")
total = tf.while_loop(lambda n: n < 6, body, [start])
with tf.Session() as session:
    print("total", session.run(total, {start: 0}))
)";

/// The window with a script open.
struct ScriptDriver : WindowDriver {
    explicit ScriptDriver(const QByteArray& source) { drop(file("script.py", source)); }

    ScriptEditor& editor() const { return *find<ScriptEditor>("Script"); }
    QString output() const { return find<QPlainTextEdit>("Script output")->toPlainText(); }
    void moveToLine(int line)
    {
        editor().setFocus();
        editor().setCursorPosition(line - 1, 0);
        settle();
    }
};

class ScriptTest : public QObject {
    Q_OBJECT

private slots:
    void typedGaussianPeaks()
    {
        WindowDriver user;
        user.click("Paste a script");
        auto* editor = user.find<ScriptEditor>("Script");
        for (const char* line : {"import matplotlib.pyplot as plt, tensorflow as tf", "x = tf.linspace(-3.0, 3.0, 101)",
                                 "with tf.name_scope('bell'): y = tf.exp(-x * x / 2) / tf.sqrt(6.2831853)",
                                 "plt.plot(*tf.Session().run([x, y]))", "plt.show()"}) {
            QTest::keyClicks(editor, line);
            QTest::keyClick(editor, Qt::Key_Return);
        }
        QVERIFY(!user.session().model());

        user.press(Qt::Key_F5);
        QCOMPARE(user.label("Script status"), "Finished");
        QVERIFY(std::abs(std::ranges::max(user.plotted("Figure")) - 0.3989) < 1e-4);
        QVERIFY(user.window().view().setScopeOpen("bell", true));
        user.settle();
        user.clickNode("bell/Exp");
        QCOMPARE(editor->markedLines(ScriptEditor::Selected), Lines{3});
        QCOMPARE(user.session().snapshot()->moment->observe({user.node("bell/Exp"), 0}).value.toDouble(50), 1.0);

        editor->setCursorPosition(1, 0);
        user.settle();
        QCOMPARE(user.window().view().selection().name, "linspace");
    }

    void sessionRunStopsAtALine()
    {
        ScriptDriver user(countingLoop);
        QCOMPARE(user.output(), "");
        user.moveToLine(5);
        user.press(Qt::Key_F9);
        user.press(Qt::Key_F5);
        QCOMPARE(user.stop().reason, StopReason::Breakpoint);
        QCOMPARE(user.stop().name, "while/next");
        QCOMPARE(user.editor().markedLines(ScriptEditor::Current), Lines{5});
        user.press(Qt::Key_F5);
        QCOMPARE(user.stop().iterations, std::vector<int64_t>{1});

        // Going back and forward again does not call Python again, and a changed value reaches the script.
        user.press(QKeySequence("Shift+F7"));
        user.press(Qt::Key_F5);
        user.command("set while/next = 40");
        user.press(Qt::Key_F5);
        QCOMPARE(user.output(), "saw 0\nsaw 2\ntotal 40\n");
        QCOMPARE(user.label("Script status"), "Finished");
    }

    void runningAgainKeepsViewAndBreakpoints()
    {
        ScriptDriver user("import tensorflow as tf\nwith tf.name_scope('s'):\n    y = tf.square(tf.constant(3.0) + 1)\n"
                          "print(tf.Session().run(y))\n");
        user.press(Qt::Key_F5);
        const bool isOpen = !user.window().view().isScopeOpen("s");
        QVERIFY(user.window().view().setScopeOpen("s", isOpen));
        user.settle();
        user.click("Run script");
        QCOMPARE(user.window().view().isScopeOpen("s"), isOpen);

        user.command("break s/add");
        user.editor().insertAt("# One more line.\n", 0, 0);
        user.click("Run script");
        QCOMPARE(user.stop().name, "s/add");
        QCOMPARE(user.editor().markedLines(ScriptEditor::Current), Lines{4});
        user.press(Qt::Key_F5);
        QCOMPARE(user.output(), "16.0\n");
    }

    void functionCallStopsAndChangesVariables()
    {
        ScriptDriver user(
            "import tensorflow as tf\nv = tf.Variable(1)\n@tf.function\ndef add_one(x):\n    return x + 1\n"
            "@tf.function\ndef bump():\n    v.assign_add(5)\nbump()\nprint(add_one(v + 0).numpy())\n");
        user.press(Qt::Key_F5);
        QCOMPARE(user.find<QComboBox>("Script graphs")->count(), 2);
        std::vector<std::string_view> ops;
        std::ranges::transform(user.session().model()->graph().body().nodes, std::back_inserter(ops), &Node::op);
        QCOMPARE(ops, (std::vector<std::string_view>{"Placeholder", "Const", "AddV2", "Identity"}));

        user.moveToLine(8);
        user.press(Qt::Key_F9);
        user.press(Qt::Key_F5);
        QCOMPARE(user.stop().name, "AssignAddVariableOp");
        user.press(Qt::Key_F5);
        QCOMPARE(user.output(), "7\n");
    }

    void exceptionMarksItsLine_data()
    {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QString>("words");
        const QByteArray start = "import tensorflow as tf\n";
        QTest::newRow("syntax") << start + "x = = 1\n"
                                << "SyntaxError";
        QTest::newRow("lacking name") << start + "tf.estimator\n"
                                      << "GraphStep has no tensorflow.estimator";
        QTest::newRow("shapes") << start + "tf.placeholder('float32', [2]) + [1.0, 2.0, 3.0]\n"
                                << "ValueError";
        QTest::newRow("run") << start + "tf.Session().run(tf.placeholder('float32'))\n"
                             << "InvalidArgumentError";
    }

    void exceptionMarksItsLine()
    {
        QFETCH(QByteArray, source);
        QFETCH(QString, words);
        ScriptDriver user(source);
        user.press(Qt::Key_F5);
        QCOMPARE(user.editor().markedLines(ScriptEditor::Failed), Lines{2});
        QVERIFY2(user.output().contains(words), qPrintable(user.output()));
    }

    void stopEndsAnEndlessScript_data()
    {
        QTest::addColumn<QByteArray>("loop");
        QTest::newRow("catching") << QByteArray("while True:\n try:\n  while True: pass\n except BaseException: pass");
        QTest::newRow("sleeping") << QByteArray("time.sleep(1e6)");
        QTest::newRow("in a graph") << QByteArray("tf.Session().run(tf.while_loop(lambda n: n > 0, tf.abs, [1]))");
    }

    void stopEndsAnEndlessScript()
    {
        QFETCH(QByteArray, loop);
        ScriptDriver user("import time, tensorflow as tf\nprint('begun')\n" + loop);
        QTest::keyClick(&user.editor(), Qt::Key_F5);
        QTRY_COMPARE_WITH_TIMEOUT(user.output(), "begun\n", 60'000);
        user.press(QKeySequence("Shift+F5"));
        QCOMPARE(user.label("Script status"), "Stopped");
        user.editor().setText("print('again')");
        user.click("Run script");
        QCOMPARE(user.output(), "again\n");
    }

    void namesAreCompleted()
    {
        ScriptDriver user("import tensorflow as tf\n");
        user.moveToLine(2);
        QTest::keyClicks(&user.editor(), "tf.nn.log_so");
        const auto isOffered = [&] {
            user.editor().autoCompleteFromAll();
            return user.editor().isListActive();
        };
        QTRY_VERIFY_WITH_TIMEOUT(isOffered(), 60'000);
        QTest::keyClick(&user.editor(), Qt::Key_Tab);
        QCOMPARE(user.editor().text(1), "tf.nn.log_softmax");

        QTest::keyClicks(&user.editor(), ", tf.function\r");
        QCOMPARE(user.editor().text(1), "tf.nn.log_softmax, tf.function\n");
    }

    void examplesShowTheirScripts()
    {
        WindowDriver user;
        user.click("The Gaussian");
        user.showPanel("Script");
        QVERIFY(user.find<ScriptEditor>("Script")->text().contains("density"));
        user.click("Run script");
        QVERIFY(user.find<QPlainTextEdit>("Script output")->toPlainText().startsWith("peak: 0.3989"));
    }
};

} // namespace
} // namespace gs

QTEST_MAIN(gs::ScriptTest)
#include "script_test.moc"
