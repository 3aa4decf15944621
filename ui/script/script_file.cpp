#include "ui/script/script_file.h"

#include "engine/io/files.h"
#include "ui/base/controls.h"
#include "ui/base/dialogs.h"
#include "ui/script/script_editor.h"
#include "ui/session/text.h"

namespace gs {

ScriptFile::ScriptFile(ScriptEditor& editor)
    : m_editor(editor)
{
    m_keepSoon.setSingleShot(true);
    m_keepSoon.setInterval(500);
    connect(&editor, &QsciScintilla::textChanged, this, [this] {
        if (!m_keepSoon.isActive())
            m_keepSoon.start();
    });
    connect(&editor, &QsciScintilla::modificationChanged, this, &ScriptFile::changed);
    connect(&m_keepSoon, &QTimer::timeout, this, [this] {
        if (!isModified())
            return m_recovery.forget();
        m_recovery.keep(toPath(m_path),
                        [text = m_editor.text().toStdString()](const auto& copy) { writeFileAtomically(copy, text); });
    });
    connect(&m_recovery, &Recovery::failed, this, &ScriptFile::failed);
}

bool ScriptFile::isModified() const
{
    return m_editor.isModified();
}

bool ScriptFile::succeeds(const std::function<void()>& attempt)
{
    try {
        attempt();
        return true;
    } catch (const Error& error) {
        emit failed(qt(error.what()));
        return false;
    }
}

void ScriptFile::whenSaved(const std::function<void()>& goOn)
{
    if (!isModified())
        return goOn();
    askToSave(
        *m_editor.window(), QFileInfo(m_path).fileName(), [this, goOn] { save(goOn); }, goOn);
}

void ScriptFile::begin(const QString& name, const QString& source)
{
    m_path = name;
    m_editor.load(source);
    m_recovery.forget();
    emit changed();
}

bool ScriptFile::open(const QString& path)
{
    return succeeds([&] {
        const std::string bytes = readTextFile(toPath(path));
        // Saving text that was decoded wrongly would damage the file.
        if (qt(bytes).toStdString() != bytes)
            throw Error(path.toStdString() + " is not UTF-8 text", "Save it as UTF-8.");
        begin(QFileInfo(path).absoluteFilePath(), qt(bytes));
    });
}

bool ScriptFile::recover(const QString& copy)
{
    return succeeds([&] {
        const QString text = qt(readFile(toPath(copy)));
        m_path = pathText(Recovery::originOf(copy));
        m_editor.load({});
        m_editor.insert(text);
        m_recovery.takeOver(copy);
        emit changed();
    });
}

void ScriptFile::save(const std::function<void()>& afterwards)
{
    QFileInfo(m_path).isAbsolute() ? write(m_path, afterwards) : saveAs(afterwards);
}

void ScriptFile::saveAs(const std::function<void()>& afterwards)
{
    askForFile(m_editor.window(), "Save the Script", QFileDialog::AcceptSave, QFileInfo(m_path).absoluteFilePath(),
               "Python scripts (*.py)", [this, afterwards](const QString& path) { write(path, afterwards); });
}

void ScriptFile::write(const QString& path, const std::function<void()>& afterwards)
{
    if (!succeeds([&] { writeFileAtomically(toPath(path), m_editor.text().toStdString()); }))
        return;
    m_path = QFileInfo(path).absoluteFilePath();
    m_editor.setModified(false);
    m_recovery.forget();
    emit changed();
    if (afterwards)
        afterwards();
}

} // namespace gs
