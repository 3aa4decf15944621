"""tf.variable_scope and tf.get_variable, and the collections of variables."""
from __future__ import annotations

import functools
from contextlib import contextmanager
from typing import Any, Callable, Iterator

from ..api import initializers
from ..core import dtypes
from ..core.exports import export, publish
from ..core.graph import Graph, get_default_graph, outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, group, name_scope
from ..core.shapes import TensorShape
from ..core.variables import GraphVariable, ResourceVariable, add_variable

_NEVER, _ALWAYS, _AUTO = range(3)
AUTO_REUSE = object()
publish(AUTO_REUSE, "AUTO_REUSE", [1])


def _root() -> Graph:
    return outermost_root() or get_default_graph().root


@export(v1="VariableScope")
class VariableScope:
    def __init__(self, root: Graph) -> None:
        self._root = root
        self.name = root.context.variable_scope
        self.original_name_scope = root.context.name_scope
        self.reuse = {_NEVER: False, _ALWAYS: True, _AUTO: AUTO_REUSE}[root.context.reuse]
        self.defaults = root.scope_defaults

    def reuse_variables(self) -> None:
        self.reuse = True
        if self._root.context.variable_scope == self.name:
            self._root.context.reuse = _ALWAYS

    def get_collection(self, name: Any) -> list[Any]:
        return self._root.get_collection(name, self.name and f"{self.name}/")

    def trainable_variables(self) -> list[Any]:
        return trainable_variables(self.name and f"{self.name}/")

    def global_variables(self) -> list[Any]:
        return global_variables(self.name and f"{self.name}/")

    def set_initializer(self, initializer: Any) -> None:
        self.defaults["initializer"] = initializer


@export(v1="get_variable_scope")
def get_variable_scope() -> VariableScope:
    return VariableScope(_root())


@export(v1="variable_scope")
@contextmanager
def variable_scope(name_or_scope: Any, default_name: str | None = None, values: Any = None, initializer: Any = None,
                   regularizer: Any = None, *, reuse: Any = None, dtype: Any = None, use_resource: bool | None = None,
                   auxiliary_name_scope: bool = True, custom_getter: Any = None,
                   constraint: Any = None) -> Iterator[VariableScope]:
    root = _root()
    outer_defaults = defaults = root.scope_defaults
    with root.restoring("name_scope", "variable_scope", "reuse"):
        outer_names = root.context.name_scope
        if isinstance(name_or_scope, VariableScope):
            reuse, defaults = reuse or name_or_scope.reuse, name_or_scope.defaults
            root.context.variable_scope, _, name_or_scope = name_or_scope.name.rpartition("/")
        choice = _AUTO if reuse is AUTO_REUSE else _ALWAYS if reuse else _NEVER
        root.builder.open_variable_scope(name_or_scope or default_name or "", choice, name_or_scope is None)
        if not auxiliary_name_scope:
            root.context.name_scope = outer_names
        given = {"initializer": initializer, "regularizer": regularizer, "dtype": dtype, "use_resource": use_resource,
                 "constraint": constraint, "getters": (*defaults.get("getters", ()), custom_getter)}
        root.scope_defaults = defaults | {key: value for key, value in given.items() if value is not None}
        try:
            yield VariableScope(root)
        finally:
            root.scope_defaults = outer_defaults


def _first_value(name: str, shape: TensorShape, dtype: dtypes.DType, initializer: Any) -> Any:
    if initializer is None:
        initializer = initializers.GlorotUniform() if dtype.is_floating else initializers.Zeros()
    if not callable(initializer):
        return initializer
    if not shape.is_fully_defined():
        raise ValueError(f"Shape of a new variable ({name}) must be fully defined, but instead was {shape}.")
    return (initializer() if isinstance(initializer, type) else initializer)(shape.as_list(), dtype=dtype)


@export(v1="get_variable")
def get_variable(name: str, shape: Any = None, dtype: Any = None, initializer: Any = None, regularizer: Any = None,
                 trainable: bool | None = True, collections: Any = None, *, validate_shape: bool = True,
                 use_resource: bool | None = None, constraint: Any = None, custom_getter: Any = None,
                 caching_device: Any = None, synchronization: Any = None, aggregation: Any = None) -> Any:
    root = _root()
    getter: Any = _variable_named
    for custom in (*root.scope_defaults.get("getters", ()), custom_getter):
        getter = functools.partial(custom, getter) if custom else getter
    return getter(f"{root.context.variable_scope}/{name}".lstrip("/"), shape=shape, dtype=dtype, trainable=trainable,
                  initializer=initializer, regularizer=regularizer, collections=collections, use_resource=use_resource,
                  constraint=constraint or root.scope_defaults.get("constraint"))


