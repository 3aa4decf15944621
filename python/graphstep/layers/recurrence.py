"""Runs a recurrent cell over a sequence."""
from __future__ import annotations

from typing import Any

from ..api.arrays import moved_axis, sizes_of
from ..api.math import cast
from ..core import dtypes, nest
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from ..graphs.control_flow import as_tensors, while_loop
from ..graphs.tensor_array import TensorArray
from ..graphs.variable_scopes import variable_scope


def _first_state(cell: Any, given: Any, batch_size: Any, dtype: Any) -> Any:
    if given is None and dtype is None:
        raise ValueError("If there is no initial_state, you must give a dtype.")
    return as_tensors(cell.zero_state(batch_size, dtype) if given is None else given)


def _step(cell: Any, inputs: Any, state: Any, time: Any, lengths: Any) -> tuple[Any, Any]:
    """A sequence that has ended gives zeros and keeps its state."""
    output, following = cell(inputs, state)
    following = nest.pack_sequence_as(state, nest.flatten(following))
    if lengths is None:
        return output, following
    has_ended = time >= lengths
    return (op("Select", has_ended, op("ZerosLike", output), output),
            nest.map_structure(lambda old, new: op("Select", has_ended, old, new), state, following))


def _as_lengths(sequence_length: Any) -> Any:
    return None if sequence_length is None else cast(sequence_length, dtypes.int32)


@export(v1="nn.static_rnn contrib.rnn.static_rnn")
def static_rnn(cell: Any, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None,
               scope: Any = None) -> tuple[list[Any], Any]:
    with variable_scope(scope or "rnn") as opened:
        state = _first_state(cell, initial_state, sizes_of(convert_to_tensor(inputs[0]))[0], dtype)
        outputs, lengths = [], _as_lengths(sequence_length)
        for time, item in enumerate(inputs):
            output, state = _step(cell, item, state, time, lengths)
            outputs.append(output)
            opened.reuse_variables()
        return outputs, state


@export(v1="nn.dynamic_rnn")
def dynamic_rnn(cell: Any, inputs: Any, sequence_length: Any = None, initial_state: Any = None, dtype: Any = None,
                parallel_iterations: Any = None, swap_memory: bool = False, time_major: bool = False,
                scope: Any = None) -> tuple[Any, Any]:
    with variable_scope(scope or "rnn"):
        rows = moved_axis(convert_to_tensor(inputs), 1 - time_major, 0)
        steps, batch_size, *_ = sizes_of(rows)
        first, lengths = _first_state(cell, initial_state, batch_size, dtype), _as_lengths(sequence_length)
        items = TensorArray(rows.dtype, steps).unstack(rows)

        def body(time: Any, outputs: TensorArray, state: Any) -> Any:
            output, state = _step(cell, items.read(time), state, time, lengths)
            return time + 1, outputs.write(time, output), state

        shape = TensorShape([rows.shape.sizes[1]]) + cell.output_size
        outputs = TensorArray(dtype or nest.flatten(first)[0].dtype, steps, element_shape=shape)
        _, outputs, state = while_loop(lambda time, *_: time < steps, body, (0, outputs, first))
        return moved_axis(outputs.stack(), 0, 1 - time_major), state


@export(v1="nn.bidirectional_dynamic_rnn")
def bidirectional_dynamic_rnn(cell_fw: Any, cell_bw: Any, inputs: Any, sequence_length: Any = None,
                              initial_state_fw: Any = None, initial_state_bw: Any = None, dtype: Any = None,
                              parallel_iterations: Any = None, swap_memory: bool = False, time_major: bool = False,
                              scope: Any = None) -> tuple[Any, Any]:
    def flipped(tensor: Any) -> Any:
        if sequence_length is None:
            return op("ReverseV2", tensor, [1 - time_major])
        return op("ReverseSequence", tensor, sequence_length, seq_dim=1 - time_major, batch_dim=int(time_major))

    def run(cell: Any, items: Any, state: Any, direction: str) -> tuple[Any, Any]:
        return dynamic_rnn(cell, items, sequence_length, state, dtype, time_major=time_major, scope=direction)

    with variable_scope(scope or "bidirectional_rnn"):
        forward, forward_state = run(cell_fw, inputs, initial_state_fw, "fw")
        backward, backward_state = run(cell_bw, flipped(inputs), initial_state_bw, "bw")
        return (forward, flipped(backward)), (forward_state, backward_state)
