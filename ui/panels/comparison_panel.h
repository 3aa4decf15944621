#pragma once

#include "engine/debug/comparison.h"
#include "ui/panels/heat_panel.h"

class QComboBox;
class QLineEdit;

namespace gs {

/// Where this model and another, or saved values, part ways on the same feeds.
class ComparisonPanel : public HeatPanel {
public:
    ComparisonPanel(DebugSession& session, Focus& focus);

    /// Asks for the other file, and compares.
    void chooseOther();

private:
    enum List { Differences, Weights, Changes, RandomOps, Unpaired, ListCount };

    void forget() override;
    void compare();
    void present(Comparison comparison);
    std::vector<Remark> remarks(int list) const;
    void showList();
    void choose(int row);

    QLineEdit* m_other;
    QLineEdit* m_rtol;
    QLineEdit* m_atol;
    QComboBox* m_lists;
    Label* m_verdict;
    Table* m_table;
    std::map<std::string, std::string> m_pairs;
    Comparison m_comparison;
    std::vector<Remark> m_shown;
};

} // namespace gs
