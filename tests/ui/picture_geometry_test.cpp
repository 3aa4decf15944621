#include "ui/canvas/figure.h"
#include "ui/view/category.h"
#include "ui/view/search.h"

#include <QTest>

#include <csignal>
#include <random>
#include <ranges>

namespace gs::picture {
namespace {

/// With more nodes, a model is checked only with its simplifications on.
constexpr int mostUnsimplifiedNodes = 1500;

/// The faults of one scene.
class Inspection {
public:
    explicit Inspection(const Scene& scene)
        : m_scene(scene)
        , m_outline(*scene.outline)
        , m_flow(m_outline.flow())
    {
        for (int box = 1; box < std::ssize(scene.boxes); ++box) {
            checkPlace(box);
            checkTexts(box);
        }
        checkLinks();
        checkWires();
        checkCycles();
    }

    QString faults() const { return m_faults.mid(0, 5).join('\n'); }

private:
    void expect(bool holds, const char* fault, int box)
    {
        if (!holds)
            m_faults << QString::fromStdString(m_outline.keyOf(m_scene.boxes[box].item)) + ": " + fault;
    }

    static QRectF inkOf(const Text& text)
    {
        return QFontMetricsF(fontOf(text.style)).tightBoundingRect(text.text).translated(text.position);
    }

    template <class Visit>
    void forEachChild(int frame, Visit visit) const
    {
        for (int child = frame + 1; child < m_scene.boxes[frame].end; child = m_scene.boxes[child].end)
            visit(child, m_scene.boxes[child].rect);
    }

    void checkPlace(int id)
    {
        const Box& box = m_scene.boxes[id];
        const Box& parent = m_scene.boxes[box.parent];
        expect(parent.rect.adjusted(0, box.parent > 0 ? headerHeight : 0, 0, 0).contains(box.rect), "leaves its frame",
               id);
        forEachChild(box.parent, [&](int other, const QRectF& rect) {
            expect(other == id || !rect.intersects(box.rect), "overlaps another box", id);
        });
    }

    void checkTexts(int id)
    {
        const Box& box = m_scene.boxes[id];
        std::vector<QRectF> inks;
        for (const Text& text : box.face.texts) {
            const QRectF ink = inkOf(text).translated(box.rect.topLeft());
            expect(ink.isEmpty() || box.handle().contains(ink), "has text outside it", id);
            expect(std::ranges::none_of(inks, [&](const QRectF& other) { return other.intersects(ink); }),
                   "has text on text", id);
            inks.push_back(ink);
        }
    }

    static bool isOnBorder(QPointF point, const QRectF& rect)
    {
        return rect.adjusted(-0.1, -0.1, 0.1, 0.1).contains(point)
            && !rect.adjusted(0.1, 0.1, -0.1, -0.1).contains(point);
    }

    /// Follows wires end to end, from the border of one box to that of another.
    bool joins(const std::vector<const Wire*>& wires, int source, int target) const
    {
        std::vector<const Wire*> pending;
        std::ranges::copy_if(wires, std::back_inserter(pending), [&](const Wire* wire) {
            return isOnBorder(wire->route.front(), m_scene.boxes[source].rect);
        });
        while (!pending.empty()) {
            const QPointF end = pending.back()->route.back();
            pending.pop_back();
            if (isOnBorder(end, m_scene.boxes[target].rect))
                return true;
            std::ranges::copy_if(wires, std::back_inserter(pending),
                                 [&](const Wire* wire) { return QLineF(wire->route.front(), end).length() < 0.1; });
        }
        return false;
    }

    void checkLinks()
    {
        std::vector<std::vector<const Wire*>> wiresOf(m_scene.nets.size());
        for (const Wire& wire : m_scene.wires)
            wiresOf[wire.net].push_back(&wire);
        std::vector<int> netOf(m_flow.links().size(), -1);
        for (int net = 0; net < std::ssize(m_scene.nets); ++net) {
            for (const int link : m_scene.nets[net].links)
                netOf[link] = net;
        }
        for (int id = 0; id < std::ssize(netOf); ++id) {
            const Link& link = m_flow.links()[id];
            const int from = m_scene.boxOfNode(link.from);
            const int to = m_scene.boxOfNode(link.to);
            if (m_outline.cut(id) != Cut::None || from == to)
                continue;
            const bool isJoined =
                netOf[id] >= 0 && (joins(wiresOf[netOf[id]], from, to) || joins(wiresOf[netOf[id]], to, from));
            expect(isJoined, "has an edge without both ends", to);
        }
    }

