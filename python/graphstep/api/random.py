"""Random tensors. Seeds are derived as in TensorFlow, so a seeded op gives the numbers that it gives there."""
from __future__ import annotations

import random
from typing import Any, Callable

import numpy as np

from ..core import dtypes
from ..core.exports import export
from ..core.graph import current_root, get_default_graph, outermost_root
from ..core.ops import convert_to_tensor, eager_op, op
from ..core.scopes import name_scope
from ..core.variables import Variable
from .creation import shape_input

_DEFAULT_SEED = 87654321
_LARGEST_SEED = 2 ** 31 - 1


class _Eager:
    seed: int | None = None
    op_seeds = random.Random(0)
    positions: dict[Any, int] = {}


@export("random.set_seed", v1="set_random_seed random.set_random_seed")
def set_seed(seed: int | None) -> None:
    root = outermost_root()
    if root:
        root.seed = seed
    else:
        _Eager.seed, _Eager.op_seeds, _Eager.positions = seed, random.Random(seed), {}
        eager_op.cache_clear()


def seeds(op_seed: int | None) -> dict[str, Any]:
    root, outermost = current_root(), outermost_root()
    seed = outermost.seed if outermost else _Eager.seed
    if op_seed is None:
        if root is None:
            op_seed = _Eager.op_seeds.randint(0, _LARGEST_SEED)
        elif seed is None:
            return {}
        elif root.takes_outsiders:
            op_seed = root.random_op_count = root.random_op_count + 1
        else:
            op_seed = get_default_graph().block.size()
    seed, op_seed = (_DEFAULT_SEED if seed is None else seed % _LARGEST_SEED), op_seed % _LARGEST_SEED
    return {"seed": seed, "seed2": op_seed if seed or op_seed else _LARGEST_SEED}


def _drawn(op_type: str, shape: Any, seed: Any, is_stateless: bool, *limits: Any, **options: Any) -> Any:
    stateless = "Stateless" + op_type.replace("Standard", "")
    if is_stateless:
        return op(stateless, shape, seed, *limits, **options)
    chosen = seeds(seed)
    if seed is None or current_root():
        return op(op_type, shape, *limits, **chosen, **options)
    # Eager calls with equal seeds go on in one stream, whatever their shapes.
    stream, philox, blocks_per_value = (op_type, options.get("dtype"), *chosen.values()), 1, 256
    start = _Eager.positions.get(stream, 0)
    _Eager.positions[stream] = start + blocks_per_value * int(np.prod(shape))
    return op(f"{stateless}V2", shape, [chosen["seed"]], [start, chosen["seed2"]], philox, *limits, **options)


def _normal(op_type: str, default_name: str, is_stateless: bool = False) -> Callable[..., Any]:
    def draw(shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32, seed: Any = None,
             name: str | None = None) -> Any:
        with name_scope(name, default_name, [shape, mean, stddev]) as scope:
            shape = shape_input(shape)
            mean, stddev = convert_to_tensor(mean, dtype, name="mean"), convert_to_tensor(stddev, dtype, name="stddev")
            return op("AddV2", _drawn(op_type, shape, seed, is_stateless, dtype=dtype) * stddev, mean, name=scope)
    return draw


def _uniform(is_stateless: bool) -> Callable[..., Any]:
    def draw(shape: Any, minval: Any = 0, maxval: Any = None, dtype: Any = dtypes.float32, seed: Any = None,
             name: str | None = None) -> Any:
        dtype = dtypes.as_dtype(dtype)
        if maxval is None and dtype.is_integer:
            raise ValueError(f"Must specify maxval for integer dtype {dtype!r}")
        with name_scope(name, "random_uniform", [shape, minval, maxval]) as scope:
            shape = shape_input(shape)
            if type(minval) is int and minval == 0 and (maxval is None or type(maxval) is int and maxval == 1) \
                    and not dtype.is_integer:
                return _drawn("RandomUniform", shape, seed, is_stateless, dtype=dtype)
            low = convert_to_tensor(minval, dtype, name="min")
            high = convert_to_tensor(1 if maxval is None else maxval, dtype, name="max")
            if dtype.is_integer:
                return _drawn("RandomUniformInt", shape, seed, is_stateless, low, high, name=scope)
            return op("AddV2", _drawn("RandomUniform", shape, seed, is_stateless, dtype=dtype) * (high - low), low,
                      name=scope)
    return draw


def _stateless(path: str, draw: Callable[..., Any]) -> None:
    def with_seed_second(shape: Any, seed: Any, *args: Any, **kwargs: Any) -> Any:
        return draw(shape, *args, seed=seed, **kwargs)
    export(f"random.stateless_{path}")(with_seed_second)


normal = export("random.normal", v1="random_normal")(_normal("RandomStandardNormal", "random_normal"))
truncated_normal = export("random.truncated_normal",
                          v1="truncated_normal")(_normal("TruncatedNormal", "truncated_normal"))
uniform = export("random.uniform", v1="random_uniform")(_uniform(False))
STATELESS = {"normal": _normal("RandomStandardNormal", "stateless_random_normal", True),
             "truncated_normal": _normal("TruncatedNormal", "stateless_truncated_normal", True),
             "uniform": _uniform(True)}
for _path, _draw in STATELESS.items():
    _stateless(_path, _draw)


