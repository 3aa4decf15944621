#include "engine/io/npy.h"
#include "tests/ui/window_driver.h"
#include "ui/session/examples.h"
#include "ui/tensors/feed_dialog.h"
#include "ui/tensors/tensor_view.h"

namespace gs {

/// Opening, looking, comparing and saving, in the real window.
class WindowTest : public QObject {
    Q_OBJECT

    static QByteArray layer() { return contentsOf(fixture("ui/data/layer.pbtxt")); }

    static void acceptFeed(WindowDriver& user)
    {
        QTRY_VERIFY(user.find<QPushButton>("feedAccept")->isEnabled());
        QTest::keyClick(user.dialog<FeedDialog>(), Qt::Key_Return);
        user.settle();
    }

    static QStringList panelsOf(WindowDriver& user)
    {
        QStringList names;
        for (const QDockWidget* dock : user.window().findChildren<QDockWidget*>())
            names << dock->windowTitle();
        return names;
    }

    static bool showsAdvice(const QWidget* widget)
    {
        const auto* table = qobject_cast<const Table*>(widget);
        const QString text = widget->accessibleDescription() + widget->property("placeholderText").toString()
            + widget->property("text").toString();
        return widget->isVisible() && (!table || table->rowCount() == 0) && text.endsWith('.') && text.count(' ') >= 4;
    }

    /// As a screen reader sees them. The parts of Qt's own controls go by the name of the whole.
    static QStringList namelessControlsIn(const QWidget& window)
    {
        QStringList nameless;
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            const QWidget* parent = widget->parentWidget();
            const bool isPart = widget->focusProxy() || widget->objectName().startsWith("qt_") || widget->isWindow()
                || std::ranges::any_of(std::array{"QComboBox", "QComboBoxPrivateContainer", "QLineEdit", "QTabBar",
                                                  "QTableView"},
                                       [&](const char* whole) { return parent->inherits(whole); });
            // A label is read by its text.
            const bool isControl = (widget->focusPolicy() != Qt::NoFocus && !qobject_cast<QLabel*>(widget))
                || qobject_cast<QAbstractButton*>(widget);
            if (isControl && !isPart && widget->accessibleName().isEmpty()
                && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                nameless << QString("%1 %2 in %3")
                                .arg(widget->metaObject()->className(), widget->objectName(),
                                     parent->metaObject()->className());
        }
        return nameless;
    }

private slots:
    void runsEveryExampleAtOnce()
    {
        WindowDriver user;
        for (const Example& example : examples()) {
            user.click(example.title);
            QCOMPARE(user.notice("File notice"), example.tip);
            user.press({"F5"});
            QCOMPARE(user.stop().reason, StopReason::Finished);
            user.press({"Ctrl+W"});
        }
    }

    void opensAndClosesAScope()
    {
        WindowDriver user;
        user.drop(fixture("corpus/examples/scopes/graph.pb"));
        GraphView& view = user.window().view();
        const bool wasOpen = view.isScopeOpen("network");
        for (const bool isOpen : {!wasOpen, wasOpen}) {
            QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, view.scopeRect("network").center());
            user.settle();
            QCOMPARE(view.isScopeOpen("network"), isOpen);
        }
    }

    void exportsThePictureAndThePlot()
    {
        WindowDriver user;
        user.click("The Gaussian");
        user.click("Run");
        user.choose("Export the Plot");
        user.pickFile(user.file("plot.svg"));
        QVERIFY(contentsOf(user.file("plot.svg")).contains("density"));

        user.click("Export");
        user.click("OK");
        user.pickFile(user.file("graph.svg"));
        QTRY_VERIFY(QFile::exists(user.file("graph.svg")));
        for (const char* name : {"sigma", "mean", "density"})
            QVERIFY(QString(contentsOf(user.file("graph.svg")))
                        .contains(QRegularExpression(QString(R"(>\s*%1\s*</text>)").arg(name))));
    }

