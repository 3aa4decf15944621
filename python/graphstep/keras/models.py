"""keras.Model and keras.Sequential."""
from __future__ import annotations

import math
from typing import Any, Callable

from ..api.math import cast
from ..core import nest
from ..core.exports import export, lacking
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorSpec
from ..eager.function import function
from ..saving.writing import save
from ..training.checkpoint import Checkpoint
from .fitting import Trainer
from .layer import Input, InputLayer, Layer, as_part_of, is_being_called, members, remade
from .state import published
from .symbols import KerasTensor, nodes_between, replay


@export("keras.Model")
@published("models")
class Model(Trainer):
    inputs: Any = None
    outputs: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        kind: Any = Functional if cls is Model and (args or "inputs" in kwargs) else cls
        return Layer.__new__(kind, *args, **kwargs)

    def __init__(self, inputs: Any = None, outputs: Any = None, name: str | None = None, **options: Any) -> None:
        super().__init__(name=name, **options)
        if inputs is not None:
            self._connect(inputs, outputs)
            self._layers = [each for each in dict.fromkeys(
                [*(symbol.node.function for symbol in self.inputs), *(node.function for node in self._nodes())])
                if isinstance(each, Layer)]

    def _connect(self, inputs: Any, outputs: Any) -> None:
        self.input, self.output = (each[0] if isinstance(each, list) and len(each) == 1 else each
                                   for each in (inputs, outputs))
        self.inputs, self.outputs, self.built = nest.flatten(inputs), nest.flatten(outputs), True
        # In a function, where no walk over the attributes finds their layers.
        self._nodes = nodes_between(inputs, outputs).copy
        self.output_names = [getattr(symbol.node.function, "name", symbol.name) for symbol in self.outputs]

    def call(self, inputs: Any) -> Any:
        if self.inputs is None:
            raise NotImplementedError(f"The model {type(self).__name__} has no `call()` method.")
        by_name = isinstance(inputs, dict) and not isinstance(self.input, dict)
        given = [inputs[symbol.name] for symbol in self.inputs] if by_name else nest.flatten(inputs)
        if len(given) != len(self.inputs):
            raise ValueError(f"The model '{self.name}' expects {len(self.inputs)} inputs, but got {len(given)}.")
        return replay(self._nodes(), self.inputs, list(map(_fitted, self.inputs, given)), self.output)

    @property
    def layers(self) -> list[Layer]:
        return members(self, Layer)

    @property
    def input_shape(self) -> Any:
        return nest.map_structure(lambda symbol: symbol.shape, self.input)

    @property
    def output_shape(self) -> Any:
        return nest.map_structure(lambda symbol: symbol.shape, self.output)

    def get_layer(self, name: str | None = None, index: int | None = None) -> Layer:
        found = [self.layers[index]] if index is not None else [each for each in self.layers if each.name == name]
        if not found:
            raise ValueError(f"No such layer: {name}. Existing layers are: {[each.name for each in self.layers]}.")
        return found[0]

    def summary(self, *, print_fn: Callable[[str], Any] | None = None, **looks: Any) -> None:
        rows = [("Layer (type)", "Output Shape", "Param #")] + [
            (f"{layer.name} ({type(layer).__name__})", _output_text(layer), f"{layer.count_params():,}")
            for layer in self.layers]
        widths = [max(map(len, column)) for column in zip(*rows)]
        trained = sum(math.prod(weight.shape.as_list()) for weight in self.trainable_weights)
        for line in [f'Model: "{self.name}"',
                     *(f"{name:{widths[0]}}  {shape:{widths[1]}}  {count:>{widths[2]}}" for name, shape, count in rows),
                     f"Total params: {self.count_params():,}", f"Trainable params: {trained:,}",
                     f"Non-trainable params: {self.count_params() - trained:,}"]:
            (print_fn or print)(line)

    def save_weights(self, filepath: Any, overwrite: bool = True) -> None:
        """As a TensorFlow checkpoint with that prefix."""
        Checkpoint(weights=self.weights).write(_checked_prefix(filepath))

    def load_weights(self, filepath: Any) -> None:
        Checkpoint(weights=self.weights).read(_checked_prefix(filepath)).assert_consumed()

    def save(self, filepath: Any, **options: Any) -> None:
        raise NotImplementedError(lacking("Model.save") + " Use export(), tf.saved_model.save or tf.train.Checkpoint.")

    def export(self, filepath: Any, *, verbose: Any = None, input_signature: Any = None) -> None:
        if input_signature is None and self.inputs is None:
            raise ValueError("A model without an Input needs an input_signature to be exported.")
        specs = input_signature or [nest.map_structure(lambda symbol: TensorSpec(symbol.shape, symbol.dtype,
                                                                                 symbol.name), self.input)]
        serve = function(lambda inputs: self(inputs), specs)
        save(Checkpoint(variables=self.weights, serve=serve), filepath, serve)


