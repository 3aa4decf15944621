#include "tests/fuzz/mutation.h"

#include "engine/io/models/messages.h"
#include "engine/ops/registry.h"
#include "tests/engine/choices.h"

#include <google/protobuf/reflection.h>

namespace gs::fuzz {
namespace {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// A field, or one item of a repeated field.
struct Place {
    Message* message;
    const Field* field;
    int index;

    const auto& access() const { return *message->GetReflection(); }
    Message& child() const
    {
        return index < 0 ? *access().MutableMessage(message, field)
                         : *access().MutableRepeatedMessage(message, field, index);
    }
    std::string text() const
    {
        return index < 0 ? access().GetString(*message, field) : access().GetRepeatedString(*message, field, index);
    }
    template <class T>
    void set(T value, auto setSingle) const
    {
        if (!field->is_repeated())
            (access().*setSingle)(message, field, value);
        else if (const auto list = access().template GetMutableRepeatedFieldRef<T>(message, field); index < 0)
            list.Add(value);
        else
            list.Set(index, value);
    }
};

void collectPlaces(Message& message, std::vector<Place>& places)
{
    std::vector<const Field*> fields;
    message.GetReflection()->ListFields(message, &fields);
    for (const Field* field : fields) {
        constexpr int mostNumbers = 8;
        const bool isMessage = field->cpp_type() == Field::CPPTYPE_MESSAGE;
        const int size = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 0;
        for (int index = field->is_repeated() ? 0 : -1; index < size && (isMessage || index < mostNumbers); ++index) {
            places.push_back({&message, field, index});
            if (isMessage)
                collectPlaces(places.back().child(), places);
        }
    }
}

class FieldChange {
public:
    FieldChange(Message& root, std::mt19937& random)
        : m_random(random)
        , m_choices(random)
    {
        collectPlaces(root, m_places);
        m_place = m_places.empty() ? Place{&root} : m_choices.among(m_places);
        if (const auto* type = m_place.message->GetDescriptor(); !m_place.field || m_choices.below(8) == 0)
            m_place = {m_place.message, type->field(static_cast<int>(m_choices.below(type->field_count()))), -1};
    }

    void apply()
    {
        using Access = google::protobuf::Reflection;
        if (m_choices.below(8) == 0)
            return remove();
        const int64_t number = m_choices.oddNumber();
        switch (m_place.field->cpp_type()) {
        case Field::CPPTYPE_MESSAGE:
            return copyAnotherMessage();
        case Field::CPPTYPE_STRING:
            return m_place.set(otherText(), &Access::SetString);
        case Field::CPPTYPE_ENUM:
            return m_place.set(static_cast<int>(m_choices.below(26)), &Access::SetEnumValue);
        case Field::CPPTYPE_BOOL:
            return m_place.set(number % 2 == 0, &Access::SetBool);
        case Field::CPPTYPE_FLOAT:
            return m_place.set(number == 9 ? NAN : static_cast<float>(number), &Access::SetFloat);
        case Field::CPPTYPE_DOUBLE:
            return m_place.set(static_cast<double>(number), &Access::SetDouble);
        case Field::CPPTYPE_INT32:
            return m_place.set(static_cast<int32_t>(number), &Access::SetInt32);
        case Field::CPPTYPE_UINT32:
            return m_place.set(static_cast<uint32_t>(number), &Access::SetUInt32);
        case Field::CPPTYPE_INT64:
            return m_place.set(number, &Access::SetInt64);
        case Field::CPPTYPE_UINT64:
            return m_place.set(static_cast<uint64_t>(number), &Access::SetUInt64);
        }
    }

private:
    void remove() const
    {
        const auto& [message, field, index] = m_place;
        if (index < 0)
            return m_place.access().ClearField(message, field);
        m_place.access().SwapElements(message, field, index, m_place.access().FieldSize(*message, field) - 1);
        m_place.access().RemoveLast(message, field);
    }

    /// Another place that holds the same field, or any of the same type.
    std::optional<Place> relative(bool sameField)
    {
        std::vector<Place> relatives;
        std::ranges::copy_if(m_places, std::back_inserter(relatives), [&](const Place& other) {
            return sameField ? other.field == m_place.field : other.field->cpp_type() == m_place.field->cpp_type();
        });
        return relatives.empty() ? std::nullopt : std::optional(m_choices.among(relatives));
    }

    void copyAnotherMessage()
    {
        const std::optional<Place> source = relative(true);
        const std::string bytes = source ? source->child().SerializePartialAsString() : "";
        const bool adds = m_place.field->is_repeated() && (m_place.index < 0 || m_choices.below(2) == 0);
        parseBinary(bytes, adds ? *m_place.access().AddMessage(m_place.message, m_place.field) : m_place.child());
    }

    std::string otherText()
    {
        static const std::vector<const Op*> ops = opRegistry().all();
        constexpr const char* flowOps[] = {"Switch",   "Merge",    "Enter",     "Exit",           "NextIteration",
                                           "LoopCond", "RefMerge", "RefSwitch", "RefEnter",       "_SwitchN",
                                           "While",    "If",       "Case",      "PartitionedCall"};
        const size_t change = m_choices.below(6);
        if (m_place.field->name() == "op" && change < 4)
            return change == 0 ? m_choices.among(flowOps) : std::string(m_choices.among(ops)->name);
        const std::optional<Place> source = relative(change % 2 == 0);
        const std::string text = source ? source->text() : "";
        if (change == 4)
            return withBytesChanged(m_place.index < 0 && m_place.field->is_repeated() ? text : m_place.text(),
                                    m_random);
        return change == 3 ? '^' + text : change == 5 ? text + ":1" : text;
    }

    std::mt19937& m_random;
    Choices m_choices;
    std::vector<Place> m_places;
    Place m_place;
};

} // namespace

std::string withBytesChanged(std::string bytes, std::mt19937& random)
{
    Choices choices(random);
    for (size_t changes = 1 + choices.below(3); changes > 0; --changes) {
        const size_t at = choices.below(bytes.size() + 1);
        const size_t change = choices.below(8);
        const int64_t number = choices.oddNumber();
        if (change == 0)
            bytes.resize(at);
        else if (change == 1)
            bytes.insert(at, bytes.substr(choices.below(bytes.size() + 1), choices.below(40)));
        else if (change == 2)
            bytes.erase(at, choices.below(8));
        else if (change == 3)
            bytes.replace(at, 1, std::to_string(number));
        else if (change == 4)
            bytes.replace(at, 4, reinterpret_cast<const char*>(&number), 4);
        else
            bytes.replace(at, 1, 1, static_cast<char>(choices.below(change == 5 ? 256 : 128)));
    }
    return bytes;
}

std::string withFieldsChanged(std::string_view bytes, const Message& prototype, std::mt19937& random)
{
    const google::protobuf::LogSilencer silencer;
    const std::unique_ptr<Message> message(prototype.New());
    parseBinary(bytes, *message);
    for (size_t changes = 1 + random() % 3; changes > 0; --changes)
        FieldChange(*message, random).apply();
    return message->SerializePartialAsString();
}

} // namespace gs::fuzz