    void showsAKerasModelByItsLayers()
    {
        WindowDriver user;
        user.press({"Ctrl+O"});
        user.pickFile(fixture("ui/data/keras_dense/variables/variables.index"));
        QVERIFY(user.find<QTextBrowser>("Overview")->toPlainText().contains("101,770 parameters"));
        GraphView& view = user.window().view();
        QString kernelReader;
        user.session().model()->graph().forEachNode([&](NodeRef node) {
            if (node->op == "MatMul" && kernelReader.isEmpty() && node.path().starts_with("StatefulPartitionedCall_1/"))
                kernelReader = QString::fromStdString(node.path());
        });
        const QString hidden = kernelReader.section('/', 0, -2);
        QVERIFY(hidden.contains("dense"));
        const QString network = hidden.section('/', 0, -2);
        for (const char* layer : {"/flatten_1", "/dense_1", "/dense_1_2"})
            QVERIFY2(view.rect().contains(view.scopeRect(network + layer)), layer);
        QVERIFY(view.nodeRect(user.node("serve_keras_tensor")).isEmpty());

        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.scopeRect(network + "/dense_1").center());
        user.settle();
        QVERIFY(user.label("Inspected op").endsWith("100,480 parameters"));
        QCOMPARE(user.column("Tensors", 0, Qt::AccessibleTextRole).filter("\nweight").size(), 2);
        QCOMPARE(user.column("Tensors", 0).size(), 3);

        user.clickNode(kernelReader);
        QCOMPARE(user.column("Tensors", 2).back(), "[784,128]");
        QVERIFY(user.column("Tensors", 0, Qt::AccessibleTextRole).back().endsWith("all 0.01563"));

        user.clickRow("Tensors", 2);
        QTest::keyClicks(user.find<QComboBox>("tensorMode"), "Hist");
        user.settle();
        QCOMPARE(user.find<TensorView>("Values")->mode(), TensorView::Mode::Histogram);

        user.press({"Ctrl+F"});
        QTest::keyClicks(QApplication::focusWidget(), "_1/Relu");
        const auto takesMatch = [&] {
            user.press({"Return"});
            return view.selection().node && view.selection().node->op == "Relu";
        };
        QVERIFY(QTest::qWaitFor(takesMatch));
        user.press({"Ctrl+U"});
        QVERIFY(view.action("traceOff")->isEnabled());

