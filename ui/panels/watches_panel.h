#pragma once

#include "ui/panels/panel.h"

namespace gs {

/// The watched tensors: each one's value now, and a sparkline of its values so far.
class WatchesPanel : public Panel {
public:
    WatchesPanel(DebugSession& session, Focus& focus);

private:
    struct Watch {
        std::string name;
        TensorRef tensor;
        Cell value;
    };

    static Watch evaluate(const Snapshot& snapshot, const std::string& name);
    void refresh() override;
    void forget() override;
    void present();
    void remove(int row);

    Table* m_table;
    std::vector<Watch> m_watches;
    std::map<std::string, std::vector<double>> m_sparklines;
};

} // namespace gs
