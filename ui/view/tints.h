#pragma once

#include "ui/view/outline.h"

namespace gs::picture {

/// The colours of an outline's items, and what they mean.
class Tints {
public:
    using Format = std::function<QString(double)>;

    struct Entry {
        QColor colour;
        QString label;
    };
    struct Legend {
        QString title;
        bool isScale = false; ///< The entries are the ends of the theme's heat scale.
        std::vector<Entry> entries;
    };

    Tints(OutlinePtr outline, Colouring colouring);
    /// By an amount for each node. A box has their sum, or else their maximum.
    Tints(OutlinePtr outline, QString title, const std::unordered_map<NodeRef, double>& amounts, bool isSummed,
          Format format);

    bool isByCategory() const { return m_amounts.empty() && m_classes.empty(); }
    QColor colour(int item, const Theme& theme) const;
    /// Empty unless items are coloured by an amount and this one has some.
    QString amountText(int item) const;
    /// Explains the colours of these items.
    Legend legend(const std::vector<int>& items, const Theme& theme) const;

private:
    void classify(const std::function<QString(const Item&)>& classOf);
    void classifyStructures();
    void findRange();

    OutlinePtr m_outline;
    QString m_title;
    std::vector<int> m_classes; ///< For each item, into m_classNames, or -1.
    QStringList m_classNames;
    std::vector<double> m_amounts; ///< For each item.
    double m_least = 0; ///< Above zero.
    double m_most = 0;
    Format m_format;
};

} // namespace gs::picture
