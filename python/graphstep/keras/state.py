"""What all of Keras shares: names, seeds, and the lookup of things by their names."""
from __future__ import annotations

import random
from collections import Counter
from typing import Any, Callable, TypeVar

import numpy as np

from ..api.random import set_seed
from ..api.wrappers import snake_case
from ..core.exports import ROOTS, export, find, lacking, publish

T = TypeVar("T")
EPSILON = 1e-7
publish(lambda: EPSILON, "keras.backend.epsilon keras.config.epsilon")
publish(lambda: "float32", "keras.backend.floatx keras.config.floatx")
publish(lambda: "tensorflow", "keras.backend.backend keras.config.backend")
publish(lambda: "channels_last", "keras.backend.image_data_format keras.config.image_data_format")
publish("3.0.0", "keras.__version__")
publish(lambda package="Custom", name=None: lambda kind: kind,
        "keras.utils.register_keras_serializable keras.saving.register_keras_serializable")
_name_uses: Counter[str] = Counter()
_seeds = random.Random(0)
shuffling = np.random.RandomState(0)


def published(family: str, *aliases: str) -> Callable[[T], T]:
    """Under its own name in keras.FAMILY. TensorFlow 2 has some families at its top level too."""
    def register(value: T) -> T:
        for name in (getattr(value, "__name__").lstrip("_"), *aliases):
            is_at_top = family in ("losses", "metrics", "optimizers", "initializers")
            export(f"keras.{family}.{name}", v2=f"{family}.{name}" * is_at_top)(value)
        return value
    return register


def named(family: str, identifier: Any) -> Any:
    """What a name such as "relu" or "adam" stands for. Anything else stays, but that a class gives an object."""
    if isinstance(identifier, str):
        known = vars(find(ROOTS[2], ["keras", family]))
        alike = [name for name in known if name.lower() == identifier.replace("_", "").lower()]
        if identifier not in known and not alike:
            raise ValueError(lacking(f"keras.{family}.{identifier}"))
        identifier = known[identifier if identifier in known else alike[0]]
    return identifier() if isinstance(identifier, type) else identifier


for _family in ("activations", "initializers", "losses", "metrics", "optimizers", "regularizers", "constraints"):
    publish(lambda identifier, family=_family: named(family, identifier), f"keras.{_family}.get")


def automatic_name(owner: Any) -> str:
    stem = snake_case(type(owner).__name__.replace("1D", "1d").replace("2D", "2d").replace("3D", "3d"))
    _name_uses[stem] += 1
    return stem if _name_uses[stem] == 1 else f"{stem}_{_name_uses[stem] - 1}"


publish(lambda free_memory=True: _name_uses.clear(), "keras.backend.clear_session keras.utils.clear_session")


def chosen_seed(seed: int | None) -> int:
    """As Keras draws it, so that after set_random_seed a model starts from the same weights."""
    return _seeds.randint(1, 10 ** 9) if seed is None else seed


@published("utils")
def set_random_seed(seed: int) -> None:
    _seeds.seed(seed)
    shuffling.seed(seed)
    random.seed(seed)
    np.random.seed(seed)
    set_seed(seed)


@published("utils")
def to_categorical(x: Any, num_classes: int | None = None) -> Any:
    classes = np.asarray(x, int)
    classes = classes[..., 0] if classes.ndim > 1 and classes.shape[-1] == 1 else classes
    return np.eye(num_classes or classes.max() + 1)[classes]


@export("keras.utils.pad_sequences keras.preprocessing.sequence.pad_sequences")
def pad_sequences(sequences: Any, maxlen: int | None = None, dtype: Any = "int32", padding: str = "pre",
                  truncating: str = "pre", value: Any = 0.0) -> Any:
    length = max(map(len, sequences)) if maxlen is None else maxlen
    element = next((np.shape(row)[1:] for row in sequences if len(row)), ())
    rows = np.full((len(sequences), length, *element), value, dtype)
    for row, given in zip(rows, sequences):
        kept = given[max(len(given) - length, 0):] if truncating == "pre" else given[:length]
        start = length - len(kept) if padding == "pre" else 0
        row[start:start + len(kept)] = kept
    return rows


def _refuse_download(*args: Any, **kwargs: Any) -> None:
    raise RuntimeError("GraphStep downloads no data sets. Read yours from a file, as with numpy.load.")


for _name in ("mnist", "fashion_mnist", "cifar10", "cifar100", "imdb", "boston_housing"):
    publish(_refuse_download, f"keras.datasets.{_name}.load_data")
