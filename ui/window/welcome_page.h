#pragma once

#include <QScrollArea>

namespace gs {

class Documents;

/// What is shown while nothing is open: Open, the recent files and the examples.
class WelcomePage : public QScrollArea {
public:
    /// Its buttons trigger the two actions.
    WelcomePage(Documents& documents, QAction& openFile, QAction& openFolder);

private:
    void showEvent(QShowEvent* event) override;
    QLayout* makeOpeners();
    QLayout* makeExamples();

    Documents& m_documents;
    QAction& m_openFile;
    QAction& m_openFolder;
};

} // namespace gs
