#include "ui/layout/graphviz.h"

#include "engine/tensor/error.h"

#include <QCoreApplication>
#include <QProcess>

namespace gs::picture {
namespace {

constexpr qsizetype mostRememberedBytes = 16 << 20;
constexpr int stopCheckMilliseconds = 10;

QByteArray requestFor(const RankedGraph& graph)
{
    std::string text = fmt::format("{} {} {}", graph.widths.size(), graph.edges.size(), fmt::join(graph.widths, " "));
    for (const auto& [from, fromOffset, to, toOffset, weight] : graph.edges)
        fmt::format_to(std::back_inserter(text), " {} {} {} {} {}", from, fromOffset, to, toOffset, weight);
    return QByteArray::fromStdString(text + '\n');
}

} // namespace

Graphviz::Graphviz()
    : m_helper(std::make_unique<QProcess>())
{
    m_helper->setProgram(QCoreApplication::applicationDirPath() + "/graphstep-layout");
    m_helper->setStandardErrorFile(QProcess::nullDevice());
    start(); // It loads while the model is being read.
}

Graphviz::~Graphviz()
{
    kill();
}

void Graphviz::start()
{
    if (m_helper->state() == QProcess::NotRunning)
        m_helper->start();
}

void Graphviz::kill()
{
    m_helper->kill();
    m_helper->waitForFinished();
}

QByteArray Graphviz::ask(const QByteArray& request, const std::stop_token& stop)
{
    start();
    if (!m_helper->waitForStarted()) {
        throw Error(fmt::format("cannot start {}", m_helper->program().toStdString()),
                    "Keep graphstep-layout in the same folder as graphstep.");
    }
    m_helper->write(request);
    while (!m_helper->canReadLine() && m_helper->state() == QProcess::Running) {
        if (stop.stop_requested()) {
            kill();
            throw Cancelled();
        }
        m_helper->waitForReadyRead(stopCheckMilliseconds);
    }
    return m_helper->canReadLine() ? m_helper->readLine() : QByteArray();
}

std::vector<double> Graphviz::place(const RankedGraph& graph, const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
    if (graph.widths.size() == 1)
        return {0};
    const QByteArray request = requestFor(graph);
    if (const auto known = m_answers.constFind(request); known != m_answers.constEnd())
        return *known;

    QByteArray answer = ask(request, stop);
    if (answer.isEmpty()) // It may have been dead before it was asked.
        answer = ask(request, stop);
    std::vector<double> centres;
    for (const QByteArray& number : answer.trimmed().split(' '))
        centres.push_back(number.toDouble());
    if (centres.size() != graph.widths.size())
        throw Error(fmt::format("Graphviz failed on a scope of {} boxes", graph.widths.size()), "Close that scope.");

    if ((m_rememberedBytes += request.size()) > mostRememberedBytes) {
        m_answers.clear();
        m_rememberedBytes = request.size();
    }
    return m_answers[request] = centres;
}

} // namespace gs::picture
