#include "tests/ui/text_graphs.h"
#include "tests/ui/window_driver.h"
#include "ui/canvas/breadcrumbs.h"
#include "ui/canvas/figure_export.h"
#include "ui/canvas/scope_tree.h"

#include <QAbstractItemModelTester>

namespace gs {
namespace {

/// Nothing if it is not well-formed.
QStringList textsOf(const QByteArray& svg)
{
    QStringList texts;
    QXmlStreamReader reader(svg);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts << reader.readElementText();
    }
    return reader.hasError() ? QStringList() : texts;
}

/// The window, with a graph open in it.
struct Reader : WindowDriver {
    explicit Reader(const QString& model = {})
    {
        drop(model.isEmpty() ? file("layers.pbtxt", layeredGraph()) : fixture(model));
    }

    GraphView& view() { return window().view(); }
    bool isDrawn(const QString& name) { return !view().nodeRect(node(name)).isEmpty(); }
    bool isOnScreen(const QString& name)
    {
        return isDrawn(name) && view().viewport()->rect().contains(view().nodeRect(node(name)));
    }

    void clickAt(QPoint point)
    {
        QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, point);
        settle();
    }
    void doubleClickAt(QPoint point)
    {
        QTest::mouseDClick(view().viewport(), Qt::LeftButton, {}, point);
        settle();
    }
    /// Returns what it lists.
    QStringList search(const QString& query)
    {
        press({"Ctrl+F"});
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Backspace);
        QInputMethodEvent typed; // Key events cannot spell every script.
        typed.setCommitString(query);
        QApplication::sendEvent(QApplication::focusWidget(), &typed);
        if (!QTest::qWaitFor([&] { return !label("searchCount").isEmpty(); }, 60'000))
            throw std::runtime_error("the search did not finish");
        const auto* list = view().findChild<QListWidget*>("searchResults");
        QStringList found;
        for (int row = 0; row < list->count(); ++row)
            found << list->item(row)->text();
        return found;
    }
    void goTo(const QString& query)
    {
        search(query);
        press(Qt::Key_Return);
    }
    void saveFigure(const QString& path, bool withValues = true)
    {
        const picture::Stage& stage = *view().findChild<picture::Stage*>();
        picture::saveFigure(figureOf(stage, picture::Extent::Graph, withValues, Theme::light()), path);
    }

    QStringList figureTexts()
    {
        saveFigure(file("figure.svg"));
        return textsOf(contentsOf(file("figure.svg")));
    }
    /// Through the dialogs.
    QByteArray exportFigure(const QString& format, const QString& extent = "The whole graph")
    {
        const QString path = file("exported." + format.toLower());
        QFile::remove(path);
        choose("Export Figure");
        find<QComboBox>("Format")->setCurrentText(format);
        find<QComboBox>("Draw")->setCurrentText(extent);
        click("OK");
        pickFile(path);
        if (!QTest::qWaitFor([&] { return QFile::exists(path); }, 60'000))
            throw std::runtime_error("no figure was saved");
        return contentsOf(path);
    }
};

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    void scopeOpensAndClosesUnderThePointer()
    {
        Reader user;
        QVERIFY(!user.isDrawn("layer_1/gate"));
        QVERIFY(user.figureTexts().contains("×12"));
        const QRect closed = user.view().scopeRect("layer_1");
        const QPoint pointer(closed.center().x(), closed.top() + 8);
        user.doubleClickAt(pointer);
        QVERIFY(user.view().isScopeOpen("layer_1"));
        QVERIFY(user.view().scopeRect("layer_1").contains(pointer));
        QVERIFY(user.isDrawn("layer_1/gate"));
        QVERIFY(user.view()
                    .nodeRect(user.node("layer_1/product"))
                    .contains(user.view().nodeRect(user.node("layer_1/kernel"))));

        user.doubleClickAt(pointer);
        QVERIFY(!user.isDrawn("layer_1/gate"));
        QVERIFY(user.view().scopeRect("layer_1").contains(pointer));
        user.clickAt(pointer);
        QCOMPARE(user.view().selection().name, "layer_1/");
        QCOMPARE(user.view().selection().parameters, 64);
        QCOMPARE(user.view().selection().flops, 2 * 2 * 8 * 8 + 3 * 2 * 8);
        user.press(Qt::Key_Return);
        QVERIFY(user.view().isScopeOpen("layer_1"));
    }

    void searchReachesClosedScopes()
    {
        Reader user;
        QCOMPARE(user.search("op:Tanh").size(), 12);
        QCOMPARE(user.search("MATMUL layer_3"), QStringList{"layer_3/product"});
        QCOMPARE(user.search("transpose_b=true"), QStringList{"layer_9/product"});
        QCOMPARE(user.search("re:_1\\d/s.m$"), (QStringList{"layer_10/sum", "layer_11/sum"}));
        QCOMPARE(user.search("layer_4/sum:0"), QStringList{"layer_4/sum"});
        QCOMPARE(user.search("layer_4").value(0), "layer_4/");
        QCOMPARE(user.search("re:("), QStringList());
        QCOMPARE(user.label("searchCount"), "bad pattern");

        user.search("re:_1\\d/gate");
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Return);
        QCOMPARE(user.view().selection().name, "layer_11/gate");
        QVERIFY(user.isOnScreen("layer_11/gate"));
        user.press(Qt::Key_F3);
        QVERIFY(user.isOnScreen("layer_10/gate"));

        user.showPanel("Scopes");
        const auto* tree = user.window().findChild<ScopeTree*>();
        QVERIFY(tree);
        const QAbstractItemModelTester tester(tree->model());
        QCOMPARE(tree->currentIndex().data(), "gate");
        QCOMPARE(tree->currentIndex().parent().data(), "layer_10");
    }

    void searchRevealsHiddenNodesAndFunctions()
    {
        Reader user("corpus/examples/while_print/graph.pb");
        QVERIFY(!user.isDrawn("while/Switch"));
        user.goTo("while/Switch");
        QVERIFY(user.isOnScreen("while/Switch"));

        user.drop(fixture("corpus/flow/nested_calls_v2/graph.pb"));
        NodeRef deepest;
        user.session().model()->graph().forEachNode(
            [&](NodeRef node) { deepest = !deepest || node.site->depth > deepest.site->depth ? node : deepest; });
        QVERIFY(deepest.site->depth > 1);
        user.goTo(QString::fromStdString(deepest.path()));
        QVERIFY(user.view().selection().node == deepest);
        QVERIFY(user.isOnScreen(QString::fromStdString(deepest.path())));
    }

    void tracingShowsOnlyWhatItReaches()
    {
        Reader user;
        user.clickNode("probe");
        user.press({"Ctrl+U"});
        QVERIFY(user.isDrawn("x") && !user.isDrawn("result"));
        QVERIFY(!user.view().scopeRect("layer_1").isEmpty());
        QVERIFY(user.view().scopeRect("layer_2").isEmpty());
        user.press(Qt::Key_Escape);
        QVERIFY(user.isDrawn("result"));

        user.clickNode("layer_3/gate");
        user.press({"Ctrl+D"});
        QVERIFY(user.isDrawn("result") && user.isDrawn("layer_3/sum"));
        QVERIFY(!user.isDrawn("layer_3/product") && !user.isDrawn("probe"));

        user.clickNode("layer_5/product");
        user.choose("Trace Between");
        QVERIFY(user.isDrawn("layer_3/gate") && !user.view().scopeRect("layer_4").isEmpty());
        QVERIFY(!user.isDrawn("layer_5/gate") && !user.isDrawn("result"));
        user.choose("End Trace");
        QVERIFY(user.isDrawn("probe"));
    }

    void keysAndCrumbsMoveTheSelection()
    {
        Reader user;
        user.clickNode("layer_6/gate");
        user.press(Qt::Key_Down);
        QCOMPARE(user.view().selection().name, "layer_6/square");
        user.press(Qt::Key_Up);
        user.press(Qt::Key_Up);
        QCOMPARE(user.view().selection().name, "layer_6/product");
        user.press({"Alt+Left"});
        QCOMPARE(user.view().selection().name, "layer_6/gate");
        user.press({"Alt+Right"});
        QCOMPARE(user.view().selection().name, "layer_6/product");
        auto* crumbs = user.find<picture::Breadcrumbs>("breadcrumbs");
        QTest::mouseClick(crumbs, Qt::LeftButton, {}, crumbs->crumbRect("layer_6").center());
        QCOMPARE(user.view().selection().name, "layer_6/");
    }

    void wheelPinchAndMinimapMoveTheView()
    {
        Reader user;
        user.choose("Open All Scopes");
        QWidget* canvas = user.view().viewport();
        const auto card = [&] { return user.view().nodeRect(user.node("layer_0/gate")); };
        const auto wheel = [&](QPoint pixels, QPoint angle, Qt::KeyboardModifiers keys) {
            QWheelEvent event(card().center(), {}, pixels, angle, {}, keys, Qt::NoScrollPhase, false);
            QApplication::sendEvent(canvas, &event);
        };
        const QRect start = card();
        wheel({-20, -30}, {-40, -60}, {});
        QCOMPARE(card(), start.translated(-20, -30));
        const QPoint centre = card().center();
        wheel({}, {0, 240}, Qt::ControlModifier);
        QVERIFY(card().width() > start.width() * 1.3 && card().contains(centre));
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, centre, centre,
                                  centre, -0.5, {});
        QApplication::sendEvent(canvas, &pinch);
        QVERIFY(card().width() < start.width() && card().contains(centre));

        QVERIFY(!user.isOnScreen("result"));
        auto* minimap = user.find<QWidget>("minimap");
        QTest::mouseClick(minimap, Qt::LeftButton, {}, {minimap->width() / 2, minimap->height() - 8});
        QVERIFY(user.isOnScreen("result"));
    }

