#include "engine/debug/replies.h"

#include "engine/tensor/parallel.h"
#include "engine/tensor/slicing.h"
#include "engine/tensor/statistics.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

constexpr int64_t elementsInALine = 12;

void addLine(Reply& reply, std::string_view line)
{
    reply.answer.text += (reply.answer.text.empty() ? "" : "\n") + printable(line);
}

std::string brief(const Tensor& value)
{
    return value.hasValue() ? tensorPreview(value, elementsInALine) : "no value";
}

std::string placeText(std::span<const int64_t> iterations, int run, const Stop& stop)
{
    std::vector<std::string> parts;
    if (stop.runCount > 1)
        parts.push_back(fmt::format("run {}", run));
    if (!iterations.empty())
        parts.push_back(fmt::format("iteration {}", fmt::join(iterations, ",")));
    return fmt::to_string(fmt::join(parts, ", "));
}

Json placeJson(const Stop& stop)
{
    Json json{{"stopped", nameOf(stop.reason)}};
    if (stop.node) {
        json["node"] = stop.name;
        json["iterations"] = stop.iterations;
    }
    json["step"] = stop.step;
    if (stop.runCount > 1)
        json["run"] = stop.run;
    return json;
}

void addFailure(Reply& reply, const Moment& moment)
{
    const NodeRef node = moment.stop.node;
    reply.json["message"] = moment.stop.error->what();
    addLine(reply, fmt::format("  {}", Error(moment.stop.error->cause, moment.stop.error->remedy).what()));
    for (const Port port : node->inputs) {
        const TensorRef input = node.site->tensor(port);
        const Tensor value = input ? moment.observe(input).value : Tensor();
        if (!value.hasValue())
            continue;
        reply.json["inputs"].push_back(
            {{"tensor", input.path()}, {"dtype", nameOf(value.dtype())}, {"shape", shapeJson(value.shape())}});
        addLine(reply, fmt::format("  input {}  {} {}", input.path(), value.dtype(), value.shape()));
    }
}

void addBadElement(Reply& reply, const BadElement& bad)
{
    reply.json["index"] = Json::parse(bad.index);
    addLine(reply, fmt::format("  {}{} = {}", bad.tensor, bad.index == "[]" ? "" : bad.index, bad.value));
    for (const auto& [name, value] : bad.operands) {
        reply.json["operands"].push_back({{"tensor", name}, {"value", value}});
        addLine(reply, fmt::format("  from {} = {}", name, value));
    }
}

void addWatch(Reply& reply, const Moment& moment, const std::string& name)
{
    Tensor value;
    try {
        value = valueOf(moment, name);
    } catch (const Error&) {
        // It shows as having no value; `print` says why.
    }
    reply.json["watches"][name] = value.hasValue() ? tensorJson(value) : Json();
    addLine(reply, fmt::format("  {} = {}", name, brief(value)));
}

std::string statisticsText(const Tensor& value)
{
    const Statistics statistics = statisticsOf(value);
    return fmt::format("min {:g}, max {:g}, mean {:g}, deviation {:g}, zeros {}, NaN {}, Inf {}", statistics.min,
                       statistics.max, statistics.mean, statistics.deviation, statistics.zeros, statistics.nans,
                       statistics.positiveInfinities + statistics.negativeInfinities);
}

} // namespace

Tensor valueOf(const Moment& moment, std::string_view name)
{
    const auto [tensor, slice] = findSlice(moment.model->graph(), name);
    const Observation observation = moment.observe(tensor);
    if (observation.value.hasValue())
        return slice.empty() ? observation.value : subscript(observation.value, slice);
    const std::string path = tensor.node.path();
    if (!observation.description.empty())
        throw Error("it has no value: " + observation.description, "", path);
    switch (observation.status) {
    case NodeState::Unneeded:
        throw Error("the fetches do not depend on it, so this run does not compute it",
                    "Add it, or its loop's result, to the fetches.", path);
    case NodeState::Dead:
        throw Error("it is dead: it lies on a branch that was not taken", "", path);
    case NodeState::Failed:
        throw Error("it failed, so it has no value", "Print its inputs instead.", path);
    default:
        throw Error("it has not run yet", "`until NODE` runs as far as it.", path);
    }
}

