"""The optimizers of tf.train, and the two plainest of Keras."""
from __future__ import annotations

from typing import Any

from ..core import dtypes
from ..core.exports import export
from ..core.graph import current_root, get_default_graph, outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, control_dependencies, group, init_scope, name_scope
from ..core.variables import Variable
from ..eager.tape import GradientTape
from ..graphs.gradients import gradients
from ..graphs.variable_scopes import get_variable, trainable_variables
from .creation import zeros
from .math import cast


@export(v1="train.Optimizer")
class Optimizer:
    def __init__(self, learning_rate: Any, name: str) -> None:
        self.learning_rate = learning_rate
        self._name = name
        self._slots: dict[tuple[int, str], tuple[Any, Variable]] = {}

    def _state(self, owner: Any, key: str, name: str, first_value: Any) -> Any:
        """A variable of the optimizer's own, made on first use. It keeps its owner's id from being reused."""
        if (id(owner), key) not in self._slots:
            with init_scope(), control_dependencies(None), name_scope(None):
                self._slots[id(owner), key] = owner, Variable(first_value, False, name=name)
        return self._slots[id(owner), key][1]

    def _slot(self, variable: Any, key: str, first_value: float = 0) -> Any:
        def make() -> Any:
            blank = zeros(variable.shape, variable.dtype)
            return blank + first_value if first_value else blank
        return self._state(variable, key, f"{variable.name.partition(':')[0]}/{self._name}", make)

    def get_slot(self, var: Any, name: str) -> Any:
        return self._slots.get((id(var), name), (None, None))[1]

    def variables(self) -> list[Any]:
        return sorted((variable for _, variable in self._slots.values()), key=lambda variable: variable.name)

    def _apply(self, op_type: str, variable: Any, *inputs: Any, **attrs: Any) -> Any:
        return op("Resource" * variable.is_resource + op_type, variable, *inputs, **attrs)

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        raise NotImplementedError

    def _finish(self) -> list[Any]:
        """What follows the updates of all the variables."""
        return []

    def compute_gradients(self, loss: Any, var_list: Any = None, *, grad_loss: Any = None,
                          **placement: Any) -> list[Any]:
        if not callable(loss):
            variables = list(trainable_variables() if var_list is None else var_list)
            if not variables:
                raise ValueError("No variables to optimize.")
            return list(zip(gradients(loss, variables, grad_loss), variables))
        with GradientTape() as tape:
            tape.watch(var_list or [])
            value = loss()
        variables = list(tape.watched_variables() if var_list is None else var_list)
        return list(zip(tape.gradient(value, variables, grad_loss), variables))

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = [(gradient, variable) for gradient, variable in grads_and_vars if gradient is not None]
        if not pairs:
            raise ValueError("No gradients provided for any variable.")
        with name_scope(name, self._name) as scope:
            rate = self.learning_rate() if callable(self.learning_rate) else self.learning_rate
            rate = convert_to_tensor(rate, dtype_hint=pairs[0][1].dtype.base_dtype, name="learning_rate")
            updates = []
            for gradient, variable in pairs:
                with name_scope(f"update_{variable.name.partition(':')[0]}"):
                    updates.append(self._update(variable, gradient, cast(rate, variable.dtype)))
            with control_dependencies(updates):
                updates += self._finish() + ([] if global_step is None else [global_step.assign_add(1)])
            return group(updates, name=scope)

    def minimize(self, loss: Any, global_step: Any = None, var_list: Any = None, *, name: str | None = None,
                 **options: Any) -> Any:
        root = getattr(loss, "graph", None) if not (current_root() and get_default_graph().takes_outsiders) else None
        with root.as_default() if root else control_dependencies([]):
            return self.apply_gradients(self.compute_gradients(loss, var_list, **options), global_step, name)


