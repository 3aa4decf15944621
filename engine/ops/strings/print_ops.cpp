// Ops that show values to the user.

#include "engine/ops/registry.h"
#include "engine/ops/state/appending.h"
#include "engine/ops/strings/printing.h"

namespace gs {
namespace {

/// Every input after the first, each in brackets.
std::string bracketedData(const Call& call, int64_t limit, std::string_view separator)
{
    std::string text;
    for (int input = 1; input < call.inputCount(); ++input)
        text += fmt::format("{}[{}]", input > 1 ? separator : "", leadingElementsText(call.in(input), limit));
    return text;
}

Kernel print(const Node& node)
{
    return [message = node.attr<std::string>("message"), times = node.attr<int64_t>("first_n"),
            limit = node.attr<int64_t>("summarize")](Call& call) {
        const auto executions = [&] { return call.nextRandomKey().back(); };
        if (times < 0 || executions() < static_cast<uint64_t>(times))
            call.environment().print(message + bracketedData(call, limit, "") + "\n");
        call.out() = call.in(0);
    };
}

void printShape(Inference& inference)
{
    inference.set(0, inference.shape(0));
    inference.out().contents = inference.in(0).contents;
}

Kernel printString(const Node& node)
{
    return [stream = node.attr<std::string>("output_stream"), end = node.attr<std::string>("end")](Call& call) {
        constexpr std::string_view filePrefix = "file://";
        const std::string text = call.in(0).item<std::string>() + end;
        if (stream.starts_with(filePrefix))
            appendToFile(call.environment(), stream.substr(filePrefix.size()), text);
        else
            call.environment().print(text);
    };
}

Kernel stringFormat(const Node& node)
{
    const auto pattern = node.attr<std::string>("template");
    const auto placeholder = node.attr<std::string>("placeholder");
    require(!placeholder.empty(), "the placeholder cannot be empty");
    std::vector<std::string> pieces;
    for (size_t start = 0; start <= pattern.size(); start += pieces.back().size() + placeholder.size())
        pieces.push_back(pattern.substr(start, pattern.find(placeholder, start) - start));
    require(std::ssize(pieces) == node.inputCount() + 1, "the template has {} placeholders for {} inputs",
            pieces.size() - 1, node.inputCount());
    return [pieces, limit = node.attr<int64_t>("summarize")](Call& call) {
        std::string text = pieces[0];
        for (int input = 0; input < call.inputCount(); ++input)
            text += outerElementsText(call.in(input), limit) + pieces[input + 1];
        call.out() = Tensor::scalar(std::move(text));
    };
}

Kernel assertion(const Node& node)
{
    return [limit = node.attr<int64_t>("summarize")](Call& call) {
        if (!call.in(0).item<bool>())
            fail("assertion failed: {}", bracketedData(call, limit, " "));
    };
}

} // namespace

void addPrintOps(OpRegistry& ops)
{
    ops.add({
        {"Print", print, printShape},
        {"PrintV2", printString, scalarShapes},
        {"StringFormat", stringFormat, scalarShapes},
        {"Assert", assertion, scalarShapes},
    });
}

} // namespace gs
