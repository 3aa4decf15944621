"""Keras's optimizers."""
from __future__ import annotations

from typing import Any, TypeVar

from ..api.math import cast, clip_by_global_norm, clip_by_norm, clip_by_value
from ..core import dtypes
from ..core.exports import export
from ..core.ops import op
from ..core.scopes import control_dependencies, name_scope
from ..graphs.lookups import squared
from ..layers.modules import Trackable
from ..training.optimizers import constrained, filled_like, own_variable, plain_name, taped_gradients, used_pairs
from ..training.schedules import Schedule
from .state import published

T = TypeVar("T", bound=type)


def _published(kind: T) -> T:
    return export(f"keras.optimizers.legacy.{kind.__name__}")(published("optimizers")(kind))


@_published
class Optimizer(Trackable):
    def __init__(self, learning_rate: Any, slots: dict[str, float], *, name: str | None = None,
                 clipnorm: Any = None, clipvalue: Any = None, global_clipnorm: Any = None,
                 weight_decay: Any = None) -> None:
        self.name = name or type(self).__name__
        self.clipnorm, self.clipvalue, self.global_clipnorm = clipnorm, clipvalue, global_clipnorm
        self.weight_decay = weight_decay
        self._first_values = slots
        self._places: dict[Any, int] = {}
        self._iterations = own_variable("iteration", lambda: cast(0, dtypes.int64))
        self._learning_rate = learning_rate if callable(learning_rate) else \
            own_variable("learning_rate", lambda: cast(learning_rate, dtypes.float32))

    @property
    def iterations(self) -> Any:
        return self._iterations

    @property
    def variables(self) -> list[Any]:
        return list(vars(self).get("_variables", [self._iterations]))

    @property
    def learning_rate(self) -> Any:
        rate = self._learning_rate
        return rate(self._iterations) if isinstance(rate, Schedule) else rate() if callable(rate) else rate

    @learning_rate.setter
    def learning_rate(self, value: Any) -> None:
        if callable(self._learning_rate):
            raise TypeError("This optimizer's learning rate follows a schedule, and cannot be set.")
        self._learning_rate.assign(value)

    lr = learning_rate

    def get_config(self) -> dict[str, Any]:
        settings = {key: value for key, value in vars(self).items() if not key.startswith("_")}
        return settings | {"learning_rate": self._learning_rate if callable(self._learning_rate) else
                           float(self._learning_rate)}

    def build(self, var_list: Any) -> None:
        variables = self.variables
        for variable in var_list:
            if variable.ref() not in self._places:
                self._places[variable.ref()] = len(variables)
                for slot, value in self._first_values.items():
                    name = f"{self.name}/{slot}/{plain_name(variable)}"
                    variables.append(own_variable(name, filled_like(variable, value), variable))
        self._variables = variables

    def _clipped(self, gradients: list[Any]) -> list[Any]:
        if self.clipnorm:
            return [clip_by_norm(gradient, self.clipnorm) for gradient in gradients]
        if self.global_clipnorm:
            return list(clip_by_global_norm(gradients, self.global_clipnorm)[0])
        limit = self.clipvalue
        return [clip_by_value(gradient, -limit, limit) for gradient in gradients] if limit else gradients

    def _begin_step(self) -> None:
        pass

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        raise NotImplementedError

    def apply_gradients(self, grads_and_vars: Any, name: str | None = None) -> Any:
        gradients, variables = zip(*used_pairs(grads_and_vars))
        self.build(variables)
        with name_scope(name, self.name):
            self._begin_step()
            updates, rate = [], self.learning_rate
            for gradient, variable in zip(self._clipped(list(gradients)), variables):
                own_rate, place = cast(rate, variable.dtype), self._places[variable.ref()]
                decay = [variable.assign_sub(variable * self.weight_decay * own_rate)] if self.weight_decay else []
                with control_dependencies(decay):
                    slots = self._variables[place:place + len(self._first_values)]
                    updates.append(constrained(variable, self._update(variable, gradient, own_rate, slots)))
            with control_dependencies(updates):
                return self._iterations.assign_add(1)

    def apply(self, grads: Any, trainable_variables: Any) -> Any:
        return self.apply_gradients(zip(grads, trainable_variables))

    def minimize(self, loss: Any, var_list: Any, tape: Any = None) -> Any:
        return self.apply_gradients(zip(tape.gradient(loss, var_list), var_list) if tape else
                                    taped_gradients(loss, var_list))


@_published
class SGD(Optimizer):
    def __init__(self, learning_rate: Any = 0.01, momentum: float = 0.0, nesterov: bool = False,
                 **options: Any) -> None:
        super().__init__(learning_rate, {"m": 0} if momentum else {}, **options)
        self.momentum, self.nesterov = momentum, nesterov

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        if not slots:
            return variable.assign_sub(rate * gradient)
        velocity = slots[0].assign(slots[0] * self.momentum - rate * gradient)
        return variable.assign_add(velocity * self.momentum - rate * gradient if self.nesterov else velocity)


