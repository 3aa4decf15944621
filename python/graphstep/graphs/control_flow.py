"""tf.cond, tf.while_loop and what is built on them."""
from __future__ import annotations

import functools
from typing import Any, Callable, Sequence

import _graphstep

from ..core import dtypes, nest
from ..core.exports import export
from ..core.graph import Graph, Operation, current_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import control_dependencies, name_scope
from ..core.shapes import TensorShape
from ..core.tensors import Composite
from .tensor_array import TensorArray, uses_functional_control_flow


def as_tensors(structure: Any, like: Any = None) -> Any:
    """Python's values become tensors, of the dtypes in `like` if they fit. None and composites stay."""
    def converted(leaf: Any, model: Any) -> Any:
        if leaf is None or isinstance(leaf, Composite):
            return leaf
        if isinstance(leaf, Operation):
            with control_dependencies([leaf]):
                return op("Identity", convert_to_tensor(True))
        return convert_to_tensor(leaf, dtype_hint=getattr(model, "dtype", None))

    leaves = nest.flatten(structure)
    models = nest.flatten(like) if nest.outline(like) == nest.outline(structure) else [None] * len(leaves)
    return nest.pack_sequence_as(structure, map(converted, leaves, models))


def carried(structure: Any) -> list[Any]:
    """The tensors that carry the result of as_tensors() through a graph."""
    return [part for leaf in nest.flatten(structure) if leaf is not None
            for part in (leaf.parts() if isinstance(leaf, Composite) else [leaf])]


def rebuilt(structure: Any, tensors: Sequence[Any]) -> Any:
    """The reverse of carried()."""
    remaining = iter(tensors)
    return nest.map_structure(lambda leaf: None if leaf is None else leaf.with_parts(remaining)
                              if isinstance(leaf, Composite) else next(remaining), structure)


def _values(root: Graph, structure: Any) -> list[_graphstep.Value]:
    return list(map(root.value_of, carried(structure)))


def _check_alike(first: Any, second: Any, what: str) -> None:
    gaps = [[leaf is None for leaf in nest.flatten(structure)] for structure in (first, second)]
    if nest.outline(first) != nest.outline(second) or gaps[0] != gaps[1]:
        raise ValueError(f"{what} must have the same structure, but they are {first!r} and {second!r}.")


def _branched(root: Graph, functions: Sequence[Callable[[], Any]], add: Callable[[list[Any]], list[Any]]) -> Any:
    """`add` has the builder make the op, from the branches in the form that it takes."""
    results: list[Any] = []

    def branch(function: Callable[[], Any]) -> list[_graphstep.Value]:
        results.append(as_tensors(function(), results[0] if results else None))
        _check_alike(results[0], results[-1], "The results of the branches")
        return _values(root, results[-1])
    outputs = add([functools.partial(branch, function) for function in functions])
    return rebuilt(results[0], list(map(root.tensor, outputs)))


def graph_cond(root: Graph, pred: Any, true_fn: Callable[[], Any], false_fn: Callable[[], Any], name: str) -> Any:
    return _branched(root, [true_fn, false_fn], lambda branches: root.builder.cond(
        uses_functional_control_flow(), root.value_of(convert_to_tensor(pred)), branches[0], branches[1], name))


@export("cond")
def cond(pred: Any, true_fn: Any = None, false_fn: Any = None, strict: bool = False, name: str | None = None,
         fn1: Any = None, fn2: Any = None) -> Any:
    true_fn, false_fn = fn1 if true_fn is None else true_fn, fn2 if false_fn is None else false_fn
    if not callable(true_fn) or not callable(false_fn):
        raise TypeError("true_fn and false_fn must be callable.")
    root = current_root()
    result = graph_cond(root, pred, true_fn, false_fn, name or "cond") if root else true_fn() if pred else false_fn()
    return result[0] if isinstance(result, (list, tuple)) and len(result) == 1 and not strict else result


