#include "ui/view/tints.h"

#include "ui/view/category.h"
#include "ui/view/labels.h"

namespace gs::picture {
namespace {

constexpr size_t mostEntries = 12;
/// The scale is logarithmic, over at most this ratio.
constexpr double widestRange = 1e4;

QString deviceOf(const Item& item)
{
    if (item.hasSeveralDevices)
        return {};
    return item.device.empty() ? "not placed" : displayText(item.device);
}

QString dtypeOfItem(const Item& item)
{
    return item.dtype == DType::Invalid ? "" : displayText(nameOf(item.dtype));
}

} // namespace

Tints::Tints(OutlinePtr outline, Colouring colouring)
    : m_outline(std::move(outline))
    , m_format(amountLabel)
{
    constexpr const char* titles[] = {"", "Device", "Dtype", "Identical structure", "Parameters", "FLOPs"};
    m_title = titles[static_cast<int>(colouring)];
    if (colouring == Colouring::Device || colouring == Colouring::DType) {
        classify(colouring == Colouring::Device ? deviceOf : dtypeOfItem);
    } else if (colouring == Colouring::Structure) {
        classifyStructures();
    } else if (colouring != Colouring::Category) {
        for (int id = 0; id < m_outline->size(); ++id) {
            const Item& item = (*m_outline)[id];
            m_amounts.push_back(colouring == Colouring::Flops ? item.flops : static_cast<double>(item.parameters));
        }
        findRange();
    }
}

Tints::Tints(OutlinePtr outline, QString title, const std::unordered_map<NodeRef, double>& amounts, bool isSummed,
             Format format)
    : m_outline(std::move(outline))
    , m_title(std::move(title))
    , m_amounts(m_outline->size())
    , m_format(format ? std::move(format) : amountLabel)
{
    const auto add = [&](int item, double amount) {
        double& total = m_amounts[item];
        total = isSummed || std::isnan(amount) ? total + amount : std::max(total, amount);
    };
    for (const auto& [node, amount] : amounts) {
        if (const int id = m_outline->index().idOf(node); id >= 0)
            add(m_outline->itemOf(id), amount);
    }
    for (int item = m_outline->size() - 1; item > 0; --item)
        add((*m_outline)[item].parent, m_amounts[item]);
    findRange();
}

void Tints::classify(const std::function<QString(const Item&)>& classOf)
{
    QHash<QString, int> known = {{"", -1}};
    m_classes = {-1};
    for (int item = 1; item < m_outline->size(); ++item) {
        const QString name = classOf((*m_outline)[item]);
        if (!known.contains(name)) {
            known[name] = static_cast<int>(m_classNames.size());
            m_classNames << name;
        }
        m_classes.push_back(known[name]);
    }
}

void Tints::classifyStructures()
{
    std::unordered_map<uint64_t, std::vector<const Item*>> alike;
    for (int id = 1; id < m_outline->size(); ++id) {
        if (const Item& item = (*m_outline)[id]; !item.isCard() && item.cardCount > 1)
            alike[item.structure].push_back(&item);
    }
    classify([&](const Item& item) {
        const auto& twins = alike[item.structure];
        if (twins.size() < 2)
            return QString();
        return QString("%1 like %2").arg(twins.size()).arg(displayText(twins.front()->title));
    });
}

void Tints::findRange()
{
    m_least = std::numeric_limits<double>::max();
    for (int item = 1; item < m_outline->size(); ++item) {
        const double amount = m_amounts[item];
        if (amount > 0 && std::isfinite(amount)) {
            m_least = std::min(m_least, amount);
            m_most = std::max(m_most, amount);
        }
    }
    m_least = std::clamp(m_least, m_most / widestRange, m_most);
}

QColor Tints::colour(int item, const Theme& theme) const
{
    const QColor plain = theme.category(Category::Math);
    if (isByCategory())
        return theme.category((*m_outline)[item].category);
    if (!m_classes.empty())
        return m_classes[item] < 0 ? plain : theme.series(m_classes[item]);
    const double amount = m_amounts[item];
    if (amount <= 0)
        return plain;
    return theme.heat(amount < m_most ? std::log(amount / m_least) / std::log(m_most / m_least) : 1);
}

QString Tints::amountText(int item) const
{
    return m_amounts.empty() || m_amounts[item] <= 0 ? QString() : m_format(m_amounts[item]);
}

Tints::Legend Tints::legend(const std::vector<int>& items, const Theme& theme) const
{
    if (!m_amounts.empty())
        return {m_title, true, {{theme.heat(0), m_format(m_least)}, {theme.heat(1), m_format(m_most)}}};
    std::map<int, Entry> entries;
    for (const int item : items) {
        const Category category = (*m_outline)[item].category;
        const int key = isByCategory() ? static_cast<int>(category) : m_classes[item];
        if (key >= 0 && entries.size() < mostEntries && !entries.contains(key))
            entries[key] = {colour(item, theme), isByCategory() ? categoryName(category) : m_classNames[key]};
    }
    Legend legend{m_title};
    for (const auto& [key, entry] : entries)
        legend.entries.push_back(entry);
    return legend;
}

} // namespace gs::picture
