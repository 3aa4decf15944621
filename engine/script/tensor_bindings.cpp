// Arrays, op signatures and attributes.

#include "engine/ops/registry.h"
#include "engine/script/bindings.h"
#include "engine/tensor/cast.h"

namespace pybind11::detail {

gs::Shape type_caster<gs::Shape>::fromPlain(const PlainShape& sizes)
{
    if (!sizes)
        return gs::Shape::unknown();
    gs::Shape shape;
    for (const std::optional<int64_t>& size : *sizes)
        shape.append(size.value_or(gs::unknownDim));
    return shape;
}

PlainShape type_caster<gs::Shape>::toPlain(const gs::Shape& shape)
{
    if (!shape.hasRank())
        return std::nullopt;
    PlainShape sizes(std::in_place);
    for (const int64_t size : shape)
        sizes->push_back(size == gs::unknownDim ? std::nullopt : std::optional(size));
    return sizes;
}

} // namespace pybind11::detail

namespace gs::script {
namespace {

/// `elements` is a list of bytes for strings, and otherwise a contiguous buffer.
Tensor arrayOf(DType dtype, const Shape& shape, const py::object& elements)
{
    if (dtype == DType::String)
        return Tensor::from(elements.cast<std::vector<std::string>>()).reshaped(shape);
    require(isNumeric(dtype), "a tensor of {} cannot be made from Python's values", dtype);
    Tensor array(dtype, shape);
    const py::buffer_info source = py::buffer(elements).request();
    require(source.size * source.itemsize == array.byteSize() && PyBuffer_IsContiguous(source.view(), 'C'),
            "the elements do not fit {} {}", dtype, shape);
    std::memcpy(array.mutableBytes(), source.ptr, array.byteSize());
    return array;
}

py::object elementsOf(const Tensor& array)
{
    if (array.dtype() != DType::String) {
        require(isNumeric(array.dtype()), "a tensor of {} has no NumPy value", array.dtype());
        return py::bytearray(array.elements<char>(), array.byteSize());
    }
    py::list strings;
    for (const std::string& text : array.values<std::string>())
        strings.append(py::bytes(text));
    return strings;
}

py::object signatureOf(std::string_view op)
{
    const OpSignature* signature = findSignature(op);
    if (!signature)
        return py::none();
    const auto described = [](const std::vector<ArgSignature>& args) {
        py::list list;
        for (const ArgSignature& arg : args)
            list.append(py::make_tuple(arg.name, arg.type, arg.typeAttr, arg.numberAttr, arg.typeListAttr, arg.isRef));
        return list;
    };
    py::list attrs;
    for (const AttrSignature& attr : signature->attrs) {
        const DType* usualType = attr.defaultValue ? std::get_if<DType>(&*attr.defaultValue) : nullptr;
        attrs.append(py::make_tuple(attr.name, attr.type, attr.defaultValue.has_value(),
                                    usualType ? *usualType : DType::Invalid));
    }
    return py::make_tuple(described(signature->inputs), described(signature->outputs), attrs, signature->isStateful);
}

template <class T>
Attr attrOf(const py::handle& value, bool isList)
{
    return isList ? Attr(value.cast<std::vector<T>>()) : Attr(value.cast<T>());
}

Attr functionAttr(const py::handle& name, bool isList)
{
    require(!isList, "a script cannot set a list of functions");
    return FunctionName{name.cast<std::string>()};
}

Attr attrOfType(std::string_view op, const AttrSignature& attr, const py::handle& value)
{
    static const std::map<std::string_view, Attr (*)(const py::handle&, bool)> converters = {
        {"int", attrOf<int64_t>}, {"float", attrOf<float>}, {"bool", attrOf<bool>},     {"string", attrOf<std::string>},
        {"type", attrOf<DType>},  {"shape", attrOf<Shape>}, {"tensor", attrOf<Tensor>}, {"func", functionAttr}};
    const bool isList = attr.type.starts_with("list(");
    const auto convert = converters.at(isList ? attr.type.substr(5, attr.type.size() - 6) : attr.type);
    try {
        return convert(value, isList);
    } catch (const py::cast_error&) {
        throw build::TypeMismatch(
            fmt::format("{} expects {} for {}, but got {}", op, attr.type, attr.name, std::string(py::repr(value))));
    }
}

} // namespace

build::Attrs attrsFor(std::string_view op, const py::dict& values)
{
    const OpSignature* signature = findSignature(op);
    require(signature != nullptr, "TensorFlow has no op named {}", op);
    build::Attrs attrs;
    for (const auto& [key, value] : values) {
        auto name = key.cast<std::string>();
        const auto attr = std::ranges::find(signature->attrs, name, &AttrSignature::name);
        const bool isDeclared = attr != signature->attrs.end();
        require(isDeclared || name.starts_with('_'), "{} has no attribute {}", op, name);
        attrs.emplace_back(name, attrOfType(op, isDeclared ? *attr : AttrSignature{name, "string"}, value));
    }
    return attrs;
}

void bindTensors(py::module_& module)
{
    py::class_<Tensor>(module, "Array")
        .def(py::init(&arrayOf))
        .def_property_readonly("dtype", &Tensor::dtype)
        .def_property_readonly("shape", &Tensor::shape)
        .def_property_readonly("size", &Tensor::size)
        .def("elements", elementsOf)
        .def("cast", [](const Tensor& array, DType dtype) { return cast(array, dtype); });
    module.def("signature", signatureOf);
}

} // namespace gs::script
