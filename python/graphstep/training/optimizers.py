"""The optimizers of tf.train."""
from __future__ import annotations

from typing import Any, Callable

from ..api.creation import zeros
from ..api.math import cast
from ..core.exports import export
from ..core.graph import current_root, get_default_graph, outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import control_dependencies, group, init_scope, name_scope
from ..core.variables import Variable
from ..eager.tape import GradientTape
from ..graphs.gradients import gradients
from ..graphs.lookups import rows_of
from ..graphs.variable_scopes import trainable_variables


def plain_name(item: Any) -> str:
    return str(item.name.partition(":")[0])


def own_variable(name: str, first_value: Any, like: Any = None, trainable: bool = False) -> Any:
    """With that whole name, outside any function."""
    with init_scope(), control_dependencies(None), name_scope(None):
        return Variable(first_value, trainable, name=name, use_resource=getattr(like, "is_resource", None))


def filled_like(variable: Any, value: float) -> Callable[[], Any]:
    return lambda: zeros(variable.shape, variable.dtype) + value if value else zeros(variable.shape, variable.dtype)


def constrained(variable: Any, update: Any) -> Any:
    if variable.constraint is None:
        return update
    with control_dependencies([update]):
        return variable.assign(variable.constraint(variable.read_value()))


def used_pairs(grads_and_vars: Any) -> list[tuple[Any, Any]]:
    pairs = [(gradient, variable) for gradient, variable in grads_and_vars if gradient is not None]
    if not pairs:
        raise ValueError("No gradients provided for any variable.")
    return pairs


def taped_gradients(loss: Callable[[], Any], var_list: Any, grad_loss: Any = None) -> list[tuple[Any, Any]]:
    with GradientTape() as tape:
        tape.watch(var_list or [])
        value = loss()
    variables = list(tape.watched_variables() if var_list is None else var_list)
    return list(zip(tape.gradient(value, variables, grad_loss), variables))


@export(v1="train.Optimizer")
class Optimizer:
    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)

    def __init__(self, learning_rate: Any, name: str) -> None:
        self.learning_rate = learning_rate
        self._name = name
        self._slots: dict[tuple[int, str], tuple[Any, Variable]] = {}

    def _state(self, owner: Any, key: str, name: str, first_value: Any) -> Any:
        """A variable of the optimizer's own, made on first use. It keeps its owner's id from being reused."""
        if (id(owner), key) not in self._slots:
            self._slots[id(owner), key] = owner, own_variable(name, first_value, owner)
        return self._slots[id(owner), key][1]

    def _slot(self, variable: Any, key: str, first_value: float = 0) -> Any:
        return self._state(variable, key, f"{plain_name(variable)}/{self._name}", filled_like(variable, first_value))

    def get_name(self) -> str:
        return self._name

    def get_slot(self, var: Any, name: str) -> Any:
        return self._slots.get((id(var), name), (None, None))[1]

    def get_slot_names(self) -> list[str]:
        return sorted({key for (_, key), (owner, _) in self._slots.items() if isinstance(owner, Variable)})

    def variables(self) -> list[Any]:
        return sorted((variable for _, variable in self._slots.values()), key=lambda variable: variable.name)

    def _apply(self, op_type: str, variable: Any, before: list[Any], gradient: Any, *after: Any, **attrs: Any) -> Any:
        """Where an op has a sparse twin, rows that were not looked up keep their values and their state."""
        rows = None if op_type in ("ApplyGradientDescent", "ApplyAdam") else rows_of(gradient)
        changes = [gradient] if rows is None else [op("GatherV2", gradient, rows, 0), rows]
        return op("Resource" * variable.is_resource + "Sparse" * (rows is not None) + op_type, variable, *before,
                  *changes, *after, **attrs)

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        raise NotImplementedError

    def _finish(self) -> list[Any]:
        """What follows the updates of all the variables."""
        return []

    def compute_gradients(self, loss: Any, var_list: Any = None, *, grad_loss: Any = None,
                          **placement: Any) -> list[Any]:
        if callable(loss):
            return taped_gradients(loss, var_list, grad_loss)
        variables = list(trainable_variables() if var_list is None else var_list)
        if not variables:
            raise ValueError("No variables to optimize.")
        return list(zip(gradients(loss, variables, grad_loss), variables))

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = used_pairs(grads_and_vars)
        with name_scope(name, self._name) as scope:
            rate = self.learning_rate() if callable(self.learning_rate) else self.learning_rate
            rate = convert_to_tensor(rate, dtype_hint=pairs[0][1].dtype.base_dtype, name="learning_rate")
            updates = []
            for gradient, variable in pairs:
                with name_scope(f"update_{plain_name(variable)}"):
                    updates.append(constrained(variable, self._update(variable, gradient, cast(rate, variable.dtype))))
            with control_dependencies(updates):
                updates += self._finish() + ([] if global_step is None else [global_step.assign_add(1)])
            return group(updates, name=scope)

    def minimize(self, loss: Any, global_step: Any = None, var_list: Any = None, *, name: str | None = None,
                 **options: Any) -> Any:
        root = getattr(loss, "graph", None) if not (current_root() and get_default_graph().takes_outsiders) else None
        with root.as_default() if root else control_dependencies([]):
            return self.apply_gradients(self.compute_gradients(loss, var_list, **options), global_step, name)


