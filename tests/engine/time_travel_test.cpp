#include "engine/debug/debugger.h"
#include "tests/engine/recorded_case.h"
#include "tests/engine/sketch.h"

#include <QtTest>

#include <random>
#include <thread>

using namespace gs;
using namespace gs::sketch;

namespace {

std::vector<Tensor> everythingIn(const State& state)
{
    std::vector<Tensor> tensors = state.values;
    state.resources.forEach([&](const Resource& resource) {
        resource.forEachTensor([&](const Tensor& tensor) { tensors.push_back(tensor); });
    });
    return tensors;
}

bool areIdentical(const Moment& a, const Moment& b)
{
    return a.stop.step == b.stop.step && a.stop.name == b.stop.name && a.stop.iterations == b.stop.iterations
        && a.stop.run == b.stop.run
        && std::ranges::equal(everythingIn(a.state), everythingIn(b.state), &Tensor::isIdenticalTo);
}

/// A loop long enough for states to be saved, whose every value depends on random numbers and a variable.
ModelPtr randomWalk(int iterations, int width)
{
    const std::string size = attr(
        "value", fmt::format("tensor {{ dtype: DT_INT32 tensor_shape {{ dim {{ size: 1 }} }} int_val: {} }}", width));
    return model(
        variable("total", {0}, {width}) + constant("start", {0}, {width})
        + loop(iterations, "start",
               node("while/total", "RefEnter", {"total"},
                    type() + attr("frame_name", "s: 'while'") + attr("is_constant", "b: true"))
                   + node("while/size", "Const", {"^while/x"}, type("dtype", "DT_INT32") + size)
                   + node("while/noise", "RandomUniform", {"while/size"}, type("dtype") + type("T", "DT_INT32"))
                   + node("while/sum", "AssignAdd", {"while/total", "while/noise"})
                   + node("while/next", "Sub", {"while/sum", "while/x"})));
}

} // namespace

class TimeTravelTest : public QObject {
    Q_OBJECT

private slots:
    void walksMatchAStraightRun_data() { addCaseRows({"corpus/flow", "corpus/examples"}); }

    void walksMatchAStraightRun()
    {
        QFETCH(QString, folder);
        const RecordedCase recorded(folder.toStdString());
        QVERIFY(!recorded.goodRuns.empty());
        const ModelPtr& opened = recorded.model;
        const RunOptions& options = recorded.goodRuns.front();

        std::string printedOnce;
        Debugger straight(opened, options, [&](std::string_view text) { printedOnce += text; });
        std::vector<MomentPtr> moments;
        for (Stop stop = straight.start(2); stop.reason != StopReason::Finished; stop = straight.step()) {
            QVERIFY2(!stop.error, stop.error ? stop.error->what() : "");
            moments.push_back(straight.moment());
        }

        Session session(*opened, options, {});
        session.run();
        QVERIFY(std::ranges::equal(session.run(), straight.moment()->results(),
                                   [](const auto& a, const auto& b) { return a.second.isIdenticalTo(b.second); }));

        std::string printed;
        Debugger walker(opened, options, [&](std::string_view text) { printed += text; });
        walker.start(2);
        std::mt19937 random(7);
        const int64_t last = std::ssize(moments) - 1;
        for (int move = 0; move < 60; ++move) {
            const int64_t now = walker.stop().step;
            const int64_t stride = 1 + random() % 9;
            const int choice = static_cast<int>(random() % 3);
            const int64_t wanted = choice == 0
                ? random() % (last + 1)
                : std::clamp<int64_t>(choice == 1 ? now + stride : now - stride, 0, last);
            choice == 0 ? walker.goTo(wanted) : choice == 1 ? walker.step(wanted - now) : walker.back(now - wanted);
            QVERIFY2(areIdentical(*walker.moment(), *moments[wanted]),
                     qPrintable(QString("from %1 to %2").arg(now).arg(wanted)));
        }
        walker.resume();
        QCOMPARE(printed, printedOnce);
    }

    void savedStatesRestoreVariablesAndRandomNumbers_data()
    {
        QTest::addColumn<qulonglong>("budget");
        QTest::newRow("ample") << qulonglong{Debugger::defaultBudget};
        QTest::newRow("room for a few") << qulonglong{600000};
        QTest::newRow("room for none") << qulonglong{1};
    }

    void savedStatesRestoreVariablesAndRandomNumbers()
    {
        QFETCH(qulonglong, budget);
        Debugger debugger(randomWalk(3000, 8192), {.fetches = {"while/Exit"}, .inits = {"total/Assign"}}, {}, budget);
        std::vector<MomentPtr> moments;
        for (debugger.start(); debugger.step(3571).reason == StopReason::Step;) {
            moments.push_back(debugger.moment());
            QVERIFY(debugger.savedBytes() <= budget);
        }
        QVERIFY(moments.size() > 10);
        std::mt19937 random(3);
        for (MomentPtr& moment : moments)
            std::swap(moment, moments[random() % moments.size()]);
        for (const MomentPtr& moment : moments) {
            debugger.goTo(moment->stop.step);
            QVERIFY(areIdentical(*debugger.moment(), *moment));
        }
    }

    void theSeedChoosesTheRandomNumbers()
    {
        const ModelPtr walk = randomWalk(3, 4);
        const auto result = [&](uint64_t seed) {
            return Session(*walk, {.fetches = {"while/Exit"}, .inits = {"total/Assign"}, .seed = seed}, {})
                .run()
                .front()
                .second;
        };
        QVERIFY(result(1).isIdenticalTo(result(1)));
        QVERIFY(!result(1).isIdenticalTo(result(2)));
    }

    void anEndlessLoopCanBeInterrupted()
    {
        // A float32 counter stops growing at 2^24, below this limit.
        Debugger debugger(
            model(constant("start", {0}) + loop(1 << 30, "start", node("while/next", "Neg", {"while/x"}))),
            {.fetches = {"while/Exit"}}, {});
        std::jthread interrupter([&] {
            while (debugger.progress() < 1000)
                std::this_thread::yield();
            debugger.interrupt();
        });
        const Stop stop = debugger.run();
        QCOMPARE(stop.reason, StopReason::Interrupted);
        QCOMPARE(debugger.back().step, stop.step - 1);
    }
};

QTEST_GUILESS_MAIN(TimeTravelTest)
#include "time_travel_test.moc"