Reply stopReply(const Debugger& debugger)
{
    const MomentPtr moment = debugger.moment();
    const Stop& stop = moment->stop;
    Reply reply{placeJson(stop), {.stop = stop}};
    addLine(reply, stop.text());
    if (stop.error) {
        addFailure(reply, *moment);
    } else if (stop.badElement) {
        addBadElement(reply, *stop.badElement);
    } else if (stop.node && !stop.beginsIteration) {
        for (int output = 0; output < (stop.node->role == Role::Merge ? 1 : stop.node->outputCount()); ++output) {
            const Observation observation = moment->observe({stop.node, output});
            addLine(reply,
                    fmt::format("  {}:{} = {}", stop.name, output,
                                observation.status == NodeState::Dead ? "dead" : brief(observation.value)));
        }
    }
    for (const auto& [name, value] : stop.reason == StopReason::Finished ? moment->results() : NamedTensors{})
        addLine(reply, fmt::format("  {} = {}", name, brief(value)));
    for (const std::string& watch : debugger.watches())
        addWatch(reply, *moment, watch);
    for (const auto& [node, warning] : moment->warnings()) {
        reply.json["warnings"].push_back({{"node", node.path()}, {"message", warning}});
        if (node == stop.node || stop.reason != StopReason::Step)
            addLine(reply, fmt::format("Warning: {}: {}.", node.path(), warning));
    }
    return reply;
}

Reply valueReply(const Moment& moment, std::string_view name, Format format)
{
    const auto [tensor, slice] = findSlice(moment.model->graph(), name);
    const Observation observation = moment.observe(tensor);
    const Shape& staticShape = moment.model->shapes().shape(tensor);
    Reply reply{
        {{"tensor", tensor.path()}, {"dtype", nameOf(tensor.dtype())}, {"static_shape", shapeJson(staticShape)}},
        {.tensor = std::string(name)}};
    if (observation.status == NodeState::Dead) {
        reply.json.update({{"dead", true}, {"shape", nullptr}, {"value", nullptr}});
        addLine(reply, tensor.path() + " is dead: it lies on a branch that was not taken");
        return reply;
    }

    const Tensor value = valueOf(moment, name);
    if (format == Format::Json) {
        reply.json.update({{"dtype", nameOf(value.dtype())}, {"shape", shapeJson(value.shape())}});
        reply.json["value"] = value.dtype() == DType::Resource ? Json(observation.description) : tensorJson(value);
        if (observation.isEdited)
            reply.json["edited"] = true;
        return reply;
    }
    addLine(reply,
            fmt::format("{}{}  {}  static {}  now {}{}{}", tensor.path(), slice.empty() ? "" : "[" + slice + "]",
                        value.dtype(), staticShape, value.shape(),
                        observation.status == NodeState::RanEarlier ? "  (from an earlier iteration)" : "",
                        observation.isEdited ? "  (changed by you)" : ""));
    addLine(reply, "  " + (value.dtype() == DType::Resource ? observation.description : tensorPreview(value)));
    if (isNumeric(value.dtype()) && value.size() > elementsInALine)
        addLine(reply, "  " + statisticsText(value));
    return reply;
}

Reply historyReply(const History& history, const Stop& stop, Format format)
{
    const size_t count = history.countAt(stop.step);
    const std::string name = history.tensor.path();
    Reply reply{{{"tensor", name}, {"iterations", Json::array()}, {"values", Json::array()}},
                {.tensor = quotedName(name) + (history.slice.empty() ? "" : "[" + history.slice + "]")}};
    if (format == Format::Json) {
        if (count > history.values.size())
            throw Error(fmt::format("only {} of its {} values fit the memory budget", history.values.size(), count),
                        "Ask for a slice, such as NAME[0], or raise --budget.", name);
        Json::array_t iterations(count);
        Json::array_t values(count);
        // Small values are all allocation, in which threads only wait for each other.
        constexpr int64_t fewestElements = 64;
        constexpr double nanosecondsPerElement = 50;
        const int64_t size = count > 0 ? history.values.front().size() : 0;
        const double cost = size < fewestElements ? 0 : nanosecondsPerElement * static_cast<double>(size);
        parallelFor(static_cast<int64_t>(count), cost, [&](int64_t first, int64_t last) {
            for (int64_t execution = first; execution < last; ++execution) {
                const Tensor& value = history.values[execution];
                iterations[execution] = history.iterations(execution);
                values[execution] = value.hasValue() ? tensorJson(value) : Json();
            }
        });
        reply.json["iterations"] = std::move(iterations);
        reply.json["values"] = std::move(values);
        reply.json["steps"] = std::span(history.steps).first(count);
        if (stop.runCount > 1)
            reply.json["runs"] = std::span(history.runs).first(count);
        return reply;
    }

    constexpr size_t shownAtEachEnd = 25;
    addLine(reply, fmt::format("{} has run {} {}", name, count, count == 1 ? "time" : "times"));
    for (size_t execution = 0; execution < count; ++execution) {
        if (execution == shownAtEachEnd && count > 2 * shownAtEachEnd) {
            addLine(reply, fmt::format("  ... {} more", count - 2 * shownAtEachEnd));
            execution = count - shownAtEachEnd;
        }
        const std::string place = placeText(history.iterations(execution), history.runs[execution], stop);
        addLine(reply,
                fmt::format("  {}: {}", place.empty() ? fmt::format("step {}", history.steps[execution]) : place,
                            execution < history.values.size() ? brief(history.values[execution])
                                                              : fmt::format("mean {:g}", history.means[execution])));
    }
    return reply;
}

