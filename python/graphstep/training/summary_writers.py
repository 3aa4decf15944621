"""TensorFlow 2's summaries."""
from __future__ import annotations

import itertools
import os
from contextlib import contextmanager
from typing import Any, Callable, Iterator

from ..api.math import cast
from ..core import dtypes
from ..core.exports import export
from ..core.graph import current_root
from ..core.messages import message_class
from ..core.ops import convert_to_tensor, op
from ..core.scopes import get_current_name_scope, init_scope
from ..eager.concrete import ConcreteFunction
from ..graphs.control_flow import cond
from .summaries import FileWriter

_defaults: dict[str, Any] = {"writer": None, "step": None, "condition": True}
_numbers = itertools.count()


@contextmanager
def _setting(**values: Any) -> Iterator[Any]:
    before = {name: _defaults[name] for name in values}
    _defaults.update(values)
    try:
        yield _defaults["writer"]
    finally:
        _defaults.update(before)


@export(v2="summary.create_file_writer summary.SummaryWriter")
class SummaryWriter:
    def __init__(self, logdir: Any, max_queue: Any = None, flush_millis: Any = None, filename_suffix: str | None = None,
                 name: str | None = None) -> None:
        self.folder = os.path.abspath(logdir)
        os.makedirs(self.folder, exist_ok=True)
        with init_scope():
            self.handle = op("SummaryWriter", shared_name=f"summary_writer_{next(_numbers)}")
            op("CreateSummaryFileWriter", self.handle, self.folder, 0, 0, filename_suffix or ".v2")

    def as_default(self, step: Any = None) -> Any:
        return _setting(writer=self) if step is None else _setting(writer=self, step=step)

    def set_as_default(self, step: Any = None) -> None:
        _defaults.update(writer=self, step=_defaults["step"] if step is None else step)

    def flush(self) -> Any:
        return op("FlushSummaryWriter", self.handle)

    close = flush


export(v2="summary.record_if")(lambda condition: _setting(condition=condition))
export(v2="summary.experimental.set_step")(lambda step: _defaults.update(step=step))
export(v2="summary.experimental.get_step")(lambda: _defaults["step"])
export(v2="summary.flush")(lambda writer=None: (writer or _defaults["writer"]) and
                           (writer or _defaults["writer"]).flush())


def _write(op_type: str, name: str, step: Any, inputs: Callable[[str], list[Any]], **attrs: Any) -> Any:
    """`inputs` gives those that follow the step, from the tag."""
    writer, condition = _defaults["writer"], _defaults["condition"]
    step = _defaults["step"] if step is None else step
    if writer is None:
        return convert_to_tensor(False)
    if step is None:
        raise ValueError("No step set. Give `step`, or call tf.summary.experimental.set_step().")
    tag = f"{get_current_name_scope()}/{name}".lstrip("/")

    def write() -> Any:
        op(op_type, writer.handle, cast(step, dtypes.int64), *inputs(tag), **attrs)
        return convert_to_tensor(True)
    condition = condition() if callable(condition) else condition
    if current_root() and hasattr(condition, "as_tensor"):
        return cond(condition, write, lambda: False)
    return write() if condition else convert_to_tensor(False)


def _tensor_summary(path: str, plugin: str, prepare: Callable[[Any], Any]) -> Callable[..., Any]:
    def summary(name: str, data: Any, step: Any = None, description: str | None = None) -> Any:
        metadata = message_class("SummaryMetadata")(summary_description=description)
        metadata.plugin_data.plugin_name = plugin
        return _write("WriteSummary", name, step, lambda tag: [prepare(data), tag, metadata.SerializeToString()])
    return export(v2=f"summary.{path}")(summary)


scalar = _tensor_summary("scalar", "scalars", lambda data: op("Reshape", cast(data, dtypes.float32), []))
_tensor_summary("text", "text", convert_to_tensor)


@export(v2="summary.histogram")
def histogram(name: str, data: Any, step: Any = None, buckets: Any = None, description: str | None = None) -> Any:
    return _write("WriteHistogramSummary", name, step, lambda tag: [tag, data])


@export(v2="summary.image")
def image(name: str, data: Any, step: Any = None, max_outputs: int = 3, description: str | None = None) -> Any:
    pixels = convert_to_tensor(data)
    if pixels.dtype.is_floating:
        pixels = cast(op("ClipByValue", pixels, 0, 1) * 255.5, dtypes.uint8)
    return _write("WriteImageSummary", name, step, lambda tag: [tag, pixels, [255, 0, 0, 255]], max_images=max_outputs)


@export(v2="summary.graph")
def graph(graph_data: Any) -> None:
    if _defaults["writer"]:
        FileWriter(_defaults["writer"].folder, graph_data, filename_suffix=f".graph{next(_numbers)}")


@export(v2="summary.trace_on summary.trace_off")
def trace_on(graph: bool = True, profiler: bool = False, profiler_outdir: Any = None) -> None:
    ConcreteFunction.latest = None


@export(v2="summary.trace_export")
def trace_export(name: str, step: Any = None, profiler_outdir: Any = None) -> None:
    """Writes the graph of the function that ran last."""
    if ConcreteFunction.latest:
        graph(ConcreteFunction.latest.graph)
