#include "ui/script/script_runner.h"

#include "ui/script/figures.h"
#include "ui/session/text.h"

#include <QtConcurrentRun>

#include <future>

namespace gs {
namespace {

/// Python expects to stay on the thread that started it, so this one never ends.
QThreadPool* pythonThread()
{
    static QThreadPool* const pool = [] {
        auto* made = new QThreadPool;
        made->setMaxThreadCount(1);
        made->setExpiryTimeout(-1);
        return made;
    }();
    return pool;
}

/// The window's thread must find these ready.
void analyse(const script::ScriptGraph& graph)
{
    graph.snapshot->model->shapes();
    graph.snapshot->model->summary();
}

/// The run on a later moment of its graph, if that has all of its tensors.
std::optional<GivenRun> movedTo(const Graph& graph, GivenRun run)
{
    bool isWhole = true;
    const auto moved = [&](TensorRef tensor, bool isTarget = false) {
        const int index = graph.body().find(tensor.node->name);
        isWhole = isWhole && index >= 0 && (isTarget || tensor.output < graph.body().nodes[index].outputCount());
        return TensorRef{graph.root().node(index), tensor.output};
    };
    for (auto& [tensor, value] : std::exchange(run.request.feeds, {}))
        run.request.feeds[moved(tensor)] = std::move(value);
    for (Fetch& fetch : run.request.fetches)
        fetch.tensor = moved(fetch.tensor);
    for (NodeRef& target : run.request.targets)
        target = moved({target}, true).node;
    return isWhole ? std::optional(std::move(run)) : std::nullopt;
}

} // namespace

class ScriptRunner::Host : public script::Host, public std::enable_shared_from_this<ScriptRunner::Host> {
public:
    explicit Host(ScriptRunner& runner)
        : m_runner(&runner)
        , m_filter(runner.m_filter)
    {
    }

    void detach()
    {
        stop();
        const std::scoped_lock lock(m_mutex);
        m_runner = nullptr;
    }

    /// Does the work on the window's thread, unless another script has been started by then.
    void post(std::function<void(ScriptRunner&)> work)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_runner)
            return;
        const auto deliver = [runner = m_runner, own = weak_from_this(), work = std::move(work)] {
            if (runner->m_host && own.lock() == runner->m_host)
                work(*runner);
        };
        QMetaObject::invokeMethod(m_runner, deliver, Qt::QueuedConnection);
    }

    void setFilter(RunFilter filter)
    {
        const std::scoped_lock lock(m_mutex);
        m_filter = std::move(filter);
    }

    std::string takeText()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_text, {});
    }

    bool isWindow() const override { return true; }

    void write(std::string_view text) override
    {
        constexpr size_t mostBytes = 100'000;
        const std::scoped_lock lock(m_mutex);
        if (m_text.empty())
            post([](ScriptRunner& runner) { QTimer::singleShot(40, &runner, &ScriptRunner::flush); });
        m_text += text;
        if (m_text.size() > 2 * mostBytes)
            m_text.replace(0, m_text.size() - mostBytes, "[earlier output left out]\n");
    }

    void showGraph(script::ScriptGraph graph) override
    {
        const auto known = std::ranges::find(m_graphs, graph.id, [](const ScriptRun& run) { return run.graph.id; });
        if (known == m_graphs.end())
            m_graphs.insert(m_graphs.begin() + m_unrunGraphs++, {std::move(graph)});
        else if (auto run = movedTo(graph.snapshot->model->graph(), *known->run))
            *known = {std::move(graph), std::move(run)};
    }

    std::optional<script::RunResult> debug(const script::ScriptGraph& graph, const GivenRun& run) override
    {
        std::erase_if(m_graphs, [&](const ScriptRun& other) { return other.graph.id == graph.id; });
        if (m_graphs.size() == mostGraphs)
            m_graphs.erase(m_graphs.begin());
        m_graphs.push_back({graph, run});
        if (!couldStop(graph))
            return std::nullopt;
        analyse(graph);
        return await([offer = m_graphs.back()](ScriptRunner& runner) {
            runner.flush();
            runner.m_isWaiting = true;
            emit runner.offered(offer);
            emit runner.stateChanged();
        });
    }

    void showFigure(script::Figure figure) override
    {
        await([plots = subplotsOf(figure), this](ScriptRunner& runner) {
            emit runner.figureShown(plots);
            std::exchange(answer, {}).set_value({});
        });
    }

    void saveFigure(script::Figure figure, const std::string& path) override
    {
        await([figure = std::move(figure), path, this](ScriptRunner&) {
            try {
                gs::saveFigure(figure, path);
                std::exchange(answer, {}).set_value({});
            } catch (const Error&) {
                std::exchange(answer, {}).set_exception(std::current_exception());
            }
        });
    }

    std::vector<ScriptRun> takeGraphs()
    {
        m_graphs.erase(m_graphs.begin(), m_graphs.end() - std::min(m_graphs.size(), mostGraphs));
        for (const ScriptRun& run : m_graphs)
            analyse(run.graph);
        return std::move(m_graphs);
    }

    std::promise<script::RunResult> answer; ///< To what the script is waiting for.