@export(v1="train.GradientDescentOptimizer")
class GradientDescent(Optimizer):
    def __init__(self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent") -> None:
        super().__init__(learning_rate, name)

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyGradientDescent", variable, rate, gradient)


@export(v1="train.MomentumOptimizer")
class Momentum(Optimizer):
    def __init__(self, learning_rate: Any, momentum: Any, use_locking: bool = False, name: str = "Momentum",
                 use_nesterov: bool = False) -> None:
        super().__init__(learning_rate, name)
        self._momentum, self._is_nesterov = momentum, use_nesterov

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyMomentum", variable, self._slot(variable, "momentum"), rate, gradient, self._momentum,
                           use_nesterov=self._is_nesterov)


@export(v1="train.AdagradOptimizer")
class Adagrad(Optimizer):
    def __init__(self, learning_rate: Any, initial_accumulator_value: float = 0.1, use_locking: bool = False,
                 name: str = "Adagrad") -> None:
        super().__init__(learning_rate, name)
        self._first_sum = initial_accumulator_value

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyAdagrad", variable, self._slot(variable, "accumulator", self._first_sum), rate,
                           gradient)


@export(v1="train.RMSPropOptimizer")
class RMSProp(Optimizer):
    def __init__(self, learning_rate: Any, decay: float = 0.9, momentum: float = 0.0, epsilon: float = 1e-10,
                 use_locking: bool = False, *, name: str = "RMSProp") -> None:
        super().__init__(learning_rate, name)
        self._settings = decay, momentum, epsilon

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        return self._apply("ApplyRMSProp", variable, self._slot(variable, "rms", 1), self._slot(variable, "momentum"),
                           rate, *self._settings, gradient)


@export(v1="train.AdamOptimizer")
class Adam(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8,
                 use_locking: bool = False, name: str = "Adam") -> None:
        super().__init__(learning_rate, name)
        self._betas, self._epsilon = (beta1, beta2), epsilon

    def _powers(self) -> list[Any]:
        return [self._state(outermost_root(), name, name, beta)
                for name, beta in zip(("beta1_power", "beta2_power"), map(float, self._betas))]

    def _update(self, variable: Any, gradient: Any, rate: Any) -> Any:
        powers = [cast(power, variable.dtype) for power in self._powers()]
        return self._apply("ApplyAdam", variable, self._slot(variable, "m"), self._slot(variable, "v"), *powers, rate,
                           *self._betas, self._epsilon, gradient)

    def _finish(self) -> list[Any]:
        return [power.assign(power * beta) for power, beta in zip(self._powers(), self._betas)]


@export("keras.optimizers.SGD", v2="optimizers.SGD")
def keras_sgd(learning_rate: Any = 0.01, momentum: float = 0.0, nesterov: bool = False, name: str = "SGD") -> Optimizer:
    return Momentum(learning_rate, momentum, False, name, nesterov) if momentum else GradientDescent(learning_rate,
                                                                                                     name=name)


@export("keras.optimizers.Adam", v2="optimizers.Adam")
def keras_adam(learning_rate: Any = 0.001, beta_1: float = 0.9, beta_2: float = 0.999, epsilon: float = 1e-7,
               name: str = "Adam") -> Optimizer:
    return Adam(learning_rate, beta_1, beta_2, epsilon, name=name)


@export(v1="train.get_global_step")
def get_global_step(graph: Any = None) -> Any:
    return next(iter((graph or get_default_graph()).get_collection(GraphKeys.GLOBAL_STEP)), None)


@export(v1="train.get_or_create_global_step train.create_global_step")
def get_or_create_global_step() -> Any:
    step = get_global_step()
    keys = [GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP]
    return get_variable("global_step", [], dtypes.int64, trainable=False, collections=keys) if step is None else step


@export(v1="train.exponential_decay")
def exponential_decay(learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False,
                      name: str | None = None) -> Any:
    with name_scope(name, "ExponentialDecay") as scope:
        rate = convert_to_tensor(learning_rate, name="learning_rate")
        periods = cast(global_step, rate.dtype) / cast(decay_steps, rate.dtype)
        return op("Mul", rate, op("Pow", decay_rate, op("Floor", periods) if staircase else periods), name=scope)
