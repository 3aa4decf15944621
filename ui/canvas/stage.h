#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/marks.h"
#include "ui/canvas/navigator.h"
#include "ui/canvas/scene_painter.h"

#include <QVariantAnimation>
#include <QWidget>

namespace gs::picture {

/// Shows a navigator's scene through a camera, and moves smoothly from one scene or place to the next.
class Stage : public QWidget {
    Q_OBJECT

public:
    Stage(Navigator& navigator, QWidget* parent);

    Navigator& navigator() const { return m_navigator; }
    const Camera& camera() const { return m_camera; }
    /// Where the camera will come to rest.
    const Camera& goal() const { return m_goal; }
    void jumpTo(const Camera& camera);
    void glideTo(const Camera& camera);
    void zoomBy(double factor);
    /// The next scene keeps this box under this point of the widget.
    void holdStill(int box, QPointF point);
    /// Something lies over this part of the widget, so what is revealed is kept clear of it.
    void setCovered(const QRect& part) { m_covered = part; }
    bool isMoving() const;
    bool isAtFirstView() const { return m_isAtFirstView; }

    const Annotations& annotations() const { return m_annotations; }
    void annotate(const std::function<void(Annotations&)>& edit);
    void setHeat(HeatPtr heat);
    /// Good until the scene, the selection or the annotations change.
    const Look& look() const { return m_look; }

signals:
    void cameraChanged();
    void lookChanged();
    void motionChanged();

protected:
    void setHovered(int box);

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Anchor {
        std::string key;
        QPointF offset; ///< From the box's top left.
    };

    void setCamera(const Camera& camera);
    void changeScene(const ScenePtr& previous);
    void carryOver(const Scene& previous, const Scene& scene);
    void show(int item, Navigator::Move move);
    void refreshTints();
    void refreshMarks();

    Navigator& m_navigator;
    Camera m_camera;
    Camera m_departure;
    Camera m_goal;
    bool m_isAtFirstView = true; ///< And so follows the widget's size.
    QRect m_covered;
    std::optional<Anchor> m_anchor;
    QVariantAnimation m_glide;
    QVariantAnimation m_morph;
    Transition m_transition;
    QString m_failure; ///< Why there is no scene.

    Annotations m_annotations;
    HeatPtr m_heat;
    std::optional<Marks> m_marks;
    Look m_look;
};

} // namespace gs::picture
