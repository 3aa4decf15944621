#pragma once

#include "ui/layout/scene.h"
#include "ui/view/tints.h"

#include <QWidget>

namespace gs::picture {

/// For the colours that a scene's boxes have.
Tints::Legend legendOf(const Scene& scene, const Tints& tints, const Theme& theme);
/// Sets a legend in rows no wider than `width`, and returns its size. With no painter it only measures.
QSizeF paintLegend(QPainter* painter, const Tints::Legend& legend, const Theme& theme, double width);

/// The background of whatever floats over the canvas.
void paintPanel(QPainter& painter, const QRectF& rect, const Theme& theme);

/// A strip under the picture, where it hides nothing.
class LegendView : public QWidget {
    Q_OBJECT

public:
    explicit LegendView(QWidget* parent);

    /// Takes the height that it needs.
    void setLegend(Tints::Legend legend);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tints::Legend m_legend;
};

} // namespace gs::picture
