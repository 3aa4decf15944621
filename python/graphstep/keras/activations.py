"""Keras's activations, and its other names for TensorFlow's functions."""
from __future__ import annotations

from typing import Any

from ..api import nn
from ..api.arrays import sizes_of
from ..api.math import clip_by_value
from ..api.wrappers import wrapper
from ..core.exports import ROOTS, find, publish
from ..core.ops import convert_to_tensor, op
from .state import published

for _op_type in ("Tanh", "Selu", "Softplus", "Softsign", "Relu6"):
    published("activations")(wrapper(_op_type))
publish(nn.gelu, "keras.activations.gelu")
publish(nn.silu, "keras.activations.swish keras.activations.silu")
publish(wrapper("Exp"), "keras.activations.exponential")
publish(lambda x: op("Relu6", x + 3.0) / 6, "keras.activations.hard_sigmoid")
publish(lambda x: x * op("Tanh", op("Softplus", x)), "keras.activations.mish")
publish(lambda x, negative_slope=0.2: op("LeakyRelu", x, alpha=negative_slope), "keras.activations.leaky_relu")


@published("activations")
def linear(x: Any) -> Any:
    return x


@published("activations")
def relu(x: Any, negative_slope: float = 0.0, max_value: Any = None, threshold: float = 0.0) -> Any:
    x = convert_to_tensor(x)
    y = op("SelectV2", x > threshold, x, negative_slope * (x - threshold)) if threshold or negative_slope else \
        op("Relu", x)
    return y if max_value is None else op("Minimum", y, max_value)


@published("activations")
def elu(x: Any, alpha: float = 1.0) -> Any:
    y = op("Elu", x)
    return y if alpha == 1 else op("SelectV2", y > 0, y, alpha * y)


def _remembering(chances: Any, logits: Any) -> Any:
    """A cross entropy then starts from the logits, which is exact where the chances have saturated."""
    chances.logits = convert_to_tensor(logits)
    return chances


@published("activations")
def sigmoid(x: Any) -> Any:
    return _remembering(op("Sigmoid", x), x)


@published("activations")
def softmax(x: Any, axis: int = -1) -> Any:
    return _remembering(nn.softmax(x), x) if axis == -1 else nn.softmax(x, axis)


def _reducer(path: str) -> Any:
    return lambda x, axis=None, keepdims=False: find(ROOTS[2], ["math", path])(x, axis, keepdims)


for _name in ("sum", "mean", "max", "min", "prod", "std"):
    publish(_reducer(f"reduce_{_name}"), f"keras.ops.{_name} keras.backend.{_name}")
for _path in ("abs exp math.log sqrt square tanh sin cos sign round maximum minimum cast reshape expand_dims squeeze "
              "stack transpose one_hot zeros ones zeros_like ones_like equal greater less stop_gradient nn.relu "
              "nn.softmax sigmoid").split():
    _name = _path.rpartition(".")[2]
    publish(find(ROOTS[2], _path.split(".")), f"keras.ops.{_name} keras.backend.{_name}")
for _path in "add subtract multiply divide matmul einsum where convert_to_tensor nn.log_softmax".split():
    publish(find(ROOTS[2], _path.split(".")), f"keras.ops.{_path.rpartition('.')[2]}")
publish(find(ROOTS[2], ["nn", "log_softmax"]), "keras.activations.log_softmax")
publish(clip_by_value, "keras.ops.clip keras.backend.clip")
publish(lambda xs, axis=0: op("ConcatV2", xs, axis), "keras.ops.concatenate")
for _name, _path in dict(constant="constant", shape="shape", dot="matmul", pow="pow", l2_normalize="math.l2_normalize",
                         random_normal="random.normal").items():
    publish(find(ROOTS[2], _path.split(".")), f"keras.backend.{_name}")
publish(lambda x: op("Reshape", x, [-1]), "keras.backend.flatten")
publish(lambda x: tuple(x.shape), "keras.backend.int_shape")
publish(lambda x: convert_to_tensor(x).numpy(), "keras.backend.eval keras.backend.get_value keras.ops.convert_to_numpy")
publish(lambda x: tuple(sizes_of(convert_to_tensor(x))), "keras.ops.shape")
