#include "engine/build/control_flow.h"
#include "engine/build/editing/edits.h"
#include "engine/build/editing/surgery.h"
#include "engine/build/importing.h"
#include "engine/build/variables.h"
#include "engine/graph/names.h"
#include "engine/io/files.h"
#include "engine/run/session.h"
#include "engine/tensor/text.h"
#include "proto/graph.pb.h"
#include "tests/engine/built.h"
#include "tests/engine/sketch.h"

#include <QTemporaryDir>
#include <QTest>

using namespace gs;
using namespace gs::build;

namespace {

using Feeds = std::vector<std::pair<std::string, std::string>>;

Draft typed(std::initializer_list<const char*> lines)
{
    Draft draft;
    for (const char* line : lines)
        addOp(draft, line);
    return draft;
}

QString result(const Draft& draft, const std::string& fetch, const Feeds& feeds = {})
{
    return tensorText(Session(*draft.model(), {.fetches = {fetch}, .feeds = feeds}, {}).run().front().second).c_str();
}

QString namesOf(const Graph& graph)
{
    QStringList names;
    for (const Node& node : graph.body().nodes)
        names << std::string(node.name).c_str();
    return names.join(' ');
}

QString refusal(const std::function<void()>& attempt)
{
    try {
        attempt();
        return "it was not refused";
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace

#define VERIFY_REFUSED(attempt, words)                                                                                 \
    do {                                                                                                               \
        const QString reason = refusal([&] { attempt; });                                                              \
        QVERIFY2(reason.contains(words), qPrintable(reason));                                                          \
    } while (false)

class EditingTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    ModelPtr savedAndOpened(const Draft& draft, const char* name)
    {
        const std::filesystem::path file = m_folder.filePath(name).toStdString();
        saveGraph(draft.model()->graph(), file);
        return openModel(file);
    }

private slots:
    void builderNamesAsTensorFlowDoes()
    {
        Builder builder;
        const Value x = builder.placeholder(DType::Float32, {unknownDim, 3}, "x");
        for (int round = 0; round < 2; ++round) {
            const SavedContext saved(builder);
            builder.openNameScope("layer");
            builder.op("AddV2", {x, 1}, {}, "add");
        }
        builder.op("Neg", {x}, {}, "LAYER");
        QCOMPARE(namesOf(builder.snapshot()->model->graph()),
                 "x layer/add/y layer/add layer_1/add/y layer_1/add LAYER_2");
        QCOMPARE(mergeDevices("/job:a/cpu:0", "/gpu:1"), "/job:a/device:GPU:1");
        QVERIFY_THROWS_EXCEPTION(TypeMismatch, builder.op("Mul", {x, Tensor::scalar(1)}));
        VERIFY_REFUSED(builder.op("MatMul", {x, Tensor::zeros(DType::Float32, {2, 2})}), "MatMul: ");
        VERIFY_REFUSED(builder.op("Cast", {x}), "needs the attribute DstT");
        VERIFY_REFUSED(builder.op("Neg", {x}, {}, "a b"), "not a valid name");
        VERIFY_REFUSED(Builder().op("Neg", {x}), "same graph");
    }

    void aSnapshotDoesNotChange()
    {
        Builder builder;
        builder.context().line = 7;
        const Value x = builder.placeholder(DType::Float32, Shape::unknown(), "x");
        const SnapshotPtr before = builder.snapshot();
        QCOMPARE(builder.snapshot(), before);
        builder.setShape(x, {2});
        VERIFY_REFUSED(builder.setShape(x, {3}), "not compatible");
        QVERIFY(!before->model->shapes().shape(findTensor(before->model->graph(), "x")).hasRank());
        QVERIFY(builder.snapshot()->model->graph().body().nodes[0].attr<Shape>("shape") == Shape{2});
        QCOMPARE(before->lineOf(before->model->graph().root().node(0)), 7);
    }

    void functionsKeepTheOrderOfEffects()
    {
        Builder builder;
        Variables variables(builder);
        const GraphVariable& total =
            variables.get({.name = "total", .initialValue = [] { return Tensor::scalar(1); }, .isResource = true});
        VERIFY_REFUSED(variables.get({.name = "total"}), "already exists");
        const FunctionPtr function = traceFunction(builder, "bump", {}, [&](const build::Values&) {
            const Value before = variables.read(total);
            variables.assign(total, 10, Variables::Add);
            return build::Values{before, variables.read(total)};
        });
        const auto values = evaluate(builder, call(builder, *function, {}).outputs(), {}, {total.initializer});
        QCOMPARE(values[0].toInt(), 1);
        QCOMPARE(values[1].toInt(), 11);
    }

    void aLoopImportsTwice()
    {
        Draft draft;
        const std::string end = addTemplate(draft, Template::Loop);
        Builder builder;
        const Value first = importGraph(builder, draft.model()->graph(), "a").at(end)->output();
        const Value again = builder.op("Sub", {first, 7});
        const Value second =
            importGraph(builder, draft.model()->graph(), "a", {{"while/start:0", again}}).at(end)->output();
        QCOMPARE(second.name(), "a_1/while/result:0");
        QCOMPARE(evaluate(builder, {second})[0].toDouble(), 11);
    }

    void typesAndShapesFollowEdits()
    {
        Draft draft = typed({"x = Placeholder [?, 2]", "y = mul x, 2", "z = Sum y 1", "all = Pack z z z"});
        QCOMPARE(result(draft, "all", {{"x", "[[1, 2]]"}}), "[[6], [6], [6]]");
        setAttribute(draft, "x", "dtype", "int64");
        QCOMPARE(findProblems(*draft.model()).size(), 1);
        setAttribute(draft, "y/y", "dtype", "int64");
        QVERIFY(findProblems(*draft.model()).empty());
        QCOMPARE(findTensor(draft.model()->graph(), "all").dtype(), DType::Int64);
        connectInput(draft, "y", 1, "x");
        QCOMPARE(namesOf(draft.model()->graph()), "x y z z/reduction_indices all");
    }

    void wiresThatCannotWorkAreRefused()
    {
        const Draft draft = typed({"x = Placeholder [2, 3]", "n = Placeholder int32", "a = Neg x", "m = MatMul a",
                                   "s = Sum a", "set = Assign"});
        const auto wire = [&](const char* node, int input, const char* source) {
            Draft copy = draft;
            connectInput(copy, node, input, source);
        };
        VERIFY_REFUSED(wire("m", 1, "n"), "int32");
        VERIFY_REFUSED(wire("m", 1, "x"), "[2,3]");
        VERIFY_REFUSED(wire("a", 0, "m"), "cycle");
        VERIFY_REFUSED(wire("s", 1, "x"), "must be an integer");
        VERIFY_REFUSED(wire("set", 0, "x"), "must be a variable");
        VERIFY_REFUSED(wire("a", 1, "x"), "takes only 1 input");
        VERIFY_REFUSED(wire("a", 0, "nothing"), "nothing");
    }

    void everyOpCanBeAddedOrSaysWhyNot()
    {
        for (const std::string_view op : signatureNames()) {
            Draft draft;
            const QString reason = refusal([&] {
                addOp(draft, op);
                findProblems(*draft.model());
                attrFields(draft.model()->graph().body().nodes.front());
            });
            QVERIFY2(draft.size() <= 1
                         && reason.contains(QRegularExpression("not refused|needs a function|valid name")),
                     qPrintable(reason));
        }
    }

    void templatesRunAndTakeOutsideValues()
    {
        Draft draft = typed({"step = Const 3", "after = Neg step", "last = Neg after"});
        const std::string loop = addTemplate(draft, Template::Loop);
        QCOMPARE(result(draft, loop), "10");
        connectInput(draft, "while/add", 1, "step");
        QCOMPARE(result(draft, loop), "12");
        connectInput(draft, "while/add", 0, "while/Merge");
        QCOMPARE(result(draft, loop), "12");
        QCOMPARE(addTemplate(draft, Template::Loop), "while_1/result");
        connectInput(draft, "while_1/Less", 1, "5");
        QCOMPARE(result(draft, "while_1/result"), "6");
        QCOMPARE(result(draft, addTemplate(draft, Template::Cond)), "9");
        QVERIFY(findProblems(*draft.model()).empty());
        Draft copy = draft;
        VERIFY_REFUSED(connectInput(copy, "after", 0, "while/add"), "leaves a loop");
    }

    void arrangingKeepsTheResult()
    {
        Draft draft = typed({"x = Const 3", "a = Mul x 2", "b = AddV2 a 1"});
        renameNodes(draft, "a", "twice");
        groupNodes(draft, {"twice", "b"}, "line");
        QCOMPARE(pasteNodes(draft, copyNodes(draft, {"line/twice", "line/b"})).front(), "line_1/twice");
        connectInput(draft, "line_1/twice", 0, "line/b");
        QCOMPARE(result(draft, "line_1/b"), "15");
        VERIFY_REFUSED(Draft copy = draft; renameNodes(copy, "x", "line/b"), "already");
        deleteNodes(draft, {"line/twice"});
        QCOMPARE(namesOf(draft.model()->graph()), "x line/b line/b/y line_1/twice line_1/twice/y line_1/b line_1/b/y");
        QCOMPARE(findProblems(*draft.model()).at(1), "an input is not connected");
    }

    void aCutKeepsWhatItDoesNotKnow()
    {
        using namespace sketch;
        const ModelPtr original = model(
            placeholder("x", {2}) + node("a", "Neg", {"x"})
            + node("odd", "Custom", {"a"}, attr("secret", "i: 7") + attr("_class", "list { s: 'loc:@x' s: 'loc:@a' }"))
            + node("b", "Neg", {"odd"}) + node("c", "Neg", {"b"}));
        Draft draft(original->file());
        tensorflow::NodeDef& odd = draft.edit(2);
        odd.GetReflection()->MutableUnknownFields(&odd)->AddVarint(99, 5);
        cut(draft, {{"a"}, {"b"}});
        const ModelPtr saved = savedAndOpened(draft, "cut.pb");
        QCOMPARE(namesOf(saved->graph()), "a odd b");
        const Node& kept = saved->graph().body().nodes[1];
        QCOMPARE(kept.attr<int64_t>("secret"), 7);
        QCOMPARE(kept.attr<std::vector<std::string>>("_class"), std::vector<std::string>{"loc:@a"});
        QCOMPARE(kept.def->GetReflection()->GetUnknownFields(*kept.def).field_count(), 1);
        VERIFY_REFUSED(savedAndOpened(draft, "cut.pbtxt"), "would lose them");
        cut(draft, {{"odd"}, {"b"}});
        QCOMPARE(result(draft, "b", {{"odd", "4"}}), "-4");
    }

    void cutsThroughControlFlowAreRefused()
    {
        Draft draft;
        const std::string loop = addTemplate(draft, Template::Loop);
        const std::string choice = addTemplate(draft, Template::Cond);
        VERIFY_REFUSED(cut(draft, {{"while/add"}, {loop}}), "through a loop");
        VERIFY_REFUSED(cut(draft, {{}, {"while/add"}}), "through a loop");
        VERIFY_REFUSED(cut(draft, {{"cond/Square"}, {choice}}), "through a branch");
        VERIFY_REFUSED(cut(draft, {{"cond/value"}, {loop}}), "do not depend");
        cut(draft, {{"while/start"}, {loop}});
        QCOMPARE(result(Draft(savedAndOpened(draft, "loop.pbtxt")->file()), loop, {{"while/start", "1"}}), "11");
    }

    void freezingKeepsTheOutputs_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"checkpoint_v2", "keras3_cnn", "keras3_two_way_gru", "tf_keras_lstm", "saved_model_tf1"})
            QTest::newRow(name) << name;
    }

    void freezingKeepsTheOutputs()
    {
        QFETCH(QString, name);
        const std::filesystem::path folder = "corpus/formats/" + name.toStdString();
        const ModelPtr original = openModel(exists(folder / "export") ? folder / "export" : folder);
        RunOptions options;
        for (const Endpoint& input : original->summary().inputs) {
            if (input.isMain)
                options.feeds.emplace_back(input.tensor.path(), "random");
        }
        options.fetches = {resolveRequest(*original, {}).fetches.front().tensor.path()};
        Draft draft(original->file());
        freeze(draft, {.outputs = options.fetches}, openedResources(*original, {}, environmentFor(*original, {}, {})));
        const ModelPtr frozen = savedAndOpened(draft, "frozen.pb");
        QVERIFY(savingCaveats(*frozen).empty());
        QVERIFY(findProblems(*frozen).empty());
        QVERIFY(Session(*frozen, options, {})
                    .run()
                    .front()
                    .second.isIdenticalTo(Session(*original, options, {}).run().front().second));
    }

    void freezingKeepsWhatFillsATable()
    {
        const ModelPtr original = openModel("corpus/formats/saved_model_legacy_init/export");
        Draft draft(original->file());
        freeze(draft, {}, openedResources(*original, {}, environmentFor(*original, {}, {})));
        QCOMPARE(savingCaveats(*draft.model()).at(0), "To fill its lookup tables, first run init_all_tables.");
        const RunOptions options{.feeds = {{original->summary().inputs.front().tensor.path(), "zeros"}}};
        QVERIFY(Session(*draft.model(), options, {})
                    .run()
                    .front()
                    .second.isIdenticalTo(Session(*original, options, {}).run().front().second));
    }

    void freezingRefusesAVariableThatChanges()
    {
        Builder builder;
        Variables variables(builder);
        const GraphVariable& count = variables.create({.initialValue = [] { return 0; }});
        variables.assign(count, 1, Variables::Add, "bump");
        const ModelPtr model = builder.snapshot()->model;
        const std::vector<std::string> inits{"Variable/Assign"};
        VERIFY_REFUSED(Draft draft(model->file()); freeze(draft, {.outputs = {"bump"}}, {}), "no value");
        VERIFY_REFUSED(Draft draft(model->file());
                       freeze(draft, {.outputs = {"bump"}}, openedResources(*model, inits, {})), "frozen variable");
    }

    void theBatchSizeReachesReshapes()
    {
        Draft draft = typed({"x = Placeholder [1, 2, 2]", "flat = Reshape x [1, 4]"});
        setBatchSize(draft, 3);
        QVERIFY(draft.model()->shapes().shape(findTensor(draft.model()->graph(), "flat")) == (Shape{3, 4}));
        addOp(draft, "AddV2 flat [[1], [2], [3]]");
        VERIFY_REFUSED(setBatchSize(draft, unknownDim), "built into the graph");
    }
};

QTEST_APPLESS_MAIN(EditingTest)
#include "editing_test.moc"