@export("random.split random.experimental.stateless_split")
def split(seed: Any, num: int = 2, alg: Any = None) -> Any:
    seed = convert_to_tensor(seed)
    return op("StatelessRandomUniformFullInt", [num, 2], seed, dtype=seed.dtype)


@export("random.fold_in random.experimental.stateless_fold_in")
def fold_in(seed: Any, data: Any, alg: Any = None) -> Any:
    data = convert_to_tensor(data)
    return op("Pack", [op("StatelessRandomUniformFullInt", [], seed, dtype=data.dtype), data])


@export("random.stateless_poisson")
def stateless_poisson(shape: Any, seed: Any, lam: Any, dtype: Any = dtypes.int32, name: str | None = None) -> Any:
    return op("StatelessRandomPoisson", shape_input(shape), seed, lam, dtype=dtype, name=name)


@export("random.stateless_binomial")
def stateless_binomial(shape: Any, seed: Any, counts: Any, probs: Any, output_dtype: Any = dtypes.int32,
                       name: str | None = None) -> Any:
    probs = convert_to_tensor(probs)
    return op("StatelessRandomBinomial", shape_input(shape), seed, convert_to_tensor(counts, probs.dtype), probs,
              dtype=output_dtype, name=name)


@export("random.stateless_categorical")
def stateless_categorical(logits: Any, num_samples: Any, seed: Any, dtype: Any = dtypes.int64,
                          name: str | None = None) -> Any:
    return op("StatelessMultinomial", logits, num_samples, seed, output_dtype=dtype, name=name)


@export("random.shuffle", v1="random_shuffle")
def shuffle(value: Any, seed: int | None = None, name: str | None = None) -> Any:
    return op("RandomShuffle", value, name=name, **seeds(seed))


@export("random.categorical")
def categorical(logits: Any, num_samples: Any, dtype: Any = None, seed: int | None = None,
                name: str | None = None) -> Any:
    return op("Multinomial", logits, num_samples, output_dtype=dtype, name=name, **seeds(seed))


@export(v1="multinomial random.multinomial")
def multinomial(logits: Any, num_samples: Any, seed: int | None = None, name: str | None = None,
                output_dtype: Any = None) -> Any:
    return categorical(logits, num_samples, output_dtype, seed, name)


@export("random.gamma", v1="random_gamma")
def gamma(shape: Any, alpha: Any, beta: Any = None, dtype: Any = dtypes.float32, seed: int | None = None,
          name: str | None = None) -> Any:
    with name_scope(name, "random_gamma", [shape, alpha]):
        rate = convert_to_tensor(1 if beta is None else beta, dtype)
        return op("RandomGamma", shape_input(shape), op("ZerosLike", rate) + alpha, **seeds(seed)) / rate


@export("random.poisson")
def poisson(shape: Any, lam: Any, dtype: Any = dtypes.float32, seed: int | None = None, name: str | None = None) -> Any:
    return op("RandomPoissonV2", shape_input(shape), lam, dtype=dtype, name=name, **seeds(seed))


@export("random.Generator random.experimental.Generator")
class Generator:
    """A Philox stream whose state is a variable."""

    def __init__(self, state: Any, alg: Any = None) -> None:
        self.state = Variable(state, False, dtype=dtypes.int64, name="StateVar")

    @classmethod
    def from_seed(cls, seed: int, alg: Any = None) -> Generator:
        return cls([seed, 0, 0])

    @classmethod
    def from_non_deterministic_state(cls, alg: Any = None) -> Generator:
        return cls([random.getrandbits(63) for _ in range(3)])

    def reset_from_seed(self, seed: int) -> None:
        self.state.assign([seed, 0, 0])

    def make_seeds(self, count: int = 1) -> Any:
        keys = self.uniform_full_int([count], dtypes.int64)
        return op("Pack", [keys, op("ZerosLike", keys)])

    def split(self, count: int = 1) -> list[Generator]:
        return [Generator([0, 0, key]) for key in self.uniform_full_int([count], dtypes.int64)]

    def uniform_full_int(self, shape: Any, dtype: Any = dtypes.uint64) -> Any:
        return self._drawn("StatefulUniformFullInt", shape, dtype=dtype)

    def _drawn(self, op_type: str, shape: Any, *limits: Any, **attrs: Any) -> Any:
        philox = 1
        return op(op_type, self.state, philox, shape_input(shape), *limits, **attrs)

    def normal(self, shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32) -> Any:
        return self._drawn("StatefulStandardNormalV2", shape, dtype=dtype) * stddev + mean

    def truncated_normal(self, shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32) -> Any:
        return self._drawn("StatefulTruncatedNormal", shape, dtype=dtype) * stddev + mean

    def uniform(self, shape: Any, minval: Any = 0, maxval: Any = None, dtype: Any = dtypes.float32) -> Any:
        low, high = (convert_to_tensor(limit, dtype) for limit in (minval, 1 if maxval is None else maxval))
        if low.dtype.is_integer:
            return self._drawn("StatefulUniformInt", shape, low, high)
        return self._drawn("StatefulUniform", shape, dtype=dtype) * (high - low) + low


_global_generator: list[Generator] = []


@export("random.set_global_generator")
def set_global_generator(generator: Generator) -> None:
    _global_generator[:] = [generator]


@export("random.get_global_generator")
def get_global_generator() -> Generator:
    if not _global_generator:
        set_global_generator(Generator.from_non_deterministic_state())
    return _global_generator[0]
