"""TensorFlow 1's summaries and event files."""
from __future__ import annotations

import os
import re
import time
from typing import Any, Iterator

import _graphstep

from ..api.files import definition_of
from ..core.exports import export, publish
from ..core.graph import get_default_graph
from ..core.messages import message_class
from ..core.ops import op
from ..core.scopes import GraphKeys, name_scope

Event = message_class("Event")


@export(v1="summary.FileWriter")
class FileWriter:
    def __init__(self, logdir: str, graph: Any = None, *, graph_def: Any = None, filename_suffix: str | None = None,
                 **buffering: Any) -> None:
        os.makedirs(logdir, exist_ok=True)
        self._folder = os.fspath(logdir)
        name = f"events.out.tfevents.{int(time.time())}.{os.uname().nodename}{filename_suffix or ''}"
        self._path = os.path.join(logdir, name)
        self.add_event(Event(file_version="brain.Event:2"))
        if graph or graph_def:
            self.add_graph(graph or graph_def)

    def get_logdir(self) -> str:
        return self._folder

    def add_event(self, event: Any) -> None:
        event.wall_time = event.wall_time or time.time()
        with open(self._path, "ab") as file:
            file.write(_graphstep.record(event.SerializeToString()))

    def add_graph(self, graph: Any, global_step: Any = None) -> None:
        self.add_event(Event(graph_def=definition_of(graph).SerializeToString()))

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        if isinstance(summary, bytes):
            summary = message_class("Summary").FromString(summary)
        self.add_event(Event(summary=summary, step=int(global_step or 0)))

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        tagged = message_class("TaggedRunMetadata")(tag=tag, run_metadata=run_metadata.SerializeToString())
        self.add_event(Event(tagged_run_metadata=tagged, step=int(global_step or 0)))

    def flush(self, *exception: Any) -> None:
        """Each event is written at once."""

    close = __exit__ = flush

    def __enter__(self) -> FileWriter:
        return self


@export(v1="train.summary_iterator")
def summary_iterator(path: str) -> Iterator[Any]:
    return map(Event.FromString, _graphstep.records_in(os.fspath(path)))


def _summary(op_type: str, name: str, tensor: Any, collections: Any, family: str | None, **attrs: Any) -> Any:
    prefix = f"{family}/" if family else ""
    with name_scope(re.sub(r"[^-/\w.]", "_", prefix + name)) as scope:
        summary = op(op_type, prefix + scope.rstrip("/"), tensor, name=scope, **attrs)
    get_default_graph().add_to_collections([GraphKeys.SUMMARIES] if collections is None else collections, summary)
    return summary


publish(lambda name, tensor, collections=None, family=None:
        _summary("ScalarSummary", name, tensor, collections, family), "summary.scalar", [1])
publish(lambda name, values, collections=None, family=None:
        _summary("HistogramSummary", name, values, collections, family), "summary.histogram", [1])
publish(lambda name, tensor, max_outputs=3, collections=None, family=None:
        _summary("ImageSummary", name, tensor, collections, family, max_images=max_outputs), "summary.image", [1])


@export(v1="summary.merge")
def merge(inputs: Any, collections: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "Merge", inputs):
        return op("MergeSummary", inputs)


@export(v1="summary.merge_all")
def merge_all(key: str = GraphKeys.SUMMARIES, scope: str | None = None, name: str | None = None) -> Any:
    summaries = get_default_graph().get_collection(key, scope)
    return merge(summaries, name=name) if summaries else None