        QTest::keyClick(user.find<QComboBox>("Signature"), Qt::Key_Up);
        user.settle();
        QCOMPARE(user.session().snapshot()->options.signature, "serve");
        user.click("Run");
        QCOMPARE(user.session().snapshot()->moment->results().at(0).second.shape(), (Shape{1, 10}));
    }

    void choosesAPartOfAFile_data()
    {
        QTest::addColumn<QString>("chooser");
        QTest::addColumn<QString>("folder");
        QTest::newRow("tag set") << "Tags"
                                 << "saved_model_two_tag_sets/export";
        QTest::newRow("checkpoint") << "Checkpoint"
                                    << "checkpoint_earlier_step";
        QTest::newRow("log run") << "Run"
                                 << "";
    }
    void choosesAPartOfAFile()
    {
        QFETCH(QString, chooser);
        QFETCH(QString, folder);
        WindowDriver user;
        for (const QString run : {"first", "second"}) {
            QVERIFY(QDir().mkpath(user.file("logs/" + run)));
            const QString events = "events.out.tfevents.1700000000.example";
            user.file("logs/" + run + '/' + events,
                      contentsOf(fixture("corpus/formats/event_folder/logs/train/" + events)));
        }
        user.drop(folder.isEmpty() ? user.file("logs") : fixture("corpus/formats/" + folder));
        const OpenOptions before = user.session().model()->file().chosen;
        const int other = 1 - user.find<QComboBox>(chooser)->currentIndex();
        QTest::keyClick(user.find<QComboBox>(chooser), other == 0 ? Qt::Key_Up : Qt::Key_Down);
        user.settle();
        QVERIFY(user.session().model()->file().chosen != before);
        QCOMPARE(user.find<QComboBox>(chooser)->currentIndex(), other);
        user.press({"F5"});
        QVERIFY(user.session().snapshot()->hasRun());
    }

    void savesAScreenshotWithoutADisplay()
    {
        const QTemporaryDir folder;
        const auto statusOf = [&](const QString& command) {
            return QProcess::execute(
                QCoreApplication::applicationDirPath() + "/graphstep",
                {"--example", "loop", "-ex", command, "--screenshot", folder.filePath("window.png")});
        };
        QCOMPARE(statusOf("run"), 0);
        QCOMPARE_GE(QImage(folder.filePath("window.png")).width(), 1366);
        QCOMPARE(statusOf("print nothing"), 1);
    }

    void keepsWhatWasOpenAfterABadFile()
    {
        WindowDriver user;
        user.click("A counting loop");
        const ModelPtr before = user.session().model();
        user.drop(user.file("page.pb", "<!DOCTYPE html><html></html>"));
        QVERIFY(user.notice("File notice").contains("page.pb"));
        QCOMPARE(user.session().model(), before);
        user.click("Run");
        QCOMPARE(user.stop().reason, StopReason::Finished);
    }

    void aFailureGoesOnceItsFeedIsMended()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        user.type("Feed for x", "[[1, 2, 3]]");
        user.press({"F5"});
        QVERIFY(user.notice("File notice").contains("[1,3]"));
        user.type("Feed for x", "[[1, 2]]");
        QCOMPARE(user.notice("File notice"), "");
    }

    void feedsAFileDroppedOnANode()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        user.drop(user.file("points.csv", "a,b\n1,0\n0,1\n"), "x");
        acceptFeed(user);
        user.clickNode("dense/BiasAdd");
        user.click("Run");
        QCOMPARE(user.inspectedValue(), "output = [[1.5, 2.25], [3.5, 4.25]]");
    }

    void classifiesADroppedPicture()
    {
        WindowDriver user;
        user.drop(fixture("../resources/examples/shapes_classifier.pb"));
        QVERIFY(user.find<QTextBrowser>("Overview")
                    ->toPlainText()
                    .contains(QRegularExpression("Inputs\nimage.*\nOutputs\nprobabilities")));
        user.drop(fixture("../resources/examples/shapes_sample.png"), "image");
        acceptFeed(user);
        user.drop(fixture("../resources/examples/shapes_labels.txt"));
        user.click("Run");
        const auto* classes = user.find<QTreeWidget>("topClasses");
        // What TensorFlow 2.19 gives for the same tensor.
        const std::pair<const char*, double> expected[] = {{"star", 0.99564242},
                                                           {"ring", 0.00191202},
                                                           {"cross", 0.00138475},
                                                           {"triangle", 0.00087192},
                                                           {"circle", 0.00013056}};
        for (int row = 0; const auto& [label, score] : expected) {
            QCOMPARE(classes->topLevelItem(row)->text(1), label);
            QCOMPARE_LT(std::abs(classes->topLevelItem(row++)->text(2).toDouble() - score), 1e-5);
        }
    }

    void findsWhereTwoModelsDisagree()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        user.choose("Compare with Another Model");
        user.pickFile(user.file("altered.pbtxt", layer().replace("0.25", "0.75")));
        QCOMPARE(user.label("Verdict"), "First difference: dense/BiasAdd:0");
        QCOMPARE(user.window().view().selection().name, "dense/BiasAdd");
        QTest::keyClick(user.find<QComboBox>("Findings"), Qt::Key_Down);
        QCOMPARE(user.column("Comparison", 0), QStringList{"dense/bias:0"});

        user.type("Absolute tolerance", "1");
        QVERIFY(user.label("Verdict").startsWith("No difference"));
        user.type("Absolute tolerance", "0");
        user.type("Other model", fixture("ui/data/layer.pbtxt"));
        QVERIFY(user.label("Verdict").startsWith("No difference"));
    }

    void pairsRenamedNodesByHand()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        user.choose("Compare with Another Model");
        user.pickFile(user.file("renamed.pbtxt", layer().replace("0.25", "0.75").replace("dense/", "layer/")));
        QCOMPARE(user.label("Verdict"), "First difference: y:0 (8 unpaired)");

        const auto pair = [&](const QString& typed) {
            QTest::keyClick(user.find<QComboBox>("Findings"), Qt::Key_End);
            user.clickRow("Comparison", user.column("Comparison", 0).indexOf("dense/BiasAdd"));
            QTest::keyClick(user.find<Table>("Comparison"), Qt::Key_Return);
            if (!typed.isEmpty())
                user.find<QComboBox>("Partner")->setCurrentText(typed);
            user.click("OK");
        };
        pair("nothing");
        QVERIFY(user.notice("File notice").contains("nothing does not exist"));
        pair({});
        QCOMPARE(user.label("Verdict"), "First difference: dense/BiasAdd:0 (6 unpaired)");
    }

    void comparesWithSavedValues()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        const auto row = [](float a, float b) { return Tensor::from(std::vector{a, b}).reshaped({1, 2}); };
        user.type("Feed for x", "[[1, 0]]");
        writeNpz(user.file("values.npz").toStdString(),
                 {{"dense/MatMul:0", row(1, 2)}, {"dense/BiasAdd:0", row(1.5, 9)}});
        user.choose("Compare with Another Model");
        user.pickFile(user.file("values.npz"));
        QCOMPARE(user.label("Verdict"), "First difference: dense/BiasAdd:0");
        QCOMPARE(user.window().view().selection().name, "dense/BiasAdd");

        user.dropOn(user.find<QLineEdit>("Other model"), fixture("ui/data/layer.pbtxt"));
        QVERIFY(user.label("Verdict").startsWith("No difference"));
    }

    void profilesARun()
    {
        WindowDriver user;
        user.click("A counting loop");
        user.choose("Profile a Run");
        QCOMPARE(user.column("Profile", 3).value(user.column("Profile", 0).indexOf("while/add")), "5");
        QHeaderView* header = user.find<Table>("Profile")->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {20, 5});
        user.settle();
        QVERIFY(std::ranges::is_sorted(user.column("Profile", 0)));
    }

    void switchesTheme()
    {
        WindowDriver user;
        user.choose("Dark");
        QVERIFY(Theme::of(user.window().palette()).isDark);
        user.choose("Light");
        QVERIFY(!Theme::of(user.window().palette()).isDark);
    }

    void namesEveryControl()
    {
        WindowDriver user;
        QStringList nameless = namelessControlsIn(user.window());
        user.click("An image classifier");
        user.press({"F5"});
        for (const QString& panel : panelsOf(user)) {
            user.window().findChild<QAction*>("show" + panel)->trigger();
            user.settle();
        }
        user.clickNode("conv1/Relu");
        user.press({"Ctrl+Shift+E"});
        for (const char* keys : {"Ctrl+K", "Shift+F9", "F2", "Ctrl+F5", "Ctrl+G", "Ctrl+E", "Ctrl+Shift+G"}) {
            user.press({keys});
            nameless += namelessControlsIn(user.window());
            user.press({"Esc"});
        }
        nameless.removeDuplicates();
        QCOMPARE(nameless.join('\n'), "");
    }

    void everyEmptyPanelSaysWhatToDo()
    {
        WindowDriver user;
        user.press({"Ctrl+T"});
        QStringList silent;
        for (const QString& panel : panelsOf(user)) {
            user.window().findChild<QAction*>("show" + panel)->trigger();
            user.settle();
            if (!std::ranges::any_of(user.find<QDockWidget>(panel + " panel")->findChildren<QWidget*>(), showsAdvice))
                silent << panel;
        }
        QCOMPARE(silent.join(", "), "");
    }

    void findsANaNsOriginByKeyboardAlone()
    {
        WindowDriver user;
        user.choose("A NaN in a loop");
        user.press({"Ctrl+Shift+N"});
        user.choose("Trace its origin");
        QVERIFY(user.notice().startsWith("It began as"));
        QVERIFY2(user.window().findChild<QWidget*>("Run notice")->actions().isEmpty(), "It is there already.");
        user.press({"Alt+8"});
        QCOMPARE(QApplication::focusWidget()->objectName(), "Console command");
        user.press({"Esc"});
        QCOMPARE(QApplication::focusWidget(), user.window().view().viewport());
    }

    void givesNoTwoCommandsTheSameKeys()
    {
        WindowDriver user;
        QHash<QKeySequence, QString> owners;
        for (const QAction* action : user.window().findChildren<QAction*>()) {
            for (const QKeySequence& keys : action->shortcuts()) {
                const auto isInMenu = [](QObject* holder) { return qobject_cast<QMenu*>(holder) != nullptr; };
                if (!keys.isEmpty() && std::ranges::any_of(action->associatedObjects(), isInMenu))
                    QCOMPARE(std::exchange(owners[keys], action->text()), QString());
            }
        }
        QCOMPARE_GT(owners.size(), 30);
    }
};

} // namespace gs

QTEST_MAIN(gs::WindowTest)
#include "window_test.moc"
