#include "ui/tensors/feed_options.h"

#include "engine/io/tables/table_layout.h"
#include "engine/tensor/error.h"

#include <QtWidgets>

namespace gs {

FeedOptions::FeedOptions()
    : m_form(new QFormLayout(this))
    , m_columns(new QListWidget)
{
    m_form->setContentsMargins({});
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    addChoice("as", "Feed",
              {{"", "The file's bytes"}, {"lines", "A string for each line"}, {"table", "A table's cells"}});
    addText("resize", "Size", "As the input takes it", {"224x224", "299x299", "300x300", "512x512"});
    addChoice("fit", "Fit", {{"", "Stretch"}, {"crop", "Crop the middle"}});
    addChoice("method", "Resampling", {{"", "Bilinear"}, {"nearest", "Nearest pixel"}});
    addChoice("order", "Channels", {{"", "RGB"}, {"bgr", "BGR"}});
    addText("scale", "Range", "0..255", {"0..255", "0..1", "-1..1"});
    addText("mean", "Subtract", "Nothing", {"0.485,0.456,0.406", "103.939,116.779,123.68", "127.5"});
    addText("std", "Divide by", "Nothing", {"0.229,0.224,0.225", "127.5"});
    addRow("columns", "Columns", m_columns);
    addChoice("header", "Header", {{"", "Find out"}, {"yes", "The first row names the columns"}, {"no", "None"}});
    addChoice("delimiter", "Separator",
              {{"", "Find out"},
               {"comma", "Comma"},
               {"semicolon", "Semicolon"},
               {"tab", "Tab"},
               {"bar", "Bar"},
               {"space", "Spaces"}});
    addChoice("decimal", "Decimals", {{"", "Find out"}, {"point", "1.5"}, {"comma", "1,5"}});
    addText("key", "Array", "The one named as the input");
    addText("rows", "Rows", "All; or 0, or 0:10");
    addText("channel", "Channel", "All", {"mix", "1", "2"});
    addText("length", "Samples", "All");
    addText("shape", "Shape", "The input's, with 1 for ?");
    connect(m_columns, &QListWidget::itemChanged, this, &FeedOptions::readColumns);
    offerOnly({});
}

void FeedOptions::addRow(const std::string& key, const QString& label, QWidget* field)
{
    field->setObjectName("option_" + QString::fromStdString(key));
    field->setAccessibleName(label);
    m_fields[key] = field;
    m_form->addRow(label, field);
}

void FeedOptions::addChoice(const std::string& key, const QString& label,
                            const QList<std::pair<QString, QString>>& choices)
{
    auto* box = new QComboBox;
    for (const auto& [value, text] : choices)
        box->addItem(text, value);
    connect(box, &QComboBox::currentIndexChanged, this, [=, this] {
        m_values.set(key, box->currentData().toString().toStdString());
        emit edited();
    });
    addRow(key, label, box);
}

void FeedOptions::addText(const std::string& key, const QString& label, const QString& placeholder,
                          const QStringList& usual)
{
    auto* edit = new QLineEdit;
    QWidget* field = edit;
    if (!usual.isEmpty()) {
        auto* box = new QComboBox;
        box->addItems(usual);
        box->setLineEdit(edit);
        box->setCompleter(nullptr);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->setCurrentIndex(-1);
        field = box;
    }
    edit->setPlaceholderText(placeholder);
    connect(edit, &QLineEdit::textChanged, this, [=, this](const QString& text) {
        m_values.set(key, text.trimmed().toStdString());
        emit edited();
    });
    addRow(key, label, field);
}

void FeedOptions::setFrom(const FeedText& feed)
{
    const QSignalBlocker blocker(this);
    for (const auto& [key, field] : m_fields) {
        const QString value = QString::fromStdString(feed.option(key));
        auto* box = qobject_cast<QComboBox*>(field);
        if (box && !box->isEditable())
            box->setCurrentIndex(std::max(box->findData(value.toLower()), 0));
        else if (auto* edit = box ? box->lineEdit() : qobject_cast<QLineEdit*>(field))
            edit->setText(value);
    }
    m_values = feed;
}

FeedText FeedOptions::addedTo(std::string source) const
{
    FeedText feed = FeedText::ofSource(std::move(source));
    for (const auto& field : m_fields)
        feed.setList(field.first, m_values.list(field.first));
    return feed;
}

bool FeedOptions::offerOnly(const std::vector<std::string_view>& keys)
{
    FeedText kept = m_values;
    for (const auto& [key, field] : m_fields) {
        const bool isOffered = std::ranges::count(keys, key) > 0;
        m_form->setRowVisible(field, isOffered);
        if (!isOffered)
            kept.set(key, "");
    }
    m_fields["scale"]->findChild<QLineEdit*>()->setPlaceholderText(
        std::ranges::count(keys, "resize") > 0 ? "0..255" : "What suits the dtype");
    const bool isChanged = kept.toString() != m_values.toString();
    if (isChanged)
        setFrom(kept);
    return isChanged;
}

void FeedOptions::setColumns(const TableLayout& layout)
{
    std::vector<int> picked;
    try {
        picked = layout.pick(m_values.list("columns"));
    } catch (const Error&) {
        // The dialog shows that the names are wrong, and no column is ticked.
    }
    const QSignalBlocker blocker(m_columns);
    const int count = static_cast<int>(layout.columns.size());
    while (m_columns->count() > count)
        delete m_columns->item(count);
    for (int column = 0; column < count; ++column) {
        QListWidgetItem* item = column < m_columns->count() ? m_columns->item(column) : new QListWidgetItem(m_columns);
        const auto& [name, isNumeric] = layout.columns[column];
        item->setText((name.empty() ? QString("Column %1").arg(column + 1) : QString::fromStdString(name))
                      + (isNumeric ? "" : "  (text)"));
        item->setData(Qt::UserRole, QString::fromStdString(layout.keyOf(column)));
        item->setCheckState(Qt::Unchecked);
    }
    for (const int column : picked)
        m_columns->item(column)->setCheckState(Qt::Checked);
}

void FeedOptions::untickText(const TableLayout& layout)
{
    if (m_values.has("columns") || std::ranges::none_of(layout.columns, &TableLayout::Column::isNumeric))
        return;
    for (int column = 0; column < m_columns->count(); ++column) {
        if (!layout.columns[column].isNumeric)
            m_columns->item(column)->setCheckState(Qt::Unchecked);
    }
}

void FeedOptions::readColumns()
{
    std::vector<std::string> keys;
    for (int column = 0; column < m_columns->count(); ++column) {
        if (m_columns->item(column)->checkState() == Qt::Checked)
            keys.push_back(m_columns->item(column)->data(Qt::UserRole).toString().toStdString());
    }
    m_values.setList("columns", keys);
    emit edited();
}

} // namespace gs
