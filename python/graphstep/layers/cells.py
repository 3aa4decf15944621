"""The recurrent cells of tf.nn.rnn_cell."""
from __future__ import annotations

from collections import namedtuple
from typing import Any, TypeVar

from ..api import initializers, nn
from ..api.arrays import split
from ..api.creation import zeros
from ..api.linalg import matmul
from ..api.math import clip_by_value
from ..core import nest
from ..core.exports import export
from ..core.ops import op
from ..core.scopes import name_scope
from ..core.shapes import TensorShape
from ..graphs.variable_scopes import variable_scope
from .layer import Layer, depth_of

T = TypeVar("T", bound=type)


def _published(kind: T) -> T:
    return export(v1=f"nn.rnn_cell.{kind.__name__} contrib.rnn.{kind.__name__}")(kind)


LSTMStateTuple = namedtuple("LSTMStateTuple", "c h")
_published(LSTMStateTuple)


def _tanh(x: Any) -> Any:
    return op("Tanh", x)


def _affine(parts: list[Any], kernel: Any, bias: Any) -> Any:
    return op("BiasAdd", matmul(op("ConcatV2", parts, 1, name="concat"), kernel), bias)


@_published
class RNNCell(Layer):
    state_size: Any
    output_size: Any

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with name_scope(f"{type(self).__name__}ZeroState"):
            return nest.map_structure(lambda size: zeros([batch_size, *TensorShape(size).as_list()], dtype),
                                      self.state_size)

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
        return self.zero_state(batch_size, dtype)

    def _add_affine(self, prefix: str, rows: int, columns: int, kernel: Any = None,
                    bias: Any = initializers.Zeros) -> tuple[Any, Any]:
        return (self.add_weight(f"{prefix}kernel", [rows, columns], initializer=kernel),
                self.add_weight(f"{prefix}bias", [columns], initializer=bias))


@_published
class BasicRNNCell(RNNCell):
    default_name = "basic_rnn_cell"

    def __init__(self, num_units: int, activation: Any = None, reuse: Any = None, name: str | None = None,
                 dtype: Any = None) -> None:
        super().__init__(True, name, dtype, reuse)
        self.state_size = self.output_size = num_units
        self._activation = activation or _tanh

    def build(self, input_shape: Any) -> None:
        self._step = self._add_affine("", depth_of(input_shape) + self.state_size, self.state_size)

    def call(self, inputs: Any, state: Any) -> Any:
        output = self._activation(_affine([inputs, state], *self._step))
        return output, output


