#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace gs {

enum ExitStatus { Success = 0, Failure = 1, WrongUsage = 2, Finding = 3 };

/// The program or one of its subcommands. It keeps CLI11, which is slow to compile, in one file.
class Command {
public:
    enum Presence { Optional, Required };

    /// The program itself.
    explicit Command(const std::string& description);
    ~Command();

    /// `example` is shown at the end of its help.
    Command& addSubcommand(const std::string& name, const std::string& description, const std::string& example);

    /// A name without dashes is positional. T is std::string, int, uint64_t, double, or
    /// std::vector<std::string> for an option that may be repeated. `value` must outlive the parse.
    template <class T>
    void option(const std::string& name, T& value, const std::string& placeholder, const std::string& help,
                Presence presence = Optional);
    void flag(const std::string& name, bool& value, const std::string& help);

    /// The action gives the exit status. An Error that it throws is printed, and gives Failure.
    void onRun(std::function<int()> action) { m_action = std::move(action); }

    int parseAndRun(int argc, char** argv);

private:
    explicit Command(CLI::App* app);

    std::unique_ptr<CLI::App> m_root;
    CLI::App* m_app;
    std::vector<std::unique_ptr<Command>> m_subcommands;
    std::function<int()> m_action;
};

/// Thrown by an action whose arguments make no sense together.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace gs
