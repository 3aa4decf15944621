#include "ui/window/appearance.h"

#include "ui/theme/theme.h"
#include "ui/window/flat_style.h"

#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QDBusVariant>

namespace gs {
namespace {

constexpr const char* choiceKey = "theme/choice";
/// The portal's last answer, so that the next start need not wait for it.
constexpr const char* desktopKey = "theme/desktop";

constexpr const char* portal = "org.freedesktop.portal.Desktop";
constexpr const char* portalPath = "/org/freedesktop/portal/desktop";
constexpr const char* portalSettings = "org.freedesktop.portal.Settings";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* schemeKey = "color-scheme";
enum Scheme { NoPreference, Dark, Light };

} // namespace

Appearance::Appearance()
    : m_isPlatformDark(Theme::of(QApplication::palette()).isDark)
    , m_choice(QSettings().value(choiceKey).toInt())
    , m_desktopScheme(QSettings().value(desktopKey).toInt())
{
    m_writer.setMaxThreadCount(1);
    QApplication::setStyle(new FlatStyle);
    apply();
}

void Appearance::apply() const
{
    const int scheme = m_choice == NoPreference ? m_desktopScheme : m_choice;
    const bool isDark = scheme == NoPreference ? m_isPlatformDark : scheme == Dark;
    const QPalette palette = (isDark ? Theme::dark() : Theme::light()).palette();
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void Appearance::remember()
{
    m_writer.start([choice = m_choice, desktopScheme = m_desktopScheme] {
        QSettings settings;
        settings.setValue(choiceKey, choice);
        settings.setValue(desktopKey, desktopScheme);
    });
}

void Appearance::followDesktop()
{
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, portalPath, portalSettings, "SettingChanged", this,
                SLOT(onSettingChanged(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(portal, portalPath, portalSettings, "Read");
    question << appearanceGroup << schemeKey;
    connect(new QDBusPendingCallWatcher(bus.asyncCall(question), this), &QDBusPendingCallWatcher::finished, this,
            [this](QDBusPendingCallWatcher* call) {
                // Read wraps its answer twice.
                if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
                    onSettingChanged(appearanceGroup, schemeKey, reply.value().variant().value<QDBusVariant>());
            });
}

void Appearance::onSettingChanged(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == appearanceGroup && key == schemeKey) {
        m_desktopScheme = value.variant().toInt();
        remember();
        apply();
    }
}

void Appearance::fillMenu(QMenu& menu)
{
    auto* group = new QActionGroup(&menu);
    for (const auto& [scheme, text] : {std::pair{NoPreference, "As the &System"}, {Light, "&Light"}, {Dark, "&Dark"}}) {
        QAction* action = menu.addAction(text, this, [this, scheme = scheme] {
            m_choice = scheme;
            remember();
            apply();
        });
        action->setObjectName(std::array{"systemTheme", "darkTheme", "lightTheme"}[scheme]);
        action->setCheckable(true);
        action->setChecked(m_choice == scheme);
        group->addAction(action);
    }
}

} // namespace gs
