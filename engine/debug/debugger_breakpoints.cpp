// The lists of breakpoints, ignored nodes and watches.

#include "engine/debug/debugger.h"
#include "engine/graph/names.h"

namespace gs {

Breakpoint& Debugger::breakpoint(int id)
{
    const auto found = std::ranges::find(m_breakpoints, id, &Breakpoint::id);
    if (found == m_breakpoints.end())
        throw Error(fmt::format("there is no breakpoint {}", id), "`breakpoints` lists them.");
    return *found;
}

int Debugger::addBreakpoint(std::string_view text)
{
    m_breakpoints.push_back(parseBreakpoint(m_model->graph(), text));
    forgetMarks();
    return m_breakpoints.back().id = ++m_lastBreakpoint;
}

void Debugger::editBreakpoint(int id, std::string_view text)
{
    Breakpoint edited = parseBreakpoint(m_model->graph(), text);
    edited.id = id;
    edited.isEnabled = breakpoint(id).isEnabled;
    breakpoint(id) = std::move(edited);
    forgetMarks();
}

void Debugger::enableBreakpoint(int id, bool enabled)
{
    breakpoint(id).isEnabled = enabled;
    forgetMarks();
}

void Debugger::removeBreakpoint(int id)
{
    m_breakpoints.erase(m_breakpoints.begin() + (&breakpoint(id) - m_breakpoints.data()));
    forgetMarks();
}

void Debugger::setIgnored(std::vector<std::string> names)
{
    std::vector<NodeRef> nodes;
    for (const std::string& name : names)
        std::ranges::copy(
            findNodeOrScope(m_model->graph(), name.ends_with(":0") ? name.substr(0, name.size() - 2) : name),
            std::back_inserter(nodes));
    std::ranges::sort(nodes);
    m_ignored = std::move(nodes);
    m_ignoredNames = std::move(names);
    forgetMarks();
}

void Debugger::setWatches(std::vector<std::string> names)
{
    for (const std::string& name : names)
        findSlice(m_model->graph(), name);
    m_watches = std::move(names);
}

} // namespace gs
