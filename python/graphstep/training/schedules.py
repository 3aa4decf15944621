"""Learning rates that follow the step: as Keras's objects, and as the functions of tf.train."""
from __future__ import annotations

import math
from typing import Any, Callable

from ..api.math import cast, reduce_sum
from ..core.exports import export
from ..core.graph import executing_eagerly, get_default_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, name_scope
from ..graphs.variable_scopes import get_variable


@export("keras.optimizers.schedules.LearningRateSchedule", v2="optimizers.schedules.LearningRateSchedule")
class Schedule:
    def __call__(self, step: Any) -> Any:
        raise NotImplementedError


def _decay(class_name: str | None, path: str) -> Callable[[Callable[..., Any]], Any]:
    """Publishes a formula of the first rate, the step and the steps of decay, which it gets in one dtype."""
    def register(formula: Callable[..., Any]) -> Any:
        class Decay(Schedule):
            def __init__(self, initial_learning_rate: Any, decay_steps: Any, *args: Any, name: str | None = None,
                         **kwargs: Any) -> None:
                self.initial_learning_rate, self.decay_steps = initial_learning_rate, decay_steps
                self._name, self._args, self._kwargs = name, args, kwargs

            def __call__(self, step: Any) -> Any:
                with name_scope(self._name, path.title().replace("_", "")) as scope:
                    rate = convert_to_tensor(self.initial_learning_rate, name="learning_rate")
                    return op("Identity", formula(rate, cast(step, rate.dtype), cast(self.decay_steps, rate.dtype),
                                                  *self._args, **self._kwargs), name=scope)

        if class_name:
            export(f"keras.optimizers.schedules.{class_name}", v2=f"optimizers.schedules.{class_name}")(Decay)
        export(v1=f"train.{path}")(lambda learning_rate, global_step, *args, **kwargs:
                                   _at(Decay(learning_rate, *args, **kwargs), global_step))
        return formula
    return register


def _at(schedule: Schedule, step: Any) -> Any:
    return (lambda: schedule(step)) if executing_eagerly() else schedule(step)


def _periods(step: Any, steps: Any, staircase: bool) -> Any:
    return op("Floor", step / steps) if staircase else step / steps


@_decay("ExponentialDecay", "exponential_decay")
def _exponential(rate: Any, step: Any, steps: Any, decay_rate: Any, staircase: bool = False) -> Any:
    return rate * decay_rate ** _periods(step, steps, staircase)


@_decay(None, "natural_exp_decay")
def _natural(rate: Any, step: Any, steps: Any, decay_rate: Any, staircase: bool = False) -> Any:
    return rate * op("Exp", -decay_rate * _periods(step, steps, staircase))


@_decay("InverseTimeDecay", "inverse_time_decay")
def _inverse(rate: Any, step: Any, steps: Any, decay_rate: Any, staircase: bool = False) -> Any:
    return rate / (1 + decay_rate * _periods(step, steps, staircase))


@_decay("PolynomialDecay", "polynomial_decay")
def _polynomial(rate: Any, step: Any, steps: Any, end_learning_rate: Any = 0.0001, power: Any = 1.0,
                cycle: bool = False) -> Any:
    span = steps * op("Maximum", op("Ceil", step / steps), 1) if cycle else steps
    return (rate - end_learning_rate) * (1 - op("Minimum", step, span) / span) ** power + end_learning_rate


@_decay("CosineDecay", "cosine_decay")
def _cosine(rate: Any, step: Any, steps: Any, alpha: Any = 0.0, *, warmup_target: Any = None,
            warmup_steps: Any = 0) -> Any:
    if warmup_target is None:
        return rate * ((1 - alpha) * 0.5 * (1 + op("Cos", math.pi * op("Minimum", step, steps) / steps)) + alpha)
    return op("SelectV2", step < warmup_steps, rate + (warmup_target - rate) * step / warmup_steps,
              _cosine(warmup_target, step - warmup_steps, steps, alpha))


@export("keras.optimizers.schedules.PiecewiseConstantDecay", v2="optimizers.schedules.PiecewiseConstantDecay")
class PiecewiseConstant(Schedule):
    def __init__(self, boundaries: Any, values: Any, name: str | None = None) -> None:
        if len(boundaries) != len(values) - 1:
            raise ValueError("The length of boundaries should be 1 less than the length of values.")
        self.boundaries, self.values, self._name = boundaries, values, name

    def __call__(self, step: Any) -> Any:
        with name_scope(self._name, "PiecewiseConstant"):
            step = convert_to_tensor(step)
            passed = reduce_sum(cast(step > cast(self.boundaries, step.dtype), "int32"))
            return op("GatherV2", self.values, passed, 0)


export(v1="train.piecewise_constant train.piecewise_constant_decay")(
    lambda x, boundaries, values, name=None: _at(PiecewiseConstant(boundaries, values, name), x))


@export(v1="train.get_global_step")
def get_global_step(graph: Any = None) -> Any:
    graph = graph or get_default_graph()
    named = [variable for variable in graph.get_collection(GraphKeys.GLOBAL_VARIABLES)
             if variable.name == "global_step:0"]
    return next(iter(graph.get_collection(GraphKeys.GLOBAL_STEP) + named), None)


@export(v1="train.get_or_create_global_step train.create_global_step")
def get_or_create_global_step() -> Any:
    step = get_global_step()
    keys = [GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP]
    return get_variable("global_step", [], "int64", trainable=False, collections=keys) if step is None else step


export(v1="train.global_step")(lambda sess, global_step_tensor: int(sess.run(global_step_tensor)))
