"""Keras's activations, and to_categorical."""
from __future__ import annotations

from typing import Any

import numpy as np

from ..api import nn
from ..api.wrappers import wrapper
from ..core.exports import export, publish

for _op_type in ("Relu", "Sigmoid", "Tanh", "Elu", "Selu", "Softplus", "Softsign"):
    publish(wrapper(_op_type), f"keras.activations.{_op_type.lower()}")
publish(nn.softmax, "keras.activations.softmax")
publish(nn.gelu, "keras.activations.gelu")
publish(nn.silu, "keras.activations.swish keras.activations.silu")
publish(lambda x: x, "keras.activations.linear")


@export("keras.utils.to_categorical")
def to_categorical(y: Any, num_classes: int | None = None, dtype: Any = "float32") -> Any:
    classes = np.asarray(y, int)
    classes = classes[..., 0] if classes.ndim > 1 and classes.shape[-1] == 1 else classes
    return (np.arange(num_classes or classes.max() + 1) == classes[..., None]).astype(dtype)
