#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gs {

/// A feed's text taken apart: "@photo.jpg?resize=224x224&order=bgr" is a source and two options.
/// Within an option's value, characters that would be misread are written as in a URL: "%26" for "&".
class FeedText {
public:
    explicit FeedText(std::string_view text = {});
    /// For a source that may itself hold a question mark.
    static FeedText ofSource(std::string source);

    /// What the constructor reads back.
    std::string toString() const;

    const std::string& source() const { return m_source; }
    /// Empty unless the source is "@FILE". "~" stands for the home folder.
    std::filesystem::path file(const std::filesystem::path& folder) const;
    /// "range" for "range(1, 5)", and "zeros" for "zeros". Empty for a file or a literal list.
    std::string_view function() const;
    /// What is between the function's brackets.
    std::string_view arguments() const;

    bool has(const std::string& key) const { return m_options.contains(key); }
    /// These are empty where the option is not given.
    std::string option(const std::string& key) const;
    std::vector<std::string> list(const std::string& key) const;
    /// Throws unless the list holds only finite numbers.
    std::vector<double> numbers(const std::string& key, std::string_view separator = ",") const;
    /// "LOW..HIGH".
    std::optional<std::pair<double, double>> span(const std::string& key) const;
    /// One of the choices, or the first where the option is not given. Throws on any other value.
    std::string choice(const std::string& key, const std::vector<std::string_view>& choices) const;
    /// Throws on an option that is not among the keys, so that a slip is never ignored.
    void allowOnly(const std::vector<std::string_view>& keys) const;

    void setSource(std::string source) { m_source = std::move(source); }
    /// An empty value removes the option.
    void set(const std::string& key, const std::string& value);
    void setList(const std::string& key, const std::vector<std::string>& values);

private:
    std::string m_source;
    std::map<std::string, std::string> m_options; ///< As written.
};

/// One item of an option's value, as it is written.
std::string escapedOption(std::string_view value);

} // namespace gs
