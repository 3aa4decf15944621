"""keras.layers.Layer."""
from __future__ import annotations

import functools
import inspect
import math
from contextlib import contextmanager
from typing import Any, Callable, Iterator

import numpy as np

from ..api.arrays import sizes_of
from ..api.math import cast, reduce_sum
from ..autograph import runtime
from ..core import dtypes, nest
from ..core.exports import export
from ..core.ops import convert_to_tensor
from ..core.scopes import inside_function, name_scope
from ..core.tensors import Operand
from ..core.variables import Variable
from ..layers.modules import Module
from .state import automatic_name, named, published
from .symbols import KerasTensor, note, symbols_in, traced
from .weights import new_weight

_open_layers: list[Layer] = []
"""Those that are being called or built, outermost first."""
_phases: list[Any] = [None]
"""The `training` of each call under way."""


@contextmanager
def _pushed(stack: list[Any], item: Any) -> Iterator[None]:
    stack.append(item)
    try:
        yield
    finally:
        stack.pop()


def _resolved_training(parameters: list[str], args: Any, kwargs: dict[str, Any]) -> Any:
    """As given, or as in the call around this one. It is left in `kwargs` only for a call that takes it."""
    given = kwargs.pop("training", None)
    if "training" in parameters[:len(args)]:
        return args[parameters.index("training")]
    training = _phases[-1] if given is None else given
    if "training" in parameters and training is not None:
        kwargs["training"] = training
    return training


