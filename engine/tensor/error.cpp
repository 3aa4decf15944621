#include "engine/tensor/error.h"

#include <algorithm>
#include <cstdlib>

namespace gs {

Error::Error(std::string cause, std::string remedy, std::string node)
    : cause(std::move(cause))
    , remedy(std::move(remedy))
    , node(std::move(node))
{
}

const char* Error::what() const noexcept
{
    m_message = (node.empty() ? "" : node + ": ") + cause + "." + (remedy.empty() ? "" : " " + remedy);
    // A zero in a name would end the message there.
    std::ranges::replace(m_message, '\0', '?');
    return m_message.c_str();
}

void throwFormatted(fmt::string_view cause, fmt::format_args values)
{
    throw Error(fmt::vformat(cause, values));
}

void abortOnBrokenInvariant(const char* condition, const char* file, int line)
{
    fmt::print(stderr, "GraphStep has a bug: {} does not hold at {}:{}\n", condition, file, line);
    std::abort();
}

} // namespace gs
