#include "ui/window/part_chooser.h"

#include "ui/session/text.h"
#include "ui/window/documents.h"

namespace gs {

PartChooser::PartChooser(DebugSession& session, Documents& documents, Focus& focus)
    : m_session(session)
    , m_documents(documents)
    , m_focus(focus)
    , m_row(rowOf({}, 6))
{
    setLayout(m_row);
    hide();
    // Also after a choice that could not be opened, to show again what is.
    connect(&documents, &Documents::opened, this, &PartChooser::rebuild);
    connect(&session, &DebugSession::opened, this, &QWidget::hide);
}

void PartChooser::rebuild()
{
    while (const QLayoutItem* item = m_row->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    if (!m_session.model())
        return;
    const ModelFile& file = m_session.model()->file();
    addChoice("Run", file.logRuns, file.chosen.logRun,
              [this](const std::string& run) { m_documents.openPart({.logRun = run}); });
    addChoice("Tags", file.tagSets, file.chosen.tags,
              [this](const std::string& tags) { m_documents.openPart({.tags = tags}); });
    addChoice("Checkpoint", file.checkpoints, file.chosen.checkpoint,
              [this](const std::string& prefix) { m_documents.reload(prefix); });

    std::vector<std::string> keys;
    for (const auto& entry : file.signatures)
        keys.push_back(entry.first);
    const std::string signature = m_session.project().run.signature;
    addChoice("Signature", keys, signature.empty() ? file.defaultSignature : signature,
              [this, &file](const std::string& key) {
                  m_session.changeOptions([key](RunOptions& options) {
                      options.signature = key;
                      options.fetches.clear();
                  });
                  const auto& outputs = file.signatures.at(key).outputs;
                  const std::string name = outputs.empty() ? "" : outputs.begin()->second;
                  if (const int index = file.graph->body().find(name.substr(0, name.rfind(':'))); index >= 0)
                      m_focus.select(file.graph->root().node(index));
              });
    setVisible(m_row->count() > 0);
    m_row->addStretch();
}

void PartChooser::addChoice(const QString& name, const std::vector<std::string>& choices, const std::string& chosen,
                            std::function<void(const std::string&)> choose)
{
    if (choices.size() < 2)
        return;
    auto* box = named(name, new QComboBox);
    for (const std::string& choice : choices)
        box->addItem(name == "Checkpoint" ? QFileInfo(qt(choice)).fileName() : qt(choice));
    box->setCurrentIndex(std::ranges::find(choices, chosen) - choices.begin());
    box->setMaximumWidth(260);
    connect(box, &QComboBox::activated, this,
            [choices, choose = std::move(choose)](int index) { choose(choices[index]); });
    m_row->addWidget(new Label("  " + name, &Theme::mutedText));
    m_row->addWidget(box);
}

} // namespace gs
