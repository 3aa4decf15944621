"""Name scopes, devices, control dependencies and collections, for whichever graph is current."""
from __future__ import annotations

from contextlib import contextmanager, nullcontext
from typing import Any, Iterator

from . import nest
from .exports import export, publish
from .graph import current_root, get_default_graph, outermost_root, using_graph
from .tensors import SymbolicTensor

eager_scope = [""]


@export("name_scope")
@contextmanager
def name_scope(name: str | None, default_name: str | None = None, values: Any = None) -> Iterator[str]:
    """Ops made inside join the graph of `values`, if that is not the default one."""
    name = default_name if name is None else name
    root = current_root()
    if not (root and root.takes_outsiders):
        root = next((item.graph.root for item in nest.flatten(values) if isinstance(item, SymbolicTensor)), root)
    if root:
        with using_graph(root), root.name_scope(name) as scope:
            yield scope
        return
    eager_scope.append("" if not name else name if name.endswith("/") else f"{eager_scope[-1]}{name}/")
    try:
        yield eager_scope[-1]
    finally:
        eager_scope.pop()


@export("get_current_name_scope")
def get_current_name_scope() -> str:
    root = current_root()
    return root.get_name_scope() if root else eager_scope[-1].rstrip("/")


@export("device")
def device(device_name: str | None) -> Any:
    root = current_root()
    return root.device(device_name) if root else nullcontext()


@export("control_dependencies")
def control_dependencies(control_inputs: Any) -> Any:
    root = current_root()
    return root.control_dependencies(control_inputs) if root else nullcontext()


@export("init_scope")
def init_scope() -> Any:
    return using_graph(outermost_root())


@export("inside_function")
def inside_function() -> bool:
    return current_root() is not None and get_default_graph().building_function


@export("group")
def group(*inputs: Any, name: str | None = None) -> Any:
    root = current_root()
    if root is None:
        return None
    items = nest.flatten(inputs)
    owners = [] if root.takes_outsiders else [item.graph.root for item in items if hasattr(item, "graph")]
    graph = [*owners, root][0]
    return graph.operation(graph.builder.group(graph.raw_ops(items), name or "group_deps"))


@export(v1="GraphKeys")
class GraphKeys:
    GLOBAL_VARIABLES = VARIABLES = "variables"
    LOCAL_VARIABLES = "local_variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    MODEL_VARIABLES = "model_variables"
    METRIC_VARIABLES = "metric_variables"
    MOVING_AVERAGE_VARIABLES = "moving_average_variables"
    TABLE_INITIALIZERS = "table_initializer"
    SUMMARIES = "summaries"
    UPDATE_OPS = "update_ops"
    LOSSES = "losses"
    REGULARIZATION_LOSSES = "regularization_losses"
    GLOBAL_STEP = "global_step"
    TRAIN_OP = "train_op"
    WEIGHTS = "weights"


publish(lambda name, value: get_default_graph().add_to_collection(name, value), "add_to_collection", [1])
publish(lambda key, scope=None: get_default_graph().get_collection(key, scope), "get_collection", [1])
publish(lambda key: get_default_graph().get_collection_ref(key), "get_collection_ref", [1])
publish(lambda names, value: get_default_graph().add_to_collections(names, value), "add_to_collections", [1])
publish(lambda op, ignore_existing=False: device(op.device) if op.device else nullcontext(), "colocate_with", [1])
publish(lambda name="init_all_tables": group(get_default_graph().get_collection(GraphKeys.TABLE_INITIALIZERS),
                                             name=name), "tables_initializer initialize_all_tables", [1])
