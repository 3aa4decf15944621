#pragma once

#include "ui/panels/panel.h"

class QLineEdit;
class QScrollArea;

namespace gs {

/// What a run is given and asked for: feeds, fetches, initializers and the seed.
class FeedsPanel : public Panel {
public:
    FeedsPanel(DebugSession& session, Focus& focus);

private:
    void refresh() override;
    void forget() override;
    void rebuild();
    void addFeeds(QVBoxLayout& column);
    void addFeed(QVBoxLayout& column, const RunSetup::Input& input);
    void addFetches(QVBoxLayout& column);
    void addInitializers(QVBoxLayout& column);
    void addSeed(QVBoxLayout& column);
    void showResults();

    QScrollArea* m_scroller;
    Table* m_fetches = nullptr;
    std::shared_ptr<const RunSetup> m_setup;
    size_t m_mostFeeds = 30;
};

} // namespace gs
