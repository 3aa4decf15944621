#include "engine/graph/cancellation.h"
#include "tests/ui/window_driver.h"
#include "ui/canvas/navigator.h"
#include "ui/script/script_editor.h"

#include <csignal>
#include <sys/resource.h>

namespace gs {
namespace {

/// While it lives, every write fails after its first bytes.
class FullDisk {
public:
    FullDisk()
    {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &m_before);
        const rlimit little{4, m_before.rlim_max};
        setrlimit(RLIMIT_FSIZE, &little);
    }
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &m_before); }

private:
    rlimit m_before{};
};

QByteArray chainOf(int length)
{
    const QByteArray isFloat = "{ type: DT_FLOAT } } }\n";
    QByteArray text = "node { name: 'n0' op: 'Placeholder' attr { key: 'dtype' value " + isFloat;
    for (int node = 1; node < length; ++node)
        text +=
            QString("node { name: 'n%1' op: 'Neg' input: 'n%2' attr { key: 'T' value ").arg(node).arg(node - 1).toUtf8()
            + isFloat;
    return text;
}

/// What is kept for after a crash, of those files whose names match.
QByteArray keptCopies(const QString& pattern)
{
    QByteArray all;
    for (const QFileInfo& copy :
         QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved").entryInfoList({pattern}))
        all += contentsOf(copy.filePath());
    return all;
}

QList<pid_t> layoutHelpers()
{
    QList<pid_t> helpers;
    for (const QString& thread : QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        for (const QByteArray& child : contentsOf("/proc/self/task/" + thread + "/children").split(' ')) {
            if (contentsOf("/proc/" + child + "/cmdline").contains("graphstep-layout"))
                helpers << child.toInt();
        }
    }
    return helpers;
}

/// Works until the copy is on disk, and is then killed with no chance to tidy up.
void workAndCrash(const QString& kind)
{
    WindowDriver user;
    if (kind == "graph") {
        user.press({"Ctrl+N"});
        user.type("Add an op", "x = Const 2");
        user.type("Add an op", "last = Square x");
    } else {
        user.press({"Ctrl+T"});
        user.find<ScriptEditor>("Script")->append("last = 2\n");
    }
    if (QTest::qWaitFor([] { return keptCopies("*.p?").contains("last"); }, 60'000))
        std::raise(SIGKILL);
}

} // namespace

/// Nothing that goes wrong around the window loses work or leaves it unusable.
class FaultsTest : public QObject {
    Q_OBJECT

    static bool crashesWhileWorkingOn(const QString& kind)
    {
        constexpr int killed = -1;
        return QProcess::execute(QCoreApplication::applicationFilePath(), {"--crash", kind}) == killed;
    }

private slots:
    void unsavedEditsReturnAfterACrash()
    {
        QVERIFY(crashesWhileWorkingOn("graph"));
        {
            WindowDriver user(WindowDriver::Settings::Kept);
            user.click("Restore the Graph");
            user.press({"F5"});
            QCOMPARE(user.session().snapshot()->moment->results().at(0).second.toDouble(0), 4);
            QVERIFY(user.window().isWindowModified());
            user.press({"Ctrl+W"});
            user.answer(QMessageBox::Discard);
        }
        QCOMPARE(WindowDriver(WindowDriver::Settings::Kept).notice("File notice"), "");
    }

    void anUnsavedScriptReturnsAfterACrash()
    {
        QVERIFY(crashesWhileWorkingOn("script"));
        WindowDriver user(WindowDriver::Settings::Kept);
        user.window().recoverScript();
        user.settle();
        QCOMPARE(user.find<ScriptEditor>("Script")->text(), "last = 2\n");
        user.press({"Ctrl+S"});
        user.pickFile(user.file("kept.py"));
        QCOMPARE(contentsOf(user.file("kept.py")), "last = 2\n");
        QTRY_COMPARE(keptCopies("*.py"), "");
    }

    void aDeadLayoutHelperIsRestarted()
    {
        WindowDriver user;
        user.click("A counting loop");
        const QList<pid_t> before = layoutHelpers();
        QCOMPARE(before.size(), 1);
        kill(before.front(), SIGKILL);
        user.drop(fixture("corpus/examples/nan_in_loop/graph.pb"));
        user.clickNode("while/Log");
        QCOMPARE(layoutHelpers().size(), 1);
        QVERIFY(layoutHelpers() != before);
    }

    void workIsCutShortCleanly_data()
    {
        QTest::addColumn<QString>("work");
        QTest::addColumn<bool>("closes");
        for (const char* work : {"load", "layout", "run", "script"}) {
            QTest::addRow("close during a %s", work) << work << true;
            QTest::addRow("open another during a %s", work) << work << false;
        }
    }
    void workIsCutShortCleanly()
    {
        QFETCH(QString, work);
        QFETCH(bool, closes);
        std::optional<WindowDriver> user(std::in_place);
        MainWindow& window = user->window();
        if (work == "run") {
            user->click("Training a line");
            user->session().command("run 100000000");
            QTRY_VERIFY(user->session().progress() > 0);
        } else if (work == "script") {
            user->drop(user->file("endless.py", "print('begun', flush=True)\nwhile True:\n    pass\n"));
            window.findChild<QAction*>("run")->trigger();
            QTRY_VERIFY_WITH_TIMEOUT(user->find<QPlainTextEdit>("Script output")->toPlainText().contains("begun"),
                                     60'000);
        } else {
            window.documents().openFile(user->file("chain.pbtxt", chainOf(5000)));
            while (work == "layout" && !window.view().navigator().isBusy())
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QVERIFY(window.isWorking());

        if (!closes) {
            user->drop(fixture("ui/data/layer.pbtxt"));
            user->type("Feed for x", "[[1, 0]]");
            user->clickNode("dense/BiasAdd");
            user->press({"F5"});
            QCOMPARE(user->inspectedValue(), "output = [[1.5, 2.25]]");
            QCOMPARE(user->notice("File notice"), "");
        }
        QVERIFY(window.close());
        user.reset();
        QVERIFY(QThreadPool::globalInstance()->waitForDone(60'000));
        QCOMPARE(layoutHelpers().size(), 0);
    }

    void aCancelledLoadStopsItsWork()
    {
        WindowDriver user;
        const std::filesystem::path file = user.file("chain.pbtxt", chainOf(5000)).toStdString();
        int looks = 0;
        const auto load = [&](int mostLooks) {
            looks = 0;
            const CancellableLoad cancellable([&] { return ++looks == mostLooks; });
            openModel(file)->shapes();
        };
        load(0);
        // In the text, among the nodes and among the shapes.
        for (const int last : {2, looks / 4, looks - 10}) {
            QVERIFY_THROWS_EXCEPTION(LoadCancelled, load(last));
            QCOMPARE(looks, last);
        }

        const QFuture<Document> opening = startOpening({.file = file});
        user.window().documents().open(opening);
        user.window().documents().cancel();
        QVERIFY(opening.isCanceled());
        user.settle();
        QVERIFY(!user.session().model());
    }

    void aFailedSaveKeepsTheOldFileAndTheChanges_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"kept.graphstep", "kept.pbtxt", "kept.py"})
            QTest::newRow(name) << name;
    }
    void aFailedSaveKeepsTheOldFileAndTheChanges()
    {
        QFETCH(QString, name);
        WindowDriver user;
        const auto change = [&](const QString& number) {
            if (name.endsWith(".py"))
                user.find<ScriptEditor>("Script")->append("x = " + number + '\n');
            else if (name.endsWith(".pbtxt"))
                user.type("Add an op", "Const " + number);
            else
                user.type("Seed", number);
        };
        user.choose(name.endsWith(".py") ? "New Script" : name.endsWith(".pbtxt") ? "New Graph" : "A counting loop");
        change("11");
        user.press({"Ctrl+S"});
        user.pickFile(user.file(name));
        const QByteArray saved = contentsOf(user.file(name));
        QVERIFY(saved.contains("11"));
        change("4321");
        {
            const FullDisk full;
            user.press({"Ctrl+W"});
            user.answer(QMessageBox::Save);
        }
        QVERIFY2(user.notice("File notice").contains(name), qPrintable(user.notice("File notice")));
        QCOMPARE(contentsOf(user.file(name)), saved);
        QCOMPARE(QDir(user.file(".")).entryList(QDir::Files | QDir::Hidden), QStringList{name});
        QVERIFY(user.window().isWindowModified());

        user.press({"Ctrl+S"});
        QVERIFY(!user.window().isWindowModified());
        QVERIFY(contentsOf(user.file(name)) != saved);
    }
};

} // namespace gs

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    if (QApplication::arguments().value(1) == "--crash") {
        gs::workAndCrash(QApplication::arguments().value(2));
        return 1;
    }
    gs::FaultsTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "faults_test.moc"