@export(v1="train.GradientDescentOptimizer")
class GradientDescentOptimizer(Optimizer):
    def __init__(self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent") -> None:
        super().__init__(learning_rate, name)

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyGradientDescent", variable, [rate], gradient)


@export(v1="train.MomentumOptimizer")
class MomentumOptimizer(Optimizer):
    def __init__(self, learning_rate: Any, momentum: Any, use_locking: bool = False, name: str = "Momentum",
                 use_nesterov: bool = False) -> None:
        super().__init__(learning_rate, name)
        self._momentum, self._is_nesterov = momentum, use_nesterov

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyMomentum", variable, [self._slot(variable, "momentum"), rate], gradient,
                           self._momentum, use_nesterov=self._is_nesterov)


@export(v1="train.AdagradOptimizer")
class AdagradOptimizer(Optimizer):
    def __init__(self, learning_rate: Any, initial_accumulator_value: float = 0.1, use_locking: bool = False,
                 name: str = "Adagrad") -> None:
        super().__init__(learning_rate, name)
        self._first_sum = initial_accumulator_value

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyAdagrad", variable, [self._slot(variable, "accumulator", self._first_sum), rate],
                           gradient)


@export(v1="train.RMSPropOptimizer")
class RMSPropOptimizer(Optimizer):
    def __init__(self, learning_rate: Any, decay: float = 0.9, momentum: float = 0.0, epsilon: float = 1e-10,
                 use_locking: bool = False, centered: bool = False, name: str = "RMSProp") -> None:
        super().__init__(learning_rate, name)
        self._settings, self._is_centred = (decay, momentum, epsilon), centered

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        squares = self._slot(variable, "rms", 1)
        means = [self._slot(variable, "mg")] if self._is_centred else []
        return self._apply("ApplyCenteredRMSProp" if means else "ApplyRMSProp", variable,
                           [*means, squares, self._slot(variable, "momentum"), rate, *self._settings], gradient)


@export(v1="train.AdadeltaOptimizer")
class AdadeltaOptimizer(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, rho: float = 0.95, epsilon: float = 1e-8, use_locking: bool = False,
                 name: str = "Adadelta") -> None:
        super().__init__(learning_rate, name)
        self._settings = rho, epsilon

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        slots = [self._slot(variable, key) for key in ("accum", "accum_update")]
        return self._apply("ApplyAdadelta", variable, [*slots, rate, *self._settings], gradient)


@export(v1="train.FtrlOptimizer")
class FtrlOptimizer(Optimizer):
    def __init__(self, learning_rate: Any, learning_rate_power: float = -0.5, initial_accumulator_value: float = 0.1,
                 l1_regularization_strength: float = 0.0, l2_regularization_strength: float = 0.0,
                 use_locking: bool = False, name: str = "Ftrl") -> None:
        super().__init__(learning_rate, name)
        self._first_sum = initial_accumulator_value
        self._settings = l1_regularization_strength, l2_regularization_strength, learning_rate_power

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        slots = [self._slot(variable, "accum", self._first_sum), self._slot(variable, "linear")]
        return self._apply("ApplyFtrl", variable, slots, gradient, rate, *self._settings)


@export(v1="train.ProximalGradientDescentOptimizer")
class ProximalGradientDescentOptimizer(Optimizer):
    def __init__(self, learning_rate: Any, l1_regularization_strength: float = 0.0,
                 l2_regularization_strength: float = 0.0, use_locking: bool = False,
                 name: str = "ProximalGradientDescent") -> None:
        super().__init__(learning_rate, name)
        self._strengths = l1_regularization_strength, l2_regularization_strength

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyProximalGradientDescent", variable, [rate, *self._strengths], gradient)


@export(v1="train.ProximalAdagradOptimizer")
class ProximalAdagradOptimizer(ProximalGradientDescentOptimizer):
    def __init__(self, learning_rate: Any, initial_accumulator_value: float = 0.1, *args: Any,
                 name: str = "ProximalAdagrad", **kwargs: Any) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._first_sum, self._name = initial_accumulator_value, name

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyProximalAdagrad", variable,
                           [self._slot(variable, "accumulator", self._first_sum), rate, *self._strengths], gradient)


@export(v1="train.AdamOptimizer")
class AdamOptimizer(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8,
                 use_locking: bool = False, name: str = "Adam") -> None:
        super().__init__(learning_rate, name)
        self._betas, self._epsilon = (beta1, beta2), epsilon

    def _powers(self) -> list[Any]:
        return [self._state(outermost_root(), name, name, beta)
                for name, beta in zip(("beta1_power", "beta2_power"), map(float, self._betas))]

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        powers = [cast(power, variable.dtype) for power in self._powers()]
        return self._apply("ApplyAdam", variable, [self._slot(variable, "m"), self._slot(variable, "v"), *powers, rate,
                                                   *self._betas, self._epsilon], gradient)

    def _finish(self) -> list[Any]:
        return [power.assign(power * beta) for power, beta in zip(self._powers(), self._betas)]
