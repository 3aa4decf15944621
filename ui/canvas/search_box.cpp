#include "ui/canvas/search_box.h"

#include "ui/base/disposal.h"
#include "ui/canvas/legend.h"
#include "ui/view/category.h"
#include "ui/view/labels.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QtConcurrentRun>

namespace gs::picture {
namespace {

constexpr int mostListed = 300;
constexpr int mostVisibleRows = 12;
constexpr int rowHeight = 24;
constexpr int listWidth = 460;
constexpr int textInset = 7;
constexpr int opRole = Qt::UserRole;
constexpr int categoryRole = Qt::UserRole + 1;

/// A dot in the op's colour, the path, and the op type.
class ResultDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {0, rowHeight}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = Theme::of(option.palette);
        const QRectF row = QRectF(option.rect).adjusted(22, 0, -8, 0);
        const QString op = elided(index.data(opRole).toString(), Style::Key, 130);
        painter->save();
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, mix(theme.surface, theme.accent, 0.16));
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(theme.border);
        painter->setBrush(theme.category(static_cast<Category>(index.data(categoryRole).toInt())));
        painter->drawEllipse(QPointF(row.left() - 10, row.center().y()), 4, 4);
        painter->setFont(fontOf(Style::Key));
        painter->setPen(theme.mutedText);
        painter->drawText(row, Qt::AlignRight | Qt::AlignVCenter, op);
        painter->setFont(fontOf(Style::Subtitle));
        painter->setPen(theme.text);
        painter->drawText(row, Qt::AlignVCenter,
                          elided(index.data().toString(), Style::Subtitle, row.width() - widthOf(op, Style::Key) - 10));
        painter->restore();
    }
};

} // namespace

SearchBox::SearchBox(Stage& stage, QWidget* parent)
    : QLineEdit(parent)
    , m_stage(stage)
    , m_list(new QListWidget(parent))
    , m_count(new QLabel(this))
    , m_query(this, [this](const QString& problem) { present({.problem = problem.toStdString()}); })
{
    setObjectName("search");
    setAccessibleName("Find nodes");
    setPlaceholderText("Find nodes  (Ctrl+F)");
    setToolTip("Part of a name or an op type, op:Conv2D, padding=SAME, or re: and a regular expression");
    setFont(fontOf(Style::Subtitle));
    setFocusPolicy(Qt::ClickFocus);
    setFrame(false);
    setTextMargins(textInset, 0, 0, 0);
    QPalette seeThrough;
    seeThrough.setColor(QPalette::Base, Qt::transparent);
    setPalette(seeThrough);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 8, 0);
    layout->addWidget(m_count, 0, Qt::AlignRight);
    m_count->setObjectName("searchCount");
    m_count->setTextFormat(Qt::PlainText);
    m_count->setFont(fontOf(Style::Key));
    m_count->setForegroundRole(QPalette::PlaceholderText);
    m_list->setObjectName("searchResults");
    m_list->setAccessibleName("Nodes found");
    m_list->setItemDelegate(new ResultDelegate(m_list));
    m_list->setUniformItemSizes(true);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setFocusProxy(this);
    m_list->hide();

    connect(this, &QLineEdit::textChanged, this, &SearchBox::search);

    connect(m_list, &QListWidget::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
    connect(&stage.navigator(), &Navigator::sceneChanged, this, [this](const ScenePtr& previous) {
        if (!m_stage.navigator().scene()) {
            m_search = {};
            clear();
        } else if (!previous) {
            search();
        }
    });
}

void SearchBox::prepare()
{
    if (const ScenePtr& scene = m_stage.navigator().scene(); scene && !m_search.isValid()) {
        const NodeIndexPtr index(scene->outline, &scene->outline->index());
        m_search = QtConcurrent::run([index] { return disposable(std::make_shared<const Search>(index)); });
        // Attributes take longer to gather, so that begins before anybody asks for one.
        QThreadPool::globalInstance()->start([search = m_search] { search.result()->find("attr:"); });
    }
}

