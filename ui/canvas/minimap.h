#pragma once

#include "ui/canvas/stage.h"

namespace gs::picture {

/// The whole scene in small, while the stage shows only part of it. A click or a drag goes there.
class Minimap : public QWidget {
    Q_OBJECT

public:
    Minimap(Stage& stage, QWidget* parent);

    void setWanted(bool isWanted);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void place();
    void drawMap();

    Stage& m_stage;
    bool m_isWanted = true;
    QTransform m_toMap;
    QPixmap m_map; ///< Null until it is needed.
};

} // namespace gs::picture
