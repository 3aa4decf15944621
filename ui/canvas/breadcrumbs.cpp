#include "ui/canvas/breadcrumbs.h"

#include "ui/view/labels.h"

#include <QMouseEvent>
#include <QPainter>

namespace gs::picture {
namespace {

constexpr int barHeight = 26;
constexpr double padding = 6;
constexpr double widestCrumb = 240;

double lengthOf(const QString& text)
{
    return widthOf(text, Style::Subtitle) + 2 * padding;
}

QString traceNotice(const Outline& outline, const Trace& trace)
{
    const auto nameOf = [&](const std::string& key) {
        const int item = outline.findKey(key);
        return elided(item > 0 && key.ends_with('/') ? titleOf(outline, item) : displayText(key), Style::Subtitle, 110);
    };
    if (trace.kind == TraceKind::Between)
        return "Between " + nameOf(trace.first) + " and " + nameOf(trace.second) + "  ×";
    return (trace.kind == TraceKind::Upstream ? "Upstream of " : "Downstream of ") + nameOf(trace.first) + "  ×";
}

} // namespace

Breadcrumbs::Breadcrumbs(Navigator& navigator, QWidget* parent)
    : QWidget(parent)
    , m_navigator(navigator)
{
    setObjectName("breadcrumbs");
    setAccessibleName("Breadcrumbs");
    setMouseTracking(true);
    setFixedHeight(barHeight);
    connect(&navigator, &Navigator::sceneChanged, this, &Breadcrumbs::refresh);
    connect(&navigator, &Navigator::selectionChanged, this, &Breadcrumbs::refresh);
}

void Breadcrumbs::resizeEvent(QResizeEvent*)
{
    refresh();
}

/// From the outermost box that there is room for, down to the selection.
std::vector<Breadcrumbs::Crumb> Breadcrumbs::steps(double room) const
{
    const Outline& outline = *m_navigator.scene()->outline;
    std::vector<Crumb> crumbs;
    for (int item = m_navigator.selectedItem(); item > 0; item = outline[item].parent) {
        const QString text = elided(titleOf(outline, item), Style::Subtitle, widestCrumb);
        const bool fits = (room -= lengthOf(text) + padding) > lengthOf("…");
        crumbs.push_back(
            {Crumb::Step, fits ? text : "…", [this, item] { m_navigator.goTo(m_navigator.targetOf(item)); }});
        if (!fits)
            break;
    }
    std::ranges::reverse(crumbs);
    return crumbs;
}

void Breadcrumbs::refresh()
{
    const ScenePtr& scene = m_navigator.scene();
    m_crumbs.clear();
    if (scene) {
        for (const int way : {-1, 1}) {
            m_crumbs.push_back({Crumb::Arrow, way < 0 ? "←" : "→"});
            if (m_navigator.canTravel(way))
                m_crumbs.back().act = [this, way] { m_navigator.travel(way); };
        }
    }
    if (scene && scene->state.trace.kind != TraceKind::None) {
        m_crumbs.push_back({Crumb::Notice, traceNotice(*scene->outline, scene->state.trace),
                            [this] { m_navigator.change([](ViewState& state) { state.trace = {}; }); }});
    }
    double room = width() - 2 * padding;
    for (const Crumb& crumb : m_crumbs)
        room -= lengthOf(crumb.text);
    if (scene)
        std::ranges::move(steps(room), std::back_inserter(m_crumbs));
    double x = 4;
    for (Crumb& crumb : m_crumbs) {
        x += crumb.kind == Crumb::Arrow ? 0 : padding;
        crumb.rect = {x, 3, lengthOf(crumb.text), barHeight - 6};
        x = crumb.rect.right();
    }
    update();
}

QRect Breadcrumbs::crumbRect(const QString& text) const
{
    const auto found = std::ranges::find(m_crumbs, text, &Crumb::text);
    return found == m_crumbs.end() ? QRect() : found->rect.toRect();
}

int Breadcrumbs::crumbAt(QPointF point) const
{
    const auto found = std::ranges::find_if(m_crumbs, [&](const Crumb& c) { return c.act && c.rect.contains(point); });
    return found == m_crumbs.end() ? -1 : static_cast<int>(found - m_crumbs.begin());
}

void Breadcrumbs::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(fontOf(Style::Subtitle));
    for (int id = 0; id < std::ssize(m_crumbs); ++id) {
        const Crumb& crumb = m_crumbs[id];
        const bool isNotice = crumb.kind == Crumb::Notice;
        if (isNotice || id == m_hovered) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(isNotice ? theme.accent : mix(theme.window, theme.text, 0.08));
            painter.drawRoundedRect(crumb.rect, 4, 4);
        }
        const bool isFaint = crumb.kind == Crumb::Step && &crumb != &m_crumbs.back();
        painter.setPen(isNotice         ? textOn(theme.accent)
                           : !crumb.act ? mix(theme.window, theme.text, 0.25)
                           : isFaint    ? theme.mutedText
                                        : theme.text);
        painter.drawText(crumb.rect, Qt::AlignCenter, crumb.text);
        painter.setPen(theme.edge);
        if (isFaint)
            painter.drawText(QRectF(crumb.rect.topRight(), QSizeF(padding, crumb.rect.height())), Qt::AlignCenter, "›");
    }
}

void Breadcrumbs::mouseMoveEvent(QMouseEvent* event)
{
    m_hovered = crumbAt(event->position());
    update();
}

void Breadcrumbs::mouseReleaseEvent(QMouseEvent* event)
{
    if (const int crumb = crumbAt(event->position()); crumb >= 0)
        std::function(m_crumbs[crumb].act)(); // A copy, since acting replaces the crumbs.
}

void Breadcrumbs::leaveEvent(QEvent*)
{
    m_hovered = -1;
    update();
}

} // namespace gs::picture
