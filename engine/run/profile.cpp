#include "engine/run/profile.h"

#include <chrono>

namespace gs {
namespace {

using Totals = std::map<std::string, ProfileRow>;

void addTo(Totals& totals, std::string_view name, const ProfileRow& row)
{
    ProfileRow& total = totals[std::string(name)];
    total.name = name;
    total.seconds += row.seconds;
    total.executions += row.executions;
    total.outputBytes += row.outputBytes;
}

void sortSlowestFirst(std::vector<ProfileRow>& rows)
{
    std::ranges::stable_sort(rows, std::greater<>{}, &ProfileRow::seconds);
}

std::vector<ProfileRow> rowsOf(const Totals& totals)
{
    std::vector<ProfileRow> rows;
    for (const auto& entry : totals)
        rows.push_back(entry.second);
    sortSlowestFirst(rows);
    return rows;
}

} // namespace

Profile profileRun(Session& session, const std::atomic<bool>* interrupt)
{
    using Clock = std::chrono::steady_clock;
    const Plan& plan = session.plan();
    std::vector<ProfileRow> rows(plan.steps.size());
    std::vector<uint8_t> traps;
    for (const Step& step : plan.steps)
        traps.push_back(step.isCounted && step.action != Action::Iterate ? Control::Before | Control::After : 0);

    Clock::time_point start;
    Control control{.interrupt = interrupt, .traps = traps};
    control.before = [&](int) { start = Clock::now(); };
    control.after = [&](int position) {
        ProfileRow& row = rows[position];
        row.seconds += std::chrono::duration<double>(Clock::now() - start).count();
        ++row.executions;
        const Step& step = plan.steps[position];
        for (int output = 0; output < step.wiring.outputCount; ++output) {
            const bool isDead = step.action == Action::Switch && session.state().flags[step.flag + 1 + output];
            row.outputBytes += isDead ? 0 : session.state().valueAt(step.wiring.firstOutput + output).byteSize();
        }
        return false;
    };
    Profile profile{.results = session.run(control)};

    Totals opTypes;
    Totals scopes;
    for (size_t position = 0; position < rows.size(); ++position) {
        ProfileRow& row = rows[position];
        if (row.executions == 0)
            continue;
        row.node = plan.steps[position].node;
        row.name = row.node.path();
        profile.seconds += row.seconds;
        addTo(opTypes, row.node->op, row);
        for (size_t slash = row.name.find('/'); slash != std::string::npos; slash = row.name.find('/', slash + 1))
            addTo(scopes, std::string_view(row.name).substr(0, slash), row);
        profile.nodes.push_back(std::move(row));
    }
    sortSlowestFirst(profile.nodes);
    profile.opTypes = rowsOf(opTypes);
    profile.scopes = rowsOf(scopes);
    return profile;
}

} // namespace gs
