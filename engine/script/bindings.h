#pragma once

#include "engine/build/variables.h"
#include "engine/script/interpreter.h"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace google::protobuf {
class Message;
}

namespace gs::script {

namespace py = pybind11;

/// What Python knows as a Builder.
struct GraphBuilder : build::Builder {
    build::Variables variables{*this};
};

/// A protobuf message, or a part of one that keeps the whole alive.
struct MessageRef {
    std::shared_ptr<google::protobuf::Message> message;
};

MessageRef copyOf(const google::protobuf::Message& message);

/// Of the script that is running, or ran last.
const std::shared_ptr<Host>& currentHost();
/// The line of the script that the innermost of its frames is at, or 0.
int currentLine();

/// Python's values as the types that the op's signature gives them.
build::Attrs attrsFor(std::string_view op, const py::dict& values);

// Each adds its part to the module `_graphstep`, which python/_graphstep.pyi describes.
void bindTensors(py::module_& module);
void bindMessages(py::module_& module);
void bindFiles(py::module_& module);
void bindBuilder(py::module_& module);
void bindRuns(py::module_& module);

} // namespace gs::script

namespace pybind11::detail {

/// Makes a C++ type cross over as the plainer one that `Form` converts it to and from.
template <class T, class Plain, class Form>
struct plain_caster {
    PYBIND11_TYPE_CASTER(T, make_caster<Plain>::name);

    bool load(handle source, bool convert)
    {
        make_caster<Plain> plain;
        if (!plain.load(source, convert))
            return false;
        value = Form::fromPlain(cast_op<Plain>(std::move(plain)));
        return true;
    }
    static handle cast(const T& source, return_value_policy, handle parent)
    {
        return make_caster<Plain>::cast(Form::toPlain(source), return_value_policy::reference, parent);
    }
};

template <>
struct type_caster<gs::DType> : plain_caster<gs::DType, int, type_caster<gs::DType>> {
    static gs::DType fromPlain(int number) { return gs::dtypeFromProto(number); }
    static int toPlain(gs::DType dtype) { return static_cast<int>(dtype); }
};

using PlainShape = std::optional<std::vector<std::optional<int64_t>>>;

template <>
struct type_caster<gs::Shape> : plain_caster<gs::Shape, PlainShape, type_caster<gs::Shape>> {
    static gs::Shape fromPlain(const PlainShape& sizes);
    static PlainShape toPlain(const gs::Shape& shape);
};

using PlainValue = std::optional<std::pair<gs::build::Operation*, int>>;

template <>
struct type_caster<gs::build::Value> : plain_caster<gs::build::Value, PlainValue, type_caster<gs::build::Value>> {
    static gs::build::Value fromPlain(const PlainValue& plain)
    {
        return plain ? gs::build::Value{plain->first, plain->second} : gs::build::Value{};
    }
    static PlainValue toPlain(gs::build::Value source)
    {
        return source ? PlainValue({source.op, source.index}) : std::nullopt;
    }
};

} // namespace pybind11::detail
