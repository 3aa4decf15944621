#include "engine/graph/names.h"
#include "tests/ui/window_driver.h"
#include "ui/editor/wire_layer.h"

using namespace gs;

namespace {

void add(WindowDriver& user, const QStringList& lines)
{
    for (const QString& line : lines)
        user.type("Add an op", line);
}

void dragWire(WindowDriver& user, const QString& from, const QString& to, int input)
{
    user.press({"Ctrl+0"});
    const WireLayer& layer = *user.window().findChild<WireLayer*>();
    QWidget* picture = user.window().view().viewport();
    const QPoint end = layer.inputSpot(user.node(to), input).value().toPoint();
    QTest::mousePress(picture, Qt::LeftButton, {}, layer.outputSpot({user.node(from), 0}).value().toPoint());
    QTest::mouseMove(picture, end);
    QTest::mouseRelease(picture, Qt::LeftButton, {}, end);
    user.settle();
}

QString namesIn(const Model& model)
{
    QStringList names;
    for (const Node& node : model.graph().body().nodes)
        names << std::string(node.name).c_str();
    return names.join(' ');
}

QString names(WindowDriver& user)
{
    return namesIn(*user.session().model());
}

Tensor firstResult(WindowDriver& user)
{
    user.press({"F5"});
    return user.session().snapshot()->moment->results().at(0).second;
}

} // namespace

class EditorTest : public QObject {
    Q_OBJECT

private slots:
    void wiresAGaussianAndPlotsIt()
    {
        WindowDriver user;
        user.click("Build a graph");
        add(user,
            {"x = Placeholder [?]", "Square", "half = Mul Square, -0.5", "Exp", "density = RealDiv Exp, 2.5066283"});
        QCOMPARE(user.window().documents().editor().problems().size(), 2);
        dragWire(user, "x", "Square", 0);
        dragWire(user, "half", "Exp", 0);
        QVERIFY(user.window().documents().editor().problems().empty());

        user.type("Feed for x", "linspace(-3, 3, 61)");
        user.clickNode("density");
        user.press({"F9"});
        user.type("Node name", "gaussian");
        user.press({"F5"});
        QCOMPARE(user.stop().reason, StopReason::Breakpoint);
        QCOMPARE(user.stop().node.path(), "gaussian");
        user.press({"Ctrl+P"});
        QCOMPARE(user.plotted().size(), 61);
        QCOMPARE(QString::number(std::ranges::max(user.plotted()), 'f', 4), "0.3989");
    }

    void refusesAWireWithTheReason()
    {
        WindowDriver user;
        user.press({"Ctrl+N"});
        add(user, {"a = Placeholder [2, 3]", "n = Placeholder int32", "MatMul a"});
        dragWire(user, "n", "MatMul", 1);
        QVERIFY2(user.notice("File notice").contains("int32"), qPrintable(user.notice("File notice")));
        QVERIFY(!user.node("MatMul")->inputs[1].isValid());
        user.clickNode("MatMul");
        user.type("Attribute transpose_b", "true");
        user.type("Input 1", "a");
        QCOMPARE(user.label("Node summary"), "MatMul gives float32 [2,2]");
        user.type("Attribute transpose_b", "");
        QVERIFY2(user.label("Node problem").contains("[2,3]"), qPrintable(user.label("Node problem")));
        add(user, {"Nonsense a"});
        QCOMPARE(user.find<QLineEdit>("Add an op")->text(), "Nonsense a");
    }

    void arrangesAndUndoesEverything()
    {
        WindowDriver user;
        user.press({"Ctrl+N"});
        add(user, {"x = Placeholder", "a = Neg x", "b = Exp a"});
        user.clickNode("a");
        QTest::mouseClick(user.window().view().viewport(), Qt::LeftButton, Qt::ControlModifier,
                          user.window().view().nodeRect(user.node("b")).center());
        user.press({"Ctrl+C"});
        user.press({"Ctrl+Shift+G"});
        user.type("Scope name", "decay");
        user.clickNode("x");
        user.press({"Ctrl+V"});
        user.clickNode("x");
        user.press({"Del"});
        QCOMPARE(names(user), "decay/a decay/b a b");
        user.click("Loop");
        QCOMPARE(user.window().view().selection().name, "while/result");
        for (int edit = 0; edit < 7; ++edit) {
            user.press({"Ctrl+I"});
            user.press({"Ctrl+Z"});
        }
        QCOMPARE(names(user), "");
        QVERIFY(!user.window().isWindowModified());
        for (int edit = 0; edit < 4; ++edit)
            user.click("Redo");
        QCOMPARE(names(user), "x decay/a decay/b");
    }

