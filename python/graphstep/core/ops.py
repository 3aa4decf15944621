"""Applies an op: at once, or by adding it to a graph."""
from __future__ import annotations

import functools
from typing import Any, Callable, Sequence

import _graphstep
from _graphstep import Array

from . import dtypes, errors, mode, nest
from .arrays import to_array
from .dtypes import DType
from .exports import export
from .graph import Graph, current_root
from .scopes import name_scope
from .signatures import Argument, Signature, signature_of
from .tensors import EagerTensor, Operand, SymbolicTensor, Tensor

eager_store = _graphstep.Store(0)

Adder = Callable[[Graph, list["_graphstep.Value"]], _graphstep.Operation]
"""Repeats an op in a graph, on these inputs."""
listeners: list[Callable[[Sequence[Any], Sequence[Tensor], Adder], None]] = []
"""Hear of each op's inputs and outputs."""


def holds_tensor(value: Any) -> bool:
    return isinstance(value, Operand) or (isinstance(value, (list, tuple)) and any(map(holds_tensor, value)))


def dtype_within(values: Any) -> DType | None:
    """That of the first tensor or variable among them."""
    if isinstance(values, Operand):
        return values.dtype.base_dtype
    return next(filter(None, map(dtype_within, values)), None) if isinstance(values, (list, tuple)) else None


def from_array(array: Array, name: str | None = None) -> Any:
    root = current_root()
    if root is None:
        return EagerTensor(array)
    return _add(root, "Const", [], {"value": array, "dtype": array.dtype}, name, []).outputs[0]


@export("convert_to_tensor")
def convert_to_tensor(value: Any, dtype: Any = None, dtype_hint: Any = None, name: str | None = None) -> Any:
    dtype = dtype and dtypes.as_dtype(dtype).base_dtype
    if not holds_tensor(value):
        return from_array(to_array(value, dtype, dtype_hint and dtypes.as_dtype(dtype_hint)), name)
    tensor = value.as_tensor() if isinstance(value, Operand) else op("Pack", value, name=name or "packed")
    if dtype and tensor.dtype.base_dtype is not dtype:
        raise ValueError(f"Tensor conversion requested dtype {dtype.name} for Tensor with dtype {tensor.dtype.name}: "
                         f"{tensor!r}")
    return tensor


def _operand(value: Any, arg: Argument, dtype: DType | None, hint: DType | None) -> Tensor | Array:
    if isinstance(value, Tensor):
        return value
    if isinstance(value, Operand):
        wants_handle = arg.is_ref or arg.dtype == dtypes.resource.as_datatype_enum
        return getattr(value, "handle") if wants_handle else value.as_tensor()
    return op("Pack", value, name=arg.name) if holds_tensor(value) else to_array(value, dtype, hint)


def _operands(signature: Signature, inputs: Sequence[Any], attrs: dict[str, Any]) -> tuple[list[Any], list[int]]:
    """The inputs in one list, and the length of each list among them. Literals take the dtype that is asked for."""
    asked = {arg.type_attr: dtypes.as_dtype(attrs[arg.type_attr]) for arg in signature.inputs if arg.type_attr in attrs}
    for arg, value in zip(signature.inputs, inputs):
        if arg.type_attr and arg.type_attr not in asked and (dtype := dtype_within(value)):
            asked[arg.type_attr] = dtype
    flat, lengths = [], []
    for arg, value in zip(signature.inputs, inputs):
        items = list(value) if arg.is_list else [value]
        if arg.number_attr and arg.type_attr not in asked and any(type(item) is float for item in items):
            asked[arg.type_attr] = dtypes.float32
        for item in items:
            dtype = dtypes.as_dtype(arg.dtype) if arg.dtype else asked.get(arg.type_attr)
            flat.append(_operand(item, arg, dtype, signature.usual_dtypes.get(arg.type_attr)
                                 if _is_index(arg) else None))
            if arg.type_attr and not dtype:
                asked[arg.type_attr] = dtypes.as_dtype(flat[-1].dtype)
        if arg.is_list:
            lengths.append(len(items))
    return flat, lengths


