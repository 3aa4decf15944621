"""Recurrent layers, and attention."""
from __future__ import annotations

import copy
import functools
import math
from typing import Any

from ..api import nn
from ..api.arrays import moved_axis, sizes_of, split
from ..api.creation import ones, zeros
from ..api.linalg import einsum, matmul
from ..api.math import cast
from ..core import nest
from ..core.ops import op
from ..graphs.control_flow import as_tensors, while_loop
from ..graphs.tensor_array import TensorArray
from .layer import Layer
from .simple_layers import Dropout, Noise, weight_options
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
        self.remake_cell = lambda: cell(*args, name=cell_name, **options)
    published("layers")(type(cell.__name__.removesuffix("Cell"), (RNN,), {"__init__": __init__}))


_add_recurrent(SimpleRNNCell, "simple_rnn_cell")
_add_recurrent(LSTMCell, "lstm_cell")
_add_recurrent(GRUCell, "gru_cell")


@published("layers")
class Bidirectional(Layer):
    def __init__(self, layer: Any, merge_mode: str | None = "concat", *, backward_layer: Any = None,
                 **options: Any) -> None:
        super().__init__(**options)
        self.merge_mode, self.forward_layer = merge_mode, self._twin(layer, "forward")
        self.backward_layer = backward_layer or self._twin(layer, "backward")
        self.backward_layer.go_backwards = not layer.go_backwards

    @staticmethod
    def _twin(layer: Any, direction: str) -> Any:
        twin = copy.copy(layer)
        twin.cell = layer.remake_cell() if hasattr(layer, "remake_cell") else copy.deepcopy(layer.cell)
        twin._name, twin._made = f"{direction}_{layer.name}", []
        return twin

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
    def __init__(self, layer: Any, **options: Any) -> None:
        super().__init__(**options)
        self.layer = layer

    def call(self, inputs: Any) -> Any:
        batch, steps, *rest = sizes_of(inputs)
        outputs = self.layer(op("Reshape", inputs, [-1, *rest]))
        return op("Reshape", outputs, [batch, steps, *sizes_of(outputs)[1:]])


class _Projection(Layer):
    """Contracts the last `summed` axes of its input with a kernel."""

    def __init__(self, summed: int, sizes: list[int], use_bias: bool, options: dict[str, Any], name: str) -> None:
        self._settings = [weight_options(options, "kernel", "glorot_uniform"), weight_options(options, "bias", "zeros")]
        super().__init__(name=name, **options)
        self._summed, self._sizes, self._has_bias = summed, sizes, use_bias

    def build(self, input_shape: Any) -> None:
        summed, options = input_shape[-self._summed:], dict(self._settings[0])
        as_matrix = functools.partial(options.pop("initializer"), [math.prod(summed), math.prod(self._sizes)])
        self.kernel = self.add_weight([*summed, *self._sizes], lambda shape, dtype:
                                      op("Reshape", as_matrix(dtype=dtype), shape), **options)
        self.bias = self.add_weight(self._sizes, **self._settings[1]) if self._has_bias else None

    def call(self, inputs: Any) -> Any:
        result = einsum("btd,dhk->bthk" if self._summed == 1 else "bthk,hkd->btd", inputs, self.kernel)
        return result + self.bias if self._has_bias else result


@published("layers")
class MultiHeadAttention(Layer):
    def __init__(self, num_heads: int, key_dim: int, value_dim: int | None = None, dropout: float = 0.0,
                 use_bias: bool = True, output_shape: int | None = None, *, seed: int | None = None,
                 **options: Any) -> None:
        self._options = {key: options.pop(key) for key in list(options) if key.startswith(("kernel_", "bias_"))}
        super().__init__(**options)
        named("initializers", self._options.get("kernel_initializer", "glorot_uniform"))  # Keras spends a seed here.
        self.num_heads, self.key_dim, self.value_dim = num_heads, key_dim, value_dim or key_dim
        self._has_bias, self._output_size, self._dropout = use_bias, output_shape, Dropout(dropout, seed=seed)

    def build(self, input_shape: Any) -> None:
        self.query_dense, self.key_dense, self.value_dense, self.output_dense = (
            _Projection(3 - len(sizes), sizes, self._has_bias, self._options | {"dtype": self.dtype}, name)
            for name, sizes in {"query": [self.num_heads, self.key_dim], "key": [self.num_heads, self.key_dim],
                                "value": [self.num_heads, self.value_dim],
                                "attention_output": [self._output_size or input_shape[-1]]}.items())

    def call(self, query: Any, value: Any, key: Any = None, *, attention_mask: Any = None,
             return_attention_scores: bool = False, use_causal_mask: bool = False) -> Any:
        scores = einsum("bthk,bshk->bhts", self.query_dense(query) / math.sqrt(self.key_dim),
                        self.key_dense(value if key is None else key))
        masks = [] if attention_mask is None else [cast(attention_mask, scores.dtype)]
        masks += [op("MatrixBandPart", op("OnesLike", scores), -1, 0)] if use_causal_mask else []
        for mask in masks:
            scores -= 1e9 * (1 - (mask[:, None] if mask.shape.rank == 3 else mask))
        weights = nn.softmax(scores)
        output = self.output_dense(einsum("bhts,bshk->bthk", self._dropout(weights), self.value_dense(value)))
        return (output, weights) if return_attention_scores else output