    void nothingCoversWhatIsRevealed()
    {
        Reader user;
        user.choose("Open All Scopes");
        QWidget* canvas = user.view().viewport();
        for (const char* name : {"breadcrumbs", "search"})
            QVERIFY(!user.find<QWidget>(name)->geometry().intersects(canvas->geometry()));

        auto& stage = *user.view().findChild<picture::Stage*>();
        const NodeRef gate = user.node("layer_6/gate");
        const auto map = [&] { return user.find<QWidget>("minimap")->geometry().translated(-canvas->pos()); };
        picture::Camera camera = stage.camera();
        camera.origin +=
            QPointF(user.view().nodeRect(gate).center() - QPoint(map().left(), map().center().y())) / camera.zoom;
        stage.jumpTo(camera);
        QVERIFY(map().intersects(user.view().nodeRect(gate)));
        user.view().reveal(gate);
        user.settle();
        QVERIFY(user.isOnScreen("layer_6/gate") && !map().intersects(user.view().nodeRect(gate)));
    }

    void aSearchShowsNoEmptinessBeyondTheGraph()
    {
        Reader user;
        user.goTo("result");
        QCOMPARE_GT(user.view().nodeRect(user.node("result")).top(), user.view().viewport()->height() * 3 / 4);
        user.showPanel("Plot");
        QVERIFY(user.isOnScreen("result"));
    }

