#pragma once

#include <QByteArray>

#include <array>
#include <optional>

namespace gs {

/// What Qt needs in order to draw without a display. Application is QGuiApplication, or QApplication for widgets.
template <class Application>
class OffscreenApplication {
public:
    OffscreenApplication()
    {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        m_application.emplace(m_count, m_arguments.data());
    }

private:
    int m_count = 1;
    std::string m_name = "graphstep";
    std::array<char*, 2> m_arguments{m_name.data(), nullptr};
    std::optional<Application> m_application;
};

} // namespace gs