void SearchBox::search()
{
    m_query.cancel();
    if (text().isEmpty() || !m_stage.navigator().scene())
        return present({});
    prepare();
    m_query.start([this, search = m_search, outline = m_stage.navigator().scene()->outline,
                   query = text().toStdString()] {
        SearchResult found = search.result()->find(query);
        // The model comes before its copies among the gradients and other signatures, unless one is named exactly.
        const bool isExact = !found.nodes.empty() && query.starts_with(outline->index()[found.nodes.front()].path());
        std::stable_partition(found.nodes.begin() + isExact, found.nodes.end(),
                              [&](int node) { return !(*outline)[outline->itemOf(node)].isAside; });
        return [this, found = std::move(found)] { present(found); };
    });
}

void SearchBox::present(SearchResult result)
{
    m_result = std::move(result);
    m_chosen = -1;
    m_list->clear();
    const auto add = [&](const std::string& path, std::string_view op, Category category) {
        auto* item = new QListWidgetItem(picture::displayText(path), m_list);
        item->setData(opRole, picture::displayText(op));
        item->setData(categoryRole, static_cast<int>(category));
    };
    for (const std::string& scope : m_result.scopes)
        add(scope + '/', "scope", Category::Math);
    for (size_t at = 0; at < m_result.nodes.size() && m_list->count() < mostListed; ++at) {
        const NodeRef node = m_stage.navigator().scene()->outline->index()[m_result.nodes[at]];
        add(node.path(), node->op, categoryOf(node->op));
    }
    m_list->setCurrentRow(0);
    m_count->setText(text().isEmpty()                ? ""
                         : !m_result.problem.empty() ? "bad pattern"
                                                     : counted(std::ssize(m_result.nodes), "node"));
    m_count->setToolTip("<p>" + picture::displayText(m_result.problem).toHtmlEscaped() + "</p>");
    setTextMargins(textInset, 0, m_count->sizeHint().width() + textInset, 0);
    placeList();
    m_list->setVisible(hasFocus() && m_list->count() > 0);
    m_stage.annotate([&](Annotations& annotations) { annotations.matches = m_result.nodes; });
    if (m_stage.navigator().scene() && std::exchange(m_choosesFirst, false))
        choose(0);
}

void SearchBox::placeList()
{
    const int width = std::min(listWidth, geometry().right());
    const int rows = std::min({m_list->count(), mostVisibleRows, m_stage.height() / 2 / rowHeight + 1});
    m_list->setGeometry(geometry().right() + 1 - width, geometry().bottom() + 4, width,
                        rows * rowHeight + 2 * m_list->frameWidth());
    m_list->raise();
}

void SearchBox::choose(int position)
{
    if (position < 0 || position >= resultCount())
        return;
    Navigator& navigator = m_stage.navigator();
    const Outline& outline = *navigator.scene()->outline;
    const int scopes = static_cast<int>(m_result.scopes.size());
    m_chosen = position;
    m_list->setCurrentRow(position);
    m_list->hide();
    m_stage.setFocus();
    if (position >= scopes)
        navigator.showFound(outline.index()[m_result.nodes[position - scopes]]);
    else if (const int box = outline.findBox(m_result.scopes[position]); box > 0)
        navigator.goTo(navigator.targetOf(box), Navigator::Move::Centre);
    else // All that it holds is hidden, so the first node stands for it.
        navigator.showFound(outline.index()[m_result.nodes.front()]);
}

void SearchBox::advance(int steps)
{
    if (resultCount() > 0)
        choose((m_chosen + steps + resultCount()) % resultCount());
}

void SearchBox::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Escape) {
        clear();
        m_stage.setFocus();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        m_choosesFirst = !m_query.isIdle() || !m_stage.navigator().scene();
        if (!m_choosesFirst)
            choose(m_list->currentRow());
    } else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        QCoreApplication::sendEvent(m_list, event);
        event->accept();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void SearchBox::focusInEvent(QFocusEvent* event)
{
    QLineEdit::focusInEvent(event);
    prepare();
    m_list->setVisible(m_list->count() > 0);
}

void SearchBox::focusOutEvent(QFocusEvent* event)
{
    QLineEdit::focusOutEvent(event);
    m_list->hide();
}

void SearchBox::paintEvent(QPaintEvent* event)
{
    {
        QPainter painter(this);
        paintPanel(painter, rect(), Theme::of(palette()));
    }
    QLineEdit::paintEvent(event);
}

void SearchBox::moveEvent(QMoveEvent*)
{
    placeList();
}

} // namespace gs::picture