def _marking_built(build: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(build)
    def marked(self: Layer, *args: Any, **kwargs: Any) -> None:
        with _pushed(_open_layers, self):
            build(self, *args, **kwargs)
        self.built = True
    return marked


def shapes_of(structure: Any) -> Any:
    return nest.map_structure(lambda leaf: tuple(leaf.shape.sizes or ()) if isinstance(leaf, Operand) else None,
                              structure)


def members(layer: Layer, kind: Any) -> list[Any]:
    """Among a layer's attributes, and the lists and dicts in them."""
    leaves = (leaf for value in vars(layer).values() for leaf in nest.flatten(value) if isinstance(leaf, kind))
    return list({id(leaf): leaf for leaf in leaves}.values())


def all_layers(root: Layer) -> list[Layer]:
    """The root, and all within it."""
    found: dict[Layer, None] = {}
    pending = [root]
    while pending:
        if (layer := pending.pop()) not in found:
            found[layer] = None
            pending += members(layer, Layer)[::-1]
    return list(found)


def mask_of(tensor: Any) -> Any:
    """Which steps of a sequence count, if a layer has said so."""
    return getattr(tensor, "_keras_mask", None)


def refuse_mask(layer: Layer, inputs: Any, mask: Any) -> None:
    """The compute_mask of a layer whose results would depend on the mask in Keras."""
    if any(each is not None for each in nest.flatten(mask)):
        raise NotImplementedError(f"In GraphStep, {type(layer).__name__} cannot take masked inputs. "
                                  "Leave out mask_zero or the Masking layer.")


def remade(layer: Any, **changes: Any) -> Any:
    """A new layer from the same arguments, without the old one's weights."""
    args, kwargs = nest.map_structure(lambda leaf: remade(leaf) if isinstance(leaf, Layer) else leaf,
                                      layer._arguments())
    return type(layer)(*args, **kwargs | changes)


def as_part_of(model: Layer) -> Any:
    """Layers that are built meanwhile name their weights after the model."""
    return _pushed(_open_layers, model)


def is_being_called(layer: Layer) -> bool:
    """For its build(), which a script may also call by itself."""
    return _open_layers.count(layer) > 1


@export("keras.Layer")
@published("layers")
class Layer(Module):
    call: Any
    """Each kind's own method."""
    built = supports_masking = False
    input: Any
    output: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        layer = object.__new__(cls)
        # In a function, where no walk over the attributes finds the layers among them.
        vars(layer)["_arguments"] = lambda: (args, kwargs)
        return layer

    def __init__(self, *, name: str | None = None, trainable: bool = True, dtype: Any = None,
                 activity_regularizer: Any = None, autocast: bool = True, input_shape: Any = None,
                 input_dim: int | None = None) -> None:
        super().__init__(name or automatic_name(self))
        self.dtype = self.compute_dtype = self.variable_dtype = dtypes.as_dtype(dtype or "float32").name
        self.activity_regularizer, self._autocasts = named("regularizers", activity_regularizer), autocast
        self.declared_shape = input_shape if input_dim is None else (input_dim,)
        self._trainable, self._made = trainable, list[Any]()
        self._added_losses: Callable[[], list[Any]] = list

    def __init_subclass__(cls) -> None:
        if "build" in vars(cls):
            setattr(cls, "build", _marking_built(cls.build))

    def build(self, input_shape: Any) -> None:
        self.built = True

    def add_weight(self, shape: Any = (), initializer: Any = None, dtype: Any = None, trainable: bool = True, *,
                   regularizer: Any = None, constraint: Any = None, name: str | None = None) -> Any:
        dtype = dtypes.as_dtype(dtype or self.dtype)
        path = "/".join([*(layer.name for layer in dict.fromkeys([*_open_layers, self])), name or "variable"])
        initializer = initializer or ("glorot_uniform" if dtype.is_floating else "zeros")
        weight = new_weight(path, shape or (), initializer, dtype, trainable and self._trainable)
        weight.regularizer, weight.constraint = named("regularizers", regularizer), named("constraints", constraint)
        weight.can_train = trainable
        self._made.append(weight)
        return weight

    def __own_weights(self) -> list[Any]:
        return sorted(members(self, Variable), key=lambda weight: not _can_train(weight))

    @property
    def weights(self) -> list[Any]:
        return list({id(each): each for layer in all_layers(self) for each in layer.__own_weights()}.values())

    @property
    def trainable_weights(self) -> list[Any]:
        return [weight for weight in self.weights if weight.trainable and self._trainable]

    @property
    def non_trainable_weights(self) -> list[Any]:
        return [weight for weight in self.weights if not (weight.trainable and self._trainable)]

    variables: Any = weights
    trainable_variables: Any = trainable_weights
    non_trainable_variables: Any = non_trainable_weights

    @property
    def trainable(self) -> bool:
        return self._trainable

    @trainable.setter
    def trainable(self, value: bool) -> None:
        for layer in all_layers(self):
            layer._trainable = value
            for weight in layer._made:
                weight.trainable = value and weight.can_train

    def get_weights(self) -> list[Any]:
        return [weight.numpy() for weight in self.weights]

    def set_weights(self, weights: Any) -> None:
        if len(weights) != len(self.weights):
            raise ValueError(f"The layer '{self.name}' has {len(self.weights)} weights, but got {len(weights)}.")
        for weight, value in zip(self.weights, weights):
            weight.assign(cast(value, weight.dtype))

    def count_params(self) -> int:
        return sum(math.prod(weight.shape.as_list()) for weight in self.weights)

    def get_config(self) -> dict[str, Any]:
        args, kwargs = getattr(self, "_arguments")()
        given = dict(zip(list(inspect.signature(type(self).__init__).parameters)[1:], args)) | kwargs
        return {"name": self.name, "trainable": self.trainable, "dtype": self.dtype} | given

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Any:
        return cls(**config)

    def add_loss(self, loss: Any) -> None:
        # In a function, where no walk over the attributes finds them.
        self._added_losses = [*self._added_losses(), *nest.flatten(loss)].copy

    @property
    def losses(self) -> list[Any]:
        return [loss for layer in all_layers(self) for loss in layer._added_losses()] + \
            [weight.regularizer(weight) for weight in self.trainable_weights if getattr(weight, "regularizer", None)]

    def __converted(self, leaf: Any) -> Any:
        if not isinstance(leaf, (Operand, np.ndarray, np.generic)):
            return leaf
        tensor = convert_to_tensor(leaf)
        is_cast = self._autocasts and tensor.dtype.is_floating and dtypes.as_dtype(self.dtype).is_floating
        return cast(tensor, self.dtype) if is_cast else tensor

    def __forget_losses(self) -> None:
        for layer in all_layers(self):
            layer._added_losses = list

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(self, "_made"):
            raise RuntimeError(f"In layer '{type(self).__name__}', you forgot to call `super().__init__()`.")
        if symbols_in((args, kwargs)):
            outputs = note(self, (args, kwargs), traced(self, *args, **kwargs))
            self.__forget_losses()
            vars(self).setdefault("input", args[0] if args else None)
            vars(self).setdefault("output", outputs)
            return outputs
        if not _open_layers:
            self.__forget_losses()
        parameters = list(inspect.signature(self.call).parameters)
        training = _resolved_training(parameters, args, kwargs)
        inputs = args[0] if args else next(iter(kwargs.values()), None)
        mask = nest.map_structure(mask_of, inputs) if kwargs.get("mask") is None else kwargs["mask"]
        mask = mask if any(each is not None for each in nest.flatten(mask)) else None
        if mask is not None and "mask" in parameters[len(args):]:
            kwargs["mask"] = mask
        with _pushed(_open_layers, self), _pushed(_phases, training), name_scope(self.name):
            outputs = self.__run(*nest.map_structure(self.__converted, (args, kwargs)))
            self.__attach(outputs, self.compute_mask(inputs, mask))
            return outputs

    def compute_mask(self, inputs: Any, mask: Any) -> Any:
        return mask if self.supports_masking else None

    @staticmethod
    def __attach(outputs: Any, masks: Any) -> None:
        for output, mask in zip(nest.flatten(outputs), nest.flatten(masks)):
            if mask is not None and mask_of(output) is None:
                output._keras_mask = mask

    def __run(self, args: Any, kwargs: Any) -> Any:
        if not self.built:
            self.build(shapes_of(args[0] if args else next(iter(kwargs.values()))))
        outputs = (runtime.callee(self.call) if inside_function() else self.call)(*args, **kwargs)
        for output in nest.flatten(outputs) if self.activity_regularizer else ():
            self.add_loss(reduce_sum(self.activity_regularizer(output)) / cast(sizes_of(output)[0], output.dtype))
        return outputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        return shapes_of(traced(self, KerasTensor(input_shape, self.dtype)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}, built={self.built}>"


def _can_train(weight: Any) -> bool:
    return bool(getattr(weight, "can_train", weight.trainable))


@published("layers")
class InputLayer(Layer):
    def __init__(self, shape: Any = None, batch_size: int | None = None, dtype: Any = None, *, batch_shape: Any = None,
                 input_shape: Any = None, name: str | None = None) -> None:
        super().__init__(name=name, dtype=dtype)
        shape = input_shape if shape is None else shape
        self.batch_shape, self.built = tuple(batch_shape or (batch_size, *shape)), True
        self.output = note(self, ((), {}), KerasTensor(self.batch_shape, self.dtype))
        self.output.name = name or self.output.name


@export("keras.Input")
@published("layers")
def Input(*args: Any, **kwargs: Any) -> Any:
    return InputLayer(*args, **kwargs).output
