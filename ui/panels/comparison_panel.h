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

    using Pairs = std::map<std::string, std::string>;
    /// A comparison, made ready to show.
    struct Findings {
        explicit Findings(Comparison found = {});

        Comparison comparison;
        std::array<std::vector<Remark>, ListCount> lists;
        HeatPtr heat;
    };

    void forget() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void compare() { compareWithPairs(m_pairs); }
    /// The pairs are kept only if the comparison can be made.
    void compareWithPairs(const Pairs& pairs);
    void present();
    void showList();
    void choose(int row);
    void askForPartner(int row);

    QLineEdit* m_other;
    QLineEdit* m_rtol;
    QLineEdit* m_atol;
    QComboBox* m_lists;
    Label* m_verdict;
    Table* m_table;
    Pairs m_pairs;
    std::shared_ptr<const Findings> m_findings;
};

} // namespace gs
