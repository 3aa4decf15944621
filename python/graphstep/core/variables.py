"""tf.Variable: a handle among the eager resources, or a variable of a graph's Builder."""
from __future__ import annotations

import copy
import enum
import itertools
import weakref
from contextlib import contextmanager
from typing import Any, Callable, Iterator, NamedTuple

import _graphstep

from . import dtypes, mode, scopes
from .arrays import to_array
from .exports import export
from .graph import Graph, current_root, outermost_root, using_graph
from .ops import array_of, convert_to_tensor, eager_store, holds_tensor, op
from .scopes import GraphKeys
from .shapes import TensorShape
from .tensors import CPU, EagerTensor, Operand, SymbolicTensor, Tensor

_SET, _ADD, _SUBTRACT = range(3)
_CHANGES = ("AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp")

creation_count = itertools.count()
"""A traced function looks at it to learn whether it made variables."""
_name_uses: dict[str, int] = {}
_abandoned: list[_graphstep.Array] = []
_readers: list[dict[int, Variable]] = []


@contextmanager
def noting_reads() -> Iterator[dict[int, Variable]]:
    """Gathers the variables that are read meanwhile."""
    _readers.append({})
    try:
        yield _readers[-1]
    finally:
        _readers.pop()


def note_read(handle: Tensor) -> None:
    for read in _readers:
        read[id(handle)] = handle.variable


@export("VariableSynchronization")
class Synchronization(enum.Enum):
    AUTO, NONE, ON_WRITE, ON_READ = range(4)


export("VariableAggregation")(enum.Enum("VariableAggregation", "NONE SUM MEAN ONLY_FIRST_REPLICA", start=0))


def _is_trainable(trainable: Any, synchronization: Any) -> bool:
    return synchronization is not Synchronization.ON_READ if trainable is None else trainable is not False


@export("IndexedSlices")
class IndexedSlices(NamedTuple):
    """Rows to scatter. Gradients are never of this kind."""

    values: Any
    indices: Any
    dense_shape: Any = None


@export("Variable", v1="contrib.eager.Variable")
class Variable(Operand):
    name: str
    handle: Any
    trainable: bool
    is_resource = True
    may_be_gathered = False  # Until something is gathered, gradients need not look for lookups.
    constraint: Any = None
    _shape: TensorShape

    def __new__(cls, *args: Any, **kwargs: Any) -> Variable:
        if cls is Variable:
            cls = GraphVariable if outermost_root() else ResourceVariable
        return object.__new__(cls)

    @property
    def shape(self) -> TensorShape:
        return self._shape

    def as_tensor(self) -> Tensor:
        note_read(self.handle)
        return op("ReadVariableOp", self.handle, dtype=self.dtype)

    def value(self) -> Tensor:
        return self.as_tensor()

    def read_value(self) -> Tensor:
        if not self.is_resource:
            return op("Identity", self, name="read")
        with scopes.name_scope("Read"):
            value = self.as_tensor()
        return op("Identity", value)

    def _change(self, change: int, value: Any, name: str | None) -> Any:
        value = convert_to_tensor(value, self.dtype)
        if change == _SET and not self.shape.is_compatible_with(value.shape):
            raise ValueError(f"Cannot assign value to variable '{self.name}': Shape mismatch. The variable shape "
                             f"{self.shape}, and the assigned value shape {value.shape} are incompatible.")
        op(_CHANGES[change], self.handle, value, name=name)
        unread = copy.copy(self)
        unread.name = "UnreadVariable"
        return unread

    def assign(self, value: Any, use_locking: Any = None, name: str | None = None, read_value: bool = True) -> Any:
        return self._change(_SET, value, name)

    def assign_add(self, delta: Any, use_locking: Any = None, name: str | None = None, read_value: bool = True) -> Any:
        return self._change(_ADD, delta, name)

    def assign_sub(self, delta: Any, use_locking: Any = None, name: str | None = None, read_value: bool = True) -> Any:
        return self._change(_SUBTRACT, delta, name)

    def update(self, op_type: str, *inputs: Any, **attrs: Any) -> Any:
        """Applies an op such as ScatterAdd, or its Resource twin, and gives the new value."""
        if not self.is_resource:
            return op(op_type, self, *inputs, **attrs)
        with scopes.control_dependencies([op("Resource" + op_type, self, *inputs, **attrs)]):
            return self.as_tensor() if current_root() else self

    def sparse_read(self, indices: Any, name: str | None = None) -> Any:
        if not self.is_resource:
            return op("GatherV2", self, indices, 0, name=name)
        note_read(self.handle)
        return op("ResourceGather", self.handle, indices, dtype=self.dtype, name=name or "Gather")

    def gather_nd(self, indices: Any, name: str | None = None) -> Any:
        return op("GatherNd", self, indices, name=name)

    def is_initialized(self, name: str | None = None) -> Any:
        return op("VarIsInitializedOp" if self.is_resource else "IsVariableInitialized", self, name=name)

    def set_shape(self, shape: Any) -> None:
        self._shape = self._shape.merge_with(shape)

    def scatter(self, op_type: str, indices: Any, updates: Any, name: str | None = None) -> Any:
        return self.update(op_type, indices, convert_to_tensor(updates, self.dtype), name=name)

    def count_up_to(self, limit: int) -> Any:
        if self.is_resource:
            return op("ResourceCountUpTo", self, limit=limit, T=self.dtype)
        return op("CountUpTo", self, limit=limit)

    def __repr__(self) -> str:
        value = self.as_tensor() if isinstance(self.handle, EagerTensor) and current_root() is None else None
        known = f", numpy={value.value_text(repr)}" if isinstance(value, EagerTensor) else ""
        return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}{known}>"


