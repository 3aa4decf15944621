// graphstep-layout: places ranked boxes side by side with Graphviz's dot, one graph for each line of its input.
//
//   in:  BOXES EDGES  WIDTH...  (FROM FROM_OFFSET TO TO_OFFSET WEIGHT)...
//   out: CENTRE...
//
// The graph is connected, and each edge goes down one rank. Offsets count from a box's centre.

#include <dlfcn.h>
#include <gvc.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <iostream>
#include <set>
#include <string>
#include <vector>

namespace {

constexpr double pointsPerInch = 72;
constexpr int portWidth = 2;

struct Edge {
    size_t from = 0;
    double fromOffset = 0;
    size_t to = 0;
    double toOffset = 0;
    int weight = 1;
};

struct Request {
    std::vector<double> widths;
    std::vector<Edge> edges;
};

bool read(std::istream& in, Request& request)
{
    size_t boxes = 0;
    size_t edges = 0;
    in >> boxes >> edges;
    request.widths.resize(boxes);
    request.edges.resize(edges);
    for (double& width : request.widths)
        in >> width;
    for (Edge& edge : request.edges)
        in >> edge.from >> edge.fromOffset >> edge.to >> edge.toOffset >> edge.weight;
    const auto isSound = [&](const Edge& edge) { return edge.from < boxes && edge.to < boxes; };
    return in && boxes > 0 && std::ranges::all_of(request.edges, isSound);
}

void set(void* object, std::string name, std::string value)
{
    agsafeset(object, name.data(), value.data(), std::string().data());
}

/// dot can aim at a point along a box's side only if that is a cell of a table.
std::string tableWithPorts(int width, const std::set<int>& ports)
{
    std::string table = R"(<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>)";
    int filled = -width / 2;
    const auto fillTo = [&](int end, const std::string& attributes) {
        if (end > filled)
            table += "<TD WIDTH=\"" + std::to_string(end - filled) + "\" HEIGHT=\"8\"" + attributes + "></TD>";
        filled = std::max(filled, end);
    };
    for (const int port : ports) {
        fillTo(port - portWidth / 2, "");
        fillTo(port + portWidth / 2, " PORT=\"p" + std::to_string(port) + '"');
    }
    fillTo(width / 2, "");
    return table + "</TR></TABLE>";
}

class Layout {
public:
    explicit Layout(const Request& request)
        : m_graph(agopen(std::string("g").data(), Agdirected, nullptr))
        , m_ports(request.widths.size())
    {
        // dot works in whole points, and in 16 bits of them.
        m_scale = std::min(2.0, 30'000 / std::ranges::max(request.widths));
        set(m_graph, "splines", "none");
        set(m_graph, "nodesep", "0.02");
        if (request.widths.size() > 400) { // Less effort, and a bound on it.
            set(m_graph, "nslimit", std::to_string(2000.0 / static_cast<double>(request.widths.size())));
            set(m_graph, "mclimit", "0.2");
        }
        for (const Edge& edge : request.edges) {
            m_ports[edge.from].insert(scaled(edge.fromOffset));
            m_ports[edge.to].insert(scaled(edge.toOffset));
        }
        for (const double width : request.widths)
            addBox(scaled(width));
        for (const Edge& edge : request.edges)
            addEdge(edge);
    }
    ~Layout() { agclose(m_graph); }

    bool write(GVC_t* context, std::ostream& out)
    {
        if (gvLayout(context, m_graph, "dot") != 0)
            return false;
        for (Agnode_t* box : m_boxes)
            out << ND_coord(box).x / m_scale << ' ';
        gvFreeLayout(context, m_graph);
        return bool(out << std::endl);
    }

private:
    int scaled(double length) const { return static_cast<int>(std::lround(length * m_scale / portWidth)) * portWidth; }
    bool hasPorts(size_t box) const { return m_ports[box] != std::set{0} && !m_ports[box].empty(); }

    void addBox(int width)
    {
        Agnode_t* box = agnode(m_graph, std::to_string(m_boxes.size()).data(), true);
        set(box, "shape", "plain");
        if (hasPorts(m_boxes.size())) {
            char* table = agstrdup_html(m_graph, tableWithPorts(width, m_ports[m_boxes.size()]).data());
            agsafeset(box, std::string("label").data(), table, std::string().data());
            agstrfree(m_graph, table);
        } else {
            set(box, "shape", "box");
            set(box, "label", "");
            set(box, "fixedsize", "true");
            set(box, "width", std::to_string(width / pointsPerInch));
        }
        m_boxes.push_back(box);
    }

    void addEdge(const Edge& edge)
    {
        Agedge_t* added = agedge(m_graph, m_boxes[edge.from], m_boxes[edge.to], nullptr, true);
        set(added, "weight", std::to_string(edge.weight));
        if (hasPorts(edge.from))
            set(added, "tailport", 'p' + std::to_string(scaled(edge.fromOffset)));
        if (hasPorts(edge.to))
            set(added, "headport", 'p' + std::to_string(scaled(edge.toOffset)));
    }

    Agraph_t* m_graph;
    double m_scale = 1;
    std::vector<std::set<int>> m_ports;
    std::vector<Agnode_t*> m_boxes;
};

} // namespace

int main()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A long layout must not outlive the program that asked for it.
    // Only dot is loaded: the usual context would also start the text and image plug-ins.
    const char* symbol = "gvplugin_dot_layout_LTX_library";
    void* dot = dlopen(GRAPHVIZ_DOT, RTLD_LAZY);
    if (!dot) {
        std::cerr << "graphstep-layout: " << dlerror() << '\n';
        return 1;
    }
    const lt_symlist_t plugins[] = {{symbol, dlsym(dot, symbol)}, {}};
    GVC_t* context = gvContextPlugins(plugins, false);
    std::ios::sync_with_stdio(false);
    std::cout.precision(10);
    for (Request request; read(std::cin, request);) {
        if (!Layout(request).write(context, std::cout))
            return 1;
    }
    return std::cin.eof() ? 0 : 1;
}
