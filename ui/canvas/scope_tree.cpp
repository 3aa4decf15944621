#include "ui/canvas/scope_tree.h"

#include "ui/base/controls.h"
#include "ui/canvas/descriptions.h"
#include "ui/canvas/graph_view.h"
#include "ui/canvas/navigator.h"

#include <QHeaderView>
#include <QPainter>

namespace gs {

using namespace picture;

namespace {

/// An outline's items. An index's id is its item.
class OutlineModel : public QAbstractItemModel {
public:
    OutlineModel(QWidget& widget)
        : QAbstractItemModel(&widget)
        , m_widget(widget)
    {
    }

    void setOutline(OutlinePtr outline)
    {
        if (outline == m_outline)
            return;
        beginResetModel();
        m_outline = std::move(outline);
        m_children.clear();
        endResetModel();
    }

    static int itemOf(const QModelIndex& index) { return index.isValid() ? static_cast<int>(index.internalId()) : 0; }

    QModelIndex indexOf(int item) const
    {
        if (item <= 0)
            return {};
        const std::vector<int>& siblings = childrenOf((*m_outline)[item].parent);
        return createIndex(static_cast<int>(std::ranges::find(siblings, item) - siblings.begin()), 0, item);
    }

    QModelIndex index(int row, int column, const QModelIndex& parent) const override
    {
        return hasIndex(row, column, parent) ? createIndex(row, column, childrenOf(itemOf(parent))[row])
                                             : QModelIndex();
    }
    QModelIndex parent(const QModelIndex& child) const override
    {
        return child.isValid() ? indexOf((*m_outline)[itemOf(child)].parent) : QModelIndex();
    }
    int rowCount(const QModelIndex& parent) const override
    {
        return m_outline ? static_cast<int>(childrenOf(itemOf(parent)).size()) : 0;
    }
    int columnCount(const QModelIndex&) const override { return 1; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const int item = itemOf(index);
        switch (role) {
        case Qt::DisplayRole:
            return titleOf(*m_outline, item);
        case Qt::ToolTipRole:
            return describeItem(*m_outline, item, {});
        case Qt::DecorationRole:
            return iconOf((*m_outline)[item]);
        default:
            return {};
        }
    }

private:
    /// Asides come last.
    const std::vector<int>& childrenOf(int item) const
    {
        const auto [entry, isNew] = m_children.try_emplace(item);
        if (isNew) {
            entry->second = m_outline->children(item);
            std::ranges::stable_sort(entry->second, {}, [&](int child) { return (*m_outline)[child].isAside; });
        }
        return entry->second;
    }

    /// A dot for a card and a frame for a box, in its category's colour.
    QPixmap iconOf(const Item& item) const
    {
        const Theme& theme = Theme::of(m_widget.palette());
        const QColor colour =
            theme.category(item.kind == Kind::Loop || item.kind == Kind::Cond ? Category::Control : item.category);
        QPixmap icon(QSize(14, 14) * m_widget.devicePixelRatio());
        icon.setDevicePixelRatio(m_widget.devicePixelRatio());
        icon.fill(Qt::transparent);
        QPainter painter(&icon);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(mix(colour, theme.edge, 0.35), item.isCard() ? 1 : 1.6));
        painter.setBrush(item.isCard() ? colour : mix(theme.surface, colour, 0.2));
        if (item.isCard())
            painter.drawEllipse(QPointF(7, 7), 3.5, 3.5);
        else
            painter.drawRoundedRect(QRectF(1.5, 2.5, 11, 9), 2, 2);
        return icon;
    }

    QWidget& m_widget;
    OutlinePtr m_outline;
    mutable std::unordered_map<int, std::vector<int>> m_children;
};

} // namespace

ScopeTree::ScopeTree(GraphView& view, QWidget* parent)
    : QTreeView(parent)
{
    Navigator* navigator = &view.navigator();
    auto* model = new OutlineModel(*this);
    setObjectName("scopeTree");
    setAccessibleName("Scopes");
    setAccessibleDescription("Once there is a graph, its scopes and nodes are listed here.");
    setModel(model);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(13);
    setTextElideMode(Qt::ElideMiddle);
    setFrameShape(QFrame::NoFrame);

    const auto follow = [this, model, navigator] {
        model->setOutline(navigator->scene() ? navigator->scene()->outline : nullptr);
        const QModelIndex index = model->indexOf(navigator->selectedItem());
        if (index != currentIndex()) {
            setCurrentIndex(index);
            scrollTo(index);
        }
    };
    connect(navigator, &Navigator::sceneChanged, this, follow);
    connect(navigator, &Navigator::selectionChanged, this, follow);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, navigator,
            [navigator](const QItemSelection& chosen) {
                const int item = chosen.isEmpty() ? 0 : OutlineModel::itemOf(chosen.indexes().front());
                if (item > 0 && item != navigator->selectedItem())
                    navigator->goTo(navigator->targetOf(item));
            });
    connect(this, &QTreeView::doubleClicked, navigator,
            [navigator](const QModelIndex& index) { navigator->setOpen(OutlineModel::itemOf(index), true); });
    follow();
}

void ScopeTree::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (model()->rowCount() == 0)
        paintHint(*viewport(), accessibleDescription());
}

} // namespace gs
