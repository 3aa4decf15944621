#include "ui/window/run_notices.h"

#include "engine/analysis/endpoints.h"
#include "engine/graph/callers.h"
#include "engine/tensor/statistics.h"
#include "ui/panels/forms.h"
#include "ui/session/text.h"

namespace gs {
namespace {

QString placeText(const std::vector<int64_t>& iterations, int run, bool namesRun)
{
    return (iterations.empty() ? "" : " in iteration " + iterationsText(iterations))
        + (namesRun ? " of run " + QString::number(run) : "");
}

QString inputShapesText(const Moment& moment, NodeRef node)
{
    constexpr int mostInputs = 4;
    QStringList shapes;
    for (const Port port : node->inputs) {
        const TensorRef input = node.site->tensor(port);
        if (const Tensor value = input ? moment.observe(input).value : Tensor();
            value.hasValue() && shapes.size() < mostInputs)
            shapes << shortName(input) + " is " + typeText(value.dtype(), value.shape());
    }
    return shapes.isEmpty() ? "" : "\nInputs: " + shapes.join("; ") + '.';
}

/// The fetches that do not depend on the node.
std::vector<std::string> fetchesWithout(NodeRef node, const RunSetup& setup)
{
    std::vector<std::string> names;
    for (const RunSetup::Output& output : setup.outputs) {
        const TensorRef end{outermost(output.node), 0};
        if (!upstreamOf(end.node.site->body, {{.tensor = end, .isMain = true}})[outermost(node).index])
            names.push_back(output.name);
    }
    return names;
}

} // namespace

RunNotices::RunNotices(DebugSession& session, Focus& focus)
    : NoticeBar("Run notice")
    , m_session(session)
    , m_focus(focus)
{
    connect(&session, &DebugSession::commandStarted, this, [this](const QString& line) { m_lastCommand = line; });
    connect(&session, &DebugSession::stopped, this, &RunNotices::explain);
    connect(&session, &DebugSession::changed, this, [this] {
        if (!m_session.snapshot()->hasRun())
            clear();
    });
    connect(&session, &DebugSession::answered, this, [this](const Answer& answer) {
        if (!answer.chain.empty())
            explainOrigin(answer.chain);
    });
}

Notice::Button RunNotices::commandButton(const QString& text, const QStringList& commands) const
{
    return {text, [this, commands] {
                for (const QString& command : commands)
                    m_session.command(command);
            }};
}

void RunNotices::clear()
{
    m_checking.cancel();
    if (std::exchange(m_showsChain, false))
        m_focus.view().setChain({});
    post({});
}

void RunNotices::explain(const Stop& stop)
{
    const QString command = std::exchange(m_lastCommand, {});
    // The path stays while the user goes back along it.
    if (m_showsChain && (command.isEmpty() || command.startsWith("goto") || command.startsWith("back")))
        return;
    clear();
    const auto& warnings = m_session.snapshot()->warnings;
    if (stop.error) {
        explainFailure(stop);
    } else if (stop.badElement) {
        explainBadElement(stop);
    } else if (stop.reason == StopReason::Finished && (command == "until nan" || command == "until inf")) {
        post({Notice::Kind::Tip,
              QString("The run finished, and no op made %1 on the way.")
                  .arg(command.endsWith("nan") ? "a NaN" : "an infinity")});
    } else if (stop.reason == StopReason::Finished && command.startsWith("until ")) {
        post({Notice::Kind::Tip,
              "The run finished without getting there. A node runs only if the fetches depend on it and its branch is "
              "taken."});
    } else if (!warnings.empty()) {
        const auto& [node, text] = warnings.front();
        const QString others =
            warnings.size() > 1 ? " The same goes for " + counted(warnings.size() - 1, "other node") + '.' : "";
        post({Notice::Kind::Warning,
              qt(node.path()) + ": " + sentence(qt(text)) + others,
              {{"Show the node", [this, node = node] { m_focus.select(node); }}}});
    } else if (stop.reason == StopReason::Finished && !command.isEmpty()) {
        checkResults();
    }
}

void RunNotices::explainFailure(const Stop& stop)
{
    Notice notice{Notice::Kind::Error, qt(stop.error->what())};
    if (const NodeRef node = stop.node) {
        notice.text = qt(stop.name) + " failed" + placeText(stop.iterations, stop.run, stop.runCount > 1) + ": "
            + qt(stop.error->cause) + ". " + qt(stop.error->remedy)
            + inputShapesText(*m_session.snapshot()->moment, node);
        const bool needsFeed = node->op.starts_with("Placeholder")
            || m_session.model()->summary().unsupported.contains(std::string(node->op));
        if (needsFeed && node->outputCount() > 0 && !node.isInLoop())
            notice.buttons = {{"Feed its output…", [this, node] { askForFeed(this, m_session, {node, 0}); }}};
    }
    const auto& inputs = m_session.snapshot()->setup->inputs;
    const auto madeUp = std::ranges::find_if(inputs, [](const RunSetup::Input& input) { return isMadeUp(input.text); });
    if (notice.buttons.empty() && madeUp != inputs.end()) {
        notice.text += "\nThe value of " + shortName(madeUp->tensor) + " was made up.";
        notice.buttons = {
            {"Feed real data…", [this, tensor = madeUp->tensor] { askForFeed(this, m_session, tensor); }}};
    }
    post(notice);
    if (stop.node && m_session.model()->summary().unsupported.contains(std::string(stop.node->op)))
        offerOtherFetches(notice, stop.node);
}

void RunNotices::offerOtherFetches(Notice notice, NodeRef blocked)
{
    m_checking.restart([=, this, snapshot = m_session.snapshot()]() mutable {
        const std::vector<std::string> others = fetchesWithout(blocked, *snapshot->setup);
        const auto runOthers = [this, others] {
            m_session.changeOptions([others](RunOptions& options) { options.fetches = others; });
            m_session.command("run");
        };
        notice.buttons.push_back({"Run the rest", runOthers});
        return [this, notice, hasOthers = !others.empty()] {
            if (hasOthers)
                post(notice);
        };
    });
}

void RunNotices::explainBadElement(const Stop& stop)
{
    const BadElement& bad = *stop.badElement;
    QStringList operands;
    for (const auto& [name, value] : bad.operands)
        operands << qt(name) + " = " + qt(value);
    QString text = qt(stop.name) + " made " + qt(bad.value) + (bad.index == "[]" ? "" : " at " + qt(bad.index))
        + placeText(stop.iterations, stop.run, stop.runCount > 1);
    text += operands.isEmpty() ? "." : ", from " + operands.join(" and ") + '.';
    post({Notice::Kind::Error,
          text,
          {commandButton("Trace its origin", {commandOn("origin", bad.tensor)}),
           commandButton(
               "Ignore it here",
               {commandOn("ignore", stop.node.path()), stop.reason == StopReason::NaN ? "until nan" : "until inf"})}});
}

void RunNotices::explainOrigin(const std::vector<OriginLink>& chain)
{
    std::vector<NodeRef> nodes;
    std::ranges::transform(chain, std::back_inserter(nodes), &OriginLink::node);
    m_focus.view().setChain(nodes);
    m_showsChain = true;
    const OriginLink& first = chain.front();
    QString text = QString("It began as %1 at ").arg(first.holdsNaN ? "a NaN" : "an infinity") + qt(first.node.path())
        + placeText(first.iterations, first.run, m_session.snapshot()->moment->stop.runCount > 1);
    text += chain.size() > 1 ? ", and came through " + counted(chain.size() - 1, "more op") + ", marked on the graph."
                             : ", from inputs that were finite.";
    Notice notice{Notice::Kind::Warning, text};
    if (first.step != m_session.snapshot()->moment->stop.step)
        notice.buttons = {commandButton("Go there", {QString("goto %1").arg(first.step)})};
    post(notice);
}

void RunNotices::checkResults()
{
    m_checking.restart([this, moment = m_session.snapshot()->moment] {
        const NamedTensors results = moment->results();
        const auto bad = std::ranges::find_if(
            results, [](const auto& result) { return findSpecial(result.second, Special::NaN).has_value(); });
        return [this, name = bad == results.end() ? QString() : qt(bad->first)] {
            if (!name.isEmpty())
                post({Notice::Kind::Warning,
                      name + " holds a NaN.",
                      {commandButton("Find where it is made", {"goto 0", "until nan"})}});
        };
    });
}

} // namespace gs
