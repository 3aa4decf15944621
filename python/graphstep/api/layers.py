"""tf.Module, and TensorFlow 1's plainest layers and losses."""
from __future__ import annotations

from typing import Any, Callable, Iterator

from ..core import dtypes, nest
from ..core.exports import export
from ..core.graph import get_default_graph
from ..core.ops import convert_to_tensor, op
from ..core.scopes import GraphKeys, name_scope
from ..core.variables import Variable
from ..graphs.control_flow import cond
from ..graphs.variable_scopes import get_variable, variable_scope
from . import initializers, nn
from .arrays import sizes_of
from .linalg import matmul, tensordot
from .math import cast, count_nonzero, reduce_prod, reduce_sum
from .wrappers import snake_case


@export("Module")
class Module:
    def __init__(self, name: str | None = None) -> None:
        self.name = name or snake_case(type(self).__name__)

    @property
    def name_scope(self) -> Any:
        return name_scope(f"{self.name}/")

    def _parts(self, seen: set[int]) -> Iterator[Any]:
        own = [leaf for key in sorted(vars(self)) for leaf in nest.flatten(vars(self)[key])
               if isinstance(leaf, (Variable, Module)) and id(leaf) not in seen]
        own = list({id(leaf): leaf for leaf in own}.values())
        seen.update(map(id, own))
        yield from own
        for module in own:
            yield from module._parts(seen) if isinstance(module, Module) else ()

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(part for part in self._parts({id(self)}) if isinstance(part, Variable))

    @property
    def trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    @property
    def submodules(self) -> tuple[Module, ...]:
        return tuple(part for part in self._parts({id(self)}) if isinstance(part, Module))


def _layer(default_name: str, apply: Callable[[Any], Any], kernel_shape: list[int], activation: Any = None,
           use_bias: bool = True, kernel_initializer: Any = None, bias_initializer: Any = initializers.Zeros,
           kernel_regularizer: Any = None, trainable: bool = True, name: str | None = None, reuse: Any = None,
           dtype: Any = None) -> Any:
    with variable_scope(name, default_name, reuse=reuse):
        result = apply(get_variable("kernel", kernel_shape, dtype, kernel_initializer, kernel_regularizer, trainable))
        if use_bias:
            result = op("BiasAdd", result,
                        get_variable("bias", kernel_shape[-1:], dtype, bias_initializer, None, trainable))
        return activation(result) if activation else result


@export(v1="layers.dense")
def dense(inputs: Any, units: int, activation: Any = None, **options: Any) -> Any:
    x = convert_to_tensor(inputs)
    return _layer("dense", lambda kernel: matmul(x, kernel) if x.shape.rank == 2 else tensordot(x, kernel, 1),
                  [x.shape.as_list()[-1], units], activation, dtype=x.dtype, **options)


@export(v1="layers.conv2d")
def conv2d(inputs: Any, filters: int, kernel_size: Any, strides: Any = 1, padding: str = "valid",
           **options: Any) -> Any:
    window = [kernel_size] * 2 if isinstance(kernel_size, int) else list(kernel_size)
    return _layer("conv2d", lambda kernel: nn.conv2d(inputs, kernel, strides, padding),
                  [*window, inputs.shape.as_list()[-1], filters], dtype=inputs.dtype, **options)


def _pooling_layer(path: str, pool: Callable[..., Any]) -> None:
    export(v1=f"layers.{path}")(lambda inputs, pool_size, strides, padding="valid", name=path:
                                pool(inputs, pool_size, strides, padding, name=name))


_pooling_layer("max_pooling2d", nn.max_pool)
_pooling_layer("average_pooling2d", nn.avg_pool)


@export(v1="layers.flatten contrib.layers.flatten")
def flatten(inputs: Any, name: str | None = None) -> Any:
    with name_scope(name, "flatten", [inputs]):
        return op("Reshape", inputs, [-1, inputs.shape[1:].num_elements() or reduce_prod(sizes_of(inputs)[1:])])


@export(v1="layers.dropout")
def dropout(inputs: Any, rate: float = 0.5, noise_shape: Any = None, seed: int | None = None, training: Any = False,
            name: str | None = None) -> Any:
    branches = (lambda: nn.dropout(inputs, rate, noise_shape, seed, name)), (lambda: op("Identity", inputs, name=name))
    return branches[not training]() if isinstance(training, bool) else cond(training, *branches)


def _loss(path: str, elementwise: Callable[[Any, Any], Any]) -> None:
    def loss(labels: Any = None, predictions: Any = None, weights: Any = 1.0, scope: str | None = None, *,
             logits: Any = None, onehot_labels: Any = None, multi_class_labels: Any = None) -> Any:
        labels = next(given for given in (labels, onehot_labels, multi_class_labels) if given is not None)
        with name_scope(scope, path):
            losses = elementwise(labels, convert_to_tensor(logits if predictions is None else predictions))
            weights = op("BroadcastTo", cast(weights, losses.dtype), op("Shape", losses))
            mean = op("DivNoNan", reduce_sum(losses * weights), count_nonzero(weights, dtype=losses.dtype),
                      name="value")
        get_default_graph().add_to_collection(GraphKeys.LOSSES, mean)
        return mean
    export(v1=f"losses.{path}")(loss)


_loss("mean_squared_error", lambda labels,
      x: op("SquaredDifference", cast(x, dtypes.float32), cast(labels, dtypes.float32)))
_loss("absolute_difference", lambda labels, x: abs(cast(x, dtypes.float32) - cast(labels, dtypes.float32)))
_loss("softmax_cross_entropy", nn.softmax_cross_entropy)
_loss("sparse_softmax_cross_entropy", nn.sparse_softmax_cross_entropy)
_loss("sigmoid_cross_entropy", lambda labels, x: nn.sigmoid_cross_entropy(cast(labels, x.dtype), x))
