#include "ui/canvas/minimap.h"

#include "ui/canvas/legend.h"

#include <QMouseEvent>
#include <QPainter>

namespace gs::picture {
namespace {

constexpr double mostSide = 170;
constexpr double leastSide = 70;
/// A long, thin graph is widened to this.
constexpr double shortestSide = 36;
constexpr int border = 7;
constexpr int inset = 10;

} // namespace

Minimap::Minimap(Stage& stage, QWidget* parent)
    : QWidget(parent)
    , m_stage(stage)
{
    setObjectName("minimap");
    setAccessibleName("Minimap");
    setCursor(Qt::PointingHandCursor);
    hide();
    connect(&stage, &Stage::cameraChanged, this, &Minimap::place);
    connect(&stage, &Stage::lookChanged, this, [this] {
        m_map = {};
        place();
    });
}

void Minimap::setWanted(bool isWanted)
{
    m_isWanted = isWanted;
    place();
}

void Minimap::place()
{
    const ScenePtr& scene = m_stage.navigator().scene();
    const QRectF bounds = scene ? scene->bounds() : QRectF();
    const double longestSide = std::min(mostSide, std::min(m_stage.width(), m_stage.height()) / 4.5);
    const bool isUseful = m_isWanted && !bounds.isEmpty() && !m_stage.camera().visible(m_stage.size()).contains(bounds)
        && longestSide >= leastSide;
    setVisible(isUseful);
    if (!isUseful)
        return m_stage.setCovered({});
    const QSize map = bounds.size()
                          .scaled(longestSide, longestSide, Qt::KeepAspectRatio)
                          .expandedTo({shortestSide, shortestSide})
                          .toSize();
    m_toMap = {map.width() / bounds.width(), 0, 0, map.height() / bounds.height(), border, border};
    const QSize whole = map + QSize(2 * border, 2 * border);
    const QRect corner(QPoint(m_stage.width() - whole.width() - inset, m_stage.height() - whole.height() - inset),
                       whole);
    m_stage.setCovered(corner);
    setGeometry(corner.translated(m_stage.pos()));
    update();
}

void Minimap::drawMap()
{
    const Scene& scene = *m_stage.navigator().scene();
    const Look& look = m_stage.look();
    m_map = QPixmap(size() * devicePixelRatio());
    m_map.setDevicePixelRatio(devicePixelRatio());
    m_map.fill(Qt::transparent);
    QPainter painter(&m_map);
    paintPanel(painter, rect(), *look.theme);
    QColor frame = look.theme->edge;
    frame.setAlpha(28);
    for (int id = 1; id < std::ssize(scene.boxes);) {
        const Box& box = scene.boxes[id];
        const QRectF place = m_toMap.mapRect(box.rect);
        const bool showsContents = box.isOpen && std::max(place.width(), place.height()) > 2;
        painter.fillRect(place,
                         showsContents ? frame : mix(look.tints->colour(box.item, *look.theme), look.theme->edge, 0.3));
        id = showsContents ? id + 1 : box.end;
    }
}

void Minimap::paintEvent(QPaintEvent*)
{
    if (m_map.isNull() || m_map.devicePixelRatio() != devicePixelRatio())
        drawMap();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_map);
    const QRectF shown = m_toMap.mapRect(m_stage.camera().visible(m_stage.size())).adjusted(-1, -1, 1, 1);
    QColor glass = m_stage.look().theme->accent;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(glass);
    glass.setAlpha(28);
    painter.setBrush(glass);
    painter.drawRoundedRect(shown & QRectF(rect()).adjusted(2.5, 2.5, -2.5, -2.5), 2, 2);
}

void Minimap::mouseMoveEvent(QMouseEvent* event)
{
    const Camera camera =
        Camera::centredOn(m_toMap.inverted().map(event->position()), m_stage.camera().zoom, m_stage.size());
    m_stage.jumpTo(camera.filling(m_stage.navigator().scene()->bounds(), m_stage.size()));
}

} // namespace gs::picture
