"""Datasets that come from files, and the writing of TFRecord files."""
from __future__ import annotations

import glob
import itertools
import os
from typing import Any, Callable, Iterable

import _graphstep

from ..api.files import open_file
from ..core import dtypes, errors
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorSpec
from .dataset import INFINITE, Dataset, stage
from .elements import as_source


def _check_plain(compression: Any) -> None:
    if compression:
        raise ValueError(f"GraphStep reads and writes no compressed records, so it cannot use {compression!r}.")


def _from_files(path: str, read: Callable[[str], Iterable[bytes]]) -> None:
    def dataset(filenames: Any, compression_type: Any = None, buffer_size: Any = None,
                num_parallel_reads: Any = None) -> Dataset:
        _check_plain(compression_type)
        names = filenames if isinstance(filenames, Dataset) else Dataset.from_tensors(as_source(_texts(filenames)))
        return Dataset(lambda now: (convert_to_tensor(record) for group in names.elements(now)
                                    for name in op("Reshape", group, [-1]).numpy()
                                    for record in read(os.fsdecode(name))), TensorSpec([], dtypes.string), None, names)
    export(f"data.{path}Dataset")(stage(path)(dataset))


def _texts(paths: Any) -> Any:
    if isinstance(paths, (list, tuple)):
        return list(map(_texts, paths))
    return os.fspath(paths) if isinstance(paths, os.PathLike) else paths


def _lines(name: str) -> Iterable[bytes]:
    with open_file(name, "rb") as file:
        yield from (line.rstrip(b"\r\n") for line in file)


_from_files("TFRecord", _graphstep.records_in)
_from_files("TextLine", _lines)
export(v1="python_io.tf_record_iterator io.tf_record_iterator")(lambda path: iter(_graphstep.records_in(_texts(path))))


def list_files(file_pattern: Any, shuffle: bool | None = None, seed: int | None = None) -> Dataset:
    patterns = _texts(file_pattern if isinstance(file_pattern, (list, tuple)) else [file_pattern])
    names = sorted(name for pattern in patterns for name in glob.glob(pattern))
    if not names:
        raise errors.InvalidArgumentError(None, None, f"No files matched pattern: {file_pattern}")
    files = Dataset.from_tensor_slices(names)
    return files if shuffle is False else files.shuffle(len(names), seed)


def counter(start: int = 0, step: int = 1, dtype: Any = dtypes.int64) -> Dataset:
    return Dataset(lambda now: (convert_to_tensor(number, dtype) for number in itertools.count(start, step)),
                   TensorSpec([], dtype), INFINITE)


for _function, _kind in ((list_files, "TensorSlice"), (counter, "Scan")):
    setattr(Dataset, _function.__name__, staticmethod(stage(_kind)(_function)))  # type: ignore[arg-type]


@export("io.TFRecordWriter", v1="python_io.TFRecordWriter")
class TFRecordWriter:
    def __init__(self, path: Any, options: Any = None) -> None:
        _check_plain(options)
        self._file = open_file(path, "wb")
        self.flush, self.close = self._file.flush, self._file.close

    def write(self, record: bytes) -> None:
        self._file.write(_graphstep.record(record))

    def __enter__(self) -> TFRecordWriter:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()