def _checked_prefix(path: Any) -> str:
    if str(path).endswith((".h5", ".keras")):
        raise NotImplementedError(f"GraphStep cannot read or write HDF5 or .keras files, such as {path}. Give a path "
                                  "without that ending, for a TensorFlow checkpoint.")
    return str(path)


def _output_text(layer: Layer) -> str:
    return str(nest.map_structure(lambda symbol: symbol.shape, layer.output)) if hasattr(layer, "output") else "?"


def _fitted(symbol: KerasTensor, value: Any) -> Any:
    """A last axis of size 1 may be left out."""
    tensor = cast(convert_to_tensor(value), symbol.dtype)
    if tensor.shape.rank == symbol.ndim - 1 and symbol.shape[-1] == 1:
        tensor = op("ExpandDims", tensor, -1)
    if not tensor.shape[1:].is_compatible_with(symbol.shape[1:]):
        raise ValueError(f"The input {symbol.name} must have the shape {symbol.shape}, but has {tensor.shape}.")
    return tensor


class Functional(Model):
    pass


@export("keras.Sequential")
@published("models")
class Sequential(Model):
    def __init__(self, layers: Any = None, trainable: bool = True, name: str | None = None) -> None:
        super().__init__(name=name, trainable=trainable)
        self._layers = []
        self._start: Any = None
        for layer in layers or ():
            self.add(layer)

    def add(self, layer: Any) -> None:
        if isinstance(layer, (KerasTensor, InputLayer)):
            self._start = getattr(layer, "output", layer)
            self._connect(self._start, self._start)
            return
        if not isinstance(layer, Layer):
            raise ValueError(f"Only instances of `keras.Layer` can be added to a Sequential model, not {layer!r}.")
        if not self._layers and self._start is None and layer.declared_shape is not None:
            self.add(Input(layer.declared_shape, dtype=layer.dtype))
        self._layers.append(layer)
        if self._start is not None:
            with as_part_of(self):
                self._connect(self._start, layer(self.output))

    def pop(self) -> Layer:
        if self._start is not None:
            self._connect(self._start, self.output.node.arguments[0][0])
        return self._layers.pop()

    def build(self, input_shape: Any = None) -> None:
        if self._start is None and isinstance(input_shape, tuple) and not is_being_called(self):
            output = self._start = Input(batch_shape=input_shape)
            for layer in self._layers:
                output = layer(output)
            self._connect(self._start, output)

    def call(self, inputs: Any) -> Any:
        outputs = inputs if self._start is None else _fitted(self._start, inputs)
        for layer in self._layers:
            outputs = layer(outputs)
        return outputs


@published("models")
def clone_model(model: Any) -> Any:
    """The same layers with new weights."""
    if isinstance(model, Sequential):
        start = [Input(batch_shape=symbol.shape, dtype=symbol.dtype) for symbol in model.inputs or ()]
        return Sequential(start + list(map(clone_model, model.layers)), name=model.name)
    if not isinstance(model, Functional):
        return remade(model, **({} if isinstance(model, Model) else {"name": model.name}))
    twins = {layer: clone_model(layer) for layer in model.layers if not isinstance(layer, InputLayer)}
    inputs = [Input(batch_shape=symbol.shape, dtype=symbol.dtype, name=symbol.name) for symbol in model.inputs]
    nodes = [node._replace(function=twins.get(node.function, node.function))  # type: ignore[call-overload]
             for node in nodes_between(model.inputs, model.outputs)]
    return Model(nest.pack_sequence_as(model.input, inputs), replay(nodes, model.inputs, inputs, model.output),
                 model.name)
