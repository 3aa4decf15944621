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

    /// The program itself. `examples` are commands on the bundled files, a line each, for the end of its help.
    Command(const std::string& description, const std::string& examples);
    ~Command();

    Command& addSubcommand(const std::string& name, const std::string& description, const std::string& examples);

    /// A name without dashes is positional. T is std::string, a double that is not negative, or
    /// std::vector<std::string> for an option that may be repeated. `value` must outlive the parse.
    template <class T>
    void option(const std::string& name, T& value, const std::string& placeholder, const std::string& help,
                Presence presence = Optional);
    /// A file to write, whose name must have one of those endings.
    void outputOption(const std::string& name, std::string& value, const std::vector<std::string>& endings,
                      const std::string& help, Presence presence = Optional);
    /// A whole number from `least` up.
    void countOption(const std::string& name, int& value, int least, const std::string& help);
    void flag(const std::string& name, bool& value, const std::string& help);

    /// The action gives the exit status. An Error that it throws is printed, and gives Failure.
    void onRun(std::function<int()> action) { m_action = std::move(action); }

    int parseAndRun(int argc, char** argv);

private:
    explicit Command(CLI::App* app);
    Command& chosen();
    void checkSubcommand(const std::string& word) const;
    void checkLeftovers() const;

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