@_published
class Adam(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, beta_1: float = 0.9, beta_2: float = 0.999, epsilon: float = 1e-7,
                 amsgrad: bool = False, **options: Any) -> None:
        super().__init__(learning_rate, {"m": 0, "v": 0} | ({"vhat": 0} if amsgrad else {}), **options)
        self.beta_1, self.beta_2, self.epsilon, self.amsgrad = beta_1, beta_2, epsilon, amsgrad

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        step = cast(self._iterations + 1, variable.dtype)
        mean, squares = self._moments(gradient, slots)
        squares = slots[2].assign(op("Maximum", slots[2], squares)) if self.amsgrad else squares
        rate = rate * op("Sqrt", 1 - self.beta_2 ** step) / (1 - self.beta_1 ** step)
        return variable.assign_sub(mean * rate / (op("Sqrt", squares) + self.epsilon))

    def _moments(self, gradient: Any, slots: list[Any]) -> tuple[Any, Any]:
        return (slots[0].assign_add((gradient - slots[0]) * (1 - self.beta_1)),
                slots[1].assign_add((squared(gradient) - slots[1]) * (1 - self.beta_2)))


@_published
class Adamax(Adam):
    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        return op("Resource" * variable.is_resource + "ApplyAdaMax", variable, *slots,
                  self.beta_1 ** cast(self._iterations + 1, variable.dtype), rate, self.beta_1, self.beta_2,
                  self.epsilon, gradient)


@_published
class Nadam(Adam):
    def build(self, var_list: Any) -> None:
        super().build(var_list)
        if not hasattr(self, "_product"):
            self._product = own_variable("u_product", 1.0)

    def _momentum(self, ahead: int) -> Any:
        return self.beta_1 * (1 - 0.5 * 0.96 ** cast(self._iterations + ahead, dtypes.float32))

    def _begin_step(self) -> None:
        self._product.assign(self._product * self._momentum(1))

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        now, following, product, step = (cast(each, variable.dtype) for each in (
            self._momentum(1), self._momentum(2), self._product, self._iterations + 1))
        mean, squares = self._moments(gradient, slots)
        ahead = following * mean / (1 - product * following) + (1 - now) * gradient / (1 - product)
        return variable.assign_sub(rate * ahead / (op("Sqrt", squares / (1 - self.beta_2 ** step)) + self.epsilon))


@_published
class Adadelta(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, rho: float = 0.95, epsilon: float = 1e-7, **options: Any) -> None:
        super().__init__(learning_rate, {"accumulated_grad": 0, "accumulated_delta_var": 0}, **options)
        self.rho, self.epsilon = rho, epsilon

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        return op("Resource" * variable.is_resource + "ApplyAdadelta", variable, *slots, rate, self.rho, self.epsilon,
                  gradient)


@_published
class AdamW(Adam):
    def __init__(self, learning_rate: Any = 0.001, weight_decay: float = 0.004, *args: Any, **options: Any) -> None:
        super().__init__(learning_rate, *args, weight_decay=weight_decay, **options)


@_published
class RMSprop(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, rho: float = 0.9, momentum: float = 0.0, epsilon: float = 1e-7,
                 centered: bool = False, **options: Any) -> None:
        slots = ["velocity", *["momentum"] * bool(momentum), *["average_gradient"] * centered]
        super().__init__(learning_rate, dict.fromkeys(slots, 0), **options)
        self.rho, self.momentum, self.epsilon, self.centered = rho, momentum, epsilon, centered

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        squares = slots[0].assign(self.rho * slots[0] + (1 - self.rho) * squared(gradient))
        if self.centered:
            squares = squares - op("Square", slots[-1].assign(self.rho * slots[-1] + (1 - self.rho) * gradient))
        step = rate * gradient * op("Rsqrt", squares + self.epsilon)
        return variable.assign_sub(slots[1].assign(self.momentum * slots[1] + step) if self.momentum else step)


@_published
class Adagrad(Optimizer):
    def __init__(self, learning_rate: Any = 0.001, initial_accumulator_value: float = 0.1, epsilon: float = 1e-7,
                 **options: Any) -> None:
        super().__init__(learning_rate, {"accumulator": initial_accumulator_value}, **options)
        self.epsilon = epsilon

    def _update(self, variable: Any, gradient: Any, rate: Any, slots: list[Any]) -> Any:
        squares = slots[0].assign_add(squared(gradient))
        return variable.assign_sub(rate * gradient * op("Rsqrt", squares + self.epsilon))