    void aSearchLeavesAGraphThatIsAllInSight()
    {
        Reader user("ui/data/layer.pbtxt");
        user.choose("Fit Graph");
        const QRect before = user.view().nodeRect(user.node("x"));
        user.goTo("op:Placeholder");
        QCOMPARE(user.view().nodeRect(user.node("x")), before);
    }

    void aClosedBoxNamesItsLayersAndOpensDownToThem()
    {
        Reader user;
        std::string text = placeholder("x", 8);
        std::string last = "x";
        for (const std::string stage : {"first/", "second/"}) {
            for (const char* name : {"a", "b", "c", "d", "inner/e", "inner/f", "inner/g", "inner/h", "i"}) {
                const std::string source = std::exchange(last, stage + name);
                text += last.find("inner") == std::string::npos ? node(last, "Tanh", {source})
                                                                : node(last, "MatMul", {source, source});
            }
        }
        // Too many to be shown whole.
        for (int step = 0; step < 30; ++step) {
            const std::string source = std::exchange(last, fmt::format("tail{}", step));
            text += node(last, "Neg", {source});
        }
        user.drop(user.file("stages.pbtxt", QByteArray::fromStdString(text)));
        QVERIFY(!user.view().isScopeOpen("second") && user.figureTexts().contains("MatMul ×4"));
        user.view().setScopeOpen("second", true);
        user.settle();
        QVERIFY(user.view().isScopeOpen("second/inner"));
    }

