#pragma once

#include <QLabel>

namespace gs {

/// A label that never reads its text as HTML, and never widens its window.
inline QLabel* plainLabel(const QString& objectName, QPalette::ColorRole role = QPalette::WindowText)
{
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setForegroundRole(role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

inline void setTextColour(QWidget& widget, const QColor& colour)
{
    QPalette palette;
    palette.setColor(widget.foregroundRole(), colour);
    widget.setPalette(palette);
}

/// With a separator between thousands.
inline QString countText(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

} // namespace gs
