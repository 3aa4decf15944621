"""The names under which scripts find things, in both generations of TensorFlow."""
from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, Sequence, TypeVar

T = TypeVar("T")


class Namespace(ModuleType):
    """A module such as tf.nn, which says so when it lacks a name."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__path__ = []

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(lacking(f"{self.__name__}.{name}"))


ROOTS = {1: Namespace("tensorflow.compat.v1"), 2: Namespace("tensorflow")}


def lacking(name: str) -> str:
    return f"GraphStep has no {name}. Its scripts cover TensorFlow's everyday graph API: see Scripts in the manual."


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
        found = vars(found).get(name) if isinstance(found, ModuleType) else None
    return found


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

    def __init__(self, packages: dict[str, ModuleType]) -> None:
        self._packages = packages

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, *rest = name.split(".")
        if package not in self._packages:
            return None
        module = find(self._packages[package], rest)
        if not isinstance(module, ModuleType):
            raise ModuleNotFoundError(lacking(name), name=name)
        return ModuleSpec(name, self, loader_state=module, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__spec__.name] = module.__spec__.loader_state