Reply stackReply(const Moment& moment)
{
    Reply reply{placeJson(moment.stop)};
    reply.json["stack"] = Json::array();
    addLine(reply, moment.hasRun() ? moment.stop.text() : "Nothing has run yet");
    for (const StackLevel& level : moment.stack()) {
        Json& json = reply.json["stack"].emplace_back(Json{{"node", level.name}});
        if (level.kind == Block::Kind::Loop) {
            json.update({{"kind", "loop"}, {"iteration", level.iteration}});
            addLine(reply, fmt::format("  in loop {}, iteration {}", level.name, level.iteration));
        } else if (level.kind == Block::Kind::Branch) {
            json.update({{"kind", "branch"}, {"branch", level.role}});
            addLine(reply, fmt::format("  in branch {} of {}", level.role, level.name));
        } else {
            json["kind"] = "call";
            addLine(reply, "  in call " + level.name);
        }
    }
    return reply;
}

Reply originReply(std::vector<OriginLink> chain, const Stop& stop)
{
    Reply reply;
    for (const OriginLink& link : chain) {
        Json& json = reply.json["chain"].emplace_back(Json{{"node", link.node.path()},
                                                           {"iterations", link.iterations},
                                                           {"holds", link.holdsNaN ? "nan" : "inf"},
                                                           {"step", link.step}});
        if (stop.runCount > 1)
            json["run"] = link.run;
        const std::string place = placeText(link.iterations, link.run, stop);
        addLine(reply,
                fmt::format("{} {} ({}){}{}, step {}", link.holdsNaN ? "NaN" : "Inf", link.node.path(), link.node->op,
                            place.empty() ? "" : ", ", place, link.step));
    }
    reply.answer.chain = std::move(chain);
    return reply;
}

Reply breakpointsReply(const Debugger& debugger)
{
    Reply reply{{{"breakpoints", Json::array()}, {"ignored", debugger.ignored()}}};
    for (const Breakpoint& breakpoint : debugger.breakpoints()) {
        reply.json["breakpoints"].push_back({{"breakpoint", breakpoint.id},
                                             {"break", breakpoint.text},
                                             {"enabled", breakpoint.isEnabled},
                                             {"hits", breakpoint.hits}});
        addLine(reply,
                fmt::format("{}  {}  (hits: {}{})", breakpoint.id, breakpoint.text, breakpoint.hits,
                            breakpoint.isEnabled ? "" : ", disabled"));
    }
    if (debugger.breakpoints().empty())
        addLine(reply, "No breakpoints");
    if (!debugger.ignored().empty())
        addLine(reply, fmt::format("NaN and Inf are ignored in: {}", fmt::join(debugger.ignored(), ", ")));
    return reply;
}

Reply variablesReply(const Moment& moment)
{
    Reply reply{{{"variables", Json::array()}}};
    for (const VariableState& variable : moment.variables()) {
        const Tensor& value = variable.value;
        reply.json["variables"].push_back({{"name", variable.name},
                                           {"dtype", nameOf(value.dtype())},
                                           {"shape", value.hasValue() ? shapeJson(value.shape()) : Json()}});
        addLine(reply,
                value.hasValue()
                    ? fmt::format("{}  {} {}  {}", variable.name, value.dtype(), value.shape(), brief(value))
                    : variable.name + "  uninitialised");
    }
    if (reply.answer.text.empty())
        addLine(reply, "No variables");
    return reply;
}

} // namespace gs
