"""tf.Tensor, with a value (eager) or as an op's output (symbolic). api/operators.py gives it its operators."""
from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Callable, Iterator

import numpy as np
from _graphstep import Array, Fact

from . import dtypes, mode
from .arrays import to_numpy
from .errors import OperatorNotAllowedInGraphError
from .exports import export
from .shapes import TensorShape

if TYPE_CHECKING:
    from .graph import Operation

CPU = "/job:localhost/replica:0/task:0/device:CPU:0"


class Reference:
    """Stands for a tensor or variable as a key."""

    def __init__(self, wrapped: Operand) -> None:
        self._wrapped = wrapped

    def deref(self) -> Operand:
        return self._wrapped

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and other._wrapped is self._wrapped

    def __hash__(self) -> int:
        return id(self._wrapped)


def _through_numpy(convert: Callable[[Any], Any]) -> Callable[[Operand], Any]:
    return lambda self: convert(self.numpy())


class Operand:
    """A tensor or a variable."""

    __array_priority__ = 100
    dtype: dtypes.DType

    @property
    def shape(self) -> TensorShape:
        raise NotImplementedError

    def as_tensor(self) -> Tensor:
        raise NotImplementedError

    def numpy(self) -> Any:
        return self.as_tensor().numpy()

    def get_shape(self) -> TensorShape:
        return self.shape

    @property
    def ndim(self) -> int | None:
        return self.shape.rank

    def ref(self) -> Reference:
        return Reference(self)

    experimental_ref = ref
    __int__ = _through_numpy(int)
    __float__ = _through_numpy(float)
    __complex__ = _through_numpy(complex)
    __index__ = _through_numpy(operator.index)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.asarray(self.numpy(), dtype)

    def __bool__(self) -> bool:
        return bool(self.as_tensor())

    def __hash__(self) -> int:
        if mode.elementwise_equality and mode.eager and not hasattr(self, "op"):
            raise TypeError("Tensor is unhashable. Instead, use tensor.ref() as the key.")
        return id(self)

    def _length(self) -> int:
        sizes = self.shape.sizes
        if sizes == ():
            raise TypeError("A scalar tensor has no length, and cannot be iterated over.")
        if sizes is None or sizes[0] is None:
            raise OperatorNotAllowedInGraphError("The length of this tensor is not known before the run. "
                                                 "Use tf.shape(), tf.map_fn, or a for loop in a tf.function.")
        return sizes[0]

    def __iter__(self) -> Iterator[Any]:
        tensor: Any = self.as_tensor()
        return (tensor[index] for index in range(self._length()))


@export("Tensor")
class Tensor(Operand):
    variable: Any = None
    """For a handle: the variable that owns it."""

    def as_tensor(self) -> Tensor:
        return self

    def fact(self) -> Fact:
        """What a graph can know of it."""
        raise NotImplementedError


class EagerTensor(Tensor):
    device = backing_device = CPU

    def __init__(self, array: Array) -> None:
        self.array = array
        self.dtype = dtypes.as_dtype(array.dtype)

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.array.shape)

    def fact(self) -> Fact:
        most_folded_elements = 128
        is_folded = self.array.size <= most_folded_elements and self.dtype not in (dtypes.resource, dtypes.variant)
        held = [Fact(self.variable.dtype.as_datatype_enum, self.variable.shape.sizes, None, [])] \
            if self.variable is not None else []
        return Fact(self.array.dtype, self.array.shape, self.array if is_folded else None, held)

    def numpy(self) -> Any:
        return to_numpy(self.array)

    def set_shape(self, shape: Any) -> None:
        self.shape.assert_is_compatible_with(shape)

    def cpu(self) -> EagerTensor:
        return self

    def __getattr__(self, name: str) -> Any:
        if name in ("name", "op", "graph", "eval"):
            raise AttributeError(f"Tensor.{name} is undefined when eager execution is enabled.")
        raise AttributeError(f"'EagerTensor' object has no attribute '{name}'")

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __len__(self) -> int:
        return self._length()

    def __copy__(self, memo: Any = None) -> EagerTensor:
        return self

    __deepcopy__ = __copy__

    def __format__(self, spec: str) -> str:
        return format(self.numpy(), spec)

    def value_text(self, write: Callable[[Any], str]) -> str:
        if self.dtype in (dtypes.resource, dtypes.variant):
            return f"<{self.dtype.name}>"
        text = write(self.numpy())
        return "\n" + text if "\n" in text else text

    def __str__(self) -> str:
        return f"tf.Tensor({self.value_text(str)}, shape={self.shape}, dtype={self.dtype.name})"

    def __repr__(self) -> str:
        return f"<tf.Tensor: shape={self.shape}, dtype={self.dtype.name}, numpy={self.value_text(repr)}>"


class SymbolicTensor(Tensor):
    def __init__(self, op: Operation, value_index: int, dtype: int) -> None:
        self.op = op
        self.value_index = value_index
        self.dtype = dtypes.as_dtype(dtype)
        self.graph = op.graph
        self.value = (op.raw, value_index)

    @property
    def name(self) -> str:
        return f"{self.op.name}:{self.value_index}"

    @property
    def device(self) -> str:
        return self.op.device

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.fact().shape)

    def fact(self) -> Fact:
        return self.op.raw.fact(self.value_index)

    def set_shape(self, shape: Any) -> None:
        self.graph.builder.set_shape(self.value, TensorShape(shape).sizes)

    def consumers(self) -> list[Operation]:
        return [op for op in self.graph.get_operations() if self.value in op.raw.inputs]

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        return self.op.session_for(session).run(self, feed_dict)

    @property
    def numpy(self) -> Any:
        raise AttributeError("'SymbolicTensor' object has no attribute 'numpy'")

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise NotImplementedError(f"Cannot convert a symbolic tf.Tensor ({self.name}) to a numpy array.")

    def _refuse_value(self) -> Any:
        raise OperatorNotAllowedInGraphError(
            f"Using a symbolic `tf.Tensor` ({self.name}) as a Python `bool` or number is not allowed: it has no value "
            "until the graph runs. Use tf.cond or tf.while_loop, or decorate the function with @tf.function.")

    __bool__ = __int__ = __float__ = __index__ = _refuse_value

    def __str__(self) -> str:
        shape = "" if self.shape.rank is None else f", shape={self.shape}"
        device = f", device={self.device}" if self.device else ""
        return f'Tensor("{self.name}"{shape}, dtype={self.dtype.name}{device})'

    def __repr__(self) -> str:
        return f"<tf.Tensor '{self.name}' shape={self.shape} dtype={self.dtype.name}>"


class Composite:
    """A value that is several tensors, or a tensor with more to it, and that functions, branches and loops carry."""

    def parts(self) -> list[Any]:
        raise NotImplementedError

    def with_parts(self, parts: Iterator[Any]) -> Any:
        """One like it, made of the next tensors."""
        raise NotImplementedError

    def fetched(self, arrays: Iterator[Any]) -> Any:
        """What a session gives for it."""
        raise TypeError(f"A session cannot fetch a {type(self).__name__}. Fetch a plain tensor that is made from it.")

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise TypeError(f"This function takes plain tensors in GraphStep, and not a {type(self).__name__}.")


export("is_symbolic_tensor")(lambda tensor: isinstance(tensor, SymbolicTensor))


@export("is_tensor")
def is_tensor(x: Any) -> bool:
    return isinstance(x, Operand)
