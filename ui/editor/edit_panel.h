#pragma once

#include "ui/editor/editor.h"

#include <QScrollArea>

class QLineEdit;

namespace gs {

/// The selected node's name, inputs and attributes, each in a field that can be changed.
class EditPanel : public QScrollArea {
public:
    explicit EditPanel(Editor& editor);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Field {
        QString heading; ///< Of the section that it begins.
        QString label;
        QString name;
        QString text;
        QString hint;
        std::function<EditOutcome(build::Draft&, const std::string&)> change; ///< Empty if it cannot be changed.
    };

    static std::vector<Field> fieldsOf(const Selection& selection);
    static void addInputs(std::vector<Field>& fields, NodeRef node);
    void refresh();
    void rebuild();
    void commit(size_t field);

    Editor& m_editor;
    QString m_subject;
    std::vector<Field> m_fields;
    std::vector<QLineEdit*> m_edits;
    Label* m_summary = nullptr;
    Label* m_problem = nullptr;
};

} // namespace gs