    void simplificationsAreUndoneAndRemembered()
    {
        QString state;
        {
            Reader user("corpus/examples/while_print/graph.pb");
            user.choose("Hide Control-Flow Plumbing");
            QVERIFY(user.isDrawn("while/Switch") && user.isDrawn("while/Enter"));
            user.choose("Hide Control-Flow Plumbing");
            user.goTo("while/Switch");
            user.choose("Keep a Card");
            user.goTo("while/Enter");
            QVERIFY(user.isDrawn("while/Switch"));
            user.choose("Colour by FLOPs");
            state = user.view().saveState();
        }
        Reader user("corpus/examples/while_print/graph.pb");
        user.view().setModel(user.session().model(), state);
        user.settle();
        QVERIFY(user.isDrawn("while/Switch") && !user.isDrawn("while/Enter"));
        QVERIFY(user.find<QWidget>("legend")->accessibleDescription().startsWith("FLOPs"));
    }

    void firstViewShowsLayersAndSetsTheRestAside()
    {
        Reader user("corpus/flow/train_mlp_v1/graph.pb");

        const QStringList texts = user.figureTexts();
        QVERIFY(texts.contains("MatMul") && texts.contains("Initializers") && !texts.contains("Assign"));

        user.clickNode("loss_now");
        user.choose("Set Aside");
        QVERIFY(user.figureTexts().contains("Set aside"));
        user.choose("Set Aside");
        QCOMPARE(user.figureTexts().contains("Set aside"), false);
    }

    void anUnrolledRnnStartsAsOneLayer()
    {
        std::string text = layeredGraph().toStdString()
            + node("rnn/kernel", "VariableV2", {},
                   "attr { key: 'dtype' value { type: DT_FLOAT } } attr { key: 'shape' value { shape { unknown_rank: "
                   "true } } }");
        std::string last = "result";
        for (int step = 0; step < 40; ++step) {
            const std::string product = fmt::format("rnn/product_{}", step);
            text += node(product, "MatMul", {last, "rnn/kernel"});
            last = fmt::format("rnn/state_{}", step);
            text += node(last, "Tanh", {product});
        }
        Reader user;
        user.drop(user.file("unrolled.pbtxt", QByteArray::fromStdString(text)));
        QVERIFY(!user.view().scopeRect("rnn").isEmpty() && !user.view().isScopeOpen("rnn"));
        QVERIFY(!user.find<QWidget>("legend")->geometry().intersects(user.view().viewport()->geometry()));
    }

    void oddNamesStayText()
    {
        const QStringList names = {"a",          "a/b",        "a//c",        "/lead", "trail/",
                                   "with:colon", "say \"hi\"", "<b>bold</b>", "R&D",   "слой/層"};
        std::string text = placeholder("empty", 0);
        std::string last = "empty";
        for (const QString& name : names)
            text += node(name.toStdString(), "Tanh", {std::exchange(last, name.toStdString() + ":0")});
        Reader user;
        user.drop(user.file("odd.pbtxt", QByteArray::fromStdString(text)));
        const QString texts = user.figureTexts().join(""); // An SVG has a run for each script.
        for (const char* shown :
             {"/lead", "trail/", "with:colon", "say \"hi\"", "<b>bold</b>", "R&D", "слой/層", "0×8"})
            QVERIFY2(texts.contains(shown), shown);
        for (const QString& name : names) {
            QVERIFY2(user.search(name).contains(name), qPrintable(name));
            user.press(Qt::Key_Return);
            user.press({"Ctrl+C"});
            QCOMPARE(QGuiApplication::clipboard()->text(), name);
        }

        user.clickNode("<b>bold</b>");
        const QPoint centre = user.view().nodeRect(user.node("<b>bold</b>")).center();
        QHelpEvent help(QEvent::ToolTip, centre, user.view().mapToGlobal(centre));
        QApplication::sendEvent(user.view().viewport(), &help);
        QVERIFY(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().startsWith("<b>bold</b>"));
        QToolTip::hideText();
        user.clickAt(user.view().breakpointSpot(user.node("<b>bold</b>")));
        user.press(Qt::Key_F5);
        QVERIFY(user.stop().node == user.node("<b>bold</b>"));

        user.saveFigure(user.file("odd.dot"));
        QProcess dot;
        dot.start("dot", {"-Tsvg", user.file("odd.dot")});
        QVERIFY(dot.waitForFinished());
        QVERIFY(textsOf(dot.readAllStandardOutput()).contains("Tanh say \"hi\""));
    }

