"""tf.saved_model.load."""
from __future__ import annotations

import functools
import inspect
from typing import Any, Iterator

from ..api.files import convert_variables_to_constants, import_graph_def, make_ndarray
from ..core import dtypes, nest
from ..core.exports import export
from ..core.graph import Graph, outermost_root
from ..core.messages import message_class
from ..core.ops import convert_to_tensor, op
from ..core.scopes import init_scope
from ..core.shapes import TensorShape, TensorSpec
from ..core.tensors import EagerTensor
from ..core.variables import Variable
from ..eager.concrete import ConcreteFunction, fitted
from ..graphs.session import Session
from ..layers.modules import Trackable
from ..training.checkpoint import GRAPH_KEY
from ..training.checkpoint_files import Reader
from . import files, sessions
from .structures import decoded, part
from .writing import by_keywords


class _UserObject(Trackable):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if "__call__" not in vars(self):
            raise TypeError("'_UserObject' object is not callable")
        return vars(self)["__call__"](*args, **kwargs)


class _Unsupported:
    """A table or an asset, which matters only to the functions that use it."""


def _python_signature(spec: Any) -> inspect.Signature:
    names = decoded(spec.fullargspec)
    own = names.args[int(spec.is_method):]
    defaults = dict(zip(own[::-1], (names.defaults or ())[::-1])) | (names.kwonlydefaults or {})
    kinds = inspect.Parameter
    return inspect.Signature([
        kinds(name, kind, default=defaults.get(name, kinds.empty))
        for group, kind in ((own, kinds.POSITIONAL_OR_KEYWORD), ([names.varargs], kinds.VAR_POSITIONAL),
                            (names.kwonlyargs, kinds.KEYWORD_ONLY), ([names.varkw], kinds.VAR_KEYWORD))
        for name in group if name])


class _RestoredFunction:
    def __init__(self, loader: _Loader, saved: Any) -> None:
        self._loader, self._names = loader, list(saved.concrete_functions)
        self._signature = _python_signature(saved.function_spec)

    @property
    def concrete_functions(self) -> list[ConcreteFunction]:
        return [self._loader.trace(name, self._signature) for name in self._names]

    def _arguments(self, args: Any, kwargs: Any) -> dict[str, Any]:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return dict(bound.arguments)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given = self._arguments(args, kwargs)
        choices = {name: self._loader.input_signature(name) for name in self._names}
        for name, choice in choices.items():
            try:
                arguments = {key: fitted(key, spec, given[key]) for key, spec in self._arguments(*choice).items()}
            except (TypeError, ValueError):
                continue
            return self._loader.trace(name, self._signature).call(arguments)
        raise ValueError("Could not find matching concrete function to call loaded from the SavedModel. "
                         f"Got {given}, but it takes one of {list(choices.values())}.")


