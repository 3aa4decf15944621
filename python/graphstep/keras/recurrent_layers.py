"""Recurrent layers."""
from __future__ import annotations

from typing import Any

from ..api.arrays import moved_axis, sizes_of, split
from ..api.creation import ones, zeros
from ..api.linalg import matmul
from ..api.math import cast
from ..core import nest
from ..core.ops import op
from ..graphs.control_flow import as_tensors, while_loop
from ..graphs.tensor_array import TensorArray
from .layer import Layer, remade
from .simple_layers import Noise, weight_options
from .state import chosen_seed, named, published


class _Cell(Layer):
    gates = 1
    masks: list[Any] = [None, None]
    """Dropout's, for the inputs and the state. They stay the same through a sequence."""

    def __init__(self, units: int, activation: Any = "tanh", *, recurrent_activation: Any = "sigmoid",
                 use_bias: bool = True, dropout: float = 0.0, recurrent_dropout: float = 0.0, seed: int | None = None,
                 **options: Any) -> None:
        # Seeds are drawn in Keras's order.
        seed = chosen_seed(seed) if self.gates == 1 else seed
        self._settings: list[dict[str, Any]] = [
            weight_options(options, "kernel", "glorot_uniform"),
            weight_options(options, "recurrent", "orthogonal") | {"name": "recurrent_kernel"},
            weight_options(options, "bias", "zeros")]
        super().__init__(**options)
        self.units = self.output_size = units
        self.state_size: Any = units
        self.activation, self.recurrent_activation = (named("activations", each or "linear")
                                                      for each in (activation, recurrent_activation))
        self.use_bias, self._rates, self._noise = use_bias, (dropout, recurrent_dropout), Noise(seed)

    def _bias_shape(self) -> list[int]:
        return [self.gates * self.units]

    def build(self, input_shape: Any) -> None:
        self.kernel, self.recurrent_kernel = (self.add_weight([rows, self.gates * self.units], **part)
                                              for rows, part in zip((input_shape[-1], self.units), self._settings))
        self.bias = self.add_weight(self._bias_shape(), **self._settings[2]) if self.use_bias else None

    def draw_masks(self, batch: Any, depth: int) -> list[Any]:
        return [self._noise.dropped(ones([batch, size], self.dtype), rate) if rate else None
                for size, rate in zip((depth, self.units), self._rates)]

    def _masked(self, inputs: Any, state: Any) -> list[Any]:
        return [each if mask is None else each * mask for each, mask in zip((inputs, state), self.masks)]

    def _total(self, inputs: Any, state: Any) -> Any:
        inputs, state = self._masked(inputs, state)
        total = matmul(inputs, self.kernel) + matmul(state, self.recurrent_kernel)
        return total + self.bias if self.use_bias else total


@published("layers")
class SimpleRNNCell(_Cell):
    def call(self, inputs: Any, states: Any) -> Any:
        output = self.activation(self._total(inputs, nest.flatten(states)[0]))
        return output, nest.pack_sequence_as(states, [output])


@published("layers")
class LSTMCell(_Cell):
    gates = 4

    def __init__(self, *args: Any, unit_forget_bias: bool = True, **options: Any) -> None:
        super().__init__(*args, **options)
        self.state_size, plain = [self.units] * 2, self._settings[2]["initializer"]
        if unit_forget_bias:
            self._settings[2]["initializer"] = lambda shape, dtype: op("ConcatV2", [
                plain([self.units], dtype), ones([self.units], dtype), plain([2 * self.units], dtype)], 0)

    def call(self, inputs: Any, states: Any) -> Any:
        admit, forget, fresh, show = split(self._total(inputs, states[0]), 4, 1)
        gate = self.recurrent_activation
        memory = gate(forget) * states[1] + gate(admit) * self.activation(fresh)
        output = gate(show) * self.activation(memory)
        return output, [output, memory]


@published("layers")
class GRUCell(_Cell):
    gates = 3

    def _bias_shape(self) -> list[int]:
        return [2, 3 * self.units]

    def call(self, inputs: Any, states: Any) -> Any:
        state = nest.flatten(states)[0]
        totals = list(map(matmul, self._masked(inputs, state), (self.kernel, self.recurrent_kernel)))
        new, old = (split(total + self.bias[side] if self.use_bias else total, 3, 1)
                    for side, total in enumerate(totals))
        keep, reset = (self.recurrent_activation(new[gate] + old[gate]) for gate in (0, 1))
        output = keep * state + (1 - keep) * self.activation(new[2] + reset * old[2])
        return output, nest.pack_sequence_as(states, [output])


