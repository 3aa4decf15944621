"""tf.make_template."""
from __future__ import annotations

import functools
from typing import Any, Callable

from ..core.exports import export
from .variable_scopes import VariableScope, trainable_variables, variable_scope


@export(v1="make_template")
class Template:
    """A function that makes its variables on the first call, and shares them afterwards."""

    def __init__(self, name_: str, func_: Callable[..., Any], create_scope_now_: bool = False,
                 unique_name_: str | None = None, custom_getter_: Any = None, **kwargs: Any) -> None:
        self.name, self.func = name_, functools.partial(func_, **kwargs)
        self._open = functools.partial(variable_scope, unique_name_, name_, custom_getter=custom_getter_)
        self._has_run = False
        self.variable_scope: VariableScope | None = None
        if create_scope_now_:
            with self._open() as self.variable_scope:
                pass

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        count = len(trainable_variables())
        with variable_scope(self.variable_scope, reuse=self._has_run) if self.variable_scope else self._open() as scope:
            self.variable_scope = self.variable_scope or scope
            result = self.func(*args, **kwargs)
        if self._has_run and (added := trainable_variables()[count:]):
            raise ValueError("Trainable variable created when calling a template after the first time, perhaps you "
                             f"used tf.Variable when you meant tf.get_variable: {added}")
        self._has_run = True
        return result

    @property
    def trainable_variables(self) -> list[Any]:
        return self.variable_scope.trainable_variables() if self.variable_scope else []

    @property
    def variables(self) -> list[Any]:
        return self.variable_scope.global_variables() if self.variable_scope else []

    global_variables, weights, trainable_weights = variables, variables, trainable_variables
