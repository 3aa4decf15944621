// Protobuf messages by reflection, so that scripts need no protobuf package.

#include "engine/io/models/messages.h"
#include "engine/script/bindings.h"
#include "proto/event.pb.h"

#include <google/protobuf/text_format.h>

namespace gs::script {
namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

MessageRef messageNamed(const std::string& type)
{
    // Naming one of the messages is what links their file in.
    const auto* descriptor =
        tensorflow::Event::descriptor()->file()->pool()->FindMessageTypeByName("tensorflow." + type);
    require(descriptor != nullptr, "there is no message type {}", type);
    return copyOf(*google::protobuf::MessageFactory::generated_factory()->GetPrototype(descriptor));
}

const Field* fieldOf(const MessageRef& self, const std::string& name)
{
    const Field* field = self.message->GetDescriptor()->FindFieldByName(name);
    if (!field)
        throw py::attribute_error(fmt::format("{} has no field {}", self.message->GetDescriptor()->name(), name));
    return field;
}

/// `index` is negative for a field that is not repeated.
py::object scalarOf(const Message& message, const Field* field, int index)
{
    const auto* access = message.GetReflection();
#define GS_GET(Type) (index < 0 ? access->Get##Type(message, field) : access->GetRepeated##Type(message, field, index))
    switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
        return py::cast(GS_GET(Int32));
    case Field::CPPTYPE_INT64:
        return py::cast(GS_GET(Int64));
    case Field::CPPTYPE_UINT32:
        return py::cast(GS_GET(UInt32));
    case Field::CPPTYPE_UINT64:
        return py::cast(GS_GET(UInt64));
    case Field::CPPTYPE_FLOAT:
        return py::cast(GS_GET(Float));
    case Field::CPPTYPE_DOUBLE:
        return py::cast(GS_GET(Double));
    case Field::CPPTYPE_BOOL:
        return py::cast(GS_GET(Bool));
    case Field::CPPTYPE_ENUM:
        return py::cast(GS_GET(EnumValue));
    default:
        return field->type() == Field::TYPE_BYTES ? py::object(py::bytes(GS_GET(String))) : py::cast(GS_GET(String));
    }
#undef GS_GET
}

/// Python is given copies of the parts, so nothing that it holds can dangle.
py::object elementOf(const Message& message, const Field* field, int index)
{
    if (!field->message_type())
        return scalarOf(message, field, index);
    const auto* access = message.GetReflection();
    return py::cast(
        copyOf(index < 0 ? access->GetMessage(message, field) : access->GetRepeatedMessage(message, field, index)));
}

py::object valueOf(const MessageRef& self, const std::string& name)
{
    const Field* field = fieldOf(self, name);
    if (!field->is_repeated())
        return elementOf(*self.message, field, -1);
    py::list elements;
    for (int index = 0; index < self.message->GetReflection()->FieldSize(*self.message, field); ++index)
        elements.append(elementOf(*self.message, field, index));
    return elements;
}

/// Sets a field, or appends to a repeated one.
void put(Message& message, const Field* field, const py::handle& value)
{
    const auto* access = message.GetReflection();
#define GS_PUT(Type, T)                                                                                                \
    (field->is_repeated() ? access->Add##Type(&message, field, value.cast<T>())                                        \
                          : access->Set##Type(&message, field, value.cast<T>()))
    switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
        return GS_PUT(Int32, int32_t);
    case Field::CPPTYPE_INT64:
        return GS_PUT(Int64, int64_t);
    case Field::CPPTYPE_UINT32:
        return GS_PUT(UInt32, uint32_t);
    case Field::CPPTYPE_UINT64:
        return GS_PUT(UInt64, uint64_t);
    case Field::CPPTYPE_FLOAT:
        return GS_PUT(Float, float);
    case Field::CPPTYPE_DOUBLE:
        return GS_PUT(Double, double);
    case Field::CPPTYPE_BOOL:
        return GS_PUT(Bool, bool);
    case Field::CPPTYPE_ENUM:
        return GS_PUT(EnumValue, int);
    case Field::CPPTYPE_STRING:
        return GS_PUT(String, std::string);
    case Field::CPPTYPE_MESSAGE:
        const Message& part = *value.cast<const MessageRef&>().message;
        require(part.GetDescriptor() == field->message_type(), "{} cannot hold a {}", field->name(),
                part.GetTypeName());
        (field->is_repeated() ? access->AddMessage(&message, field) : access->MutableMessage(&message, field))
            ->CopyFrom(part);
    }
#undef GS_PUT
}

void setField(const MessageRef& self, const std::string& name, const py::object& value)
{
    const Field* field = fieldOf(self, name);
    self.message->GetReflection()->ClearField(self.message.get(), field);
    if (!field->is_repeated() && !value.is_none())
        return put(*self.message, field, value);
    for (const py::handle element : value.is_none() ? py::list() : value)
        put(*self.message, field, element);
}

/// Whether it is a map, an empty element for a field of messages, and the group of which only one field is set.
py::tuple describeField(const MessageRef& self, const std::string& name)
{
    const Field* field = fieldOf(self, name);
    auto* factory = google::protobuf::MessageFactory::generated_factory();
    return py::make_tuple(field->is_map(),
                          field->message_type() ? py::cast(copyOf(*factory->GetPrototype(field->message_type())))
                                                : py::none(),
                          field->containing_oneof() ? field->containing_oneof()->name() : "");
}

std::vector<std::string> presentFields(const MessageRef& self)
{
    std::vector<const Field*> fields;
    self.message->GetReflection()->ListFields(*self.message, &fields);
    std::vector<std::string> names;
    for (const Field* field : fields)
        names.push_back(field->name());
    return names;
}

std::string textOf(const MessageRef& self)
{
    std::string text;
    google::protobuf::TextFormat::PrintToString(*self.message, &text);
    return text;
}

void parse(const MessageRef& self, std::string_view bytes, bool isText)
{
    if (isText)
        parseText(bytes, *self.message);
    else
        require(parseBinary(bytes, *self.message), "the bytes are not a {}", self.message->GetDescriptor()->name());
}

} // namespace

MessageRef copyOf(const Message& message)
{
    MessageRef copy{std::shared_ptr<Message>(message.New())};
    copy.message->CopyFrom(message);
    return copy;
}

void bindMessages(py::module_& module)
{
    py::class_<MessageRef>(module, "Message")
        .def(py::init(&messageNamed))
        .def("type_name", [](const MessageRef& self) { return self.message->GetDescriptor()->name(); })
        .def("copy", [](const MessageRef& self) { return copyOf(*self.message); })
        .def("get", valueOf)
        .def("set", setField)
        .def("describe", describeField)
        .def("present", presentFields)
        .def("text", textOf)
        .def("serialized", [](const MessageRef& self) { return py::bytes(self.message->SerializeAsString()); })
        .def("parse", parse)
        .def("as_array", [](const MessageRef& self) {
            return tensorFromProto(dynamic_cast<const tensorflow::TensorProto&>(*self.message));
        });
    module.def("tensor_message", [](const Tensor& array) {
        tensorflow::TensorProto proto;
        tensorToProto(array, proto);
        return copyOf(proto);
    });
}

} // namespace gs::script
