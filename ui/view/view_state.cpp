#include "ui/view/view_state.h"

#include <QJsonArray>

namespace gs::picture {
namespace {

constexpr const char* traceNames[] = {"none", "upstream", "downstream", "between"};

/// Visits each field with its key, so that reading and writing cannot drift apart.
template <class State, class Archive>
void visitFields(State& state, Archive&& archive)
{
    archive("embedConstants", state.simplifications.embedsConstants);
    archive("hidePlumbing", state.simplifications.hidesPlumbing);
    archive("moveAside", state.simplifications.movesAside);
    archive("cutHubs", state.simplifications.cutsHubs);
    archive("foldRepeats", state.simplifications.foldsRepeats);
    archive("mergeWrappers", state.simplifications.mergesWrappers);
    archive("shown", state.simplifications.shownNodes);
    archive("wired", state.simplifications.wiredNodes);
    archive("aside", state.simplifications.isAside);
    archive("open", state.isOpen);
    archive("trace", state.trace.kind, traceNames);
    archive("traceFirst", state.trace.first);
    archive("traceSecond", state.trace.second);
    archive("colouring", state.colouring, colouringNames);
    archive("leftToRight", state.isLeftToRight);
    archive("showShapes", state.showsShapes);
    archive("showNames", state.showsNames);
    archive("showAsides", state.showsAsides);
}

struct Writer {
    QJsonObject& json;

    void operator()(const char* key, bool value) { json[key] = value; }
    void operator()(const char* key, const std::string& value) { json[key] = QString::fromStdString(value); }
    void operator()(const char* key, const std::set<std::string>& names)
    {
        QJsonArray array;
        for (const std::string& name : names)
            array << QString::fromStdString(name);
        json[key] = array;
    }
    void operator()(const char* key, const std::map<std::string, bool>& choices)
    {
        QJsonObject object;
        for (const auto& [name, value] : choices)
            object[QString::fromStdString(name)] = value;
        json[key] = object;
    }
    template <class Enum>
    void operator()(const char* key, Enum value, std::span<const char* const> names)
    {
        json[key] = names[static_cast<int>(value)];
    }
};

struct Reader {
    const QJsonObject& json;

    void operator()(const char* key, bool& value) { value = json[key].toBool(value); }
    void operator()(const char* key, std::string& value) { value = json[key].toString().toStdString(); }
    void operator()(const char* key, std::set<std::string>& names)
    {
        for (const QJsonValue name : json[key].toArray())
            names.insert(name.toString().toStdString());
    }
    void operator()(const char* key, std::map<std::string, bool>& choices)
    {
        const QJsonObject object = json[key].toObject();
        for (auto entry = object.begin(); entry != object.end(); ++entry)
            choices[entry.key().toStdString()] = entry->toBool();
    }
    template <class Enum>
    void operator()(const char* key, Enum& value, std::span<const char* const> names)
    {
        if (const auto found = std::find(names.begin(), names.end(), json[key].toString()); found != names.end())
            value = static_cast<Enum>(found - names.begin());
    }
};

} // namespace

QJsonObject ViewState::toJson() const
{
    QJsonObject json;
    visitFields(*this, Writer{json});
    return json;
}

ViewState ViewState::fromJson(const QJsonObject& json)
{
    ViewState state;
    visitFields(state, Reader{json});
    return state;
}

} // namespace gs::picture
