#pragma once

#include <QJsonObject>

#include <map>
#include <set>
#include <string>

namespace gs::picture {

/// What is folded away. Each can be switched off, or undone for single nodes and scopes.
struct Simplifications {
    bool embedsConstants = true; ///< Constants and variables become rows of their consumers.
    bool hidesPlumbing = true; ///< Enter, Switch, Exit, arguments and unnamed Identities.
    bool movesAside = true; ///< Savers, initializers, summaries, gradients and optimizers.
    bool cutsHubs = true;
    bool foldsRepeats = true; ///< Numbered blocks and series.
    bool mergesWrappers = true; ///< Scopes that hold only one thing.

    std::set<std::string> shownNodes; ///< Paths that get a card of their own whatever the above say.
    std::set<std::string> wiredNodes; ///< Nodes, and scopes with a last slash, that keep all their edges.
    std::map<std::string, bool> isAside; ///< The user's own choices, named likewise.

    bool operator==(const Simplifications&) const = default;
};

enum class TraceKind : uint8_t { None, Upstream, Downstream, Between };

/// Only what feeds something, is fed by it, or lies between two things. These are given by Outline::keyOf().
struct Trace {
    TraceKind kind = TraceKind::None;
    std::string first;
    std::string second;

    bool operator==(const Trace&) const = default;
};

enum class Colouring : uint8_t { Category, Device, DType, Structure, Parameters, Flops };
inline constexpr const char* colouringNames[] = {"category", "device", "dtype", "structure", "parameters", "flops"};

/// All that decides the picture of a model.
struct ViewState {
    Simplifications simplifications;
    std::map<std::string, bool> isOpen; ///< By Outline::keyOf(), where it differs from the first view.
    Trace trace;
    Colouring colouring = Colouring::Category;
    bool isLeftToRight = false;
    bool showsShapes = true;
    bool showsNames = true;
    bool showsAsides = true;

    bool operator==(const ViewState&) const = default;

    QJsonObject toJson() const;
    /// Whatever is missing or wrong takes its default.
    static ViewState fromJson(const QJsonObject& json);
};

} // namespace gs::picture
