"""tf.saved_model.save: an object's variables and traced functions, in a form that TensorFlow loads too."""
from __future__ import annotations

import inspect
from typing import Any, Iterable

from ..api.creation import placeholder
from ..core import nest
from ..core.exports import export
from ..core.graph import Graph, outermost_root
from ..core.ops import convert_to_tensor, op
from ..core.scopes import control_dependencies, group
from ..core.shapes import TensorShape, TensorSpec
from ..core.tensors import Tensor
from ..core.variables import Variable
from ..eager.concrete import ConcreteFunction, described
from ..eager.function import Function
from ..layers.modules import Trackable
from ..training.checkpoint import ObjectGraph, members_of
from . import files
from .structures import encoded, part

_FUNCTIONS = (Function, ConcreteFunction)
_CONTAINERS = {list: "trackable_list_wrapper", tuple: "trackable_tuple_wrapper", dict: "trackable_dict_wrapper"}


class _Signatures(dict[str, ConcreteFunction]):
    pass


def _methods_of(owner: Any) -> dict[str, Any]:
    kinds = type(owner).__mro__ if isinstance(owner, Trackable) else ()
    return {name: getattr(owner, name) for kind in kinds for name, value in vars(kind).items()
            if isinstance(value, Function) and isinstance(getattr(owner, name), Function)}


def _traces_of(item: Any) -> list[ConcreteFunction]:
    return item.concrete_functions() if isinstance(item, Function) else [item] * isinstance(item, ConcreteFunction)


def _as_signature(given: Any) -> ConcreteFunction:
    """A function that takes tensors by name, and gives a dict of them."""
    concrete = given.get_concrete_function() if isinstance(given, Function) else given
    specs = [leaf for leaf in nest.flatten(concrete.structured_input_signature) if isinstance(leaf, TensorSpec)]
    names = [tensor.op.name for tensor in concrete.inputs[:len(specs)]]

    def signature_wrapper(**inputs: Any) -> dict[str, Any]:
        results = concrete.apply([inputs[name] for name in names] + concrete.captured_inputs)
        return results if isinstance(results, dict) else \
            {f"output_{place}": tensor for place, tensor in enumerate(nest.flatten(results))}
    return by_keywords(signature_wrapper, {name: TensorSpec(spec.shape, spec.dtype, name)
                                           for name, spec in zip(names, specs)})


def by_keywords(body: Any, specs: dict[str, TensorSpec]) -> ConcreteFunction:
    """Traces a function whose parameters are the keys, which need not be Python's names."""
    signature = inspect.signature(lambda **inputs: None)
    concrete = ConcreteFunction("signature_wrapper", body, signature, {"inputs": specs})
    concrete.hide()
    return concrete


def _chosen_signatures(root: Any, given: Any) -> _Signatures:
    if given is None:
        own = [item for item in (members_of(root, _FUNCTIONS) | _methods_of(root)).values()
               if isinstance(item, ConcreteFunction) or isinstance(item, Function) and item.input_signature is not None]
        given = getattr(root, "signatures", None) or (own[0] if len(own) == 1 else {})
    named = given if isinstance(given, dict) else {files.DEFAULT_SIGNATURE: given}
    return _Signatures({key: _as_signature(value) for key, value in named.items()})


def _output_specs(outputs: Any) -> Any:
    """A tensor in a dict is named after its key."""
    if isinstance(outputs, dict):
        return {key: TensorSpec.from_tensor(item, key) if isinstance(item, Tensor) else _output_specs(item)
                for key, item in outputs.items()}
    return nest.map_structure(described, outputs)


def _function_spec(function: Function) -> Any:
    spec = inspect.getfullargspec(function.python_function)
    return part("FunctionSpec", fullargspec=encoded(spec._replace(annotations={})),
                is_method=inspect.ismethod(function.python_function), input_signature=encoded(
                    None if function.input_signature is None else tuple(function.input_signature)))


