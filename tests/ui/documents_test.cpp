#include "engine/io/npy.h"
#include "tests/ui/window_driver.h"
#include "ui/tensors/feed_dialog.h"

namespace gs {

/// Projects, remembered settings, and the data that goes in and out through the File menu.
class DocumentsTest : public QObject {
    Q_OBJECT

    static QByteArray layer() { return contentsOf(fixture("ui/data/layer.pbtxt")); }

    /// Writes gift/finding.graphstep, for gift/layer.pbtxt unless the settings say otherwise.
    static QString strangersProject(WindowDriver& user, const QByteArray& settings)
    {
        for (const char* folder : {"gift", "gift-private", "models"})
            QDir().mkpath(user.file(folder));
        for (const char* model : {"gift/layer.pbtxt", "models/layer.pbtxt", "layer.pbtxt"})
            user.file(model, layer());
        for (const char* table : {"gift/x.csv", "gift-private/x.csv", "models/x.csv"})
            user.file(table, "7,0\n");
        user.file("gift-private/x.npz", "private");
        QFile::link(user.file("gift-private/x.csv"), user.file("gift/link.csv"));
        QJsonObject json = QJsonDocument::fromJson('{' + settings + '}').object();
        json["graphstep_project"] = 1;
        json["model"] = json["model"].toString("layer.pbtxt");
        return user.file("gift/finding.graphstep", QJsonDocument(json).toJson());
    }

    static QString pathsAskedAbout(WindowDriver& user)
    {
        if (!QApplication::activeModalWidget())
            return {};
        return user.find<QPlainTextEdit>("Files outside the project")
            ->toPlainText()
            .remove(QFileInfo(user.file("")).canonicalFilePath() + '/');
    }

    static QString feedOfX(WindowDriver& user) { return user.find<QLineEdit>("Feed for x")->text(); }

private slots:
    void handsOverAProject()
    {
        WindowDriver sender;
        QVERIFY(QDir().mkpath(sender.file("here")));
        sender.drop(sender.file("here/graph.pb", contentsOf(fixture("corpus/examples/nan_in_loop/graph.pb"))));
        sender.type("Feed for level", "20.5");
        sender.type("Seed", "7");
        sender.clickNode("while/Log");
        sender.choose("Always Stop at a NaN");
        sender.click("Run");
        const Stop found = sender.stop();
        QCOMPARE(found.reason, StopReason::NaN);
        sender.press({"Ctrl+S"});
        sender.pickFile(sender.file("here/finding.graphstep"));
        sender.press({"Ctrl+W"});
        QVERIFY(QDir().rename(sender.file("here"), sender.file("there")));

        WindowDriver receiver;
        receiver.drop(sender.file("there/finding.graphstep"));
        QCOMPARE(receiver.window().view().selection().name, "while/Log");
        QCOMPARE(receiver.find<QLineEdit>("Seed")->text(), "7");
        receiver.click("Run");
        QCOMPARE(receiver.stop().text(), found.text());
        QVERIFY(!receiver.window().isWindowModified());

        receiver.press({"F9"});
        QVERIFY(!receiver.window().close());
        receiver.click("Save");
        QVERIFY(!receiver.window().isVisible());
        QCOMPARE(readProject(sender.file("there/finding.graphstep").toStdString()).breakpoints.size(), 2U);
    }

    void remembersAModelAndReloadsIt()
    {
        const QTemporaryDir folder;
        const QString model = folder.filePath("layer.pbtxt");
        QVERIFY(QFile::copy(fixture("ui/data/layer.pbtxt"), model));
        {
            WindowDriver user;
            user.drop(model);
            user.type("Feed for x", "[[1, 0]]");
            user.command("break dense/BiasAdd");
        }
        WindowDriver user(WindowDriver::Settings::Kept);
        user.click("layer.pbtxt");
        user.click("Run");
        QCOMPARE(user.inspectedValue(), "output = [[1.5, 2.25]]");

        user.file(model, layer().replace("0.25", "0.75"));
        QTRY_VERIFY(user.notice("File notice").contains("changed on disk"));
        user.click("Reload");
        user.click("Run");
        QCOMPARE(user.inspectedValue(), "output = [[1.5, 2.75]]");
    }

    void asksAboutFilesOutsideAProject_data()
    {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<QString>("asked");
        const auto row = [](const char* name, QByteArray settings, const char* asked) {
            QTest::newRow(name) << settings.replace('\'', '"') << asked;
        };
        row("beside the project", "'feeds': {'x': '@x.csv'}", "");
        row("beside the model", "'model': '../models/layer.pbtxt', 'feeds': {'x': '@../models/x.csv'}", "");
        row("missing", "'feeds': {'x': '@../gone.csv'}", "");
        row("feed", "'feeds': {'x': '@../gift-private/x.csv?header=no'}", "gift-private/x.csv");
        row("link", "'feeds': {'x': '@link.csv'}", "gift-private/x.csv");
        row("archive", "'feed_files': ['../gift-private/x.npz']", "gift-private/x.npz");
        row("labels", "'labels': '../gift-private/x.csv'", "gift-private/x.csv");
        row("checkpoint", "'checkpoint': '../gift-private/model.ckpt'", "gift-private/model.ckpt");
        row("model above", "'model': '../layer.pbtxt', 'labels': '../models/x.csv'", "models/x.csv");
    }
    void asksAboutFilesOutsideAProject()
    {
        QFETCH(QByteArray, settings);
        QFETCH(QString, asked);
        WindowDriver user;
        user.drop(strangersProject(user, settings));
        QCOMPARE(pathsAskedAbout(user), asked);
        if (!asked.isEmpty()) {
            QVERIFY(!user.session().model());
            user.press({"Return"});
            QCOMPARE(feedOfX(user), "random");
            QVERIFY(user.session().project().run.feedFiles.empty());
        }
        QVERIFY(user.session().model());
    }

