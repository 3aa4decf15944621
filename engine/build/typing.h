#pragma once

#include "engine/build/operation.h"

namespace gs::build {

/// What is known of an input when its op is typed.
struct InputType {
    DType dtype = DType::Invalid;
    bool isAdaptable = false; ///< It can take another dtype, so the other inputs decide.
};

/// How a flat list of inputs fits a signature.
struct Typing {
    struct Place {
        const ArgSignature* arg;
        int position; ///< Within a list argument; otherwise -1.
        DType dtype;
    };

    std::vector<Place> places; ///< One for each input.
    Attrs attrs; ///< The dtypes and list lengths that follow from the inputs.
};

/// Throws a TypeMismatch where dtypes disagree with each other, the signature or `given`.
Typing typeInputs(const OpSignature& signature, std::span<const InputType> inputs, const Attrs& given,
                  std::span<const int> listLengths = {});

bool isList(const ArgSignature& arg);
const Attr* findIn(const Attrs& attrs, std::string_view name);

} // namespace gs::build
