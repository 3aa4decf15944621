// The names of nodes, scopes and devices.

#include "engine/build/builder.h"
#include "engine/tensor/strings.h"

#include <ranges>

namespace gs::build {
namespace {

struct DeviceParts {
    std::string job, replica, task, type, index;

    void overlay(std::string_view device)
    {
        for (const auto piece : std::views::split(device, '/')) {
            if (!piece.empty())
                overlayPart(std::string_view(piece.begin(), piece.end()), device);
        }
    }

    void overlayPart(std::string_view part, std::string_view device)
    {
        const bool isSpelledOut = part.starts_with("device:");
        part.remove_prefix(isSpelledOut ? part.find(':') + 1 : 0);
        const size_t colon = std::min(part.find(':'), part.size());
        const std::string key = lowerCase(part.substr(0, colon));
        const std::string_view value = part.substr(std::min(colon + 1, part.size()));
        if (isSpelledOut || key == "cpu" || key == "gpu" || key == "tpu") {
            type = key;
            std::ranges::transform(type, type.begin(), [](unsigned char letter) { return std::toupper(letter); });
            index = value.empty() || value == "*" ? index : std::string(value);
            return;
        }
        require(key == "job" || key == "replica" || key == "task", "'{}' is not a device, such as '/cpu:0'", device);
        (key == "job" ? job : key == "replica" ? replica : task) = fmt::format("/{}", part);
    }
};

} // namespace

std::string mergeDevices(std::string_view outer, std::string_view inner)
{
    DeviceParts parts;
    parts.overlay(outer);
    parts.overlay(inner);
    const std::string device =
        parts.type.empty() ? "" : fmt::format("/device:{}:{}", parts.type, parts.index.empty() ? "*" : parts.index);
    return parts.job + parts.replica + parts.task + device;
}

void checkNodeName(std::string_view name)
{
    const auto mayStart = [](unsigned char letter) { return std::isalnum(letter) || letter == '.'; };
    const auto mayFollow = [&](char letter) { return mayStart(letter) || (letter && std::strchr("_-/>", letter)); };
    if (name.empty() || !mayStart(name.front()) || !std::ranges::all_of(name, mayFollow))
        throw Error(fmt::format("'{}' is not a valid name", name),
                    "Start with a letter or digit, and go on with letters, digits and _ . - /");
}

std::string Builder::uniqueName(std::string_view name, bool markAsUsed)
{
    auto& inUse = graph().namesInUse;
    std::string whole = m_context.nameScope;
    whole += name;
    const std::string key = lowerCase(whole);
    int& uses = inUse[key];
    int suffix = uses;
    uses += markAsUsed ? 1 : 0;
    if (suffix == 0)
        return whole;
    while (inUse[fmt::format("{}_{}", key, suffix)] > 0)
        ++suffix;
    inUse[fmt::format("{}_{}", key, suffix)] = markAsUsed ? 1 : 0;
    return fmt::format("{}_{}", whole, suffix);
}

std::string Builder::openNameScope(std::string_view name)
{
    const bool standsAsItIs = name.empty() || name.ends_with('/');
    if (!name.empty())
        checkNodeName(standsAsItIs ? std::string(name) : m_context.nameScope + std::string(name));
    return m_context.nameScope = standsAsItIs ? std::string(name) : uniqueName(name) + '/';
}

} // namespace gs::build
