#include "ui/panels/panel.h"

namespace gs {

Panel::Panel(DebugSession& session, Focus& focus)
    : m_session(session)
    , m_focus(focus)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&session, &DebugSession::opened, this, &Panel::forget);
    connect(&session, &DebugSession::changed, this, &Panel::invalidate);
}

void Panel::invalidate()
{
    m_session.withdraw(this);
    m_computing.cancel();
    m_isStale = !isVisible() || !m_session.model();
    if (!m_isStale)
        refresh();
}

void Panel::showEvent(QShowEvent*)
{
    if (m_isStale)
        invalidate();
}

} // namespace gs
