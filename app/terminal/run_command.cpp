#include "app/model_arguments.h"
#include "app/terminal/subcommands.h"
#include "engine/debug/json.h"
#include "engine/run/profile.h"
#include "engine/tensor/text.h"

#include <chrono>

namespace gs {
namespace {

struct RunArguments : ModelArguments {
    std::string out;
    int repeat = 0;
    bool profile = false;
    bool json = false;
};

class Stopwatch {
public:
    /// Seconds since the last lap.
    double lap()
    {
        const auto start = std::exchange(m_start, std::chrono::steady_clock::now());
        return std::chrono::duration<double>(m_start - start).count();
    }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

Json rowsJson(const std::vector<ProfileRow>& rows)
{
    Json list = Json::array();
    for (const ProfileRow& row : rows)
        list.push_back({{"name", row.name},
                        {"seconds", row.seconds},
                        {"executions", row.executions},
                        {"output_bytes", row.outputBytes}});
    return list;
}

void printRows(std::string_view title, const std::vector<ProfileRow>& rows, double total)
{
    constexpr size_t shownRows = 20;
    if (!rows.empty())
        fmt::print("\n{:>10} {:>6} {:>11} {:>14}  {}\n", "ms", "%", "executions", "output bytes", title);
    for (const ProfileRow& row : std::span(rows).first(std::min(rows.size(), shownRows)))
        fmt::print("{:10.3f} {:6.1f} {:11} {:14}  {}\n", row.seconds * 1e3, 100 * row.seconds / total, row.executions,
                   row.outputBytes, printable(row.name));
}

void printResults(const NamedTensors& results)
{
    for (const auto& [name, value] : results)
        fmt::print("{}  {} {}\n  {}\n", printable(name), value.dtype(), value.shape(), tensorPreview(value));
}

double medianOfLater(std::vector<double> seconds)
{
    if (seconds.size() > 1)
        seconds.erase(seconds.begin());
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
}

int runModel(const RunArguments& arguments)
{
    Stopwatch watch;
    const Project project = arguments.project();
    const ModelPtr model = openModelOf(project);
    Session session(*model, project.run, printToStandardError);
    const double loadSeconds = watch.lap();

    NamedTensors results;
    std::optional<Profile> profile;
    std::vector<double> seconds;
    for (int remaining = std::max(arguments.repeat, 1); remaining > 0; --remaining) {
        if (arguments.profile && remaining == 1)
            results = profile.emplace(profileRun(session)).results;
        else
            results = session.run();
        seconds.push_back(watch.lap());
    }
    if (!arguments.out.empty())
        writeNpz(arguments.out, results);

    if (!arguments.json) {
        if (arguments.out.empty())
            printResults(results);
        if (arguments.repeat > 0)
            fmt::print("Loaded in {:.3g} s; first run {:.3g} s, median {:.3g} s\n", loadSeconds, seconds.front(),
                       medianOfLater(seconds));
        if (profile) {
            printRows("Op", profile->nodes, profile->seconds);
            printRows("Op type", profile->opTypes, profile->seconds);
            printRows("Scope", profile->scopes, profile->seconds);
        }
        return Success;
    }
    Json json = Json::object();
    if (arguments.repeat > 0)
        json = {{"load_s", loadSeconds}, {"first_s", seconds.front()}, {"median_s", medianOfLater(seconds)}};
    if (profile)
        json["profile"] = {{"seconds", profile->seconds},
                           {"nodes", rowsJson(profile->nodes)},
                           {"op_types", rowsJson(profile->opTypes)},
                           {"scopes", rowsJson(profile->scopes)}};
    for (const auto& [name, value] : json.empty() && arguments.out.empty() ? results : NamedTensors{})
        json[name] = {
            {"dtype", nameOf(value.dtype())}, {"shape", shapeJson(value.shape())}, {"value", tensorJson(value)}};
    fmt::print("{}\n", jsonLine(json));
    return Success;
}

} // namespace

void addRunCommand(Command& program)
{
    const auto arguments = std::make_shared<RunArguments>();
    Command& command =
        program.addSubcommand("run", "Run a model, and print or save its results",
                              "graphstep run add_one.pbtxt --feed 'x=[1, 2, 3, 4, 5]'\n"
                              "graphstep run shapes_classifier.pb --feed image=@shapes_sample.png --out results.npz");
    arguments->addModelOptions(command);
    arguments->addRunOptions(command);
    command.outputOption("-o,--out", arguments->out, {"npz"}, "Save the fetches instead of printing them");
    command.countOption("--repeat", arguments->repeat, 1, "Run N times, keeping variables, and give the times");
    command.flag("--profile", arguments->profile, "Time the last run by op, op type and scope");
    command.flag("--json", arguments->json, "Print JSON");
    command.onRun([arguments] { return runModel(*arguments); });
}

} // namespace gs
