#include "ui/panels/overview_panel.h"

namespace gs {
namespace {

constexpr size_t longestList = 12;

/// Writes the page as HTML. Every text of the model's goes through escaped().
class Page {
public:
    Page(const Model& model, const Theme& theme)
        : m_model(model)
        , m_summary(model.summary())
        , m_theme(theme)
    {
        writeHead();
        writeTrouble();
        writeEndpoints("Inputs", m_summary.inputs, true);
        writeEndpoints("Outputs", m_summary.outputs, true);
        writeNodes("Random ops", m_summary.randomOps, "These feed an output, so results depend on the seed.");
        writeOpCounts();
        writeEndpoints("Other inputs", m_summary.inputs, false);
        writeEndpoints("Other outputs", m_summary.outputs, false);
    }

    QString html;
    std::vector<NodeRef> links;

private:
    static QString escaped(const QString& text)
    {
        return "<span style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</span>";
    }

    QString tinted(const QString& text, Tint tint = &Theme::mutedText) const
    {
        return "<span style='color:" + (m_theme.*tint).name() + "'>" + escaped(text) + "</span>";
    }

    QString link(NodeRef node, const QString& text)
    {
        links.push_back(node);
        return "<a style='text-decoration:none' href='" + QString::number(links.size() - 1) + "'>"
            + tinted(text, &Theme::accent) + "</a>";
    }

    void heading(const QString& text, Tint tint = &Theme::text)
    {
        html += "<p style='margin-top:14px; margin-bottom:3px'><b>" + tinted(text, tint) + "</b></p>";
    }

    void line(const QString& markup) { html += "<p style='margin-top:0; margin-bottom:3px'>" + markup + "</p>"; }

    template <class Items, class Write>
    void list(const Items& items, const Write& write)
    {
        size_t count = 0;
        for (const auto& item : items) {
            if (count++ == longestList)
                return line(tinted("and " + grouped(items.size() - longestList) + " more"));
            write(item);
        }
    }

    void writeHead()
    {
        const ModelFile& file = m_model.file();
        int64_t ops = 0;
        for (const auto& entry : m_summary.opCounts)
            ops += entry.second;
        line("<b><big>" + escaped(modelTitle(file.path)) + "</big></b>");
        line(tinted(qt(file.format)));
        line(escaped(counted(ops, "op") + " · " + counted(m_summary.parameters, "parameter")));
    }

    void writeTrouble()
    {
        if (!m_model.file().warnings.empty())
            heading("Warnings", &Theme::warning);
        list(m_model.file().warnings, [&](const std::string& warning) { line(escaped(qt(warning))); });

        std::vector<std::pair<NodeRef, std::string>> flaws;
        for (const NodeRef node : m_summary.flawed)
            flaws.emplace_back(node, node->problem.empty() ? node.calleeProblem() : node->problem);
        m_model.graph().forEachNode([&](NodeRef node) {
            if (std::string conflict = m_model.shapes().conflict(node); !conflict.empty())
                flaws.emplace_back(node, std::move(conflict));
        });
        if (!flaws.empty())
            heading("Faulty nodes", &Theme::error);
        list(flaws, [&](const auto& flaw) {
            line(link(flaw.first, qt(flaw.first.path())) + "<br>" + tinted(qt(flaw.second)));
        });

        if (m_summary.unsupported.empty())
            return;
        heading("Ops that cannot run", &Theme::warning);
        line(tinted("Each blocks only what depends on it. Feed its output to bypass it."));
        list(m_summary.unsupported, [&](const auto& entry) {
            line(link(entry.second.front(), qt(entry.first)) + tinted("  " + counted(entry.second.size(), "node")));
        });
    }

    void writeEndpoints(const QString& title, std::vector<Endpoint> endpoints, bool isMain)
    {
        std::erase_if(endpoints, [&](const Endpoint& endpoint) { return endpoint.isMain != isMain; });
        if (!endpoints.empty())
            heading(title);
        list(endpoints, [&](const Endpoint& endpoint) {
            const TensorRef tensor = endpoint.tensor;
            const QString type = typeText(tensor.dtype(), m_model.shapes().shape(tensor)).replace(' ', QChar::Nbsp);
            line(link(tensor.node, endpoint.key.empty() ? shortName(tensor) : qt(endpoint.key)) + tinted("  " + type));
        });
    }

    void writeNodes(const QString& title, const std::vector<NodeRef>& nodes, const QString& note)
    {
        if (nodes.empty())
            return;
        heading(title);
        line(tinted(note));
        list(nodes, [&](NodeRef node) { line(link(node, qt(node.path()))); });
    }

    void writeOpCounts()
    {
        std::vector<std::pair<std::string, int>> counts(m_summary.opCounts.begin(), m_summary.opCounts.end());
        std::ranges::stable_sort(counts, std::greater{}, &std::pair<std::string, int>::second);
        counts.resize(std::min<size_t>(counts.size(), 500));
        heading("Ops");
        html += "<table cellspacing=0 cellpadding=1>";
        for (const auto& [op, count] : counts)
            html += "<tr><td align=right>" + tinted(grouped(count)) + "</td><td style='padding-left:8px'>"
                + escaped(qt(op)) + "</td></tr>";
        html += "</table>";
    }

    const Model& m_model;
    const Summary& m_summary;
    const Theme& m_theme;
};

} // namespace

OverviewPanel::OverviewPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_page(named("Overview", new QTextBrowser))
{
    m_page->setFrameShape(QFrame::NoFrame);
    m_page->setOpenLinks(false);
    m_page->setPlaceholderText("Once there is a graph, its inputs, outputs and ops are listed here.");
    m_page->document()->setDocumentMargin(12);
    columnIn(this)->addWidget(m_page);
    connect(m_page, &QTextBrowser::anchorClicked, this,
            [this, &focus](const QUrl& url) { focus.select(m_links.at(url.toString().toInt())); });
}

void OverviewPanel::refresh()
{
    if (std::exchange(m_isWritten, true))
        return;
    m_writing.restart([this, model = session().model(), &theme = currentTheme()] {
        const Page page(*model, theme);
        return [this, html = page.html, links = page.links] {
            m_links = links;
            m_page->setHtml(html);
        };
    });
}

void OverviewPanel::forget()
{
    m_isWritten = false;
    m_writing.cancel();
    m_page->clear();
}

void OverviewPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_isWritten = false;
        invalidate();
    }
}

} // namespace gs