    void checkWires()
    {
        for (const Wire& wire : m_scene.wires) {
            for (size_t end = 1; end < wire.route.size(); ++end) {
                const QRectF sweep =
                    QRectF(wire.route[end - 1], wire.route[end]).normalized().adjusted(-0.1, -0.1, 0.1, 0.1);
                forEachChild(wire.frame, [&](int child, const QRectF& rect) {
                    expect(!rect.adjusted(1, 1, -1, -1).intersects(sweep), "is crossed by an edge", child);
                });
            }
        }
        for (const Net& net : m_scene.nets) {
            const QRectF ink = inkOf(net.label);
            forEachChild(m_scene.boxes[net.source].parent, [&](int child, const QRectF& rect) {
                expect(!rect.intersects(ink), "is under a label", child);
            });
        }
    }

    /// Siblings are numbered in the direction of flow, so only an edge that closes a real cycle may run back.
    void checkCycles()
    {
        const bool hasIllegalCycle = !m_outline.index().model().summary().flawed.empty();
        for (int id = 0; id < std::ssize(m_flow.links()) && !hasIllegalCycle; ++id) {
            const Link& link = m_flow.links()[id];
            const bool closesLoop = link.read && link.read.node->role == Role::NextIteration;
            if (m_outline.cut(id) == Cut::None && !closesLoop)
                expect(m_outline.itemOf(link.from) < m_outline.itemOf(link.to), "is in a cycle",
                       m_scene.boxOfNode(link.to));
        }
    }

    const Scene& m_scene;
    const Outline& m_outline;
    const Flow& m_flow;
    QStringList m_faults;
};

ModelPtr modelOf(const std::string& text)
{
    return std::make_shared<Model>(modelFromText(text, "made"));
}

/// Each node adds two earlier ones. `nameOf` is given its number.
std::string sums(int count, int reach, std::mt19937& random, const std::function<std::string(int)>& nameOf)
{
    std::vector<std::string> names = {"x"};
    std::string text = "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }\n";
    for (int node = 1; node < count; ++node) {
        const auto earlier = [&] { return names[node - 1 - random() % std::min(node, reach)]; };
        const std::string first = random() % 4 == 0 && reach > 10 ? earlier() : names.back();
        const std::string second = earlier();
        names.push_back(nameOf(node));
        text += fmt::format("node {{ name: '{}' op: 'AddV2' input: '{}' input: '{}' attr {{ key: 'T' value {{ type: "
                            "DT_FLOAT }} }} }}\n",
                            names.back(), first, second);
    }
    return text;
}

} // namespace

class PictureGeometryTest : public QObject {
    Q_OBJECT

    QString faultsOf(const ModelPtr& model)
    {
        const auto index = std::make_shared<NodeIndex>(model);
        std::vector<Simplifications> choices(1);
        if (index->size() <= mostUnsimplifiedNodes)
            choices.push_back({false, false, false, false, false, false});
        QString faults;
        for (const Simplifications& simplifications : choices) {
            const auto outline = std::make_shared<Outline>(index, simplifications);
            ViewState state;
            faults += Inspection(*buildScene(outline, state, m_graphviz)).faults();
            outline->openLevels(0, simplifications.cutsHubs ? 1000 : 1, state);
            faults += Inspection(*buildScene(outline, state, m_graphviz)).faults();
            state = {.isLeftToRight = true};
            faults += Inspection(*buildScene(outline, state, m_graphviz)).faults();
        }
        return faults;
    }

    Graphviz m_graphviz;

private slots:
    void corpusIsDrawnSoundly_data()
    {
        QTest::addColumn<QString>("model");
        QStringList folders = {"corpus/examples", "corpus/flow", "corpus/formats", "../../shared/corpus/public"};
        folders << qEnvironmentVariable("GRAPHSTEP_MORE_CASES").split(':', Qt::SkipEmptyParts);
        for (const QString& folder : folders) {
            for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
                QFile description(entry.filePath() + "/case.json");
                if (description.open(QFile::ReadOnly)) {
                    const QString model = QJsonDocument::fromJson(description.readAll())["model"].toString();
                    QTest::newRow(qPrintable(entry.fileName())) << entry.filePath() + '/' + model;
                }
            }
        }
        for (const QString flawed : {"illegal_cycle", "missing_input", "unknown_op"}) {
            const QFileInfoList files = QDir("corpus/bad/" + flawed).entryInfoList({"*.pb", "*.pbtxt"});
            QTest::newRow(qPrintable(flawed)) << files.at(0).filePath();
        }
    }

    void corpusIsDrawnSoundly()
    {
        QFETCH(QString, model);
        QCOMPARE(faultsOf(openModel(model.toStdString())), "");
    }

