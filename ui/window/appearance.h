#pragma once

#include <QObject>

class QDBusVariant;
class QMenu;

namespace gs {

/// Gives the application its style, and the light or dark theme that the user or the desktop has chosen.
class Appearance : public QObject {
    Q_OBJECT

public:
    Appearance();

    /// Asks the desktop's settings portal, now and whenever that changes. Qt does not before 6.5.
    void followDesktop();
    void fillMenu(QMenu& menu);

private slots:
    void onSettingChanged(const QString& group, const QString& key, const QDBusVariant& value);

private:
    void apply() const;

    bool m_isPlatformDark;
};

} // namespace gs
