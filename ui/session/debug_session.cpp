#include "ui/session/debug_session.h"

#include "ui/base/disposal.h"
#include "ui/base/latest_job.h"
#include "ui/session/print_buffer.h"
#include "ui/session/text.h"

namespace gs {
namespace {

bool isMove(const QString& line)
{
    static const QRegularExpression verbs(
        R"(^\s*(run|start|continue|step|next|finish|iterate|until|back|reverse-continue|goto|rc|[rcsniu])(\s|$))",
        QRegularExpression::CaseInsensitiveOption);
    return verbs.match(line).hasMatch();
}

} // namespace

/// What the debugger's thread owns, for one opened model.
struct DebugSession::Engine {
    Engine(const ModelPtr& model, const RunOptions& options)
        : debugger(model, options, [this](std::string_view text) { prints.add(text); })
    {
    }

    void interrupt()
    {
        isInterrupted = true;
        debugger.interrupt();
    }

    /// Returns a message for each thing that had to be left out.
    std::vector<std::string> setOptions(RunOptions options)
    {
        auto prepared =
            std::make_shared<const RunSetup>(prepareRun(*debugger.model(), options, debugger.givenRequest()));
        debugger.setOptions(std::move(options));
        latest.setup = prepared;
        return prepared->dropped;
    }

    SnapshotPtr snapshot(bool hasMoved)
    {
        const MomentPtr moment = disposable(debugger.moment());
        if (!moment->hasRun())
            latest.previous = nullptr;
        else if (hasMoved)
            latest.previous = latest.moment;
        latest.moment = moment;
        latest.options = debugger.options();
        latest.breakpoints = debugger.breakpoints();
        latest.ignored = debugger.ignored();
        latest.watches = debugger.watches();
        latest.warnings = moment->warnings();
        return std::make_shared<const Snapshot>(latest);
    }

