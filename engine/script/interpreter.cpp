#include "engine/io/installation.h"
#include "engine/script/bindings.h"

#include <pybind11/embed.h>

#include <thread>

namespace gs::script {
namespace {

/// Guarded by Python's lock. Never destroyed, like Python itself.
struct Current {
    std::shared_ptr<Host> host;
    std::string file;
};
Current& current = *new Current;

template <class T>
void readField(const py::handle& object, const char* name, T& field)
{
    field = object.attr(name).cast<T>();
}

Marks marksOf(const py::handle& object)
{
    Marks marks;
    readField(object, "x", marks.x);
    readField(object, "y", marks.y);
    readField(object, "label", marks.label);
    readField(object, "colour", marks.colour);
    readField(object, "line", marks.line);
    readField(object, "has_dots", marks.hasDots);
    readField(object, "bar_width", marks.barWidth);
    readField(object, "opacity", marks.opacity);
    return marks;
}

Axes axesOf(const py::handle& object)
{
    Axes axes;
    readField(object, "cell", axes.cell);
    readField(object, "title", axes.title);
    readField(object, "x_label", axes.xLabel);
    readField(object, "y_label", axes.yLabel);
    readField(object, "is_log", axes.isLog);
    readField(object, "limits", axes.limits);
    readField(object, "has_legend", axes.hasLegend);
    readField(object, "x_ticks", axes.xTicks);
    if (!object.attr("image").is_none())
        readField(object, "image", axes.image);
    for (const py::handle marks : object.attr("marks"))
        axes.marks.push_back(marksOf(marks));
    return axes;
}

Figure figureOf(const py::handle& object)
{
    Figure figure;
    readField(object, "title", figure.title);
    readField(object, "inches", figure.inches);
    for (const py::handle axes : object.attr("axes"))
        figure.axes.push_back(axesOf(axes));
    return figure;
}

void bindErrors(py::module_& module)
{
    static const py::handle failure = py::exception<Error>(module, "Failure", PyExc_ValueError).release();
    py::register_exception_translator([](std::exception_ptr thrown) {
        const auto text = [](const std::string& bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); };
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const build::TypeMismatch& error) {
            PyErr_SetObject(PyExc_TypeError, text(error.what()).ptr());
        } catch (const Error& error) {
            const py::object raised = failure(text(error.what()));
            raised.attr("node") = text(error.node);
            PyErr_SetObject(failure.ptr(), raised.ptr());
        }
    });
}

PYBIND11_EMBEDDED_MODULE(_graphstep, module)
{
    bindErrors(module);
    bindTensors(module);
    bindMessages(module);
    bindFiles(module);
    bindBuilder(module);
    bindRuns(module);
    module.def("is_in_window", [] { return current.host->isWindow(); });
    module.def("write", [](std::string_view text) { current.host->write(text); });
    module.def("show_figure", [](const py::object& figure) { current.host->showFigure(figureOf(figure)); });
    module.def("save_figure", [](const py::object& figure, const std::string& path) {
        current.host->saveFigure(figureOf(figure), path);
    });
}

void startPython()
{
    PyPreConfig early;
    PyPreConfig_InitIsolatedConfig(&early);
    early.utf8_mode = 1;
    Py_PreInitialize(&early);

    // Variables such as PYTHONHOME are meant for whichever Python is first on the user's PATH.
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.use_environment = 0;
    config.install_signal_handlers = 0;
    PyConfig_SetBytesString(&config, &config.program_name, GRAPHSTEP_PYTHON);
    const PyStatus status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status))
        throw Error(fmt::format("Python cannot start: {}", status.err_msg), "Install the package python3 again.");

    py::module_::import("sys").attr("path").attr("insert")(0, (sharedFolder() / "python").string());
    py::module_::import("_graphstep");
    PyEval_SaveThread();
}

/// Gives `work` the module graphstep.runner, and holds Python's lock meanwhile.
void withRunner(const std::function<void(const py::module_&)>& work)
{
    static std::once_flag started;
    std::call_once(started, startPython);
    const py::gil_scoped_acquire lock;
    try {
        work(py::module_::import("graphstep.runner"));
    } catch (const py::error_already_set& error) {
        throw Error(fmt::format("scripts cannot run: {}", std::string(py::str(error.value()))),
                    "They need the package python3-numpy, and GraphStep's folder share/graphstep/python.");
    }
}

/// Raises at every line while the script is on the stack, so that no handler of its own can keep it going.
int raiseInScript(PyObject*, PyFrameObject*, int event, PyObject*)
{
    if ((event != PyTrace_LINE && event != PyTrace_OPCODE) || currentLine() == 0)
        return 0;
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    return -1;
}

void interrupt(PyThreadState* thread)
{
    _PyEval_SetTrace(thread, raiseInScript, nullptr);
    // A loop of one instruction, such as `while True: pass`, never begins a line.
    if (auto* frame = reinterpret_cast<PyObject*>(PyThreadState_GetFrame(thread)))
        py::reinterpret_steal<py::object>(frame).attr("f_trace_opcodes") = true;
}

/// Ends the script's Python code once its host is stopped.
class Watchdog {
public:
    explicit Watchdog(Host& host)
        : m_host(host)
        , m_thread([&host] {
            host.isStopped().wait(false);
            const py::gil_scoped_acquire lock;
            PyThreadState* thread = PyInterpreterState_ThreadHead(PyInterpreterState_Main());
            for (; thread; thread = PyThreadState_Next(thread))
                interrupt(thread);
        })
    {
    }
    Watchdog(const Watchdog&) = delete;
    ~Watchdog()
    {
        m_host.stop();
        {
            const py::gil_scoped_release unlock;
            m_thread.join();
        }
        PyEval_SetTrace(nullptr, nullptr);
    }

private:
    Host& m_host;
    std::thread m_thread;
};

} // namespace

void Host::stop()
{
    m_isStopped = true;
    m_isStopped.notify_all();
}

const std::shared_ptr<Host>& currentHost()
{
    return current.host;
}

int currentLine()
{
    auto frame = py::reinterpret_borrow<py::object>(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
    while (frame) {
        auto* raw = reinterpret_cast<PyFrameObject*>(frame.ptr());
        const auto code = py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(PyFrame_GetCode(raw)));
        const py::handle file = reinterpret_cast<PyCodeObject*>(code.ptr())->co_filename;
        if (file.cast<std::string_view>() == current.file)
            return PyFrame_GetLineNumber(raw);
        frame = py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(PyFrame_GetBack(raw)));
    }
    return 0;
}

Outcome runScript(const Script& script, const std::shared_ptr<Host>& host)
{
    Outcome outcome;
    withRunner([&](const py::module_& earlier) {
        earlier.attr("forget_modules")();
        current = {host, script.file};
        const py::module_ runner = py::module_::import("graphstep.runner");
        const Watchdog watchdog(*host);
        std::tie(outcome.status, outcome.error, outcome.line) =
            runner.attr("run")(script.file, py::bytes(script.source), script.generation)
                .cast<std::tuple<int, std::string, int>>();
        if (host->isStopped())
            outcome = {stoppedStatus};
    });
    return outcome;
}

std::vector<std::string> completionNames()
{
    std::vector<std::string> names;
    withRunner([&](const py::module_& runner) { names = runner.attr("completion_names")().cast<decltype(names)>(); });
    return names;
}

} // namespace gs::script
