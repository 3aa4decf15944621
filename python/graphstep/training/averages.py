"""tf.train.ExponentialMovingAverage."""
from __future__ import annotations

from typing import Any

from ..api.creation import zeros
from ..api.math import cast
from ..core import dtypes
from ..core.exports import export
from ..core.graph import get_default_graph, outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, group, name_scope
from ..core.variables import GraphVariable, Variable
from ..graphs.variable_scopes import global_variables, trainable_variables
from .optimizers import own_variable, plain_name


@export(v1="moving_average_variables")
def moving_average_variables(scope: str | None = None) -> list[Any]:
    return get_default_graph().get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)


@export("train.ExponentialMovingAverage")
class ExponentialMovingAverage:
    def __init__(self, decay: Any, num_updates: Any = None, zero_debias: bool = False,
                 name: str = "ExponentialMovingAverage") -> None:
        self._decay, self._num_updates, self._debiases, self.name = decay, num_updates, zero_debias, name
        self._averages: dict[Any, Any] = {}
        self._biased: dict[Any, tuple[Any, Any]] = {}

    def _add_average(self, source: Any) -> None:
        name = f"{plain_name(source)}/{self.name}"
        if not source.dtype.is_floating:
            raise TypeError(f"The variables must be half, float, or double: {source.name}")
        if isinstance(source, Variable):
            first = source.initialized_value if isinstance(source, GraphVariable) else source.read_value
            self._averages[source.ref()] = own_variable(name, first)
            if outermost_root():
                get_default_graph().add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, source)
            return
        self._averages[source.ref()] = own_variable(name, lambda: zeros(source.shape, source.dtype))
        if self._debiases:
            self._biased[source.ref()] = (own_variable(f"{name}/biased", lambda: zeros(source.shape, source.dtype)),
                                          own_variable(f"{name}/local_step", lambda: zeros([], source.dtype)))

    def _update(self, source: Any, decay: Any) -> Any:
        average = self._averages[source.ref()]
        if source.ref() not in self._biased:
            return average.assign_sub((average - source) * (1 - decay), name="AssignMovingAvg")
        biased, steps = self._biased[source.ref()]
        return average.assign(biased.assign_sub((biased - source) * (1 - decay)) / (1 - decay ** steps.assign_add(1)))

    def apply(self, var_list: Any = None) -> Any:
        sources = list(trainable_variables() if var_list is None else var_list)
        for source in sources:
            if source.ref() not in self._averages:
                self._add_average(source)
        with name_scope(self.name) as scope:
            decay = cast(convert_to_tensor(self._decay, name="decay"), dtypes.float32)
            if self._num_updates is not None:
                count = cast(self._num_updates, dtypes.float32)
                decay = op("Minimum", decay, (1 + count) / (10 + count))
            return group([self._update(source, cast(decay, source.dtype)) for source in sources], name=scope)

    def average(self, var: Any) -> Any:
        return self._averages.get(var.ref())

    def average_name(self, var: Any) -> str:
        average = self.average(var)
        return f"{plain_name(var)}/{self.name}" if average is None else plain_name(average)

    def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, Any]:
        averaged = trainable_variables() + moving_average_variables() if moving_avg_variables is None else \
            moving_avg_variables
        names = {self.average_name(variable): variable for variable in averaged}
        taken = set(map(id, averaged))
        return {plain_name(variable): variable for variable in global_variables() if id(variable) not in taken} | names
