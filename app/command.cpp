#include "app/command.h"

#include "engine/tensor/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace gs {
namespace {

int complain(std::string_view message, int status)
{
    fmt::print(stderr, "graphstep: {}\n", printable(message));
    if (status == WrongUsage)
        fmt::print(stderr, "Run with --help for the options.\n");
    return status;
}

} // namespace

Command::Command(const std::string& description)
    : m_root(std::make_unique<CLI::App>(description, "graphstep"))
    , m_app(m_root.get())
{
    m_app->set_version_flag("--version", "GraphStep " GRAPHSTEP_VERSION);
    m_app->require_subcommand(0, 1);
}

Command::Command(CLI::App* app)
    : m_app(app)
{
}

Command::~Command() = default;

Command& Command::addSubcommand(const std::string& name, const std::string& description, const std::string& example)
{
    CLI::App* app = m_app->add_subcommand(name, description)->footer("Example:\n  " + example);
    return *m_subcommands.emplace_back(new Command(app));
}

template <class T>
void Command::option(const std::string& name, T& value, const std::string& placeholder, const std::string& help,
                     Presence presence)
{
    m_app->add_option(name, value, help)
        ->type_name(placeholder)
        ->required(presence == Required)
        ->allow_extra_args(false);
}

template void Command::option(const std::string&, std::string&, const std::string&, const std::string&, Presence);
template void Command::option(const std::string&, int&, const std::string&, const std::string&, Presence);
template void Command::option(const std::string&, uint64_t&, const std::string&, const std::string&, Presence);
template void Command::option(const std::string&, double&, const std::string&, const std::string&, Presence);
template void Command::option(const std::string&, std::vector<std::string>&, const std::string&, const std::string&,
                              Presence);

void Command::flag(const std::string& name, bool& value, const std::string& help)
{
    m_app->add_flag(name, value, help);
}

int Command::parseAndRun(int argc, char** argv)
{
    // CLI11 wants them last first, and has no long options with one dash, as gdb's -ex is.
    std::vector<std::string> arguments(std::reverse_iterator(argv + argc), std::reverse_iterator(argv + 1));
    std::ranges::replace(arguments, "-ex", "--ex");
    try {
        m_app->parse(arguments);
        const auto chosen =
            std::ranges::find_if(m_subcommands, [](const auto& command) { return command->m_app->parsed(); });
        return (chosen == m_subcommands.end() ? *this : **chosen).m_action();
    } catch (const CLI::Success& request) {
        return m_app->exit(request);
    } catch (const CLI::ParseError& error) {
        return complain(error.what(), WrongUsage);
    } catch (const UsageError& error) {
        return complain(error.what(), WrongUsage);
    } catch (const std::bad_alloc&) {
        return complain("there is no memory left. Close other programs, or use a smaller input.", Failure);
    } catch (const std::exception& error) {
        return complain(error.what(), Failure);
    }
}

} // namespace gs
