#pragma once

#include <QDockWidget>
#include <QMainWindow>

namespace gs {

/// The panels around the picture. Each is built when it is first seen.
class Docks : public QObject {
public:
    enum class Place { LeftTop, LeftBottom, Right, Bottom };
    struct Entry {
        QString name;
        Place place;
        std::function<QWidget*()> build;
        bool isTall = false; ///< Its place is made higher when it is first seen.
    };

    /// The first entry of each place starts in front.
    Docks(QMainWindow& window, std::vector<Entry> entries);

    /// Builds the panel if that has not been done.
    QWidget* panel(const QString& name);
    /// Opens it, brings it to the front and returns it.
    QWidget* bringUp(const QString& name);
    /// Brings it to the front, unless the user has closed it.
    void raise(const QString& name);
    /// Makes its place at least this large.
    void enlarge(const QString& name, QSize size);
    /// Undoes that, if it was done.
    void shrinkBack(const QString& name);
    /// While there is nothing to show, all are put away. They come back as they were.
    void setAvailable(bool isAvailable);
    void fillMenu(QMenu& menu);
    void saveArrangement() const;
    /// Deletes them all, for a window that is going away.
    void clear();

private:
    void arrange();
    void resize(const QString& name, QSize size);
    void updateTitleBars();

    QMainWindow& m_window;
    std::vector<Entry> m_entries;
    std::map<QString, QDockWidget*> m_docks;
    std::map<QString, QWidget*> m_panels;
    std::map<QString, QSize> m_usualSizes; ///< Of those that have been enlarged.
    QList<QAction*> m_actions;
    QAction* m_rearrange;
    QByteArray m_arrangement;
    bool m_isAvailable = false;
};

} // namespace gs
