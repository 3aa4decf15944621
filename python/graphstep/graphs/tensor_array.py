"""tf.TensorArray: a TensorList, or in TensorFlow 1's graphs a resource with a flow."""
from __future__ import annotations

import copy
from typing import Any, Iterator

import numpy as np

from ..core import dtypes, mode
from ..core.exports import export
from ..core.graph import current_root, get_static_value
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from ..core.shapes import TensorShape
from ..core.tensors import Composite


def uses_functional_control_flow() -> bool:
    root = current_root()
    return mode.functional_control_flow or root is None or root.takes_outsiders


@export("TensorArray")
class TensorArray(Composite):
    def __init__(self, dtype: Any, size: Any = None, dynamic_size: bool | None = None,
                 clear_after_read: bool | None = None, tensor_array_name: str | None = None, *,
                 infer_shape: bool = True, element_shape: Any = None, name: str | None = None) -> None:
        if size is None:
            raise ValueError("A TensorArray needs a size.")
        self.dtype = dtypes.as_dtype(dtype).base_dtype
        self.dynamic_size = bool(dynamic_size)
        self._infers_shape = infer_shape
        # Shared with the copies that writes give, so that what a loop's body learns is known after the loop.
        self._known = {"shape": TensorShape(element_shape)}
        self._size = None if dynamic_size else get_static_value(size)
        self.handle = None
        if uses_functional_control_flow():
            self.flow = op("TensorListReserve", self._shape_input(), size, element_dtype=self.dtype,
                           name=name or "TensorArrayV2")
        else:
            self.handle, self.flow = op("TensorArrayV3", size, dtype=self.dtype, element_shape=self.element_shape,
                                        dynamic_size=dynamic_size, clear_after_read=clear_after_read,
                                        identical_element_shapes=infer_shape, name=name or "TensorArray")

    @property
    def element_shape(self) -> TensorShape:
        return self._known["shape"]

    def with_flow(self, flow: Any) -> TensorArray:
        twin = copy.copy(self)
        twin.flow = flow
        return twin

    def parts(self) -> list[Any]:
        return [self.flow]

    def with_parts(self, parts: Iterator[Any]) -> TensorArray:
        return self.with_flow(next(parts))

    def identity(self) -> TensorArray:
        return self.with_flow(op("Identity", self.flow))

    def _shape_input(self) -> Any:
        sizes = self.element_shape.sizes
        return np.array(-1 if sizes is None else [-1 if size is None else size for size in sizes], np.int32)

    def _scope(self, name: str | None, action: str) -> Any:
        return name_scope(name, f"TensorArray{'V2' * (self.handle is None)}{action}", [self.flow])

    def _learn(self, shape: TensorShape) -> None:
        if self._infers_shape:
            self._known["shape"] = self.element_shape.merge_with(shape)

    def _shaped(self, tensor: Any, leading: list[Any]) -> Any:
        tensor.set_shape(TensorShape(leading).concatenate(self.element_shape))
        return tensor

    def size(self, name: str | None = None) -> Any:
        if self.handle is None:
            return op("TensorListLength", self.flow, name=name)
        return op("TensorArraySizeV3", self.handle, self.flow, name=name)

    def read(self, index: Any, name: str | None = None) -> Any:
        if self.handle is None:
            with self._scope(name, "Read"):
                item = op("TensorListGetItem", self.flow, index, self._shape_input(), element_dtype=self.dtype)
        else:
            item = op("TensorArrayReadV3", self.handle, index, self.flow, dtype=self.dtype, name=name)
        return self._shaped(item, [])

    def write(self, index: Any, value: Any, name: str | None = None) -> TensorArray:
        value = convert_to_tensor(value, self.dtype)
        self._learn(value.shape)
        with self._scope(name, "Write"):
            if self.handle is not None:
                return self.with_flow(op("TensorArrayWriteV3", self.handle, index, value, self.flow))
            written = self.with_flow(op("TensorListSetItem", self.flow, index, value,
                                        resize_if_index_out_of_bounds=self.dynamic_size))
        # An eager array changes in place.
        if current_root() is None:
            self.flow = written.flow
        return written

    def gather(self, indices: Any, name: str | None = None) -> Any:
        if self.handle is None:
            rows = op("TensorListGather", self.flow, indices, self._shape_input(), element_dtype=self.dtype, name=name)
        else:
            rows = op("TensorArrayGatherV3", self.handle, indices, self.flow, dtype=self.dtype,
                      element_shape=self.element_shape, name=name)
        return self._shaped(rows, [None])

    def stack(self, name: str | None = None) -> Any:
        with self._scope(name, "Stack"):
            if self.handle is None:
                rows = op("TensorListStack", self.flow, self._shape_input(), element_dtype=self.dtype)
            else:
                rows = self.gather(op("Range", 0, self.size(), 1, name="range"))
        return self._shaped(rows, [self._size])

    def concat(self, name: str | None = None) -> Any:
        if self.handle is None:
            return op("TensorListConcatV2", self.flow, -1, [], element_dtype=self.dtype, name=name)[0]
        return op("TensorArrayConcatV3", self.handle, self.flow, dtype=self.dtype, name=name)[0]

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> TensorArray:
        value = convert_to_tensor(value, self.dtype)
        self._learn(value.shape[1:])
        if self.handle is None:
            return self.with_flow(op("TensorListScatterIntoExistingList", self.flow, value, indices, name=name))
        with self._scope(name, "Scatter"):
            return self.with_flow(op("TensorArrayScatterV3", self.handle, indices, value, self.flow))

    def unstack(self, value: Any, name: str | None = None) -> TensorArray:
        value = convert_to_tensor(value, self.dtype)
        with name_scope(name, "TensorArrayUnstack", [value]):
            if self.handle is not None:
                return self.scatter(op("Range", 0, op("Shape", value)[0], 1, name="range"), value)
            self._learn(value.shape[1:])
            filled = self.with_flow(op("TensorListFromTensor", value, self._shape_input()))
        filled._size = None if self.dynamic_size else (value.shape.sizes or [None])[0]
        return filled

    def split(self, value: Any, lengths: Any, name: str | None = None) -> TensorArray:
        value, lengths = convert_to_tensor(value, self.dtype), op("Cast", lengths, DstT=dtypes.int64)
        if self.handle is None:
            return self.with_flow(op("TensorListSplit", value, -1, lengths, name=name))
        return self.with_flow(op("TensorArraySplitV3", self.handle, value, lengths, self.flow, name=name))

    def close(self, name: str | None = None) -> Any:
        return op("NoOp", name=name)

    def mark_used(self) -> None:
        """TensorFlow warns of arrays that are not used, and GraphStep does not."""