@_published
class GRUCell(BasicRNNCell):
    default_name = "gru_cell"

    def __init__(self, num_units: int, activation: Any = None, reuse: Any = None, kernel_initializer: Any = None,
                 bias_initializer: Any = None, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(num_units, activation, reuse, name, dtype)
        self._initializers = kernel_initializer, bias_initializer

    def build(self, input_shape: Any) -> None:
        rows, (kernel, bias) = depth_of(input_shape) + self.state_size, self._initializers
        self._gates = self._add_affine("gates/", rows, 2 * self.state_size, kernel, bias or initializers.Ones)
        self._candidate = self._add_affine("candidate/", rows, self.state_size, kernel, bias or initializers.Zeros)

    def call(self, inputs: Any, state: Any) -> Any:
        reset, update = split(op("Sigmoid", _affine([inputs, state], *self._gates)), 2, 1)
        output = update * state + (1 - update) * self._activation(_affine([inputs, reset * state], *self._candidate))
        return output, output


@_published
class LSTMCell(RNNCell):
    default_name = "lstm_cell"

    def __init__(self, num_units: int, use_peepholes: bool = False, cell_clip: Any = None, initializer: Any = None,
                 num_proj: int | None = None, proj_clip: Any = None, *, forget_bias: float = 1.0,
                 state_is_tuple: bool = True, activation: Any = None, reuse: Any = None, name: str | None = None,
                 dtype: Any = None) -> None:
        super().__init__(True, name, dtype, reuse)
        self._units, self.output_size, self._is_tuple = num_units, num_proj or num_units, state_is_tuple
        sizes = LSTMStateTuple(num_units, self.output_size)
        self.state_size = sizes if state_is_tuple else sum(sizes)
        self._has_peepholes, self._projects, self._initializer = use_peepholes, bool(num_proj), initializer
        self._cell_clip, self._projection_clip = cell_clip, proj_clip
        self._forget_bias, self._activation = forget_bias, activation or _tanh

    def build(self, input_shape: Any) -> None:
        self._gates = self._add_affine("", depth_of(input_shape) + self.output_size, 4 * self._units, self._initializer)
        self._peepholes = {gate: self.add_weight(f"w_{gate}_diag", [self._units], initializer=self._initializer)
                           for gate in "fio" * self._has_peepholes}
        if self._projects:
            self._projection = self.add_weight("projection/kernel", [self._units, self.output_size],
                                               initializer=self._initializer)

    def _gate(self, gate: str, total: Any, memory: Any) -> Any:
        return op("Sigmoid", total + self._peepholes[gate] * memory if self._peepholes else total)

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state if self._is_tuple else split(state, [self._units, self.output_size], 1)
        admit, fresh, forget, show = split(_affine([inputs, output], *self._gates), 4, 1)
        memory = _clipped(memory * self._gate("f", forget + self._forget_bias, memory)
                          + self._gate("i", admit, memory) * self._activation(fresh), self._cell_clip)
        output = self._activation(memory) * self._gate("o", show, memory)
        if self._projects:
            output = _clipped(matmul(output, self._projection), self._projection_clip)
        return output, LSTMStateTuple(memory, output) if self._is_tuple else op("ConcatV2", [memory, output], 1)


def _clipped(values: Any, limit: Any) -> Any:
    return values if limit is None else clip_by_value(values, -limit, limit)


@_published
class BasicLSTMCell(LSTMCell):
    default_name = "basic_lstm_cell"

    def __init__(self, num_units: int, forget_bias: float = 1.0, state_is_tuple: bool = True, activation: Any = None,
                 reuse: Any = None, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(num_units, forget_bias=forget_bias, state_is_tuple=state_is_tuple, activation=activation,
                         reuse=reuse, name=name, dtype=dtype)


@_published
class MultiRNNCell(RNNCell):
    default_name = "multi_rnn_cell"

    def __init__(self, cells: Any, state_is_tuple: bool = True) -> None:
        self._cells, self._is_tuple = list(cells), state_is_tuple
        self._sizes = tuple(cell.state_size for cell in self._cells)
        self.state_size = self._sizes if state_is_tuple else sum(self._sizes)
        self.output_size = self._cells[-1].output_size

    @property
    def variables(self) -> list[Any]:
        return [variable for cell in self._cells for variable in cell.variables]

    def call(self, inputs: Any, state: Any) -> Any:
        states = list(state if self._is_tuple else split(state, self._sizes, 1))
        for index, cell in enumerate(self._cells):
            with variable_scope(f"cell_{index}"):
                inputs, states[index] = cell(inputs, states[index])
        return inputs, tuple(states) if self._is_tuple else op("ConcatV2", states, 1)


class _Wrapper(RNNCell):
    def __init__(self, cell: RNNCell) -> None:
        self.wrapped_cell, self.state_size, self.output_size = cell, cell.state_size, cell.output_size

    @property
    def variables(self) -> list[Any]:
        return self.wrapped_cell.variables


@_published
class ResidualWrapper(_Wrapper):
    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        output, state = self.wrapped_cell(inputs, *args, **kwargs)
        return inputs + output, state


@_published
class DropoutWrapper(_Wrapper):
    def __init__(self, cell: RNNCell, input_keep_prob: Any = 1.0, output_keep_prob: Any = 1.0, *,
                 seed: int | None = None) -> None:
        super().__init__(cell)
        self._input_keep, self._output_keep, self._seed = input_keep_prob, output_keep_prob, seed

    def _dropped(self, values: Any, keep: Any, salt: int) -> Any:
        if isinstance(keep, (int, float)) and keep == 1:
            return values
        return nn.dropout(values, 1 - keep, seed=None if self._seed is None else self._seed + salt)

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        output, state = self.wrapped_cell(self._dropped(inputs, self._input_keep, 0), *args, **kwargs)
        return self._dropped(output, self._output_keep, 1), state
