#include "engine/debug/console.h"

#include "engine/debug/project.h"
#include "engine/debug/replies.h"
#include "engine/debug/wording.h"
#include "engine/io/files.h"
#include "engine/io/tables/table_text.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

int clamped(int64_t count)
{
    return static_cast<int>(std::min<int64_t>(count, std::numeric_limits<int>::max()));
}

struct Invocation {
    Debugger& debugger;
    std::string_view arguments;
    Format format;

    int64_t count() const { return arguments.empty() ? 1 : parseCount(arguments, "the count"); }
    int smallCount() const { return clamped(count()); }
};

struct ConsoleCommand {
    std::string_view name;
    std::string_view shortName;
    std::string_view arguments; ///< In brackets if optional.
    std::string_view help;
    std::function<Reply(const Invocation&)> perform;
};

Reply said(Json json, std::string_view text)
{
    return {std::move(json), {.text = printable(text)}};
}

template <class Move>
auto moving(Move move)
{
    return [move](const Invocation& call) {
        move(call);
        return stopReply(call.debugger);
    };
}

Reply addBreakpoint(const Invocation& call)
{
    const int id = call.debugger.addBreakpoint(call.arguments);
    return said({{"breakpoint", id}}, fmt::format("Breakpoint {}: {}", id, call.arguments));
}

/// For the breakpoints with the given numbers, or all.
auto changingBreakpoints(const char* verb, std::function<void(Debugger&, int)> change)
{
    return [verb, change = std::move(change)](const Invocation& call) {
        std::vector<int> ids;
        for (std::string_view rest = call.arguments; !rest.empty() && call.arguments != "all";)
            ids.push_back(clamped(parseCount(takeWord(rest), "a breakpoint's number")));
        if (ids.empty())
            std::ranges::transform(call.debugger.breakpoints(), std::back_inserter(ids), &Breakpoint::id);
        for (const int id : ids)
            change(call.debugger, id);
        return said({{verb, ids}},
                    ids.empty() ? "No breakpoints" : fmt::format("Breakpoint {} {}", fmt::join(ids, ", "), verb));
    };
}

std::vector<std::string> with(std::vector<std::string> names, const std::string& name)
{
    if (std::ranges::count(names, name) == 0)
        names.push_back(name);
    return names;
}

/// No name removes them all.
std::vector<std::string> without(std::vector<std::string> names, const std::string& name)
{
    const size_t removed =
        std::erase_if(names, [&](const std::string& other) { return name.empty() || other == name; });
    require(removed > 0 || name.empty(), "{} is not on the list, which {}", name,
            names.empty() ? "is empty" : fmt::format("holds {}", fmt::join(names, ", ")));
    return names;
}

auto changingIgnored(decltype(with) change)
{
    return [change](const Invocation& call) {
        std::string_view text = call.arguments;
        call.debugger.setIgnored(change(call.debugger.ignored(), takeWord(text)));
        const auto& names = call.debugger.ignored();
        return said({{"ignored", names}},
                    names.empty() ? "Nothing is ignored"
                                  : fmt::format("NaN and Inf are ignored in: {}", fmt::join(names, ", ")));
    };
}

auto changingWatches(decltype(with) change)
{
    return [change](const Invocation& call) {
        call.debugger.setWatches(change(call.debugger.watches(), std::string(call.arguments)));
        const auto& names = call.debugger.watches();
        return said({{"watches", names}},
                    names.empty() ? "Nothing is watched" : fmt::format("Watching: {}", fmt::join(names, ", ")));
    };
}

MomentPtr loadedMoment(const Invocation& call)
{
    call.debugger.load();
    return call.debugger.moment();
}

Reply setValue(const Invocation& call)
{
    std::string_view rest = call.arguments;
    if (rest.starts_with('"'))
        takeWord(rest);
    const size_t equals = call.arguments.find('=', call.arguments.size() - rest.size());
    if (equals == std::string_view::npos)
        throw Error("there is no = in this command", "Write: set TENSOR = VALUE.");
    const std::string_view name = trimmed(call.arguments.substr(0, equals));
    call.debugger.set(name, call.arguments.substr(equals + 1));
    Reply reply = valueReply(*call.debugger.moment(), name, call.format);
    reply.answer.stop = call.debugger.stop();
    return reply;
}

