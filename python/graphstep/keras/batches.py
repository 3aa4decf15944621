"""The data that a model is given, as batches."""
from __future__ import annotations

import math
from typing import Any, Iterator

import numpy as np

from ..core import nest
from ..core.exports import export
from .state import published, shuffling


@export("keras.utils.unpack_x_y_sample_weight")
def unpacked(data: Any) -> tuple[Any, Any, Any]:
    x, y, weights = (*data, None, None)[:3] if isinstance(data, tuple) else (data, None, None)
    return x, y, weights


def as_arrays(data: Any) -> Any:
    """A list of numbers is one array, and a list of arrays is several."""
    if isinstance(data, dict):
        return {key: as_arrays(value) for key, value in data.items()}
    if isinstance(data, tuple) or isinstance(data, list) and data and all(np.ndim(item) and hasattr(item, "shape")
                                                                          for item in data):
        return type(data)(map(as_arrays, data))
    array = None if data is None else np.asarray(data)
    return array.astype(np.float32) if array is not None and array.dtype == np.float64 else array


def _rows(arrays: Any, chosen: Any) -> Any:
    return nest.map_structure(lambda array: None if array is None else array[chosen], arrays)


@published("utils", "Sequence")
class PyDataset:
    """A script's own source of batches, with `__len__` and `__getitem__`."""

    def __init__(self, workers: int = 1, use_multiprocessing: bool = False, max_queue_size: int = 10) -> None:
        pass

    def on_epoch_end(self) -> None:
        pass


def _is_stream(x: Any) -> bool:
    return hasattr(x, "element_spec") or isinstance(x, (Iterator, PyDataset))


class Batches:
    """Each pass gives an epoch. With `steps`, it goes on in a stream where the last one ended."""

    def __init__(self, data: tuple[Any, ...], batch_size: int | None, steps: int | None, shuffles: bool) -> None:
        self._stream = data[0] if _is_stream(data[0]) else None
        self._steps, self._size, self._rest = steps, batch_size or 32, iter(())
        self._order: Any = shuffling.permutation if shuffles else np.arange
        if self._stream is None:
            self._arrays = as_arrays(data[:max(place for place, part in enumerate(data) if part is not None) + 1])
            counts = {len(array) for array in nest.flatten(self._arrays) if array is not None}
            if len(counts) != 1:
                raise ValueError(f"The arrays must have equally many samples, but have {sorted(counts)}.")
            self._count = counts.pop()

    def _indexed(self, source: Any) -> Iterator[Any]:
        yield from (as_arrays(source[int(index)]) for index in self._order(len(source)))
        source.on_epoch_end()

    def _whole(self) -> Iterator[Any]:
        if isinstance(self._stream, PyDataset):
            return self._indexed(self._stream)
        if self._stream is not None:
            return iter(self._stream)
        order = self._order(self._count)
        batches = (_rows(self._arrays, order[start:start + self._size]) for start in range(0, self._count, self._size))
        return (batch if batch[1:] else batch[0] for batch in batches)

    def __iter__(self) -> Iterator[Any]:
        if self._steps is None:
            yield from self._whole()
        for step in range(self._steps or 0):
            batch = next(self._rest, None)
            if batch is None and step == 0:
                self._rest = self._whole()
                batch = next(self._rest, None)
            if batch is None:
                return
            yield batch


def class_weights(y: Any, by_class: dict[int, float]) -> Any:
    if y is None:
        raise ValueError("In GraphStep class_weight needs arrays. Give a dataset's elements their sample weights.")
    labels = np.asarray(y)
    classes = labels.argmax(-1) if labels.ndim > 1 and labels.shape[-1] > 1 else labels.round().ravel()
    return np.array([by_class.get(int(each), 1.0) for each in classes])


def split_off(data: Any, share: float) -> tuple[Any, Any]:
    if _is_stream(data[0]):
        raise ValueError("validation_split needs arrays. Give a dataset as validation_data instead.")
    arrays = as_arrays(data)
    first = math.floor(len(nest.flatten(arrays)[0]) * (1 - share))
    return _rows(arrays, slice(first)), _rows(arrays, slice(first, None))
