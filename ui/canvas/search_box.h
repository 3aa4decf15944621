#pragma once

#include "ui/base/latest_job.h"
#include "ui/canvas/stage.h"
#include "ui/view/search.h"

#include <QLineEdit>

class QLabel;
class QListWidget;

namespace gs::picture {

/// Searches as one types, lists what it finds below itself, and marks it on the stage.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    SearchBox(Stage& stage, QWidget* parent);

    /// Goes to the result that many further on.
    void advance(int steps);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void moveEvent(QMoveEvent* event) override;

private:
    void prepare();
    void search();
    void present(SearchResult result);
    void placeList();
    void choose(int position);
    int resultCount() const { return static_cast<int>(m_result.scopes.size() + m_result.nodes.size()); }

    Stage& m_stage;
    QListWidget* m_list;
    QLabel* m_count;
    QFuture<std::shared_ptr<const Search>> m_search; ///< Made on first use.
    LatestJob m_query;
    SearchResult m_result;
    int m_chosen = -1;

    bool m_choosesFirst = false; ///< Enter came before the result did.
};

} // namespace gs::picture
