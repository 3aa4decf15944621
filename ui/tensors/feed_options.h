#pragma once

#include "engine/io/feeds/feed_text.h"

#include <QWidget>

class QFormLayout;
class QListWidget;

namespace gs {

struct TableLayout;

/// A form for the options that follow the question mark in a feed's text.
class FeedOptions : public QWidget {
    Q_OBJECT

public:
    FeedOptions();

    /// Takes the options of a feed. Does not signal.
    void setFrom(const FeedText& feed);
    /// The source, followed by the options that are set.
    FeedText addedTo(std::string source) const;

    /// Hides and unsets the others. True if that has changed the text.
    bool offerOnly(const std::vector<std::string_view>& keys);
    void setColumns(const TableLayout& layout);
    /// Where no columns have been chosen, chooses those with numbers.
    void untickText(const TableLayout& layout);

signals:
    void edited();

private:
    void addChoice(const std::string& key, const QString& label, const QList<std::pair<QString, QString>>& choices);
    void addText(const std::string& key, const QString& label, const QString& placeholder,
                 const QStringList& usual = {});
    void addRow(const std::string& key, const QString& label, QWidget* field);
    void readColumns();

    QFormLayout* m_form;
    QListWidget* m_columns;
    std::map<std::string, QWidget*> m_fields;
    FeedText m_values;
};

} // namespace gs
