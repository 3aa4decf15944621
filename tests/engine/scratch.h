#pragma once

#include "engine/io/files.h"
#include "engine/tensor/error.h"

#include <QTemporaryDir>
#include <QTest>

namespace gs {

/// A folder that lasts as long as one test.
class Scratch {
public:
    std::filesystem::path operator/(const std::filesystem::path& name) const
    {
        return m_folder.path().toStdString() / name;
    }

    std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const
    {
        std::filesystem::create_directories((*this / name).parent_path());
        writeFileAtomically(*this / name, contents);
        return *this / name;
    }

private:
    QTemporaryDir m_folder;
};

/// The message of the Error that the action throws, or "no error".
inline QString messageOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace gs

#define VERIFY_REFUSED(expression, part)                                                                               \
    do {                                                                                                               \
        const QString message = gs::messageOf([&] { expression; });                                                    \
        QVERIFY2(message.contains(part), qPrintable(message));                                                         \
    } while (false)
