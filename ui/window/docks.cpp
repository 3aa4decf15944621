#include "ui/window/docks.h"

#include "ui/base/controls.h"

namespace gs {
namespace {

constexpr const char* arrangementKey = "window/arrangement";

void giveFocusTo(QWidget& panel)
{
    const auto children = panel.findChildren<QWidget*>();
    const auto first = std::ranges::find_if(children, [](const QWidget* child) {
        return child->isVisible() && child->isEnabled() && child->focusPolicy() & Qt::TabFocus;
    });
    const bool takesItself = panel.focusProxy() || panel.focusPolicy() != Qt::NoFocus || first == children.end();
    (takesItself ? &panel : *first)->setFocus(Qt::ShortcutFocusReason);
}

} // namespace

Docks::Docks(QMainWindow& window, std::vector<Entry> entries)
    : m_window(window)
    , m_entries(std::move(entries))
    , m_rearrange(new QAction("&Move and Close Panels", this))
    , m_arrangement(QSettings().value(arrangementKey).toByteArray())
{
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    m_rearrange->setCheckable(true);
    connect(m_rearrange, &QAction::toggled, this, &Docks::updateTitleBars);
    for (const Entry& entry : m_entries) {
        auto* dock = m_docks[entry.name] = new QDockWidget(entry.name, &window);
        dock->setObjectName(entry.name + " panel");
        dock->setWidget(new QWidget);
        dock->widget()->setMinimumSize(200, 90);
        columnIn(dock->widget())->setSizeConstraint(QLayout::SetNoConstraint);
        dock->hide();
        // Qt leaves a panel behind another's tab "visible", so it is hidden here, to spare it work.
        connect(dock, &QDockWidget::visibilityChanged, this,
                [this, dock, name = entry.name, isTall = entry.isTall](bool isSeen) {
                    if (const int wanted = m_window.height() * 36 / 100; isSeen && isTall && !m_panels.contains(name))
                        QTimer::singleShot(0, dock, [=, this] {
                            m_window.resizeDocks({dock}, {std::max(dock->height(), wanted)}, Qt::Vertical);
                        });
                    if (isSeen || m_panels.contains(name))
                        panel(name)->setVisible(isSeen);
                });
        const auto later = [this] { QTimer::singleShot(0, this, &Docks::updateTitleBars); };
        connect(dock, &QDockWidget::dockLocationChanged, this, later);
        connect(dock->toggleViewAction(), &QAction::toggled, this, later);
    }
}

void Docks::clear()
{
    for (const auto& entry : std::exchange(m_docks, {})) {
        entry.second->disconnect(this);
        delete entry.second;
    }
}

QWidget* Docks::panel(const QString& name)
{
    if (!m_panels.contains(name)) {
        QWidget* built = m_panels[name] = std::ranges::find(m_entries, name, &Entry::name)->build();
        m_docks.at(name)->widget()->layout()->addWidget(built);
        built->hide();
    }
    return m_panels.at(name);
}

QWidget* Docks::bringUp(const QString& name)
{
    m_docks.at(name)->show();
    m_window.layout()->activate();
    raise(name);
    panel(name)->show();
    return panel(name);
}

void Docks::raise(const QString& name)
{
    if (QDockWidget* dock = m_docks.at(name); !dock->isHidden() && !dock->isFloating())
        dock->raise();
}

void Docks::enlarge(const QString& name, QSize size)
{
    const QSize now = m_docks.at(name)->size();
    m_usualSizes.try_emplace(name, now);
    resize(name, size.expandedTo(now));
}

void Docks::shrinkBack(const QString& name)
{
    if (const auto usual = m_usualSizes.extract(name))
        resize(name, usual.mapped());
}

void Docks::resize(const QString& name, QSize size)
{
    // Only the one in front can be resized.
    QList<QDockWidget*> place = m_window.tabifiedDockWidgets(m_docks.at(name));
    place << m_docks.at(name);
    m_window.resizeDocks(place, QList<int>(place.size(), size.width()), Qt::Horizontal);
    m_window.resizeDocks(place, QList<int>(place.size(), size.height()), Qt::Vertical);
}

void Docks::setAvailable(bool isAvailable)
{
    if (std::exchange(m_isAvailable, isAvailable) == isAvailable)
        return;
    for (QAction* action : m_actions)
        action->setEnabled(isAvailable);
    if (!isAvailable) {
        m_arrangement = m_window.saveState();
        for (const auto& entry : m_docks)
            entry.second->hide();
        return;
    }
    arrange();
    m_window.restoreState(m_arrangement);
    updateTitleBars();
}

void Docks::arrange()
{
    std::map<Place, QDockWidget*> fronts;
    for (const Entry& entry : m_entries) {
        QDockWidget* dock = m_docks.at(entry.name);
        dock->setFloating(false);
        if (fronts.try_emplace(entry.place, dock).second) {
            m_window.addDockWidget(entry.place == Place::Right        ? Qt::RightDockWidgetArea
                                       : entry.place == Place::Bottom ? Qt::BottomDockWidgetArea
                                                                      : Qt::LeftDockWidgetArea,
                                   dock);
        } else {
            m_window.tabifyDockWidget(fronts.at(entry.place), dock);
        }
    }
    for (const Entry& entry : m_entries)
        m_docks.at(entry.name)->show();
    for (const auto& front : fronts)
        front.second->raise();
    const int height = m_window.height();
    m_window.resizeDocks({fronts[Place::LeftTop], fronts[Place::Right]},
                         {std::clamp(m_window.width() / 5, 264, 320), std::clamp(m_window.width() / 4, 356, 460)},
                         Qt::Horizontal);
    m_window.resizeDocks({fronts[Place::LeftTop], fronts[Place::LeftBottom], fronts[Place::Bottom]},
                         {height * 52 / 100, height * 28 / 100, height * 22 / 100}, Qt::Vertical);
}

void Docks::updateTitleBars()
{
    for (QTabBar* tabs : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
        tabs->setAccessibleName("Panels");
    // A tab names its panel already, so a title bar is needed only to take hold of it.
    for (const auto& [name, dock] : m_docks) {
        const bool hasTab =
            std::ranges::any_of(m_window.tabifiedDockWidgets(dock), [](QWidget* other) { return !other->isHidden(); });
        const bool isBare = hasTab && !dock->isFloating() && !m_rearrange->isChecked();
        if (QWidget* blank = dock->titleBarWidget(); isBare != (blank != nullptr)) {
            dock->setTitleBarWidget(isBare ? new QWidget : nullptr);
            delete blank;
        }
    }
}

void Docks::fillMenu(QMenu& menu)
{
    for (const Entry& entry : m_entries) {
        QAction* action = menu.addAction(entry.name, this, [this, name = entry.name] { giveFocusTo(*bringUp(name)); });
        action->setObjectName("show" + entry.name);
        if (m_actions.size() < 10)
            action->setShortcut(QString("Alt+%1").arg((m_actions.size() + 1) % 10));
        m_actions << action;
    }
    menu.addSeparator();
    menu.addAction(m_rearrange);
    m_actions << m_rearrange << menu.addAction("&Reset the Panels", this, &Docks::arrange);
    for (QAction* action : m_actions)
        action->setEnabled(m_isAvailable);
}

void Docks::saveArrangement() const
{
    QSettings().setValue(arrangementKey, m_isAvailable ? m_window.saveState() : m_arrangement);
}

} // namespace gs