    void tangledScopesMakeNoCycle()
    {
        const char* scopes[] = {"", "a/", "b/", "a/b/", "a//", "/c/", "block_1_", "block_2_", "b/b/b/"};
        for (int seed = 0; seed < 12; ++seed) {
            std::mt19937 random(seed);
            size_t scope = 0;
            const auto nameOf = [&](int node) {
                scope = random() % (seed + 1) == 0 ? random() % std::size(scopes) : scope;
                return fmt::format("{}add_{}", scopes[scope], node);
            };
            QCOMPARE(faultsOf(modelOf(sums(20 + 20 * seed, 12, random, nameOf))), "");
        }
    }

    void crowdedScopeLeavesOutItsLongestEdges()
    {
        std::mt19937 random(1);
        const auto index = std::make_shared<NodeIndex>(
            modelOf(sums(200, 200, random, [](int node) { return fmt::format("n{}x", node); })));
        const auto outline = std::make_shared<Outline>(index, Simplifications());
        QCOMPARE(Inspection(*buildScene(outline, {}, m_graphviz)).faults(), "");
        const auto isDrawn = [&](int link) { return outline->cut(link) == Cut::None; };
        for (int node = 1; node < index->size(); ++node)
            QVERIFY(std::ranges::any_of(outline->flow().linksInto(node), isDrawn));
        QVERIFY(!std::ranges::all_of(std::views::iota(0, int(outline->flow().links().size())), isDrawn));
    }

    void longChainOpensInSections()
    {
        std::mt19937 random(1);
        const auto index = std::make_shared<NodeIndex>(
            modelOf(sums(50'000, 4, random, [](int node) { return fmt::format("add_{}", node); })));
        const auto outline = std::make_shared<Outline>(index, Simplifications());
        for (int item = 0; item < outline->size(); ++item)
            QVERIFY(outline->children(item).size() <= 200);

        const std::vector<int> found = Search(index).find("add_43210").nodes;
        QCOMPARE(found.size(), 1);
        ViewState state;
        outline->uncover(outline->itemOf(found.front()), state);
        const ScenePtr scene = buildScene(outline, state, m_graphviz);
        QVERIFY(!scene->rectOfNode(found.front()).isEmpty());
        QVERIFY(scene->boxes.size() < 400);
        QCOMPARE(Inspection(*scene).faults(), "");
    }

    void hugeImageIsRefusedWithAdvice()
    {
        std::mt19937 random(1);
        const auto index = std::make_shared<NodeIndex>(
            modelOf(sums(2000, 1, random, [](int node) { return fmt::format("n{}", node); })));
        const auto outline = std::make_shared<Outline>(index, Simplifications());
        ViewState state;
        outline->openLevels(0, 1, state);
        const Figure figure = plainFigure(buildScene(outline, state, m_graphviz), Theme::light());
        try {
            figureImage(figure);
            QFAIL("it was not refused");
        } catch (const Error& error) {
            QVERIFY(QString(error.what()).contains("SVG or PDF"));
        }
        QVERIFY(figureSvg(figure).contains(">n1999<"));
    }

    void layoutSurvivesItsHelper()
    {
        const auto fork = [](double width) { return RankedGraph{{width, 40, 40}, {{0, 0, 1, 0, 1}, {0, 0, 2, 0, 1}}}; };
        const auto helpers = [] {
            QFile children(QString("/proc/self/task/%1/children").arg(QCoreApplication::applicationPid()));
            children.open(QFile::ReadOnly);
            return children.readAll().trimmed().split(' ');
        };
        QCOMPARE(m_graphviz.place(fork(50), {}).size(), 3);
        QCOMPARE(helpers().size(), 1);
        const pid_t helper = helpers().front().toInt();
        QVERIFY(helper > 0);
        kill(helper, SIGKILL);
        const std::vector<double> centres = m_graphviz.place(fork(52), {});
        QVERIFY(std::abs(centres[1] - centres[2]) >= 40);

        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, m_graphviz.place(fork(54), stop.get_token()));
    }

    void everyOpHasACategory()
    {
        for (const std::string_view op : signatureNames())
            QVERIFY(categoryOf(op) != Category::Other);
        QCOMPARE(categoryOf("DepthwiseConv2dNative"), Category::Layer);
        QCOMPARE(categoryOf("FusedBatchNormV3"), Category::Normalization);
        QCOMPARE(categoryOf("NoSuchOp"), Category::Other);
    }
};

} // namespace gs::picture

QTEST_MAIN(gs::picture::PictureGeometryTest)
#include "picture_geometry_test.moc"