class _Loader:
    def __init__(self, folder: Any, meta: Any) -> None:
        self._saved, self._graph_def = meta.object_graph_def, meta.graph_def
        self._library = part("GraphDef", library=meta.graph_def.library)
        self._reader = Reader(files.variables_prefix(folder))
        self._listed = message_class("TrackableObjectGraph").FromString(self._reader.get_tensor(GRAPH_KEY)).nodes
        self._made: dict[int, Any] = {}
        self.trace = functools.cache(self._trace)

    def input_signature(self, name: str) -> Any:
        return decoded(self._saved.concrete_functions[name].canonicalized_input_signature)

    def _capture(self, number: int) -> Any:
        item = self.made(number)
        if not isinstance(item, (Variable, EagerTensor)):
            raise NotImplementedError("A script cannot call a saved function that uses a lookup table or an asset. "
                                      "Open the model in GraphStep instead.")
        return getattr(item, "handle", item)

    def _call(self, name: str, tensors: list[Any]) -> Any:
        saved = self._saved.concrete_functions[name]
        results = decoded(saved.output_signature)
        specs = [leaf for leaf in nest.flatten(results) if isinstance(leaf, TensorSpec)]
        import_graph_def(self._library, name="")
        outputs = op("StatefulPartitionedCall", tensors + list(map(self._capture, saved.bound_inputs)), f=name,
                     Tout=[spec.dtype for spec in specs])
        for output, spec in zip(outputs, specs):
            output.set_shape(spec.shape)
        remaining: Iterator[Any] = iter(outputs)
        return nest.map_structure(lambda leaf: next(remaining) if isinstance(leaf, TensorSpec) else leaf, results)

    def _trace(self, name: str, signature: inspect.Signature) -> ConcreteFunction:
        def restored(*args: Any, **kwargs: Any) -> Any:
            return self._call(name, [leaf for leaf in nest.flatten((args, kwargs)) if hasattr(leaf, "as_tensor")])
        args, kwargs = self.input_signature(name)
        return ConcreteFunction("restored_function", restored, signature, signature.bind(*args, **kwargs).arguments)

    def _bare(self, saved: Any) -> ConcreteFunction:
        name, keys = saved.concrete_function_name, list(saved.argument_keywords)
        specs = [leaf for leaf in nest.flatten(self.input_signature(name)) if isinstance(leaf, TensorSpec)]
        concrete = by_keywords(lambda **inputs: self._call(name, [inputs[key] for key in keys]), dict(zip(keys, specs)))
        concrete.structured_outputs = decoded(self._saved.concrete_functions[name].output_signature)
        return concrete

    def _variable(self, number: int, saved: Any) -> Variable:
        value = self._reader.get_tensor(self._listed[number].attributes[0].checkpoint_key)
        return Variable(value, saved.trainable, name=saved.name or None, dtype=dtypes.as_dtype(saved.dtype),
                        shape=TensorShape(saved.shape))

    def _constant(self, saved: Any) -> Any:
        value = next(node for node in self._graph_def.node if node.name == saved.operation).attr["value"].tensor
        return convert_to_tensor(make_ndarray(value), value.dtype)

    def _object(self, number: int, node: Any) -> Any:
        identifier = node.user_object.identifier
        is_list = identifier in ("trackable_list_wrapper", "trackable_tuple_wrapper")
        is_dict = identifier in ("trackable_dict_wrapper", "signature_map")
        item: Any = [] if is_list else {} if is_dict else _UserObject()
        self._made[number] = item
        children = {child.local_name: self.made(child.node_id) for child in node.children}
        if is_list:
            places = {int(name): child for name, child in children.items() if name.isdigit()}
            item.extend(map(places.get, range(max(places, default=-1) + 1)))
        else:
            (item if isinstance(item, dict) else vars(item)).update(children)
        return item

    def made(self, number: int) -> Any:
        if number not in self._made:
            node = self._saved.nodes[number]
            makers: dict[str, Any] = {
                "variable": functools.partial(self._variable, number), "constant": self._constant,
                "function": functools.partial(_RestoredFunction, self), "bare_concrete_function": self._bare,
                "user_object": lambda _: self._object(number, node)}
            kind = node.WhichOneof("kind")
            with init_scope():
                self._made[number] = makers[kind](getattr(node, kind)) if kind in makers else _Unsupported()
        return self._made[number]


def _frozen_signatures(folder: Any, tags: Any) -> Any:
    """For a model of TensorFlow 1, which has no objects: its signatures, with the variables as constants."""
    model, session = _UserObject(), Session(graph=Graph())
    session.graph.hide()
    meta = sessions.load(session, tags, folder)

    def frozen(signature: Any) -> ConcreteFunction:
        outputs = {key: info.name for key, info in signature.outputs.items()}
        definition = convert_variables_to_constants(session, meta.graph_def, list(outputs.values()))
        present = {node.name for node in definition.node}

        def body(**inputs: Any) -> Any:
            feeds = {info.name: inputs[key] for key, info in signature.inputs.items()
                     if info.name.partition(":")[0] in present}
            return dict(zip(outputs, import_graph_def(definition, feeds, outputs.values(), "")))
        return by_keywords(body, {key: TensorSpec(info.tensor_shape, info.dtype, key)
                                  for key, info in signature.inputs.items()})
    setattr(model, "signatures", {key: frozen(signature) for key, signature in meta.signature_def.items()})
    return model


@export(v1="saved_model.load_v2", v2="saved_model.load")
def load(export_dir: Any, tags: Any = None, options: Any = None) -> Any:
    if outermost_root():
        raise RuntimeError("In GraphStep this needs eager execution. In a graph, use tf.saved_model.loader.load.")
    meta = files.read(export_dir, tags)
    return _Loader(export_dir, meta).made(0) if meta.HasField("object_graph_def") else \
        _frozen_signatures(export_dir, tags)