class _Writer:
    def __init__(self, root: Any, signatures: _Signatures) -> None:
        def members(owner: Any) -> dict[str, Any]:
            if isinstance(owner, _FUNCTIONS):
                return {}
            own = members_of(owner, _FUNCTIONS) | _methods_of(owner)
            own.pop("_traced_methods", None)
            return own | {"signatures": signatures} if owner is root else own
        # Tracing may make variables, so it comes first.
        for item in ObjectGraph(root, members).objects:
            _traces_of(item)
        self.objects, self.graph = ObjectGraph(root, members), Graph()
        self.graph.hide()
        self.saved = part("SavedObjectGraph", nodes=list(map(self._node, self.objects.objects,
                                                             self.objects.message.nodes)))
        self.library: dict[str, Any] = {}
        self._captures: dict[int, tuple[int, Any]] = {}
        """By the id of an eager tensor: its number among the objects, and what stands for it in the graph."""

    @staticmethod
    def _kind(item: Any) -> dict[str, Any]:
        if isinstance(item, Variable):
            return {"variable": part("SavedVariable", dtype=item.dtype.as_datatype_enum, shape=item.shape.as_proto(),
                                     trainable=item.trainable, name=item.name.partition(":")[0])}
        if isinstance(item, Function):
            return {"function": part("SavedFunction", concrete_functions=[each.name for each in _traces_of(item)],
                                     function_spec=_function_spec(item))}
        if isinstance(item, ConcreteFunction):
            specs = [leaf for leaf in nest.flatten(item.structured_input_signature) if isinstance(leaf, TensorSpec)]
            return {"bare_concrete_function": part("SavedBareConcreteFunction", concrete_function_name=item.name,
                                                   argument_keywords=[spec.name for spec in specs],
                                                   allowed_positional_arguments=len(specs))}
        identifier = "signature_map" if isinstance(item, _Signatures) else next(
            (name for kind, name in _CONTAINERS.items() if isinstance(item, kind)), "_generic_user_object")
        return {"user_object": part("SavedUserObject", identifier=identifier,
                                    version=part("VersionDef", producer=1, min_consumer=1))}

    def _node(self, item: Any, listed: Any) -> Any:
        return part("SavedObject", children=listed.children, **self._kind(item))

    def add_variables(self) -> Any:
        """Gives the SaverDef of the ops that save and restore them."""
        variables = self.objects.variables
        for number, item in enumerate(self.objects.objects):
            if isinstance(item, Variable):
                name = self.graph.unique_name(getattr(item, "path", item.name.partition(":")[0]))
                self._captures[id(item.handle)] = number, op("VarHandleOp", dtype=item.dtype, shape=item.shape,
                                                             shared_name=name, name=f"{name}/")
        if not variables:
            return None
        handles = [self._captures[id(variable.handle)][1] for variable in variables.values()]
        types, slices = [variable.dtype for variable in variables.values()], [""] * len(variables)
        prefix = op("Placeholder", dtype="string", shape=TensorShape([]), name="saver_filename")
        reads = [op("ReadVariableOp", handle, dtype=dtype, name=f"{handle.op.name}/Read/ReadVariableOp")
                 for handle, dtype in zip(handles, types)]
        with self.graph.name_scope("save"):
            with control_dependencies([op("SaveV2", prefix, list(variables), slices, reads)]):
                saved = op("Identity", prefix)
            values = op("RestoreV2", prefix, list(variables), slices, dtypes=types)
            restored = group([op("AssignVariableOp", *pair) for pair in zip(handles, values)], name="restore_all")
        return part("SaverDef", filename_tensor_name=prefix.name, save_tensor_name=saved.name,
                    restore_op_name=restored.name, version=2)

    def _captured(self, tensor: Tensor, user: ConcreteFunction) -> tuple[int, Any]:
        if id(tensor) not in self._captures:
            if tensor.dtype == "resource":
                what = "a lookup table or another resource" if tensor.variable is None else tensor.variable.name
                raise AssertionError(f"The function {user.graph.name} uses {what}, which cannot be saved. A variable "
                                     "must be an attribute of the saved object, or of one within it.")
            constant = convert_to_tensor(tensor.numpy(), tensor.dtype)
            self._captures[id(tensor)] = len(self.saved.nodes), constant
            self.saved.nodes.add(constant=part("SavedConstant", operation=constant.op.name))
        return self._captures[id(tensor)]

    def add_functions(self, traces: Iterable[ConcreteFunction]) -> None:
        for trace in traces:
            self.library |= {entry.signature.name: entry for entry in trace.library()}
            self.saved.concrete_functions[trace.name] = part(
                "SavedConcreteFunction",
                bound_inputs=[self._captured(each, trace)[0] for each in trace.captured_inputs],
                canonicalized_input_signature=encoded(trace.structured_input_signature),
                output_signature=encoded(_output_specs(trace.structured_outputs)))

    def add_signature(self, key: str, trace: ConcreteFunction) -> Any:
        inputs = {name: placeholder(spec.dtype, spec.shape, f"{key}_{name}")
                  for name, spec in trace.structured_input_signature[1].items()}
        outputs = trace.apply(nest.flatten(inputs) + [self._captured(each, trace)[1] for each in trace.captured_inputs])
        return files.predict_signature_def(inputs, outputs)


@export(v1="saved_model.save saved_model.experimental.save", v2="saved_model.save")
def save(obj: Any, export_dir: Any, signatures: Any = None, options: Any = None) -> None:
    if outermost_root() or not isinstance(obj, Trackable):
        raise ValueError(f"tf.saved_model.save needs eager execution, and an object such as a tf.Module, not {obj!r}.")
    chosen = _chosen_signatures(obj, signatures)
    writer = _Writer(obj, chosen)
    with writer.graph.as_default():
        saver_def = writer.add_variables()
        writer.add_functions(trace for item in writer.objects.objects for trace in _traces_of(item))
        signature_defs = {key: writer.add_signature(key, trace) for key, trace in chosen.items()}
    definition = writer.graph.as_graph_def()
    definition.library.function = [entry for _, entry in sorted(writer.library.items())]
    writer.objects.write(files.variables_prefix(export_dir))
    files.write(export_dir, [part("MetaGraphDef", meta_info_def=part("MetaGraphDef.MetaInfoDef", tags=[files.SERVING]),
                                  graph_def=definition, saver_def=saver_def, signature_def=signature_defs,
                                  object_graph_def=writer.saved)])