Reply save(const Invocation& call)
{
    std::string_view rest = call.arguments;
    const std::string first = takeWord(rest);
    const std::string file = rest.empty() ? first : takeWord(rest);
    const std::string kind = lowerCase(std::filesystem::path(file).extension().string());
    if (file == first && kind == ".graphstep")
        writeProject(file, projectOf(call.debugger));
    else if (kind == ".npy")
        writeNpy(file, valueOf(*loadedMoment(call), first));
    else if (kind == ".csv")
        writeFileAtomically(file, tableText(valueOf(*loadedMoment(call), first), ','));
    else
        throw Error(fmt::format("cannot tell what to save as {}", file),
                    "Write: save TENSOR FILE.npy or FILE.csv, or save FILE.graphstep.");
    return said({{"saved", file}}, "Saved " + file);
}

Reply help(const Invocation& call);

using Typed = const Invocation&;

const std::vector<ConsoleCommand> commands{
    {"run", "r", "[N]", "Start a run, or N in a row", moving([](Typed c) { c.debugger.run(c.smallCount()); })},
    {"start", "", "[N]", "The same, but pause before the first op",
     moving([](Typed c) { c.debugger.start(c.smallCount()); })},
    {"continue", "c", "", "Go on to the next breakpoint", moving([](Typed c) { c.debugger.resume(); })},
    {"step", "s", "[N]", "Run one op, entering loops and calls", moving([](Typed c) { c.debugger.step(c.count()); })},
    {"next", "n", "", "Run one op, going over loops and calls", moving([](Typed c) { c.debugger.next(); })},
    {"finish", "", "", "Run out of this loop or call", moving([](Typed c) { c.debugger.finish(); })},
    {"iterate", "i", "", "Run to the same node in the next iteration", moving([](Typed c) { c.debugger.iterate(); })},
    {"until", "u", "NODE|nan|inf", "Run to a node, or to the next NaN or Inf",
     moving([](Typed c) { c.debugger.until(c.arguments); })},
    {"back", "", "[N]", "Go back one op", moving([](Typed c) { c.debugger.back(c.count()); })},
    {"reverse-continue", "rc", "", "Go back to the previous breakpoint",
     moving([](Typed c) { c.debugger.reverseResume(); })},
    {"goto", "", "STEP", "Go to any step",
     moving([](Typed c) { c.debugger.goTo(parseCount(c.arguments, "the step")); })},
    {"stop", "", "", "Give up this run", moving([](Typed c) { c.debugger.end(); })},
    {"reset", "", "", "Restore the variables as opened, and repeat the init ops",
     moving([](Typed c) { c.debugger.reset(); })},
    {"break", "b", "NODE [iteration I[,J...]] [if STAT OP NUMBER] | op TYPE | nan | inf",
     "Stop after a node or in a scope. STAT is value, min, max, mean, absmax or size", addBreakpoint},
    {"delete", "d", "[N...]", "Delete breakpoints, or all",
     changingBreakpoints("deleted", &Debugger::removeBreakpoint)},
    {"disable", "", "[N...]", "Switch breakpoints off",
     changingBreakpoints("disabled", [](Debugger& d, int id) { d.enableBreakpoint(id, false); })},
    {"enable", "", "[N...]", "Switch them on again",
     changingBreakpoints("enabled", [](Debugger& d, int id) { d.enableBreakpoint(id, true); })},
    {"breakpoints", "", "", "List the breakpoints", [](Typed c) { return breakpointsReply(c.debugger); }},
    {"ignore", "", "NODE", "Accept a NaN or Inf made in this node or scope", changingIgnored(with)},
    {"unignore", "", "[NODE]", "Stop accepting them", changingIgnored(without)},
    {"print", "p", "TENSOR[SLICE]", "Show a value now",
     [](Typed c) { return valueReply(*loadedMoment(c), c.arguments, c.format); }},
    {"history", "", "TENSOR[SLICE]", "Show its value at every execution so far",
     [](Typed c) { return historyReply(*c.debugger.history(c.arguments), c.debugger.stop(), c.format); }},
    {"origin", "", "TENSOR", "Show the chain of ops that a NaN or Inf came through",
     [](Typed c) {
         return originReply(c.debugger.origin(findSlice(c.debugger.model()->graph(), c.arguments).first),
                            c.debugger.stop());
     }},
    {"where", "bt", "", "Show the loops and calls around this point",
     [](Typed c) { return stackReply(*c.debugger.moment()); }},
    {"variables", "", "", "List the variables", [](Typed c) { return variablesReply(*loadedMoment(c)); }},
    {"watch", "", "TENSOR[SLICE]", "Show a value at every stop", changingWatches(with)},
    {"unwatch", "", "[TENSOR]", "Stop showing it, or any", changingWatches(without)},
    {"set", "", "TENSOR[SLICE] = VALUE", "Replace a value; the run goes on from there", setValue},
    {"save", "", "TENSOR FILE.npy|FILE.csv | FILE.graphstep", "Save a value, or the project", save},
    {"help", "h", "[COMMAND]", "List the commands", help},
    {"quit", "q", "", "Leave",
     [](Typed) {
         return Reply{{{"quit", true}}, {.quits = true}};
     }},
};