def _add_scatters(kind: str) -> None:
    """As methods, and as the functions of TensorFlow 1."""
    setattr(Variable, f"scatter_{kind.lower()}", lambda self, sparse_delta, use_locking=None, name=None:
            self.scatter(f"Scatter{kind}", sparse_delta.indices, sparse_delta.values, name))
    if kind not in ("Mul", "Div"):
        setattr(Variable, f"scatter_nd_{kind.lower()}", lambda self, indices, updates, name=None:
                self.scatter(f"ScatterNd{kind}", indices, updates, name))
        export(v1=f"scatter_nd_{kind.lower()}")(lambda ref, indices, updates, use_locking=None, name=None:
                                                ref.scatter(f"ScatterNd{kind}", indices, updates, name))
    export(v1=f"scatter_{kind.lower()}")(lambda ref, indices, updates, use_locking=None, name=None:
                                         ref.scatter(f"Scatter{kind}", indices, updates, name))


for _kind in ("Update", "Add", "Sub", "Mul", "Div", "Max", "Min"):
    _add_scatters(_kind)


class ResourceVariable(Variable):
    device = CPU

    def __init__(self, initial_value: Any, trainable: bool | None = None, validate_shape: bool = True,
                 caching_device: Any = None, name: str | None = None, *, dtype: Any = None, shape: Any = None,
                 use_resource: Any = None, collections: Any = None, constraint: Any = None,
                 synchronization: Any = None, aggregation: Any = None) -> None:
        next(creation_count)
        self.constraint = constraint
        root = current_root()
        name = scopes.eager_scope[-1] + (root.context.name_scope if root else "") + (name or "Variable")
        with using_graph(None):
            value = initial_value() if callable(initial_value) else initial_value
            value = convert_to_tensor(_evaluated(value) if isinstance(value, SymbolicTensor) else value, dtype)
            self.name, self.dtype, self.trainable = f"{name}:0", value.dtype, _is_trainable(trainable, synchronization)
            self._shape = value.shape if shape is None else TensorShape(shape)
            self._make_handle(name)
            op("AssignVariableOp", self.handle, value)

    def _make_handle(self, name: str) -> None:
        # The collector may run in the middle of an op, so values are freed here instead.
        while _abandoned:
            op("DestroyResourceOp", EagerTensor(_abandoned.pop()))
        uses = _name_uses[name] = _name_uses.get(name, 0) + 1
        self.shared_name = name if uses == 1 else f"{name} ({uses})"
        self.handle = op("VarHandleOp", dtype=self.dtype, shape=self.shape, shared_name=self.shared_name)
        self.handle.variable = self
        weakref.finalize(self.handle, _abandoned.append, self.handle.array).atexit = False

    def _refuse_rebinding(self, other: Any) -> Any:
        raise RuntimeError("`variable += value` with `tf.Variable`s is not supported. Use `variable.assign_add(value)` "
                           "to modify the variable, or `out = variable + value` for a new tensor.")

    __iadd__ = __isub__ = __imul__ = __itruediv__ = _refuse_rebinding

    def __deepcopy__(self, memo: Any) -> Variable:
        return ResourceVariable(self, self.trainable, name=self.name.partition(":")[0])


