#include "ui/canvas/figure.h"

#include <QTextStream>

namespace gs::picture {
namespace {

/// Graphviz reads both backslashes and HTML entities in a label.
QString quoted(QStringList lines)
{
    for (QString& line : lines)
        line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    return '"' + lines.join("\\n") + '"';
}

/// Whole texts, where the picture may shorten them.
QString labelOf(const Scene& scene, const Box& box)
{
    const Caption caption = captionOf(*scene.outline, box.item, box.isOpen, scene.state.showsNames);
    QStringList lines = {(caption.title + ' ' + caption.subtitle + ' ' + caption.badge).trimmed()};
    for (const Caption::Line& line : caption.lines)
        lines << (line.key + ' ' + line.value).trimmed();
    return quoted(lines);
}

void writeBoxes(QTextStream& out, const Figure& figure, const std::function<bool(int)>& isIncluded)
{
    const Scene& scene = *figure.scene;
    std::vector<int> clusterEnds;
    for (int id = 1; id <= std::ssize(scene.boxes); ++id) {
        for (; !clusterEnds.empty() && clusterEnds.back() == id; clusterEnds.pop_back())
            out << "  }\n";
        if (id == std::ssize(scene.boxes) || !isIncluded(id))
            continue;
        const Box& box = scene.boxes[id];
        const QColor fill = figure.look.tints->colour(box.item, *figure.look.theme);
        if (box.isOpen) {
            out << "  subgraph cluster_" << id << " {\n  label=" << labelOf(scene, box) << ";\n";
            clusterEnds.push_back(box.end);
        } else {
            out << "  n" << id << " [label=" << labelOf(scene, box) << ", fillcolor=\"" << fill.name()
                << "\", fontcolor=\"" << textOn(fill).name() << "\"];\n";
        }
    }
}

} // namespace

QByteArray figureDot(const Figure& figure)
{
    const Scene& scene = *figure.scene;
    const auto isIncluded = [&](int box) {
        return scene.holds(figure.box, box) && (figure.area.isNull() || figure.area.intersects(scene.boxes[box].rect));
    };
    QString text;
    QTextStream out(&text);
    out << "digraph {\n  graph [rankdir=" << (scene.state.isLeftToRight ? "LR" : "TB")
        << ", fontname=Helvetica, labeljust=l, style=rounded];\n"
           "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11, penwidth=0];\n"
           "  edge [fontname=Helvetica, fontsize=9];\n";
    writeBoxes(out, figure, isIncluded);
    for (int id = 0; id < std::ssize(scene.nets); ++id) {
        const Net& net = scene.nets[id];
        const char* style = net.kind == Net::Control ? ", style=dashed" : net.kind == Net::Backward ? ", dir=back" : "";
        const QString label = quoted({(net.label.text + ' ' + figure.look.netMarks(id).text).trimmed()});
        for (const int target : net.targets) {
            if (isIncluded(net.source) && isIncluded(target))
                out << "  n" << net.source << " -> n" << target << " [label=" << label << style << "];\n";
        }
    }
    out << "}\n";
    return text.toUtf8();
}

} // namespace gs::picture
