"""tf.Module."""
from __future__ import annotations

import functools
from typing import Any, Callable, Iterator

from ..api.wrappers import snake_case
from ..autograph import runtime
from ..core import nest
from ..core.exports import export
from ..core.scopes import eager_scope, inside_function, name_scope
from ..core.variables import Variable


class Trackable:
    """Something whose variables a tf.train.Checkpoint finds, through its attributes."""

    _on_attribute: Callable[[str, Any], None] | None = None
    """Set by a restore, for the variables that are yet to be made."""

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if self._on_attribute:
            self._on_attribute(name, value)


@export("Module")
class Module(Trackable):
    def __init__(self, name: str | None = None) -> None:
        self._name = name or snake_case(type(self).__name__)
        self._scope_name = f"{eager_scope[-1]}{self._name}/"

    @property
    def name(self) -> str:
        return self._name

    @property
    def name_scope(self) -> Any:
        return name_scope(self._scope_name)

    @staticmethod
    def with_name_scope(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def scoped(self: Module, *args: Any, **kwargs: Any) -> Any:
            with self.name_scope:
                return (runtime.callee(method) if inside_function() else method)(self, *args, **kwargs)
        return scoped

    def __parts(self, seen: set[int]) -> Iterator[Any]:
        own = [leaf for key in sorted(vars(self)) for leaf in nest.flatten(vars(self)[key])
               if isinstance(leaf, (Variable, Module)) and id(leaf) not in seen]
        own = list({id(leaf): leaf for leaf in own}.values())
        seen.update(map(id, own))
        yield from own
        for module in own:
            yield from module.__parts(seen) if isinstance(module, Module) else ()

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(part for part in self.__parts({id(self)}) if isinstance(part, Variable))

    @property
    def trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    @property
    def non_trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if not variable.trainable)

    @property
    def submodules(self) -> tuple[Module, ...]:
        return tuple(part for part in self.__parts({id(self)}) if isinstance(part, Module))
