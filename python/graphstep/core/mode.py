"""The switches that tell the two generations of TensorFlow apart."""
from __future__ import annotations

from .exports import export, publish

generation = 2
eager = True
resource_variables = True
functional_control_flow = True
plain_dimensions = True
"""A shape holds ints and None, not Dimensions."""
elementwise_equality = True
functions_run_eagerly = False
checks_numerics = False


def _switch(name: str, paths: str, generations: tuple[int, ...] = (1,)) -> None:
    publish(lambda *args, **kwargs: globals().update({name: True}), paths.format("enable"), generations)
    publish(lambda: globals().update({name: False}), paths.format("disable"), generations)


_switch("eager", "{0}_eager_execution contrib.eager.{0}_eager_execution")
_switch("resource_variables", "{}_resource_variables")
_switch("functional_control_flow", "{}_control_flow_v2")
_switch("plain_dimensions", "{}_v2_tensorshape")
_switch("checks_numerics", "debugging.{}_check_numerics", (1, 2))
_switch("elementwise_equality", "{}_tensor_equality")


def _behave_as_v2(on: bool) -> None:
    global eager, resource_variables, functional_control_flow, plain_dimensions, elementwise_equality
    eager = resource_variables = functional_control_flow = plain_dimensions = elementwise_equality = on


publish(lambda: _behave_as_v2(True), "enable_v2_behavior", [1])
publish(lambda: _behave_as_v2(False), "disable_v2_behavior", [1])


def start_as(chosen: int) -> None:
    global generation
    generation = chosen
    _behave_as_v2(chosen == 2)
    publish("1.15.0" if chosen == 1 else "2.19.0", "__version__ VERSION version.VERSION")


@export("config.run_functions_eagerly config.experimental_run_functions_eagerly")
def run_functions_eagerly(run_eagerly: bool) -> None:
    global functions_run_eagerly
    functions_run_eagerly = run_eagerly


publish(lambda: functions_run_eagerly, "config.functions_run_eagerly")