private:
    static constexpr size_t mostGraphs = 50;

    script::RunResult await(std::function<void(ScriptRunner&)> work)
    {
        answer = {};
        std::future<script::RunResult> result = answer.get_future();
        post([this, work = std::move(work)](ScriptRunner& runner) {
            if (!isStopped())
                work(runner);
        });
        while (!isStopped()) {
            if (result.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready)
                return result.get();
        }
        fail("the script was stopped");
    }

    bool couldStop(const script::ScriptGraph& graph)
    {
        if (graph.snapshot != m_scanned) {
            m_scanned = graph.snapshot;
            m_scannedLines.clear();
            m_scanned->model->graph().forEachNode(
                [&](NodeRef node) { m_scannedLines.insert(m_scanned->lineOf(node)); });
        }
        const std::scoped_lock lock(m_mutex);
        return m_filter.takesAll || m_filter.titles.contains(graph.title)
            || std::ranges::any_of(m_filter.lines, [&](int line) { return m_scannedLines.contains(line); });
    }

    std::recursive_mutex m_mutex; ///< For the next three.
    ScriptRunner* m_runner;
    RunFilter m_filter;
    std::string m_text;
    std::vector<ScriptRun> m_graphs;
    int m_unrunGraphs = 0;
    build::SnapshotPtr m_scanned;
    std::set<int> m_scannedLines;
};

ScriptRunner::ScriptRunner(QObject* parent)
    : QObject(parent)
{
}

ScriptRunner::~ScriptRunner()
{
    if (m_host)
        m_host->detach();
    m_running.waitForFinished();
}

void ScriptRunner::start(script::Script script)
{
    abandon();
    m_host = std::make_shared<Host>(*this);
    m_isRunning = true;
    m_running = QtConcurrent::run(pythonThread(), [host = m_host, script = std::move(script)] {
        script::Outcome outcome{script::stoppedStatus};
        try {
            if (!host->isStopped())
                outcome = script::runScript(script, host);
        } catch (const std::exception& error) {
            outcome = {1, error.what()};
        }
        host->post([outcome, graphs = host->takeGraphs()](ScriptRunner& runner) {
            runner.flush();
            runner.m_isRunning = runner.m_isWaiting = false;
            emit runner.finished(outcome, graphs);
            emit runner.stateChanged();
        });
    });
    emit stateChanged();
}

void ScriptRunner::abandon()
{
    if (m_host)
        std::exchange(m_host, nullptr)->detach();
    m_isRunning = m_isWaiting = false;
    emit stateChanged();
}

void ScriptRunner::stop()
{
    m_isWaiting = false;
    if (m_host)
        m_host->stop();
}

void ScriptRunner::setFilter(RunFilter filter)
{
    m_filter = std::move(filter);
    if (m_host)
        m_host->setFilter(m_filter);
}

void ScriptRunner::answer(std::variant<script::RunResult, Error> result)
{
    if (!std::exchange(m_isWaiting, false))
        return;
    // The script may ask again at once, and so replace the promise.
    auto promise = std::move(m_host->answer);
    if (const Error* error = std::get_if<Error>(&result))
        promise.set_exception(std::make_exception_ptr(*error));
    else
        promise.set_value(std::get<script::RunResult>(std::move(result)));
    emit stateChanged();
}

void ScriptRunner::flush()
{
    if (const std::string text = m_host ? m_host->takeText() : ""; !text.empty())
        emit wrote(qt(text));
}

QFuture<QStringList> ScriptRunner::completionNames()
{
    return QtConcurrent::run(pythonThread(), [] {
        QStringList names;
        try {
            std::ranges::transform(script::completionNames(), std::back_inserter(names), qt);
        } catch (const Error&) {
            // Running a script will say what is wrong with Python.
        }
        return names;
    });
}

} // namespace gs
