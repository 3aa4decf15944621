"""tf.queue.FIFOQueue. It lives in Python, and where TensorFlow's would wait for another thread it fails."""
from __future__ import annotations

import weakref
from collections import deque
from typing import Any, Callable

from ..core import dtypes as types
from ..core import errors, nest
from ..core.exports import export
from ..core.graph import outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from ..graphs.callbacks import py_function
from ..graphs.session import Session


@export("queue.FIFOQueue", v1="FIFOQueue")
class FIFOQueue:
    def __init__(self, capacity: int, dtypes: Any, shapes: Any = None, *, name: str = "fifo_queue") -> None:
        self.dtypes, self.name = list(map(types.as_dtype, nest.flatten(dtypes))), name
        is_one_shape = shapes is None or not any(isinstance(item, (list, tuple, TensorShape)) for item in shapes)
        self.shapes = list(map(TensorShape, [shapes] * len(self.dtypes) if is_one_shape else shapes))
        self._capacity, self._is_per_session = capacity, outermost_root() is not None
        self._contents: weakref.WeakKeyDictionary[Any, deque[Any]] = weakref.WeakKeyDictionary()

    def _rows(self) -> deque[Any]:
        return self._contents.setdefault(Session.latest if self._is_per_session else self, deque())

    def _put(self, vals: Any, rows_of: Callable[..., Any], name: str) -> Any:
        def put(*columns: Any) -> bool:
            rows = list(rows_of(*columns))
            if len(self._rows()) + len(rows) > self._capacity > 0:
                raise ValueError(f"the queue is full with its {self._capacity} elements")
            self._rows().extend(rows)
            return True
        columns = vals if isinstance(vals, (list, tuple)) and len(vals) == len(self.dtypes) else [vals]
        done = py_function(put, list(map(convert_to_tensor, columns, self.dtypes)), types.boolean, name)
        return getattr(done, "op", None)

    def enqueue(self, vals: Any, name: str | None = None) -> Any:
        return self._put(vals, lambda *row: [row], name or f"{self.name}_enqueue")

    def enqueue_many(self, vals: Any, name: str | None = None) -> Any:
        return self._put(vals, zip, name or f"{self.name}_EnqueueMany")

    def _take(self, count: Any, is_batch: bool, name: str) -> Any:
        def take(wanted: Any) -> list[Any]:
            if len(self._rows()) < wanted:
                raise errors.OutOfRangeError(None, None, f"End of sequence: the queue has {len(self._rows())} elements")
            rows = [self._rows().popleft() for _ in range(wanted)]
            return [op("Pack", column) for column in zip(*rows)] if is_batch else list(rows[0])
        tensors = py_function(take, [count], self.dtypes, name)
        for tensor, shape in zip(tensors, self.shapes):
            tensor.set_shape([count if isinstance(count, int) else None] * is_batch + shape)
        return tensors if len(tensors) > 1 else tensors[0]

    def dequeue(self, name: str | None = None) -> Any:
        return self._take(1, False, name or f"{self.name}_Dequeue")

    def dequeue_many(self, n: Any, name: str | None = None) -> Any:
        return self._take(n, True, name or f"{self.name}_DequeueMany")

    def size(self, name: str | None = None) -> Any:
        return py_function(lambda: len(self._rows()), [], types.int32, name or f"{self.name}_Size")