@published("layers")
class RNN(Layer):
    def __init__(self, cell: Any, return_sequences: bool = False, return_state: bool = False,
                 go_backwards: bool = False, stateful: bool = False, unroll: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.cell, self.return_sequences, self.return_state = cell, return_sequences, return_state
        self.go_backwards, self.stateful = go_backwards, stateful

    def build(self, input_shape: Any) -> None:
        if not self.cell.built:
            self.cell.build((input_shape[0], *input_shape[2:]))
        # In a function, so that they do not count as weights.
        self._states = [self.add_weight([input_shape[0], size], "zeros", trainable=False, name="rnn_state")
                        for size in nest.flatten(self.cell.state_size) * self.stateful].copy
        self._made.clear()

    def compute_mask(self, inputs: Any, mask: Any) -> Any:
        return mask if self.return_sequences else None

    def reset_state(self) -> None:
        for state in self._states():
            state.assign(op("ZerosLike", state))

    reset_states = reset_state

    def _unrolled(self, rows: Any, first: list[Any], mask: Any) -> tuple[Any, Any, list[Any]]:
        """All outputs, the last one and the last states. A masked step repeats those before it."""
        count, batch = sizes_of(rows)[:2]
        items = TensorArray(rows.dtype, count).unstack(rows)

        def step(time: Any, outputs: TensorArray, last: Any, states: list[Any]) -> Any:
            output, following = self.cell(items.read(time), states)
            results = [output, *nest.flatten(following)]
            if mask is not None:
                results = [op("Select", mask[time], new, old) for new, old in zip(results, [last, *states])]
            return time + 1, outputs.write(time, results[0]), results[0], results[1:]
        size = getattr(self.cell, "output_size", None) or nest.flatten(self.cell.state_size)[0]
        start = (0, TensorArray(self.dtype, count), zeros([batch, size], self.dtype), first)
        _, outputs, last, states = while_loop(lambda time, *_: time < count, step, start)
        return outputs.stack(), last, states

    def call(self, sequences: Any, initial_state: Any = None, mask: Any = None, training: Any = False) -> Any:
        sequences.shape.assert_has_rank(3)
        batch, _, depth = sizes_of(sequences)
        first = nest.flatten(initial_state) if initial_state is not None else self._states() or \
            [zeros([batch, size], self.dtype) for size in nest.flatten(self.cell.state_size)]
        rows, mask = (each if each is None else moved_axis(op("ReverseV2", each, [1]) if self.go_backwards else each,
                                                           1, 0) for each in (cast(sequences, self.dtype), mask))
        if isinstance(self.cell, _Cell) and training is True:
            self.cell.masks = self.cell.draw_masks(batch, depth)
        try:
            outputs, last, states = self._unrolled(rows, as_tensors(first), mask)
        finally:
            vars(self.cell).pop("masks", None)
        for variable, state in zip(self._states(), states):
            variable.assign(state)
        output = moved_axis(outputs, 0, 1) if self.return_sequences else last
        return (output, *states) if self.return_state else output


def _add_recurrent(cell: Any, cell_name: str) -> None:
    def __init__(self: RNN, *args: Any, **options: Any) -> None:
        own = {key: options.pop(key) for key in ("return_sequences", "return_state", "go_backwards", "stateful",
                                                 "unroll", "name", "input_shape") if key in options}
        shared = {key: options[key] for key in ("dtype", "trainable") if key in options}
        RNN.__init__(self, cell(*args, name=cell_name, **options), **own, **shared)
        self.units = self.cell.units
    published("layers")(type(cell.__name__.removesuffix("Cell"), (RNN,), {"__init__": __init__}))


_add_recurrent(SimpleRNNCell, "simple_rnn_cell")
_add_recurrent(LSTMCell, "lstm_cell")
_add_recurrent(GRUCell, "gru_cell")


@published("layers")
class Bidirectional(Layer):
    def __init__(self, layer: Any, merge_mode: str | None = "concat", *, backward_layer: Any = None,
                 **options: Any) -> None:
        super().__init__(**options)
        self.merge_mode, self.forward_layer = merge_mode, remade(layer, name=f"forward_{layer.name}")
        self.backward_layer = backward_layer or remade(layer, name=f"backward_{layer.name}",
                                                       go_backwards=not layer.go_backwards)

    def compute_mask(self, inputs: Any, mask: Any) -> Any:
        return self.forward_layer.compute_mask(inputs, mask)

    def call(self, sequences: Any, initial_state: Any = None, mask: Any = None) -> Any:
        half = len(initial_state or ()) // 2
        states = (initial_state[:half], initial_state[half:]) if half else (None, None)
        (forward, *first), (backward, *second) = (
            nest.flatten(layer(sequences, initial_state=state, mask=mask))
            for layer, state in zip((self.forward_layer, self.backward_layer), states))
        if self.forward_layer.return_sequences:
            backward = op("ReverseV2", backward, [1])
            if mask is not None:
                forward, backward = (each * cast(mask, each.dtype)[..., None] for each in (forward, backward))
        merged = {"concat": lambda: [op("ConcatV2", [forward, backward], -1)], "sum": lambda: [forward + backward],
                  "mul": lambda: [forward * backward], "ave": lambda: [(forward + backward) / 2],
                  None: lambda: [forward, backward]}[self.merge_mode]() + first + second
        return tuple(merged) if merged[1:] else merged[0]


@published("layers")
class TimeDistributed(Layer):
    supports_masking = True

    def __init__(self, layer: Any, **options: Any) -> None:
        super().__init__(**options)
        self.layer = layer

    def call(self, inputs: Any) -> Any:
        batch, steps, *rest = sizes_of(inputs)
        outputs = self.layer(op("Reshape", inputs, [-1, *rest]))
        return op("Reshape", outputs, [batch, steps, *sizes_of(outputs)[1:]])