    PrintBuffer prints;
    std::atomic<bool> isInterrupted = false;
    Debugger debugger;
    Snapshot latest;
};

DebugSession::DebugSession(QObject* parent)
    : QObject(parent)
{
    m_debuggerThread.setMaxThreadCount(1);
    m_debuggerThread.setExpiryTimeout(-1);
    m_ticker.setInterval(100);
    connect(&m_ticker, &QTimer::timeout, this, [this] {
        flushPrints();
        emit progressed();
    });
}

DebugSession::~DebugSession()
{
    if (m_engine)
        m_engine->interrupt();

    m_debuggerThread.waitForDone();
}

void DebugSession::open(ModelPtr model, const Project& project, std::optional<GivenRun> given)
{
    if (m_engine)
        m_engine->interrupt();
    m_waiting.clear();

    m_isCurrentStale = true;
    // Listeners still hold nodes of the old model until they have heard of the new one.
    const SnapshotPtr before = m_snapshot;
    m_model = std::move(model);
    m_opened = project;
    m_engine = m_model ? disposable(std::make_shared<Engine>(m_model, project.run)) : nullptr;
    if (given)
        m_engine->debugger.give(std::move(*given));
    m_snapshot = std::make_shared<Snapshot>(Snapshot{.moment = m_engine ? m_engine->debugger.moment() : nullptr});
    m_isPrepared = false;
    enqueue({.work = [this, engine = m_engine.get(), project](Debugger& debugger) -> Reply {
        std::vector<std::string> dropped = engine->setOptions(project.run);
        std::ranges::move(applyProject(project, debugger), std::back_inserter(dropped));
        return [this, dropped] { reportDropped(dropped); };
    }});
    m_hasAskedForWeights = false;
    emit opened();
    emit changed();
}

Project DebugSession::project() const
{
    if (!m_isPrepared)
        return m_opened;
    Project project{.model = m_opened.model, .open = m_opened.open, .run = m_snapshot->options};
    for (const Breakpoint& breakpoint : m_snapshot->breakpoints)
        project.breakpoints.push_back({breakpoint.text, breakpoint.isEnabled});
    project.ignored = m_snapshot->ignored;
    project.watches = m_snapshot->watches;
    return project;
}

void DebugSession::reportDropped(const std::vector<std::string>& messages)
{
    if (!messages.empty())
        emit failed(qt(fmt::format("Left out: {}", fmt::join(messages, "\n"))));
}

DebugSession::Work DebugSession::commandWork(const QString& line, Source source)
{
    return [this, line, source](Debugger& debugger) -> Reply {
        return [this, source, answer = runCommand(debugger, line.toStdString())] {
            if (answer.stop)
                emit stopped(*answer.stop);
            if (source != Source::Timeline)
                emit answered(answer);
            if (answer.failed && source != Source::Console)
                emit failed(qt(answer.text));
        };
    };
}

void DebugSession::command(const QString& line, Source source)
{
    if (source == Source::Timeline)
        std::erase_if(m_waiting, [](const Job& job) { return job.moves && job.echo.isEmpty(); });
    const bool moves = isMove(line);
    if (source == Source::Button && !moves)
        makeWayForButton();
    enqueue({.work = commandWork(line, source),
             .activity = moves ? "Running" : "Working",
             .echo = source == Source::Timeline ? QString() : line,
             .moves = moves});
}

void DebugSession::makeWayForButton()
{
    // A run may never end, and a breakpoint is how to catch it. So it pauses, and goes on afterwards.
    const QString running = m_current && !m_isCurrentStale ? m_current->echo : QString();
    if (!m_waiting.empty() && m_waiting.front().kind == Job::Kind::Change)
        return;
    if (running.startsWith("run") || running == "continue" || running.startsWith("until ")) {
        m_current->resumption = running.startsWith("until ") ? running : "continue";
        m_engine->interrupt();
    }
}

void DebugSession::change(std::function<void(Debugger&)> edit, const QString& activity)
{
    const auto work = [edit = std::move(edit)](Debugger& debugger) {
        edit(debugger);
        return Reply();
    };
    enqueue({.work = work, .activity = activity});
}

void DebugSession::loadWeights()
{
    if (!m_snapshot->hasRun() && !isRunning() && !std::exchange(m_hasAskedForWeights, true))
        change([](Debugger& debugger) { debugger.load(); }, "Loading the weights");
}

void DebugSession::changeOptions(std::function<void(RunOptions&)> edit)
{
    m_hasAskedForWeights = false;
    if (isRunning())
        interrupt();
    const auto work = [this, engine = m_engine.get(), edit = std::move(edit)](Debugger& debugger) -> Reply {
        RunOptions options = debugger.options();
        edit(options);
        return [this, dropped = engine->setOptions(std::move(options))] { reportDropped(dropped); };
    };
    enqueue({.work = work, .activity = "Reading the feeds"});
}

void DebugSession::start(QObject* receiver, const QString& activity, Task task)
{
    const auto work = [engine = m_engine.get(), task = std::move(task)](Debugger& debugger) {
        return task(debugger, &engine->isInterrupted);
    };
    enqueue({Job::Kind::Task, work, activity, receiver});
}

void DebugSession::withdraw(QObject* receiver)
{

    const auto isEarlier = [&](const Job& job) { return job.kind == Job::Kind::Question && job.receiver == receiver; };
    std::erase_if(m_waiting, isEarlier);
    if (m_current && isEarlier(*m_current))
        abandonCurrent();
}

void DebugSession::ask(QObject* receiver, Work question)
{
    enqueue({Job::Kind::Question, std::move(question), "Replaying", receiver});
}

void DebugSession::interrupt()
{
    std::erase_if(m_waiting, [](const Job& job) { return job.moves || job.kind != Job::Kind::Change; });
    if (!m_current || !m_engine)
        return;
    m_current->resumption.clear();
    m_isCurrentStale = m_isCurrentStale || m_current->kind != Job::Kind::Change;
    m_engine->interrupt();
}

int64_t DebugSession::progress() const
{
    return m_engine ? m_engine->debugger.progress() : 0;
}

std::function<void(const QString&)> DebugSession::reporter()
{
    return [this](const QString& message) { emit failed(message); };
}

void DebugSession::abandonCurrent()
{
    m_isCurrentStale = true;
    if (m_engine)
        m_engine->interrupt();
}

void DebugSession::enqueue(Job job)
{
    if (!m_engine)
        return;
    const auto isQuestion = [](const Job& other) { return other.kind == Job::Kind::Question; };
    if (job.kind == Job::Kind::Change && m_current && isQuestion(*m_current))
        abandonCurrent();
    m_waiting.insert(isQuestion(job) ? m_waiting.end() : std::ranges::find_if(m_waiting, isQuestion), std::move(job));
    dispatch();
}

void DebugSession::dispatch()
{
    if (m_current || m_waiting.empty())
        return;
    m_current = std::move(m_waiting.front());
    m_waiting.pop_front();
    m_isCurrentStale = false;
    m_engine->isInterrupted = false;
    m_engine->debugger.clearInterrupt();
    m_debuggerThread.start(
        [this, engine = m_engine, work = m_current->work, kind = m_current->kind, moves = m_current->moves] {
            Reply reply;
            SnapshotPtr snapshot;
            QString failure = failureOf([&] { reply = work(engine->debugger); });
            if (kind == Job::Kind::Change)
                failure += failureOf([&] { snapshot = engine->snapshot(moves); });
            QMetaObject::invokeMethod(
                this, [this, snapshot, reply = std::move(reply), failure] { finish(snapshot, reply, failure); },
                Qt::QueuedConnection);
        });
    m_ticker.start();
    if (!m_current->echo.isEmpty())
        emit commandStarted(m_current->echo);
    emit activityChanged();
}

void DebugSession::finish(const SnapshotPtr& snapshot, const Reply& reply, const QString& failure)
{
    m_ticker.stop();
    flushPrints();
    // Until it is reset below, this placeholder makes what listeners ask for wait its turn.
    const Job job = std::exchange(*m_current, {});
    if (!m_isCurrentStale) {
        if (snapshot) {
            m_snapshot = snapshot;
            m_isPrepared = true;
            std::erase_if(m_waiting, [](const Job& other) { return other.kind == Job::Kind::Question; });
            emit changed();
        }
        if (!job.resumption.isEmpty() && m_snapshot->moment->stop.reason == StopReason::Interrupted)
            command(job.resumption);
        else if (reply && (job.kind == Job::Kind::Change || job.receiver))
            reply();
        if (!failure.isEmpty())
            emit failed(failure);
    }
    m_current.reset();
    dispatch();
    if (!m_current)
        emit activityChanged();
}

void DebugSession::flushPrints()
{
    if (const QStringList lines = m_engine ? m_engine->prints.take() : QStringList(); !lines.isEmpty())
        emit printed(lines);
}

} // namespace gs
