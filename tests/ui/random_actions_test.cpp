#include "tests/ui/window_driver.h"
#include "ui/session/examples.h"

#include <random>

namespace gs {
namespace {

int settingOr(const char* variable, int usual)
{
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : usual;
}

/// Most of its actions do not wait for the one before, so loads, runs and layouts are cut short all the time.
class RandomUser : public WindowDriver {
public:
    explicit RandomUser(int seed)
        : m_random(seed)
    {
    }

    void act()
    {
        const int kind = session().model() || window().documents().isLoading() ? m_random() % 40 : 0;
        if (kind == 0) {
            window().documents().open({.example = &pick(examples())});
        } else if (kind < 4) {
            static const QStringList lines = {"break nan", "break op Add", "run 3",  "goto 7", "set x = 1",
                                              "watch x",   "origin x",     "back 5", "step 9"};
            session().command(pick(lines), DebugSession::Source::Console);
        } else if (kind < 8) {
            session().interrupt();
            settle();
        } else if (kind < 22) {
            clickAnywhere();
        } else {
            triggerAnything();
        }
        QCoreApplication::processEvents();
        dismissDialogs();
    }

    /// Unsaved changes are given up, and all else is cancelled.
    void dismissDialogs()
    {
        for (QDialog* dialog : window().findChildren<QDialog*>()) {
            const auto* question = qobject_cast<QMessageBox*>(dialog);
            if (QAbstractButton* discard = question ? question->button(QMessageBox::Discard) : nullptr;
                discard && dialog->isVisible())
                discard->click();
            else
                dialog->reject();
        }
    }

private:
    template <class Items>
    const typename Items::value_type& pick(const Items& items)
    {
        return items[m_random() % items.size()];
    }

    void clickAnywhere()
    {
        QList<QWidget*> targets = {window().view().viewport(), window().view().viewport()};
        for (QAbstractItemView* view : window().findChildren<QAbstractItemView*>())
            targets << view->viewport();
        targets << window().findChild<QWidget*>("Timeline");
        targets.removeIf([](const QWidget* widget) { return !widget->isVisible() || widget->rect().isEmpty(); });
        if (QWidget* target = targets.isEmpty() ? nullptr : pick(targets))
            QTest::mouseClick(target, Qt::LeftButton, {},
                              QPoint(m_random() % target->width(), m_random() % target->height()));
    }

    void triggerAnything()
    {
        QList<QAction*> actions = window().findChildren<QAction*>();
        actions.removeIf([](const QAction* action) {
            return action->objectName().isEmpty() || action->objectName() == "quit" || action->objectName() == "about"
                || !action->isEnabled();
        });
        pick(actions)->trigger();
    }

    std::mt19937 m_random;
};

} // namespace

/// GRAPHSTEP_ACTIONS and GRAPHSTEP_SEED make it longer or different.
class RandomActionsTest : public QObject {
    Q_OBJECT

private slots:
    void survivesRandomActions()
    {
        RandomUser user(settingOr("GRAPHSTEP_SEED", 1));
        for (int left = settingOr("GRAPHSTEP_ACTIONS", 1000); left > 0; --left)
            user.act();
        user.session().interrupt();
        user.settle();
        user.dismissDialogs();
        user.window().documents().open({.example = &findExample("add_one")});
        user.dismissDialogs();
        user.settle();
        user.window().view().setFocus();
        user.press({"F5"});
        QCOMPARE(user.stop().reason, StopReason::Finished);
    }
};

} // namespace gs

QTEST_MAIN(gs::RandomActionsTest)
#include "random_actions_test.moc"