    void readsOutsideFilesOnlyOnceAllowed()
    {
        WindowDriver user;
        const QString project = strangersProject(user, "\"feeds\": {\"x\": \"@link.csv\"}");
        user.drop(project);
        user.click("Cancel");
        QVERIFY(!user.session().model());
        user.drop(project);
        user.click("Open Without Them");
        QCOMPARE(user.window().documents().title(), "layer.pbtxt"); // So Ctrl+S spares the project.

        user.drop(project);
        user.click("Read Them");
        QVERIFY(feedOfX(user).endsWith("link.csv"));
        user.press({"Ctrl+R"});
        QCOMPARE(pathsAskedAbout(user), "");
        user.drop(project);
        QCOMPARE(pathsAskedAbout(user), "");
        QVERIFY(feedOfX(user).endsWith("link.csv"));

        user.drop(strangersProject(user, "\"feeds\": {\"x\": \"@../models/x.csv\"}"));
        QCOMPARE(pathsAskedAbout(user), "models/x.csv");
        user.click("Cancel");
    }

    void asksNothingAboutTheUsersOwnProject()
    {
        WindowDriver user;
        strangersProject(user, {});
        user.drop(user.file("gift/layer.pbtxt"));
        user.type("Feed for x", '@' + user.file("gift-private/x.csv"));
        user.choose("Load Class Labels");
        user.pickFile(user.file("models/names.txt", "cat\ndog\n"));
        user.press({"Ctrl+S"});
        user.pickFile("mine");
        user.press({"Ctrl+W"});
        user.choose(user.file("gift/mine.graphstep")); // It is among the recent files by now.
        QCOMPARE(pathsAskedAbout(user), "");
        user.click("Run");
        QCOMPARE(user.find<QTreeWidget>("topClasses")->topLevelItem(0)->text(1), "dog");
    }

    void takesDataInAndOutByKeyboard()
    {
        WindowDriver user;
        user.drop(user.file("layer.pbtxt", layer()));
        user.choose("Save the Inspected Tensor");
        QVERIFY(!QApplication::activeModalWidget());
        user.choose("Feed a Picture, Array or Table");
        user.pickFile(user.file("x.csv", "1,0\n"));
        QTest::keyClick(user.dialog<FeedDialog>(), Qt::Key_Return);
        user.settle();
        user.press({"F5"});
        user.choose("Save the Inspected Tensor");
        user.pickFile("result.csv");
        QCOMPARE(contentsOf(user.file("result.csv")).split(',').front().toFloat(), std::tanh(1.5F));

        user.press({"Ctrl+O"});
        user.pickFile("result.csv");
        QVERIFY(user.dialog<FeedDialog>()->text().endsWith("result.csv"));
        user.click("Choose…");
        QTest::keyClicks(user.find<QLineEdit>("fileNameEdit"), "x.csv");
        QTRY_VERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        user.settle();
        QVERIFY2(!QApplication::activePopupWidget(), "The completions have outlived their dialog.");
        QVERIFY(user.dialog<FeedDialog>()->text().endsWith("x.csv"));
        user.click("Cancel");
    }

    void offersAFigureTheModelsNameAndFolder()
    {
        WindowDriver user;
        user.drop(user.file("layer.pbtxt", layer()));
        user.press({"Ctrl+S"});
        const QPointer first = user.dialog<QFileDialog>();
        user.click("Cancel");
        user.press({"Ctrl+E"});
        user.click("OK");
        QVERIFY2(first == user.dialog<QFileDialog>(), "Deleting it would hold the window's thread.");
        QCOMPARE(first->selectedFiles(), QStringList{user.file("layer.svg")});
        user.click("Save");
        QCOMPARE(QDir(user.file("")).entryList(QDir::Files), (QStringList{"layer.pbtxt", "layer.svg"}));
    }

    void loadsAnotherCheckpoint()
    {
        WindowDriver user;
        user.drop(user.file("model.meta", contentsOf(fixture("corpus/formats/checkpoint_v2/model.ckpt.meta"))));
        QVERIFY(user.notice("File notice").contains("is missing"));
        user.choose("Load a Checkpoint");
        user.pickFile(fixture("corpus/formats/checkpoint_v2/model.ckpt.index"));
        QCOMPARE(user.notice("File notice"), "");
        QVERIFY(user.session().model()->file().chosen.checkpoint.ends_with("checkpoint_v2/model.ckpt"));
    }

    void givesThePictureTheKeysOfAnOpenedModel()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.press({"Alt+8"});
        user.drop(fixture("ui/data/layer.pbtxt"));
        QCOMPARE(QApplication::focusWidget(), user.window().view().viewport());
    }
};

} // namespace gs

QTEST_MAIN(gs::DocumentsTest)
#include "documents_test.moc"
