"""tf.lookup."""
from __future__ import annotations

import itertools
import os
from typing import Any

from ..core import dtypes
from ..core.exports import export
from ..core.graph import outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, init_scope

_numbers = itertools.count()


@export("lookup.KeyValueTensorInitializer")
class KeyValueTensorInitializer:
    def __init__(self, keys: Any, values: Any, key_dtype: Any = None, value_dtype: Any = None,
                 name: str | None = None) -> None:
        with init_scope():
            self._entries = convert_to_tensor(keys, key_dtype), convert_to_tensor(values, value_dtype)
        self.key_dtype, self.value_dtype = (tensor.dtype for tensor in self._entries)

    def fill(self, handle: Any) -> Any:
        return op("LookupTableImportV2", handle, *self._entries)


@export("lookup.TextFileIndex")
class TextFileIndex:
    WHOLE_LINE, LINE_NUMBER = -2, -1


@export("lookup.TextFileInitializer")
class TextFileInitializer:
    def __init__(self, filename: Any, key_dtype: Any, key_index: int, value_dtype: Any, value_index: int,
                 vocab_size: int | None = None, delimiter: str = "\t", name: str | None = None) -> None:
        self.key_dtype, self.value_dtype, self._file = key_dtype, value_dtype, os.path.abspath(filename)
        self._layout = dict(key_index=key_index, value_index=value_index, vocab_size=vocab_size, delimiter=delimiter)

    def fill(self, handle: Any) -> Any:
        return op("InitializeTableFromTextFileV2", handle, self._file, name=None, **self._layout)


class _Table:
    def __init__(self, op_type: str, key_dtype: Any, value_dtype: Any, default_value: Any, name: str,
                 **attrs: Any) -> None:
        self.key_dtype, self.value_dtype = dtypes.as_dtype(key_dtype), dtypes.as_dtype(value_dtype)
        with init_scope():
            self._default = convert_to_tensor(default_value, value_dtype)
            self.resource_handle = op(op_type, key_dtype=key_dtype, value_dtype=value_dtype, name=name,
                                      shared_name=f"{name}_{next(_numbers)}", **attrs)

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        keys = convert_to_tensor(keys, self.key_dtype)
        values = op("LookupTableFindV2", self.resource_handle, keys, self._default, name=name)
        values.set_shape(keys.shape + self._default.shape)
        return values

    def __getitem__(self, keys: Any) -> Any:
        return self.lookup(keys)

    def size(self, name: str | None = None) -> Any:
        return op("LookupTableSizeV2", self.resource_handle, name=name)

    def export(self, name: str | None = None) -> Any:
        return tuple(op("LookupTableExportV2", self.resource_handle, Tkeys=self.key_dtype, Tvalues=self.value_dtype,
                        name=name))


@export("lookup.StaticHashTable")
class StaticHashTable(_Table):
    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        super().__init__("HashTableV2", initializer.key_dtype, initializer.value_dtype, default_value,
                         name or "hash_table")
        with init_scope():
            self.initializer = initializer.fill(self.resource_handle)
        if root := outermost_root():
            root.add_to_collection(GraphKeys.TABLE_INITIALIZERS, self.initializer)


@export("lookup.StaticVocabularyTable")
class StaticVocabularyTable(StaticHashTable):
    def __init__(self, initializer: Any, num_oov_buckets: int, *, name: str | None = None) -> None:
        super().__init__(initializer, -1, name)
        self._buckets = num_oov_buckets

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        keys = convert_to_tensor(keys, self.key_dtype)
        known, texts = super().lookup(keys, name), keys if keys.dtype is dtypes.string else op("AsString", keys)
        others = op("StringToHashBucketFast", texts, num_buckets=self._buckets) + super().size()
        return op("SelectV2", known < 0, others, known)

    def size(self, name: str | None = None) -> Any:
        return super().size(name) + self._buckets


@export("lookup.experimental.MutableHashTable")
class MutableHashTable(_Table):
    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any, name: str = "MutableHashTable") -> None:
        shape = convert_to_tensor(default_value, value_dtype).shape
        super().__init__(f"MutableHashTable{'OfTensors' * bool(shape.rank)}V2", key_dtype, value_dtype, default_value,
                         name, value_shape=shape if shape.rank else None)

    def insert(self, keys: Any, values: Any, name: str | None = None) -> Any:
        return op("LookupTableInsertV2", self.resource_handle, convert_to_tensor(keys, self.key_dtype),
                  convert_to_tensor(values, self.value_dtype), name=name)

    def remove(self, keys: Any, name: str | None = None) -> Any:
        return op("LookupTableRemoveV2", self.resource_handle, convert_to_tensor(keys, self.key_dtype), name=name)