def graph_loop(root: Graph, test: Callable[[Any], Any], body: Callable[[Any], Any], initial: Any,
               invariants: Sequence[Any] | None, limit: Any, name: str) -> Any:
    """`invariants` has a shape for each leaf of `initial`."""
    with root.restoring("name_scope"):
        if not uses_functional_control_flow():
            root.context.name_scope = root.unique_name(name, mark_as_used=False) + "/"
        initial = as_tensors(initial)

    def state(values: list[_graphstep.Value]) -> Any:
        return rebuilt(initial, list(map(root.tensor, values)))

    def step(values: list[_graphstep.Value]) -> list[_graphstep.Value]:
        following = as_tensors(body(state(values)), initial)
        _check_alike(initial, following, "The loop's variables and the results of its body")
        return _values(root, following)

    shapes = [() if isinstance(leaf, TensorArray) else TensorShape(getattr(shape, "shape", shape)).sizes
              for leaf, shape in zip(nest.flatten(initial), invariants or ()) if leaf is not None]
    return state(root.builder.while_loop(
        uses_functional_control_flow(), _values(root, initial),
        lambda values: root.value_of(convert_to_tensor(test(state(values)))), step, shapes,
        None if limit is None else root.value_of(convert_to_tensor(limit, dtypes.int32)), name))


def _cut_off(results: Any, back_prop: bool) -> Any:
    """Without `back_prop`, no gradient enters a graph's loop."""
    return results if back_prop else rebuilt(results, [op("StopGradient", each) for each in carried(results)])


@export(v2="while_loop")
def while_loop(cond: Callable[..., Any], body: Callable[..., Any], loop_vars: Any, shape_invariants: Any = None,
               parallel_iterations: int = 10, back_prop: bool = True, swap_memory: bool = False,
               maximum_iterations: Any = None, name: str | None = None) -> Any:
    if not isinstance(loop_vars, (list, tuple)) or not loop_vars:
        raise TypeError("loop_vars must be a list or a tuple that is not empty.")

    def step(state: Any) -> Any:
        result = body(*state)
        is_bare = len(loop_vars) == 1 and nest.outline([result]) == nest.outline(loop_vars)
        return nest.pack_sequence_as(loop_vars, nest.flatten(result)) if is_bare or \
            nest.outline(result) == nest.outline(loop_vars) else result

    root = current_root()
    if root:
        invariants = None if shape_invariants is None else nest.flatten(shape_invariants)
        return _cut_off(graph_loop(root, lambda state: cond(*state), step, loop_vars, invariants, maximum_iterations,
                                   name or "while"), back_prop)
    state, count = as_tensors(loop_vars), 0
    while (maximum_iterations is None or count < maximum_iterations) and cond(*state):
        state, count = as_tensors(step(state)), count + 1
    return state


@export(v1="while_loop")
def while_loop_v1(cond: Any, body: Any, loop_vars: Any, shape_invariants: Any = None, parallel_iterations: int = 10,
                  back_prop: bool = True, swap_memory: bool = False, name: str | None = None,
                  maximum_iterations: Any = None, return_same_structure: bool = False) -> Any:
    result = while_loop(cond, body, loop_vars, shape_invariants, back_prop=back_prop,
                        maximum_iterations=maximum_iterations, name=name)
    return result[0] if len(result) == 1 and not return_same_structure else result


@export("case")
def case(pred_fn_pairs: Any, default: Any = None, exclusive: bool = False, strict: bool = False,
         name: str = "case") -> Any:
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, dict) else pred_fn_pairs)
    if exclusive:
        count = op("AddN", [op("Cast", pred, DstT=dtypes.int32) for pred, _ in pairs])
        with control_dependencies([op("Assert", count <= 1, ["More than one condition of tf.case is true:", count])]):
            return case(pairs, default, False, strict, name)
    if default is None:
        default = pairs.pop()[1]
    if not pairs:
        return default()
    return cond(pairs[0][0], pairs[0][1], lambda: case(pairs[1:], default, False, strict), strict, name)


@export("switch_case")
def switch_case(branch_index: Any, branch_fns: Any, default: Any = None, name: str = "switch_case") -> Any:
    if isinstance(branch_fns, dict):
        branch_fns = sorted(branch_fns.items())
    pairs = [branch if isinstance(branch, tuple) else (index, branch) for index, branch in enumerate(branch_fns)]
    if sorted(index for index, _ in pairs) != list(range(len(pairs))):
        raise ValueError(f"The branches' indices must be 0 to {len(pairs) - 1}, not {[index for index, _ in pairs]}.")
    branches = [branch for _, branch in sorted(pairs, key=lambda pair: pair[0])] + ([default] if default else [])
    root: Any = current_root()
    if root is None:
        return branches[int(branch_index) if 0 <= branch_index < len(branches) else -1]()
    with name_scope(name, "switch_case"):
        return _branched(root, branches, lambda made: root.builder.switch_case(
            root.value_of(convert_to_tensor(branch_index, dtypes.int32)), made, "indexed_case"))
