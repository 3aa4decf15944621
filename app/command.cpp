#include "app/command.h"

#include "engine/debug/wording.h"
#include "engine/io/installation.h"
#include "engine/tensor/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace gs {
namespace {

int complain(std::string_view message, int status)
{
    fmt::print(stderr, "graphstep: {}\n", printable(message));
    return status;
}

int complainOfUsage(std::string_view message, const CLI::App& app)
{
    complain(message, WrongUsage);
    fmt::print(stderr, "`graphstep {}--help` lists the options.\n", app.get_parent() ? app.get_name() + ' ' : "");
    return WrongUsage;
}

void showExamples(CLI::App& app, const std::string& examples)
{
    app.footer([examples] {
        std::string text = fmt::format("Examples, with the files in {}:", (sharedFolder() / "examples").string());
        for (const std::string& line : CLI::detail::split(examples, '\n'))
            text += "\n  " + line;
        return text;
    });
}

/// `complaint` is given where `isGood` fails, with the text that it failed on.
CLI::Validator wanting(const std::string& complaint, const std::function<bool(const std::string&)>& isGood)
{
    return {[=](std::string& text) { return isGood(text) ? "" : fmt::format("it takes {}, not {}", complaint, text); },
            ""};
}

} // namespace

Command::Command(const std::string& description, const std::string& examples)
    : m_root(std::make_unique<CLI::App>(description, "graphstep"))
    , m_app(m_root.get())
{
    m_app->set_version_flag("--version", "GraphStep " GRAPHSTEP_VERSION);
    m_app->require_subcommand(0, 1)->allow_extras();
    showExamples(*m_app, examples);
}

Command::Command(CLI::App* app)
    : m_app(app)
{
}

Command::~Command() = default;

Command& Command::addSubcommand(const std::string& name, const std::string& description, const std::string& examples)
{
    CLI::App* app = m_app->add_subcommand(name, description);
    showExamples(*app, examples);
    return *m_subcommands.emplace_back(new Command(app));
}

template <class T>
void Command::option(const std::string& name, T& value, const std::string& placeholder, const std::string& help,
                     Presence presence)
{
    CLI::Option* option = m_app->add_option(name, value, help);
    option->type_name(placeholder)->required(presence == Required)->allow_extra_args(false);
    if constexpr (std::is_same_v<T, double>)
        option->check(wanting("a number from 0 up", [](auto text) { return parseNumber<double>(text) >= 0; }));
}

template void Command::option(const std::string&, std::string&, const std::string&, const std::string&, Presence);
template void Command::option(const std::string&, double&, const std::string&, const std::string&, Presence);
template void Command::option(const std::string&, std::vector<std::string>&, const std::string&, const std::string&,
                              Presence);

void Command::outputOption(const std::string& name, std::string& value, const std::vector<std::string>& endings,
                           const std::string& help, Presence presence)
{
    const auto fits = [endings](const std::string& file) {
        return std::ranges::any_of(endings,
                                   [&](const auto& ending) { return lowerCase(file).ends_with('.' + ending); });
    };
    m_app->add_option(name, value, help)
        ->type_name(fmt::format("F.{}", fmt::join(endings, "|")))
        ->required(presence == Required)
        ->check(wanting(fmt::format("a name that ends in .{}", fmt::join(endings, " or .")), fits));
}

void Command::countOption(const std::string& name, int& value, int least, const std::string& help)
{
    const auto fits = [least](const std::string& text) {
        int number = 0;
        return CLI::detail::lexical_cast(text, number) && number >= least;
    };
    m_app->add_option(name, value, help)
        ->type_name("N")
        ->check(wanting(fmt::format("a whole number from {} up", least), fits));
}

void Command::flag(const std::string& name, bool& value, const std::string& help)
{
    m_app->add_flag(name, value, help);
}

Command& Command::chosen()
{
    const auto found = std::ranges::find_if(m_subcommands, [](const auto& each) { return each->m_app->parsed(); });
    return found == m_subcommands.end() ? *this : **found;
}

void Command::checkSubcommand(const std::string& word) const
{
    std::vector<std::string> names;
    for (const auto& subcommand : m_subcommands) {
        names.push_back(subcommand->m_app->get_name());
        if (subcommand->m_app->parsed() && word != names.back())
            throw UsageError(fmt::format("the subcommand {} must come first", names.back()));
    }
    std::error_code ignored;
    if (std::ranges::count(names, word) == 0 && !word.empty()
        && std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; })
        && !std::filesystem::exists(word, ignored))
        throw UsageError(fmt::format("there is no subcommand or file called {}. {}", word, suggestion(word, names)));
}

void Command::checkLeftovers() const
{
    std::vector<std::string> words = m_app->remaining();
    std::erase(words, "--");
    if (words.empty())
        return;
    const auto flag = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
    if (flag == words.end())
        throw UsageError(fmt::format("{} is one argument too many. Repeat an option for each of its values, and put "
                                     "quotes around a value with spaces.",
                                     words.front()));
    std::vector<std::string> names;
    for (const CLI::Option* option : m_app->get_options())
        names.push_back(option->get_name());
    const std::string name = flag->substr(0, flag->find('='));
    throw UsageError(fmt::format("there is no option {}. {}", name, suggestion(name, names)));
}

int Command::parseAndRun(int argc, char** argv)
{
    std::vector<std::string> arguments(argv + 1, argv + argc);
    if (!arguments.empty() && arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    }
    const std::string first = arguments.empty() ? "" : arguments.front();
    // CLI11 wants them last first, and has no long options with one dash, as gdb's -ex is.
    std::ranges::reverse(arguments);
    std::ranges::replace(arguments, "-ex", "--ex");
    try {
        m_app->parse(arguments);
        checkSubcommand(first);
        checkLeftovers();
        chosen().checkLeftovers();
        return chosen().m_action();
    } catch (const CLI::Success& request) {
        return m_app->exit(request);
    } catch (const CLI::ParseError& error) {
        return complainOfUsage(error.what(), *chosen().m_app);
    } catch (const UsageError& error) {
        return complainOfUsage(trimmed(error.what()), *chosen().m_app);
    } catch (const std::bad_alloc&) {
        return complain("there is no memory left. Close other programs, or use a smaller input.", Failure);
    } catch (const std::exception& error) {
        return complain(error.what(), Failure);
    }
}

} // namespace gs