/// By its name, its short name, or the start of its name if no other begins so.
const ConsoleCommand& findCommand(std::string_view typed)
{
    const std::string name = lowerCase(typed) == "exit" ? "quit" : lowerCase(typed);
    std::vector<std::string> all;
    std::vector<std::string> begun;
    for (const ConsoleCommand& command : commands) {
        if (!name.empty() && (command.name == name || command.shortName == name))
            return command;
        all.emplace_back(command.name);
        if (!name.empty() && command.name.starts_with(name))
            begun.emplace_back(command.name);
    }
    if (begun.size() == 1)
        return findCommand(begun.front());
    if (!begun.empty())
        throw Error(fmt::format("\"{}\" may mean {}", typed, fmt::join(begun, " or ")), "Type more of it.");
    throw Error(fmt::format("there is no command \"{}\"", typed), suggestion(name, all) + "`help` lists them.");
}

Reply help(const Invocation& call)
{
    constexpr size_t usageWidth = 26;
    Reply reply;
    std::vector<std::string> lines;
    for (const ConsoleCommand& command :
         call.arguments.empty() ? std::span(commands) : std::span(&findCommand(call.arguments), 1)) {
        const std::string usage(trimmed(fmt::format("{} {}", command.name, command.arguments)));
        reply.json["commands"].push_back({{"usage", usage}, {"help", command.help}});
        lines.push_back(fmt::format("{}{:{}}{}{}", usage.size() < usageWidth ? "" : usage + "\n",
                                    usage.size() < usageWidth ? usage : "", usageWidth, command.help,
                                    command.shortName.empty() ? "" : fmt::format(" ({})", command.shortName)));
    }
    reply.answer.text = fmt::to_string(fmt::join(lines, "\n"));
    return reply;
}

Reply perform(Debugger& debugger, std::string_view line, Format format)
{
    const ConsoleCommand& command = findCommand(takeWord(line));
    const bool isMissing = line.empty() && !command.arguments.empty() && !command.arguments.starts_with('[');
    if (isMissing || (!line.empty() && command.arguments.empty()))
        throw Error(fmt::format("{} {}", command.name, isMissing ? "needs an argument" : "takes no argument"),
                    fmt::format("Write: {}.", trimmed(fmt::format("{} {}", command.name, command.arguments))));
    return command.perform({debugger, line, format});
}

} // namespace

Answer runCommand(Debugger& debugger, std::string_view line, Format format)
{
    Reply reply;
    try {
        reply = perform(debugger, trimmed(line), format);
    } catch (const Error& error) {
        reply = {{{"error", error.what()}}, {.text = printable(error.what()), .failed = true}};
    }
    if (format == Format::Json)
        reply.answer.text = jsonLine(reply.json);
    return std::move(reply.answer);
}

std::vector<std::string> completeCommand(const Graph& graph, std::string_view line, size_t limit)
{
    std::vector<std::string> lines;
    const size_t space = line.rfind(' ');
    const std::string head(line.substr(0, space + 1));
    const std::string_view word = line.substr(space + 1);
    if (space == std::string_view::npos || head == "help ") {
        for (const ConsoleCommand& command : commands) {
            if (command.name.starts_with(word))
                lines.push_back(head + std::string(command.name));
        }
        return lines;
    }
    if (head == "break " || head == "until ") {
        for (const std::string_view keyword : {"nan", "inf"}) {
            if (keyword.starts_with(word))
                lines.push_back(head + std::string(keyword));
        }
    }
    const std::string_view leaf = word.substr(word.rfind('/') + 1);
    graph.forEachNode([&](NodeRef node) {
        // Paths inside functions are slow to make, so those are sifted by their last part first.
        if (lines.size() >= limit
            || (node.site->caller ? node->name.find(leaf) == std::string_view::npos : !node->name.starts_with(word)))
            return;
        if (const std::string path = node.path(); path.starts_with(word) && printable(path) == path)
            lines.push_back(head + quotedName(path));
    });
    return lines;
}

} // namespace gs