export(v1="get_local_variable")(functools.partial(get_variable, trainable=False,
                                                  collections=[GraphKeys.LOCAL_VARIABLES]))


def _variable_named(name: str, shape: Any = None, dtype: Any = None, initializer: Any = None, regularizer: Any = None,
                    trainable: bool | None = True, collections: Any = None, use_resource: bool | None = None,
                    constraint: Any = None) -> Any:
    """`name` is the whole name."""
    root, shape, trainable = _root(), TensorShape(shape), trainable is not False
    defaults = root.scope_defaults
    initializer = defaults.get("initializer") if initializer is None else initializer
    if initializer is None or callable(initializer):
        dtype = dtypes.as_dtype(dtype or defaults.get("dtype", dtypes.float32))
    elif shape:
        raise ValueError("If initializer is a constant, do not specify shape.")
    if outermost_root() is None:
        return ResourceVariable(_first_value(name, shape, dtype, initializer), trainable, name=name, dtype=dtype,
                                constraint=constraint)
    with root.restoring("variable_scope"):
        root.context.variable_scope = ""
        raw = add_variable(root, True, name, lambda: _first_value(name, shape, dtype, initializer), shape.sizes, dtype,
                           trainable, defaults.get("use_resource") if use_resource is None else use_resource)
    variable = root.tensor(raw.parts()[0]).variable
    if variable is None:
        variable = GraphVariable.__new__(GraphVariable)
        variable.adopt(root, raw, trainable, collections)
        variable.constraint = constraint
        _regularize(variable, regularizer or defaults.get("regularizer"))
    return variable


def _regularize(variable: Any, regularizer: Callable[[Any], Any] | None) -> None:
    if regularizer:
        with variable.graph.restoring("controls"), name_scope(f"{variable.op.name}/Regularizer/"):
            variable.graph.context.controls = []
            variable.graph.add_to_collection(GraphKeys.REGULARIZATION_LOSSES, regularizer(variable))


def _collected(key: str, paths: str) -> Callable[..., list[Any]]:
    return export(v1=paths)(lambda scope=None: _root().get_collection(key, scope))


global_variables = _collected(GraphKeys.GLOBAL_VARIABLES, "global_variables all_variables")
local_variables = _collected(GraphKeys.LOCAL_VARIABLES, "local_variables")
_collected(GraphKeys.MODEL_VARIABLES, "model_variables")
trainable_variables = _collected(GraphKeys.TRAINABLE_VARIABLES, "trainable_variables")


@export(v1="variables_initializer initialize_variables initializers.variables")
def variables_initializer(var_list: Any, name: str = "init") -> Any:
    return group([variable.initializer for variable in var_list], name=name)


publish(lambda: variables_initializer(global_variables()),
        "global_variables_initializer initialize_all_variables initializers.global_variables", [1])
publish(lambda: variables_initializer(local_variables()),
        "local_variables_initializer initialize_local_variables initializers.local_variables", [1])


@export(v1="is_variable_initialized")
def is_variable_initialized(variable: Any) -> Any:
    return variable.is_initialized()


@export(v1="report_uninitialized_variables")
def report_uninitialized_variables(var_list: Any = None, name: str = "report_uninitialized_variables") -> Any:
    variables = global_variables() + local_variables() if var_list is None else var_list
    with name_scope(name):
        names = convert_to_tensor([variable.op.name for variable in variables], dtypes.string)
        return names[~convert_to_tensor(list(map(is_variable_initialized, variables)))] if variables else names


@export(v1="assign")
def assign(ref: Any, value: Any, validate_shape: bool | None = None, use_locking: Any = None,
           name: str | None = None) -> Any:
    if validate_shape is False and not ref.is_resource or not hasattr(ref, "assign"):
        return op("Assign", ref, value, validate_shape=validate_shape, name=name)
    return ref.assign(value, name=name)


def _changer(method: str, op_type: str) -> None:
    def change(ref: Any, value: Any, use_locking: Any = None, name: str | None = None) -> Any:
        return getattr(ref, method)(value, name=name) if hasattr(ref, method) else op(op_type, ref, value, name=name)
    publish(change, method, [1])


_changer("assign_add", "AssignAdd")
_changer("assign_sub", "AssignSub")
