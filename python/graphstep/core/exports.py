"""The names under which scripts find things, in both generations of TensorFlow."""
from __future__ import annotations

import functools
import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, Sequence, TypeVar

T = TypeVar("T")
late_packages: list[str] = []
"""Those that are loaded, in turn, only when a script asks for a name that is not there yet."""


def load(package: str) -> None:
    """Importing a module publishes its names."""
    for file in sorted(os.listdir(os.path.join(os.path.dirname(__file__), os.pardir, package))):
        if file.endswith(".py") and not file.startswith("_"):
            importlib.import_module(f"graphstep.{package}.{file[:-3]}")


def _has(module: ModuleType, name: str) -> bool:
    while name not in vars(module) and late_packages and not name.startswith("__"):
        load(late_packages.pop(0))
    return name in vars(module)


def load_all() -> None:
    while late_packages:
        load(late_packages.pop(0))


class Namespace(ModuleType):
    """A module such as tf.nn, which says so when it lacks a name."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__path__ = []

    def __getattr__(self, name: str) -> Any:
        if not _has(self, name):
            raise AttributeError(lacking(f"{self.__name__}.{name}"))
        return vars(self)[name]

    def __dir__(self) -> list[str]:
        load_all()
        return list(vars(self))


ROOTS = {1: Namespace("tensorflow.compat.v1"), 2: Namespace("tensorflow")}


def lacking(name: str) -> str:
    return f"GraphStep has no {name}. Its scripts cover TensorFlow's everyday API: see Scripts in the manual."


def publish(value: Any, paths: str, generations: Sequence[int] = (1, 2)) -> None:
    """`paths` are dotted names, separated by spaces."""
    for generation in generations:
        for path in paths.split():
            *parents, last = path.split(".")
            module = ROOTS[generation]
            for parent in parents:
                if parent not in vars(module):
                    setattr(module, parent, Namespace(f"{module.__name__}.{parent}"))
                module = getattr(module, parent)
            setattr(module, last, value)


def export(both: str = "", v1: str = "", v2: str = "") -> Callable[[T], T]:
    """Publishes a function or class in both generations, and under more names in one."""
    def register(value: T) -> T:
        publish(value, f"{both} {v1}", [1])
        publish(value, f"{both} {v2}", [2])
        return value
    return register


def find(root: ModuleType, path: Sequence[str]) -> Any:
    """None where there is no such name."""
    found: Any = root
    for name in path:
        found = vars(found)[name] if isinstance(found, ModuleType) and _has(found, name) else None
    return found


def respell(paths: str, parameters: str, generations: Sequence[int] = (1,)) -> None:
    """Gives a published function other parameters. `old=new` renames one, and `-name` takes one that has no effect."""
    function = find(ROOTS[generations[0]], paths.split()[0].split("."))
    renames = {word.lstrip("-").partition("=")[0]: word.rpartition("=")[2] for word in parameters.split()}

    @functools.wraps(function)
    def respelled(*args: Any, **kwargs: Any) -> Any:
        if len(args) > len(renames):
            raise TypeError(f"{paths.split()[0]} takes {len(renames)} arguments, but {len(args)} were given")
        given = [(renames.get(key, key), value) for key, value in [*zip(renames, args), *kwargs.items()]]
        return function(**{key: value for key, value in given if not key.startswith("-")})
    publish(respelled, paths, generations)


def public_names(module: ModuleType, prefix: str) -> list[str]:
    """Every dotted name below a module, for completion."""
    names = []
    for name, value in vars(module).items():
        if not name.startswith("_") and value not in ROOTS.values():
            names.append(f"{prefix}.{name}")
            if isinstance(value, Namespace):
                names += public_names(value, names[-1])
    return names


class Importer:
    """Serves `import tensorflow.nn` and the like from the namespaces."""

    def __init__(self, packages: dict[str, tuple[ModuleType, list[str]]]) -> None:
        """Each package is the module at a path below another."""
        self._packages = packages

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, *rest = name.split(".")
        if package not in self._packages:
            return None
        root, start = self._packages[package]
        module = find(root, start + rest)
        if not isinstance(module, ModuleType):
            raise ModuleNotFoundError(lacking(name))
        return ModuleSpec(name, self, loader_state=module, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__spec__.name] = module.__spec__.loader_state
