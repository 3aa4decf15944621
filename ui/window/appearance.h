#pragma once

#include <QThreadPool>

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
    void remember();

    bool m_isPlatformDark;
    int m_choice;
    int m_desktopScheme;
    QThreadPool m_writer; ///< Of one thread, since QSettings waits for the disk.
};

} // namespace gs
