#include "ui/window/status_line.h"

#include "ui/session/text.h"
#include "ui/window/documents.h"

namespace gs {

StatusLine::StatusLine(DebugSession& session, Documents& documents, GraphView& view)
    : m_session(session)
    , m_documents(documents)
    , m_view(view)
    , m_state(named("Run state", new Label))
    , m_activity(named("Activity", new Label))
    , m_progress(named("Progress", new QProgressBar))
    , m_cancel(textButton("close", "Cancel", [this] { cancel(); }))
    , m_facts(named("Model facts", new Label({}, &Theme::mutedText)))
{
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 10, 0);
    setFixedHeight(m_cancel->sizeHint().height() + 4);
    m_progress->setRange(0, 0);
    m_progress->setFixedSize(110, 10);
    addWidget(m_state, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_activity, m_progress, m_cancel, m_facts})
        addPermanentWidget(widget);
    m_delay.setSingleShot(true);
    m_delay.setInterval(150);

    connect(&m_delay, &QTimer::timeout, this, [this] { showActivity(true); });
    connect(&session, &DebugSession::changed, this, &StatusLine::showState);
    connect(&session, &DebugSession::activityChanged, this, &StatusLine::followActivity);
    connect(&session, &DebugSession::progressed, this, &StatusLine::followActivity);
    connect(&documents, &Documents::changed, this, &StatusLine::followActivity);
    connect(&view, &GraphView::busyChanged, this, [this](bool isBusy) {
        m_isLayingOut = isBusy;
        followActivity();
    });
    connect(&view, &GraphView::message, this, [this](const QString& text) { showMessage(text, 8000); });
    showActivity(false);
}

void StatusLine::showState()
{
    const Snapshot& snapshot = *m_session.snapshot();
    clearMessage();
    if (!m_session.model()) {
        m_state->clear();
        m_facts->clear();
        return;
    }
    const Stop& stop = snapshot.moment->stop;
    const QString edits = snapshot.moment->edits.empty()
        ? ""
        : " · " + counted(snapshot.moment->edits.size(), "value") + " changed by you";
    const bool isOnMadeUp =
        std::ranges::any_of(snapshot.options.feeds, [](const auto& feed) { return isMadeUp(feed.second); });
    const QString caveat = isOnMadeUp ? " · on made-up feeds" : "";
    m_state->setText(snapshot.hasRun() ? qt(stop.text()).section('\n', 0, 0) + edits + caveat : "Ready to run");
    m_state->setTint(snapshot.hasRun() && (stop.error || stop.badElement) ? &Theme::error : &Theme::text);
    const Model& model = *m_session.model();
    const int64_t parameters = model.summary().parameters;
    m_facts->setText(qt(model.file().format) + (parameters > 0 ? " · " + counted(parameters, "parameter") : ""));
}

QString StatusLine::activity() const
{
    if (m_documents.isLoading())
        return "Opening…";
    if (m_session.isRunning())
        return "Running, step " + grouped(m_session.progress());
    if (!m_session.activity().isEmpty())
        return m_session.activity() + "…";
    return m_isLayingOut ? "Laying out…" : "";
}

void StatusLine::followActivity()
{
    m_activity->setText(activity());
    if (m_activity->text().isEmpty()) {
        m_delay.stop();
        showActivity(false);
    } else if (m_activity->isHidden() && !m_delay.isActive()) {
        m_delay.start();
    }
}

void StatusLine::showActivity(bool isShown)
{
    for (QWidget* widget : std::initializer_list<QWidget*>{m_activity, m_progress, m_cancel})
        widget->setVisible(isShown);
    m_facts->setHidden(isShown);
    if (isShown && m_session.isRunning())
        m_state->setText("Running. Pause with F6, or set a breakpoint.");
}

void StatusLine::cancel()
{
    if (m_documents.isLoading())
        m_documents.cancel();
    else if (!m_session.activity().isEmpty())
        m_session.interrupt();
    else
        m_view.cancelLayout();
}

} // namespace gs
