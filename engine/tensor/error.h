#pragma once

#include <fmt/format.h>

#include <exception>
#include <string>

namespace gs {

/// Bad input, or something that cannot be computed. Whoever knows the node fills it in.
class Error : public std::exception {
public:
    explicit Error(std::string cause, std::string remedy = {}, std::string node = {});

    /// "node: cause. Remedy."
    const char* what() const noexcept override;

    std::string cause; ///< Lower case, with the offending values and no full stop.
    std::string remedy; ///< A sentence that says what to do next.
    std::string node; ///< The node's whole path.

private:
    mutable std::string m_message;
};

[[noreturn]] void throwFormatted(fmt::string_view cause, fmt::format_args values);
[[noreturn]] void abortOnBrokenInvariant(const char* condition, const char* file, int line);

/// Throws an Error whose cause makes the remedy plain.
template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values)
{
    throwFormatted(cause, fmt::make_format_args(values...));
}

/// Fails unless the input is good. The values are formatted only on failure.
template <class... Values>
inline void require(bool good, fmt::format_string<Values...> cause, Values&&... values)
{
    if (!good) [[unlikely]]
        throwFormatted(cause, fmt::make_format_args(values...));
}

} // namespace gs

/// For our own mistakes, in release builds too. Bad input throws instead.
#define GS_ASSERT(condition) ((condition) ? void() : gs::abortOnBrokenInvariant(#condition, __FILE__, __LINE__))
