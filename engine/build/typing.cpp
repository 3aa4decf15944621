#include "engine/build/typing.h"

namespace gs::build {
namespace {

std::vector<Typing::Place> layOut(const OpSignature& signature, int count, std::span<const int> listLengths)
{
    const int lists = static_cast<int>(std::ranges::count_if(signature.inputs, isList));
    const int singles = static_cast<int>(signature.inputs.size()) - lists;
    std::vector<Typing::Place> places;
    places.reserve(count);
    size_t list = 0;
    for (const ArgSignature& arg : signature.inputs) {
        if (!isList(arg)) {
            places.push_back({&arg, -1, arg.type});
            continue;
        }
        const int length = list < listLengths.size() ? listLengths[list++] : (count - singles) / lists;
        for (int position = 0; position < length; ++position)
            places.push_back({&arg, position, arg.type});
    }
    require(std::ssize(places) == count, "{} takes {}{} inputs, but is given {}", signature.name,
            lists > 0 ? "at least " : "", singles + lists, count);
    return places;
}

[[noreturn]] void mismatch(const OpSignature& signature, const ArgSignature& arg, DType dtype, const std::string& why)
{
    throw TypeMismatch(fmt::format("the input '{}' of {} is {}, but {}", arg.name, signature.name, dtype, why),
                       "Cast it first.");
}

/// What the caller says, else the first fixed input, else the op's default, else the first literal.
DType decide(const OpSignature& signature, const std::string& attr, const std::vector<Typing::Place>& places,
             std::span<const InputType> inputs, const Attrs& given)
{
    if (const auto* dtype = std::get_if<DType>(findIn(given, attr)))
        return *dtype;
    DType literal = DType::Invalid;
    for (size_t input = 0; input < places.size(); ++input) {
        if (places[input].arg->typeAttr != attr)
            continue;
        if (!inputs[input].isAdaptable)
            return inputs[input].dtype;
        literal = literal == DType::Invalid ? inputs[input].dtype : literal;
    }
    const auto declared = std::ranges::find(signature.attrs, attr, &AttrSignature::name);
    const bool hasDefault = declared != signature.attrs.end() && declared->defaultValue;
    const DType fallback = hasDefault ? std::get<DType>(*declared->defaultValue) : literal;
    return literal == DType::Invalid || (isInteger(fallback) && isInteger(literal)) ? fallback : literal;
}

void typeList(const ArgSignature& arg, Typing& typing, std::span<const InputType> inputs)
{
    std::vector<DType> dtypes;
    for (size_t input = 0; input < inputs.size(); ++input) {
        if (typing.places[input].arg == &arg)
            dtypes.push_back(inputs[input].dtype);
    }
    if (!arg.numberAttr.empty())
        typing.attrs.emplace_back(arg.numberAttr, std::ssize(dtypes));
    else
        typing.attrs.emplace_back(arg.typeListAttr, std::move(dtypes));
}

} // namespace

bool isList(const ArgSignature& arg)
{
    return !arg.numberAttr.empty() || !arg.typeListAttr.empty();
}

const Attr* findIn(const Attrs& attrs, std::string_view name)
{
    const auto found = std::ranges::find(attrs, name, &Attrs::value_type::first);
    return found == attrs.end() ? nullptr : &found->second;
}

Typing typeInputs(const OpSignature& signature, std::span<const InputType> inputs, const Attrs& given,
                  std::span<const int> listLengths)
{
    Typing typing{.places = layOut(signature, static_cast<int>(inputs.size()), listLengths)};
    for (const ArgSignature& arg : signature.inputs) {
        if (isList(arg))
            typeList(arg, typing, inputs);
        if (arg.typeAttr.empty() || findIn(typing.attrs, arg.typeAttr))
            continue;
        if (const DType dtype = decide(signature, arg.typeAttr, typing.places, inputs, given); dtype != DType::Invalid)
            typing.attrs.emplace_back(arg.typeAttr, dtype);
    }
    for (size_t input = 0; input < inputs.size(); ++input) {
        Typing::Place& place = typing.places[input];
        const auto [dtype, isAdaptable] = inputs[input];
        if (!place.arg->typeListAttr.empty())
            place.dtype = dtype;
        else if (const auto* shared = std::get_if<DType>(findIn(typing.attrs, place.arg->typeAttr)))
            place.dtype = *shared;
        if (dtype == place.dtype || dtype == DType::Invalid
            || (isAdaptable && isNumeric(dtype) && isNumeric(place.dtype)))
            continue;
        const bool isFixed = place.arg->typeAttr.empty() || findIn(given, place.arg->typeAttr);
        mismatch(signature, *place.arg, dtype,
                 fmt::format(fmt::runtime(isFixed ? "must be {}" : "must match the other inputs' {}"), place.dtype));
    }
    return typing;
}

} // namespace gs::build