    void cutsFreezesAndSaves()
    {
        WindowDriver user;
        user.drop(fixture("corpus/formats/checkpoint_v2/model.ckpt.meta"));
        const Tensor expected = firstResult(user);
        const QString before = names(user);
        const QString output = user.session().snapshot()->setup->outputs.front().node.path().c_str();
        user.clickNode(output);
        user.choose("Mark as a New Output");
        QVERIFY2(user.notice("File notice").startsWith("The cut leaves"), qPrintable(user.notice("File notice")));
        user.click("Cut and Freeze");
        user.press({"Ctrl+Z"});
        QCOMPARE(names(user), before);
        user.press({"Ctrl+Shift+Z"});
        QVERIFY(firstResult(user).isIdenticalTo(expected));

        user.choose("Change the Batch Size");
        user.find<QSpinBox>("Batch size")->setValue(5);
        user.click("OK");
        user.press({"Ctrl+S"});
        user.pickFile(user.file("frozen.pb"));
        QVERIFY(!user.window().isWindowModified());
        const ModelPtr saved = openModel(user.file("frozen.pb").toStdString());
        QVERIFY(!saved->summary().opCounts.contains("VariableV2")
                && !saved->summary().opCounts.contains("VarHandleOp"));
        QCOMPARE(saved->shapes().shape(saved->summary().inputs.front().tensor)[0], 5);
        QCOMPARE(namesIn(*saved), names(user));
    }

    void cutsAtAnInputButNotThroughALoop()
    {
        WindowDriver user;
        user.press({"Ctrl+N"});
        user.click("Loop");
        add(user, {"y = Neg while/result"});
        user.clickNode("while/add");
        user.choose("Mark as a New Input");
        QVERIFY2(user.notice("File notice").contains("through a loop"), qPrintable(user.notice("File notice")));
        user.clickNode("while/result");
        user.choose("Mark as a New Input");
        user.click("Cut");
        QCOMPARE(names(user), "while/result y");
    }

    void fadesTheCardsThatACutDrops()
    {
        WindowDriver user;
        user.press({"Ctrl+N"});
        add(user, {"x = Placeholder float32 [2]", "kept = Exp x", "dropped = Relu kept"});
        user.click("Done");
        const GraphView& view = user.window().view();
        const auto colourOf = [&](const QString& name) {
            const QRect card = view.nodeRect(user.node(name));
            return view.viewport()->grab(card).toImage().pixelColor(6, card.height() / 2);
        };
        user.clickNode("kept");
        const QColor input = colourOf("x");
        const QColor dropped = colourOf("dropped");
        user.choose("Mark as a New Output");
        user.press({"Ctrl+0"});
        QCOMPARE(colourOf("x"), input);
        QCOMPARE_GT(colourOf("dropped").lightness(), dropped.lightness() + 40);
    }

    void renamesWithoutBeingToldToEdit()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        user.clickNode("dense/BiasAdd");
        user.press({"Shift+F2"});
        user.type("Node name", "logits");
        QVERIFY(names(user).contains("logits"));
    }

    void aNewGraphTakesBackTheRoomOfAScript()
    {
        WindowDriver user;
        user.drop(fixture("ui/data/layer.pbtxt"));
        const int usual = user.window().view().width();
        user.press({"Ctrl+T"});
        QCOMPARE_LT(user.window().view().width(), usual);
        user.press({"Ctrl+N"});
        QCOMPARE(user.window().view().width(), usual);
        QVERIFY(user.find<QLineEdit>("New fetch"));
    }

    void closingAsksFirst()
    {
        WindowDriver user;
        user.press({"Ctrl+N"});
        add(user, {"x = Const 2"});
        user.press({"Ctrl+W"});
        user.answer(QMessageBox::Cancel);
        QCOMPARE(names(user), "x");
        user.window().close();
        user.answer(QMessageBox::Save);
        user.pickFile(user.file("x.pbtxt"));
        QVERIFY(!user.window().isVisible());
        QCOMPARE(namesIn(*openModel(user.file("x.pbtxt").toStdString())), "x");
    }

    void replacedEditsAreOfferedBack()
    {
        WindowDriver user;
        user.press({"Ctrl+N"});
        add(user, {"x = Const 2"});
        user.window().documents().open(startOpening({.file = fixture("ui/data/layer.pbtxt").toStdString()}));
        user.settle();
        user.click("Bring It Back");
        QCOMPARE(names(user), "x");
        QVERIFY(user.window().isWindowModified());
    }
};

QTEST_MAIN(EditorTest)
#include "editor_test.moc"
