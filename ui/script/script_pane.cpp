#include "ui/script/script_pane.h"

#include "ui/script/script_editor.h"
#include "ui/session/text.h"

namespace gs {

ScriptPane::ScriptPane(DebugSession& session, Focus& focus, ModelCloser closeModel)
    : m_session(session)
    , m_closeModel(std::move(closeModel))
    , m_editor(named("Script", new ScriptEditor))
    , m_file(*m_editor)
    , m_debugging(m_runner, *m_editor, session, focus)
    , m_title(named("Script name", new Label({}, &Theme::text, Label::Bold)))
    , m_status(named("Script status", new Label({}, &Theme::mutedText)))
    , m_graphs(named("Script graphs", new QComboBox))
    , m_stop(iconButton("stop", "Stop the script", [this] { stop(); }))
    , m_output(named("Script output", new QPlainTextEdit))
{
    buildLayout();
    refresh();
    connect(&m_file, &ScriptFile::changed, this, &ScriptPane::refresh);
    connect(&m_file, &ScriptFile::failed, this, [this](const QString& text) {
        emit noticed({Notice::Kind::Error, text});
    });
    connect(&m_runner, &ScriptRunner::stateChanged, this, &ScriptPane::refresh);
    connect(&m_runner, &ScriptRunner::wrote, this, &ScriptPane::write);
    connect(&m_runner, &ScriptRunner::figureShown, this, &ScriptPane::figureShown);
    connect(&m_runner, &ScriptRunner::finished, this, &ScriptPane::report);
    connect(&m_debugging, &ScriptSession::graphsChanged, this, [this] {
        m_graphs->clear();
        m_graphs->addItems(m_debugging.titles());
        m_graphs->setCurrentIndex(m_debugging.shownIndex());
        m_graphs->setVisible(m_graphs->count() > 1);
    });
    connect(m_graphs, &QComboBox::activated, &m_debugging, &ScriptSession::show);
    connect(&session, &DebugSession::opened, this, [this] {
        if (m_debugging.isShown())
            return;
        m_wantsPicture = false;
        if (m_runner.isRunning())
            m_status->setText("Stopped");
        m_debugging.forget();
    });
}

ScriptPane::~ScriptPane()
{
    // The widgets outlive the members that listen to them.
    m_editor->disconnect();
}

void ScriptPane::buildLayout()
{
    constexpr int mostOutputLines = 5000;
    m_output->setReadOnly(true);
    m_output->setFrameShape(QFrame::NoFrame);
    m_output->setMaximumBlockCount(mostOutputLines);
    m_output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_output->setPlaceholderText("What the script prints appears here.");
    m_graphs->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_graphs->setMinimumContentsLength(16);
    m_graphs->setToolTip("The graph or traced function that the picture shows");
    m_graphs->hide();

    auto* results = new QWidget;
    QVBoxLayout* lower = columnIn(results);
    lower->addLayout(rowOf({m_status, nullptr, m_graphs}, 4));
    lower->addWidget(m_output, 1);
    auto* parts = new QSplitter(Qt::Vertical);
    parts->addWidget(m_editor);
    parts->addWidget(results);
    parts->setSizes({700, 260});
    QVBoxLayout* column = columnIn(this);
    column->addLayout(rowOf({m_title, nullptr, textButton("run", "Run script", [this] { run(); }), m_stop,
                             iconButton("save", "Save the script", [this] { m_file.save(); })},
                            4));
    column->addWidget(parts, 1);
    setFocusProxy(m_editor);
}

void ScriptPane::refresh()
{
    m_title->setText(title() + (m_file.isModified() ? " •" : ""));
    m_stop->setEnabled(m_runner.isRunning());
    if (m_runner.isRunning())
        m_status->setText(m_runner.isWaiting() ? "Waiting for the run in the picture" : "Running…");
    emit changed();
}

void ScriptPane::reset(bool takesCharge)
{
    m_wantsPicture = takesCharge;
    m_debugging.forget();
    m_output->clear();
    m_status->setText("Not run yet");
    emit started();
    refresh();
    if (takesCharge)
        emit tookCharge();
}

void ScriptPane::openFile(const QString& path)
{
    m_file.whenSaved([this, path] {
        if (!m_file.open(path))
            return;
        m_closeModel([this] {
            reset(true);
            emit noticed(
                {Notice::Kind::Tip, "Press F5 to run the script. It is real Python, so run only what you trust."});
        });
    });
}

void ScriptPane::openNew()
{
    m_file.whenSaved([this] {
        m_closeModel([this] {
            m_file.begin();
            reset(true);
            emit noticed({Notice::Kind::Tip, "Type or paste TensorFlow code, and press F5 to run it."});
        });
    });
}

void ScriptPane::accompany(const QString& name, const QString& source)
{
    if (m_file.isModified())
        return;
    m_file.begin(name, source);
    reset(false);
}

void ScriptPane::recoverUnsaved(const QString& copy)
{
    if (m_file.isModified() || !m_file.recover(copy))
        return;
    reset(!m_session.model());
    emit noticed(
        {Notice::Kind::Warning, "GraphStep did not close properly. The unsaved text of " + title() + " is back."});
}

void ScriptPane::whenClosed(const std::function<void()>& goOn)
{
    m_file.whenSaved([this, goOn] {
        const bool hadPicture = m_debugging.isShown();
        m_file.begin();
        reset(false);
        hadPicture ? m_closeModel(goOn) : goOn();
    });
}

void ScriptPane::run()
{
    const auto start = [this] {
        const bool isNew = !std::exchange(m_wantsPicture, true);
        m_output->clear();
        emit noticed({});
        emit started();
        m_debugging.run(m_file.path());
        if (isNew)
            emit tookCharge();
    };
    isInCharge() ? start() : m_closeModel(start);
}

bool ScriptPane::runOrGoOn()
{
    if (m_runner.isRunning())
        return m_debugging.passErrorOn() || !m_runner.isWaiting();
    const Snapshot& snapshot = *m_session.snapshot();
    const bool canContinue = snapshot.isPaused() && !snapshot.moment->stop.error;
    if (!isEditing() && (!isInCharge() || canContinue))
        return false;
    run();
    return true;
}

void ScriptPane::stop()
{
    if (m_runner.isWaiting())
        m_session.interrupt();
    m_runner.stop();
}

bool ScriptPane::toggleBreakpoint()
{
    if (isEditing())
        m_editor->toggleBreakpoint(m_editor->cursorLine());
    return isEditing();
}

void ScriptPane::command(const QString& line)
{
    m_commands << line;
    if (m_commands.size() == 1)
        doCommands();
}

void ScriptPane::doCommands()
{
    static const QRegularExpression lineBreak("^b(?:reak)? +(\\d+)$");
    while (!m_commands.isEmpty() && m_session.isIdle() && (!isRunning() || m_runner.isWaiting())) {
        const QString line = m_commands.takeFirst();
        if (const auto match = lineBreak.match(line); match.hasMatch())
            m_editor->toggleBreakpoint(match.captured(1).toInt());
        else if (line == "run")
            run();
        else
            m_session.command(line, DebugSession::Source::Console);
    }
    if (!m_commands.isEmpty())
        QTimer::singleShot(10, this, &ScriptPane::doCommands);
}

void ScriptPane::write(const QString& text)
{
    m_output->moveCursor(QTextCursor::End);
    m_output->insertPlainText(text);
    m_output->ensureCursorVisible();
}

void ScriptPane::report(const script::Outcome& outcome)
{
    const bool wasStopped = outcome.status == script::stoppedStatus;
    m_status->setText(wasStopped ? "Stopped" : outcome.status == 0 ? "Finished" : "Failed");
    if (!outcome.error.empty() && outcome.line == 0)
        emit noticed({Notice::Kind::Error, qt(outcome.error)});
    else if (outcome.status == 0 && m_debugging.titles().isEmpty())
        emit noticed({Notice::Kind::Tip,
                      "The script made no graph. Eager ops run at once, so put them in a "
                      "function with @tf.function to see and step through them."});
}

bool ScriptPane::isInCharge() const
{
    return m_wantsPicture;
}

bool ScriptPane::offers(const QString& action) const
{
    return ((action == "run" || action == "restart") && isInCharge()) || (action == "stop" && isRunning())
        || (action == "toggleBreakpoint" && isEditing());
}

bool ScriptPane::isEditing() const
{
    return m_editor->hasFocus();
}

bool ScriptPane::isSettled() const
{
    return m_commands.isEmpty() && (!m_runner.isRunning() || m_runner.isWaiting());
}

QString ScriptPane::title() const
{
    return QFileInfo(m_file.path()).fileName();
}

} // namespace gs
