"""tf.function."""
from __future__ import annotations

import functools
import inspect
from typing import Any, Callable

from ..autograph import runtime
from ..core import mode, nest
from ..core.exports import export
from ..core.shapes import TensorSpec
from ..core.variables import creation_count
from .concrete import Arguments, ConcreteFunction, described, fitted, identity_of


class Function:
    def __init__(self, python_function: Callable[..., Any], **options: Any) -> None:
        functools.update_wrapper(self, python_function, updated=())
        self.python_function = python_function
        self.input_signature = options["input_signature"]
        self._options = options
        self._signature = inspect.signature(python_function)
        self._name = "".join(filter(lambda letter: letter.isascii() and letter.isalnum() or letter == "_",
                                    getattr(python_function, "__name__", "function")))
        self._traces: dict[Any, tuple[Arguments, ConcreteFunction]] = {}
        self._in_progress: set[Any] = set()

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        """Each object has its own traces of a method."""
        if instance is None:
            return self
        methods = vars(instance).setdefault("_traced_methods", {})
        if id(self) not in methods:
            methods[id(self)] = Function(self.python_function.__get__(instance, owner), **self._options)
        return methods[id(self)]

    def _arguments(self, args: Any, kwargs: Any) -> Arguments:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return dict(bound.arguments)

    def _declared_specs(self) -> Arguments:
        return self._arguments(self.input_signature, {})

    def _concrete(self, specs: Arguments, must_be_exact: bool = False) -> ConcreteFunction:
        key = nest.outline(specs), tuple(map(identity_of, nest.flatten(specs)))
        if key in self._traces:
            return self._traces[key][1]
        general = [concrete for _, concrete in self._traces.values() if not must_be_exact and concrete.accepts(specs)]
        if general:
            return general[-1]
        if key in self._in_progress:
            raise RecursionError(f"{self._name} calls itself with like arguments, so its graph has no end.")
        self._in_progress.add(key)
        try:
            self._traces[key] = specs, self._traced(specs)
        finally:
            self._in_progress.remove(key)
        return self._traces[key][1]

    def _traced(self, specs: Arguments) -> ConcreteFunction:
        function = runtime.callee(self.python_function) if self._options["autograph"] else self.python_function
        for may_make_variables in (not self._traces, False):
            before = next(creation_count)
            concrete = ConcreteFunction(self._name, function, self._signature, specs)
            if next(creation_count) == before + 1:
                break
            if not may_make_variables:
                raise ValueError("tf.function only supports singleton tf.Variables created on the first call. "
                                 "Create the tf.Variable only once, or outside the function.")
            concrete.hide()
        return concrete

    def _relaxed(self, specs: Arguments) -> Arguments:
        def relax(new: Any, old: Any) -> Any:
            if isinstance(new, TensorSpec) and isinstance(old, TensorSpec) and new.dtype is old.dtype:
                return TensorSpec(new.shape.most_specific_compatible_shape(old.shape), new.dtype)
            return new
        for old, _ in self._traces.values():
            if nest.outline(old) == nest.outline(specs):
                specs = nest.map_structure(relax, specs, old)
        return specs

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if mode.functions_run_eagerly:
            return self.python_function(*args, **kwargs)
        arguments = self._arguments(args, kwargs)
        if self.input_signature is not None:
            specs = self._declared_specs()
            return self._concrete(specs).call({name: fitted(name, specs[name], arguments[name]) for name in specs})
        specs = nest.map_structure(described, arguments)
        return self._concrete(self._relaxed(specs) if self._options["reduce_retracing"] else specs).call(arguments)

    def get_concrete_function(self, *args: Any, **kwargs: Any) -> ConcreteFunction:
        if self.input_signature is not None:
            return self._concrete(self._declared_specs())
        return self._concrete(nest.map_structure(described, self._arguments(args, kwargs)), must_be_exact=True)

    def concrete_functions(self) -> list[ConcreteFunction]:
        if self.input_signature is not None:
            self.get_concrete_function()
        return [concrete for _, concrete in self._traces.values()]

    def experimental_get_tracing_count(self) -> int:
        return len(self._traces)

    def pretty_printed_concrete_signatures(self, verbose: bool = True) -> str:
        return "\n\n".join(concrete.pretty_printed_signature() for _, concrete in self._traces.values())

    def experimental_get_compiler_ir(self, *args: Any, **kwargs: Any) -> Callable[..., str]:
        """At every stage it is the listing of GraphStep's own plan, not XLA's code."""
        program = self.get_concrete_function(*args, **kwargs).program()
        return lambda stage="hlo", device_name=None: program.listing()


@export("function", v1="contrib.eager.defun")
def function(func: Any = None, input_signature: Any = None, autograph: bool = True, jit_compile: bool | None = None,
             reduce_retracing: bool = False, experimental_relax_shapes: bool = False,
             experimental_compile: bool | None = None, experimental_autograph_options: Any = None,
             experimental_follow_type_hints: Any = None) -> Any:
    make = functools.partial(Function, input_signature=input_signature, autograph=autograph,
                             reduce_retracing=reduce_retracing or experimental_relax_shapes)
    return make if func is None else make(func)
