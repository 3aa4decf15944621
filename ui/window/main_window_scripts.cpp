#include "ui/script/figures_view.h"
#include "ui/script/script_pane.h"
#include "ui/session/examples.h"
#include "ui/window/main_window.h"
#include "ui/window/run_actions.h"

namespace gs {

ScriptPane& MainWindow::script()
{
    return *static_cast<ScriptPane*>(m_docks.panel("Script"));
}

QWidget* MainWindow::buildScriptPane()
{
    m_script = new ScriptPane(m_session, m_focus, [this](const auto& goOn) { m_documents.close(goOn); });
    m_runActions->setScript(m_script);
    connect(m_script, &ScriptPane::changed, this, &MainWindow::followDocument);
    connect(m_script, &ScriptPane::noticed, m_notice, &NoticeBar::post);
    connect(m_script, &ScriptPane::tookCharge, this, [this] {
        followDocument();
        m_docks.bringUp("Script")->setFocus();
        m_docks.enlarge("Script", {width() * 33 / 100, height() * 72 / 100});
    });
    connect(m_script, &ScriptPane::started, this,
            [this] { static_cast<FiguresView*>(m_docks.panel("Figures"))->removeAll(); });
    connect(m_script, &ScriptPane::figureShown, this, [this](const std::vector<Subplot>& plots) {
        static_cast<FiguresView*>(m_docks.bringUp("Figures"))->add(plots);
    });
    return m_script;
}

void MainWindow::followScripts()
{
    connect(&m_documents, &Documents::scriptRequested, this,
            [this](const QString& file) { file.isEmpty() ? script().openNew() : script().openFile(file); });
    connect(&m_documents, &Documents::modelOpened, this, [this](const Example* example) {
        const QString name = example ? example->name + ".py" : QString();
        const QResource source(":/examples/" + name);
        if (example && source.isValid())
            script().accompany(name, source.uncompressedData());
        else
            putScriptAway();
    });
    connect(&m_documents.editor(), &Editor::edited, this,
            [this](const ModelPtr&, const std::function<void(Project&)>& keepSettings) {
                if (!keepSettings)
                    putScriptAway();
            });
}

void MainWindow::putScriptAway()
{
    if (m_script && m_script->isVisible())
        m_docks.raise("Feeds");
    m_docks.shrinkBack("Script");
}

void MainWindow::recoverScript()
{
    if (const QString copy = Recovery::findAbandoned(Recovery::Kind::Script); !copy.isEmpty())
        script().recoverUnsaved(copy);
}

bool MainWindow::isScriptInCharge() const
{
    return m_script && m_script->isInCharge();
}

void MainWindow::save(bool asksForName)
{
    if (isScriptInCharge() || (m_script && m_script->isEditing()))
        asksForName ? m_script->file().saveAs() : m_script->file().save();
    else
        asksForName ? m_documents.saveAs() : m_documents.save();
}

} // namespace gs
