"""tf.layers.Layer."""
from __future__ import annotations

from typing import Any, Callable

from ..api.wrappers import snake_case
from ..core import nest
from ..core.exports import export
from ..core.ops import convert_to_tensor
from ..graphs.variable_scopes import get_variable, variable_scope


@export(v1="layers.Layer")
class Layer:
    """Makes its variables on the first call, in a variable scope of its own."""

    call: Any
    """Each kind's own method, which takes the inputs and whatever else the layer is called with."""
    default_name = ""
    built = False
    trainable = True
    dtype: Any = None
    _name: str | None = None
    _reuse: Any = None
    _scope: Any = None

    def __init__(self, trainable: bool = True, name: str | None = None, dtype: Any = None, reuse: Any = None,
                 _reuse: Any = None) -> None:
        self.trainable, self._name, self.dtype, self._reuse = trainable, name, dtype, reuse or _reuse

    @property
    def name(self) -> str:
        return self._name or self.default_name or snake_case(type(self).__name__)

    @property
    def variables(self) -> list[Any]:
        return list(vars(self).get("_variables", ()))

    @property
    def trainable_variables(self) -> list[Any]:
        return [variable for variable in self.variables if variable.trainable]

    weights, trainable_weights = variables, trainable_variables

    def add_weight(self, name: str, shape: Any, dtype: Any = None, initializer: Any = None, regularizer: Any = None,
                   trainable: bool = True, constraint: Any = None) -> Any:
        variable = get_variable(name, shape, dtype or self.dtype, initializer, regularizer,
                                trainable and self.trainable, constraint=constraint)
        vars(self).setdefault("_variables", []).append(variable)
        return variable

    add_variable = add_weight

    def build(self, input_shape: Any) -> None:
        pass

    def __call__(self, inputs: Any, *args: Any, scope: Any = None, **kwargs: Any) -> Any:
        chosen = self._scope or scope or (self.name if self._reuse else self._name)
        with variable_scope(chosen, self.name, reuse=self._reuse) as self._scope:
            inputs = nest.map_structure(convert_to_tensor, inputs)
            if not self.built:
                self.dtype = self.dtype or nest.flatten(inputs)[0].dtype.base_dtype
                self.build(nest.map_structure(lambda tensor: tensor.shape, inputs))
                self.built = True
            return self.call(inputs, *args, **kwargs)

    def apply(self, *args: Any, **kwargs: Any) -> Any:
        return self(*args, **kwargs)


def export_layer(kind: Callable[..., Layer], class_name: str, function_name: str) -> None:
    """As a class, and as the function that makes one and applies it."""
    def function(inputs: Any, *args: Any, **kwargs: Any) -> Any:
        when_called = {"training": kwargs.pop("training")} if "training" in kwargs else {}
        return kind(*args, **kwargs)(inputs, **when_called)

    export(v1=f"layers.{class_name}")(kind)
    export(v1=f"layers.{function_name}")(function)


def depth_of(shape: Any) -> int:
    if not shape or shape.sizes[-1] is None:
        raise ValueError(f"The last dimension of a layer's input must be known, but its shape is {shape}.")
    return int(shape.sizes[-1])