def _is_index(arg: Argument) -> bool:
    """An empty list of axes or sizes must not become float32."""
    return arg.type_attr != "T" or arg.name == "shape"


@functools.lru_cache(maxsize=4096)
def eager_op(op_type: str, input_dtypes: tuple[int, ...], attrs: tuple[Any, ...], lengths: tuple[int, ...]) -> Any:
    return _graphstep.EagerOp(eager_store, op_type, input_dtypes, dict(attrs), lengths)


def array_of(tensor: Tensor | Array) -> Array:
    if isinstance(tensor, SymbolicTensor):
        raise TypeError(f"{tensor!r} is out of scope and cannot be used here: it belongs to a graph or a tf.function. "
                        "Return it from the function, or keep it in a tf.Variable.")
    return tensor if isinstance(tensor, Array) else getattr(tensor, "array")


def _execute(op_type: str, inputs: list[Any], attrs: dict[str, Any], lengths: list[int]) -> list[Tensor]:
    arrays = list(map(array_of, inputs))
    try:
        kernel = eager_op(op_type, tuple([array.dtype for array in arrays]), tuple(attrs.items()), tuple(lengths))
        outputs: list[Tensor] = list(map(EagerTensor, kernel.run(arrays)))
    except (_graphstep.Failure, TypeError) as failure:
        raise errors.run_error(failure, op_type=op_type) from None
    for listener in listeners:
        listener(inputs, outputs, lambda graph, values: graph.builder.add(op_type, values, attrs, "", lengths))
    return outputs


def _add(root: Graph, op_type: str, inputs: list[Any], attrs: dict[str, Any], name: str | None,
         lengths: list[int]) -> Any:
    if root.finalized:
        raise RuntimeError("Graph is finalized and cannot be modified.")
    if op_type in root.gradient_overrides:
        attrs = attrs | {"_gradient_op_type": root.gradient_overrides[op_type]}
    values: list[Any] = [item if isinstance(item, Array) else root.value_of(item) for item in inputs]
    return root.operation(root.builder.add(op_type, values, attrs, name or "", lengths))


def _needs_helpers(signature: Signature, inputs: Sequence[Any]) -> bool:
    """An input must first be read from a variable, or packed from tensors."""
    items = (item for arg, value in zip(signature.inputs, inputs) for item in (value if arg.is_list else [value]))
    return any(not isinstance(item, Tensor) and holds_tensor(item) for item in items)


def _graph_for(inputs: Sequence[Any]) -> Graph | None:
    root = current_root()
    if root is None or root.takes_outsiders:
        return root
    return next((item.graph.root for item in nest.flatten(inputs) if isinstance(item, SymbolicTensor)), root)


def op(op_type: str, /, *inputs: Any, name: str | None = None, **attrs: Any) -> Any:
    """Gives the output, or a list where there may be several, or the Operation where there is none."""
    signature = signature_of(op_type)
    attrs = signature.plain_attrs(attrs)
    root = _graph_for(inputs)
    operation = None
    if root is None:
        flat, lengths = _operands(signature, inputs, attrs)
        outputs = _execute(op_type, flat, attrs, lengths)
    else:
        if _needs_helpers(signature, inputs):
            with name_scope(name, op_type, inputs) as name:
                flat, lengths = _operands(signature, inputs, attrs)
        else:
            flat, lengths = _operands(signature, inputs, attrs)
        operation = _add(root, op_type, flat, attrs, name, lengths)
        outputs = list(operation.outputs)
    if mode.checks_numerics and signature.inputs and op_type != "CheckNumerics":
        outputs = [op("CheckNumerics", output, message=f"!!! Detected Infinity or NaN in the output of {op_type} !!!")
                   if output.dtype.is_floating and output.dtype is output.dtype.base_dtype else output
                   for output in outputs]
    if not signature.outputs:
        return operation
    return outputs[0] if len(signature.outputs) == 1 and not signature.outputs[0].is_list else outputs
