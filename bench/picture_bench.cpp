// Times the picture of a model in a 1600 by 1000 view, with no display: picture_bench MODEL

#include "app/heap.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/graph_view.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QLabel>
#include <QLineEdit>
#include <QThreadPool>

#include <sys/resource.h>

using namespace gs;
using namespace gs::picture;

namespace {

constexpr int mostScopes = 20;
constexpr int frames = 100;

double millisecondsOf(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void waitUntil(const std::function<bool()>& isDone)
{
    while (!isDone())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void report(std::string_view name, std::vector<double> times)
{
    std::ranges::sort(times);
    if (!times.empty())
        fmt::print("{:<24}{:8.1f} ms median {:8.1f} ms worst, of {}\n", name, times[times.size() / 2], times.back(),
                   times.size());
}

/// Opens the largest closed box, again and again, up to the first frame that shows it.
std::vector<double> timeOpening(GraphView& view)
{
    Navigator& navigator = view.navigator();
    std::vector<double> times;
    while (times.size() < mostScopes) {
        const Scene& scene = *navigator.scene();
        const auto sizeOf = [&](const Box& box) { return box.isOpen ? 0 : (*scene.outline)[box.item].cardCount; };
        const Box& largest = *std::ranges::max_element(scene.boxes, {}, sizeOf);
        if (sizeOf(largest) <= 1)
            break;
        times.push_back(millisecondsOf([&, item = largest.item] {
            navigator.setOpen(item, true);
            waitUntil([&] { return !navigator.isBusy(); });
            view.repaint();
        }));
        waitUntil([&] { return view.isSettled(); });
    }
    return times;
}

/// From a change of the text to the list of results.
std::vector<double> timeSearch(GraphView& view, const QStringList& queries)
{
    auto* field = view.findChild<QLineEdit*>("search");
    const auto* count = view.findChild<QLabel*>("searchCount");
    std::vector<double> times;
    for (const QString& query : queries) {
        times.push_back(millisecondsOf([&] {
            field->setText(query);
            waitUntil([&] { return !count->text().isEmpty(); });
        }));
        field->clear();
    }
    return times;
}

/// Travels over the boxes, so that every frame is full.
std::vector<double> timePanning(GraphView& view, double zoom)
{
    auto& canvas = *view.findChild<Canvas*>();
    const std::vector<Box>& boxes = view.navigator().scene()->boxes;
    std::vector<double> times;
    for (size_t frame = 0; frame < frames; ++frame) {
        times.push_back(millisecondsOf([&] {
            canvas.jumpTo(
                Camera::centredOn(boxes[frame * boxes.size() / frames].handle().center(), zoom, canvas.size()));
            view.repaint();
        }));
    }
    return times;
}

} // namespace

int main(int argc, char** argv)
try {
    QElapsedTimer sinceStart;
    sinceStart.start();
    tuneHeap();
    require(argc == 2, "usage: picture_bench MODEL");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    GraphView view;
    view.resize(1600, 1000);
    view.show();
    view.setModel(openModel(argv[1]));
    waitUntil([&] { return view.isSettled(); });
    require(view.navigator().scene() != nullptr, "the layout failed");
    view.repaint();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{:<24}{:8} ms, for {} nodes\n", "first picture", sinceStart.elapsed(),
               view.navigator().scene()->outline->index().size());
    fmt::print("{:<24}{:8} MB\n", "peak memory", usage.ru_maxrss / 1024);

    report("open a scope", timeOpening(view));
    report("search, with indexing", timeSearch(view, {"a"}));
    QThreadPool::globalInstance()->waitForDone();
    report("search", timeSearch(view, {"m", "matmul", "layer_7/", "op:Add", "norm mul", "re:_\\d+/.*add$", "nothing"}));
    report("attribute search", timeSearch(view, {"transpose_a=true", "attr:float32", "padding=SAME"}));
    report("frame, at 100%", timePanning(view, 1));
    report("frame, at 40%", timePanning(view, 0.4));
    report("frame, at 10%", timePanning(view, 0.1));
    return 0;
} catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