def _evaluated(tensor: SymbolicTensor) -> EagerTensor:
    """The first value of a variable that is made while a function is traced."""
    graph = tensor.graph
    sources = {value: graph.outsiders[outer[0]] for outer, value in graph.block.captures()
               if outer[0] in graph.outsiders}
    program = _graphstep.Program(eager_store, graph.builder, graph.block, 0, "", list(sources), [tensor.value], [])
    try:
        return EagerTensor(program.run(list(map(array_of, sources.values())))[0])
    except _graphstep.Failure as failure:
        raise ValueError(f"A variable's initial value cannot depend on the function's arguments: {failure}") from None


class GraphVariable(Variable):
    def __init__(self, initial_value: Any, trainable: bool | None = None, collections: Any = None,
                 validate_shape: bool = True, caching_device: Any = None, name: str | None = None, *,
                 dtype: Any = None, shape: Any = None, use_resource: bool | None = None, constraint: Any = None,
                 synchronization: Any = None, aggregation: Any = None) -> None:
        trainable = _is_trainable(trainable, synchronization)
        self.constraint = constraint
        root = outermost_root()
        assert root
        sizes = None if shape is None else TensorShape(shape).sizes
        make = initial_value if callable(initial_value) else lambda: initial_value
        self.adopt(root, add_variable(root, False, name or "Variable", make, sizes, dtype, trainable, use_resource),
                   trainable, collections)

    def adopt(self, root: Graph, raw: _graphstep.Variable, trainable: bool, collections: Any) -> None:
        next(creation_count)
        handle, initial_value, value, initializer, dtype, sizes = raw.parts()
        self.raw, self.graph, self.trainable, self._shape = raw, root, trainable, TensorShape(sizes)
        self.handle, self.initial_value = root.tensor(handle), root.tensor(initial_value)
        self.handle.variable = self
        self.name, self.op, self.device = self.handle.name, self.handle.op, self.handle.device
        self.initializer = root.operation(initializer)
        self.is_resource = self.handle.dtype is dtypes.resource
        self.dtype = dtypes.as_dtype(dtype) if self.is_resource else self.handle.dtype
        self.snapshot = root.tensor(value)
        self.graph_element = self.snapshot if self.is_resource else self.handle
        keys = [GraphKeys.GLOBAL_VARIABLES] if collections is None else list(collections)
        for key in dict.fromkeys(keys + [GraphKeys.TRAINABLE_VARIABLES] * trainable):
            root.add_to_collection(key, self)

    def _is_captured(self) -> bool:
        root = current_root()
        return self.is_resource and root is not None and root.takes_outsiders

    def as_tensor(self) -> Tensor:
        note_read(self.handle)
        return super().as_tensor() if self._is_captured() else self.graph.tensor(self.graph.builder.read(self.raw))

    def _change(self, change: int, value: Any, name: str | None) -> Any:
        if self._is_captured():
            return super()._change(change, value, name)
        operand = _builder_operand(self.graph, value, self.dtype)
        return self.graph.tensor(self.graph.builder.assign(self.raw, operand, change, name or ""))

    def initialized_value(self) -> Any:
        from ..graphs.control_flow import cond
        with self.graph.as_default():
            return cond(self.is_initialized(), self.read_value, lambda: self.initial_value)

    def eval(self, session: Any = None) -> Any:
        return self.graph_element.eval(session=session)

    def load(self, value: Any, session: Any = None) -> None:
        self.initializer.run({self.initial_value: value}, session)


def _builder_operand(root: Graph, value: Any, dtype: Any) -> Any:
    if not holds_tensor(value):
        return to_array(value, dtype and dtypes.as_dtype(dtype))
    with using_graph(root):
        return root.value_of(convert_to_tensor(value, dtype))


def add_variable(root: Graph, is_shared: bool, name: str, make: Callable[[], Any], sizes: Any, dtype: Any,
                 trainable: bool, use_resource: bool | None) -> _graphstep.Variable:
    with using_graph(root):
        return root.builder.variable(is_shared, name, lambda: _builder_operand(root, make(), dtype), sizes,
                                     dtypes.as_dtype(dtype).base_dtype.as_datatype_enum if dtype else 0, trainable,
                                     mode.resource_variables if use_resource is None else use_resource)