    void makesAFigureThatTheCommandLineReproduces()
    {
        const QString model = "corpus/flow/train_mlp_v1/graph.pb";
        Reader user(model);
        QVERIFY(user.figureTexts().contains("Gradients"));
        user.choose("Show Training and Saving Machinery");
        user.choose("Left to Right");
        user.choose("Show Shapes");
        user.choose("Open All Scopes");
        const QByteArray svg = user.exportFigure("SVG");
        QVERIFY(textsOf(svg).contains("MatMul") && !textsOf(svg).contains("Gradients"));

        const QStringList arguments = {
            "export",      model,     "--out", user.file("command.svg"), "--no-asides", "--left-to-right",
            "--no-shapes", "--depth", "99"};
        QCOMPARE(QProcess::execute(QCoreApplication::applicationDirPath() + "/graphstep", arguments), 0);
        QCOMPARE(contentsOf(user.file("command.svg")), svg);

        QVERIFY(user.exportFigure("PDF").contains("/ToUnicode"));
        const QImage image = QImage::fromData(user.exportFigure("PNG"));
        QVERIFY(image.width() > image.height());
        user.choose("Copy Picture");
        QTRY_COMPARE(QGuiApplication::clipboard()->image().size(), image.size());
    }

    void showsALoopsVariablesAsOfThisIteration()
    {
        Reader user("corpus/examples/while_print_v2/graph.pb");
        user.command("break while/add iteration 3");
        user.click("Run");
        const QString texts = user.figureTexts().join("");
        QVERIFY2(texts.contains("loop_counter = 3") && texts.contains("x = 6"), qPrintable(texts));
    }

    void showsAValueWholeOrNotAtAll()
    {
        Reader user("ui/data/layer.pbtxt");
        user.type("Feed for x", "[[0.123456789, 0.987654321]]");
        user.click("Run");
        const QStringList chips = user.figureTexts().filter(QRegularExpression("^[→=]"));
        QVERIFY(!chips.isEmpty());
        QCOMPARE(chips.filter("…"), QStringList());

        user.choose("An image classifier");
        QCOMPARE(user.figureTexts().filter(QRegularExpression("^\\[.*…")), QStringList());
    }

    void exportsTheSelectionAndTheValues()
    {
        Reader user;
        user.goTo("layer_2/gate");
        user.press(Qt::Key_Backspace);
        const QStringList texts = textsOf(user.exportFigure("SVG", "The selection"));
        QVERIFY(texts.contains("layer_2") && texts.contains("gate") && !texts.contains("layer_3"));

        user.drop(fixture("corpus/examples/while_print/graph.pb"));
        user.command("break while/add iteration 3");
        user.command("run");
        const auto showsEight = [](const QString& text) { return text.startsWith("= ") && text.contains('8'); };
        QVERIFY(std::ranges::any_of(user.figureTexts(), showsEight));
        QCOMPARE(user.figureTexts().filter("iteration 3").size(), 1);
        user.saveFigure(user.file("plain.svg"), false);
        QVERIFY(std::ranges::none_of(textsOf(contentsOf(user.file("plain.svg"))), showsEight));
    }
};

} // namespace gs

QTEST_MAIN(gs::PictureTest)
#include "picture_test.moc"
