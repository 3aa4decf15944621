#pragma once

#include "engine/run/request.h"

#include <QString>

namespace gs {

/// A small graph that is bundled with the program.
struct Example {
    QString name;
    QString title;
    QString icon;
    QString description;
    QString tip; ///< What to try first.
    RunOptions run;
    QStringList files; ///< In resources/examples, the model first. None means NAME.pbtxt.
    QString labels; ///< Which of them names the classes.
};

const std::vector<Example>& examples();
/// Throws, listing the names, if there is none such.
const Example& findExample(const QString& name);

/// Copies its files to the user's cache, so that it is a model like any other, and returns the model's.
std::filesystem::path unpackExample(const Example& example);

} // namespace gs
