// Times each action in the real window: window_bench graph|tensor|history|script FILE [INPUT=VALUE]

#include "app/heap.h"
#include "tests/ui/window_driver.h"
#include "ui/canvas/navigator.h"
#include "ui/panels/timeline_bar.h"
#include "ui/tensors/tensor_view.h"

using namespace gs;

namespace {

/// Looks in on the window's thread every millisecond, so a longer gap is time for which that thread was held.
class Stopwatch {
public:
    explicit Stopwatch(WindowDriver& user)
        : m_user(user)
    {
        QObject::connect(&m_pulse, &QTimer::timeout, [this] { beat(); });
        m_pulse.setTimerType(Qt::PreciseTimer);
        m_pulse.start(1);
    }

    /// Prints the time until the result is painted, and the longest hold until all motion has ended.
    void time(std::string_view action, const std::function<void()>& act)
    {
        m_user.settle();
        m_clock.start();
        m_lastBeat = m_longestGap = 0;
        m_wasWorking = true;
        act();
        m_user.settle();
        QTest::qWait(1);
        beat();
        fmt::print("{:<28}{:9.1f} ms until shown {:7.1f} ms held\n", action, m_shown, m_longestGap);
        std::fflush(stdout);
    }

private:
    double now() const { return static_cast<double>(m_clock.nsecsElapsed()) / 1e6; }

    void beat()
    {
        m_longestGap = std::max(m_longestGap, now() - m_lastBeat);
        m_lastBeat = now();
        const bool isWorking = m_user.window().isWorking();
        if (std::exchange(m_wasWorking, isWorking) && !isWorking) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
            m_shown = now();
        }
    }

    WindowDriver& m_user;
    QTimer m_pulse;
    QElapsedTimer m_clock;
    double m_lastBeat = 0;
    double m_longestGap = 0;
    double m_shown = 0;
    bool m_wasWorking = false;
};

class Bench {
public:
    explicit Bench(const OpenRequest& request)
    {
        m_user.trustModels();
        m_user.window().resize(1600, 1000);
        m_watch.time("open", [&] {
            isScriptFile(request.file) ? m_user.drop(request.file.c_str()) : m_user.window().documents().open(request);
        });
    }

    void graph()
    {
        m_watch.time("expand a scope", [&] { openLargestScope(); });
        m_watch.time("search", [&] { m_user.window().findChild<QLineEdit*>("search")->setText("a"); });
        m_user.window().findChild<QLineEdit*>("search")->clear();
        const Graph& graph = m_user.session().model()->graph();
        const NodeRef middle = graph.root().node(static_cast<int>(graph.body().nodes.size() / 2));
        m_watch.time("select", [&] { view().select(middle); });
        timeAction("show the scope tree", "showScopes");
        timeRunning();
        timeAction("profile", "profile");
        timeTheme();
        timeExport("export");
        timeAction("start editing", "edit");
        timeAction("edit", "addLoop");
        timeAction("undo", "undo");
        trigger("edit");
        timeAction("expand all", "expandAll");
        timeAction("fit all", "zoomFit");
        timeAction("step, all expanded", "stepInto");
        timeExport("export, all expanded");
        timeAction("close", "close");
    }

    void tensor()
    {
        timeAction("run, and select the tensor", "run");
        auto* modes = m_user.find<QComboBox>("tensorMode");
        for (int mode = 0; mode < modes->count(); ++mode) {
            m_watch.time("view as " + modes->itemText(mode).toLower().toStdString(),
                         [&] { m_user.find<TensorView>("Values")->setMode(static_cast<TensorMode>(mode)); });
        }
        m_user.find<TensorView>("Values")->setMode(TensorMode::Image);
        timePlot();
        timeTheme();
        timeAction("step back", "stepBack");
        timeAction("close", "close");
    }

    void history()
    {
        timeAction("run", "run");
        m_user.session().model()->graph().forEachNode([&](NodeRef node) {
            if (node->name.ends_with("sum"))
                view().select(node);
        });
        timeAction("history", "history");
        timeAction("watch", "watch");
        timeMoves();
        timePlot();
        timeAction("step back, with the plot", "stepBack");
        timeTheme();
        m_watch.time("console history", [&] { m_user.command("history " + view().selection().name); });
        timeAction("close", "close");
    }

    void script()
    {
        timeAction("run the script", "run");
        timeAction("run it again", "run");
        timeAction("close", "close");
    }

private:
    GraphView& view() { return m_user.window().view(); }

    void trigger(const QString& name)
    {
        QAction* action = m_user.window().findChild<QAction*>(name);

        require(action && action->isEnabled(), "{} is not on offer", name.toStdString());
        action->trigger();
    }

    void timeAction(std::string_view label, const QString& name)
    {
        m_watch.time(label, [&] { trigger(name); });
    }

    void openLargestScope()
    {
        const picture::Scene& scene = *view().navigator().scene();
        const auto sizeOf = [&](const picture::Box& box) {
            return box.isOpen ? 0 : (*scene.outline)[box.item].cardCount;
        };
        view().navigator().setOpen(std::ranges::max_element(scene.boxes, {}, sizeOf)->item, true);
    }

    void timeRunning()
    {
        timeAction("run", "run");
        if (m_user.session().snapshot()->hasRun())
            timeMoves();
    }

    void timeMoves()
    {
        auto* bar = m_user.find<TimelineBar>("Timeline");
        const int64_t end = m_user.stop().step;
        m_watch.time("scrub the timeline", [&] {
            QTest::mousePress(bar, Qt::LeftButton, {}, bar->pointOf(end));
            for (int tenth = 9; tenth >= 5; --tenth) {
                QTest::mouseMove(bar, bar->pointOf(end * tenth / 10));
                QTest::qWait(1);
            }
            QTest::mouseRelease(bar, Qt::LeftButton, {}, bar->pointOf(end / 2));
        });
        timeAction("step", "stepInto");
        timeAction("step back", "stepBack");
    }

    void timeTheme() { timeAction("switch theme", "darkTheme"); }

    void timePlot()
    {
        timeAction("plot", "plot");
        m_user.click("Save…");
        m_watch.time("export the plot", [&] { m_user.pickFile(m_user.file("plot.png")); });
    }

    void timeExport(std::string_view label)
    {
        m_user.click("Export");
        m_user.click("OK");
        m_watch.time(label, [&] { m_user.pickFile(m_user.file(QString::fromUtf8(label) + ".svg")); });
    }

    WindowDriver m_user;
    Stopwatch m_watch{m_user};
};

} // namespace

int main(int argc, char** argv)
try {
    const std::map<std::string_view, void (Bench::*)()> parts = {
        {"graph", &Bench::graph}, {"tensor", &Bench::tensor}, {"history", &Bench::history}, {"script", &Bench::script}};
    require(argc >= 3 && parts.contains(argv[1]), "usage: window_bench graph|tensor|history|script FILE [INPUT=VALUE]");
    tuneHeap();
    giveThreadsTheirOwnHeaps();
    const QApplication application(argc, argv);
    Project settings;
    for (const QString& feed : QApplication::arguments().mid(3))
        settings.run.feeds.emplace_back(feed.section('=', 0, 0).toStdString(), feed.section('=', 1).toStdString());
    Bench bench({.file = argv[2], .settings = settings, .isPartial = true});
    (bench.*parts.at(argv[1]))();
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
