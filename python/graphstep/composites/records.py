"""tf.train.Example, and the parsing of examples and of CSV."""
from __future__ import annotations

from collections import namedtuple
from typing import Any

from ..core import dtypes
from ..core.exports import export, publish
from ..core.messages import message_class
from ..core.ops import convert_to_tensor, op
from ..core.shapes import TensorShape
from .sparse import SparseTensor

for _name in "Example Features Feature BytesList FloatList Int64List SequenceExample FeatureLists FeatureList".split():
    publish(message_class(_name), f"train.{_name}")
FixedLenFeature = namedtuple("FixedLenFeature", "shape dtype default_value", defaults=[None])
FixedLenSequenceFeature = namedtuple("FixedLenSequenceFeature", "shape dtype allow_missing default_value",
                                     defaults=[False, None])
VarLenFeature = namedtuple("VarLenFeature", "dtype")
for _kind in (FixedLenFeature, FixedLenSequenceFeature, VarLenFeature):
    export(f"io.{_kind.__name__}", v1=_kind.__name__)(_kind)


def _shape_and_default(feature: Any) -> tuple[TensorShape, Any]:
    shape, given = TensorShape(feature.shape), feature.default_value
    if isinstance(feature, FixedLenSequenceFeature):
        blank = "" if feature.dtype == dtypes.string else 0
        return [None] + shape, convert_to_tensor(blank if given is None else given, feature.dtype)
    value = convert_to_tensor([] if given is None else given, feature.dtype)
    return shape, value if given is None else op("Reshape", value, shape)


@export("io.parse_example io.parse_single_example", v1="parse_example parse_single_example")
def parse_example(serialized: Any, features: dict[str, Any], *, name: str | None = None) -> dict[str, Any]:
    sparse = sorted(key for key in features if isinstance(features[key], VarLenFeature))
    dense = sorted(features.keys() - set(sparse))
    shapes, defaults = zip(*(_shape_and_default(features[key]) for key in dense)) if dense else ((), ())
    outputs = op("ParseExampleV2", serialized, [], sparse, dense, [], defaults, num_sparse=len(sparse),
                 sparse_types=[features[key].dtype for key in sparse], dense_shapes=shapes, ragged_value_types=[],
                 ragged_split_types=[], name=name)
    count = len(sparse)
    return dict(zip(dense, outputs[3 * count:])) | {key: SparseTensor(*outputs[place:3 * count:count])
                                                    for place, key in enumerate(sparse)}


@export("io.decode_csv", v1="decode_csv")
def decode_csv(records: Any, record_defaults: Any, field_delim: str = ",", use_quote_delim: bool = True, *,
               na_value: str = "", select_cols: Any = None, name: str | None = None) -> Any:
    defaults = [convert_to_tensor([], each) if isinstance(each, dtypes.DType) else each for each in record_defaults]
    return op("DecodeCSV", records, defaults, field_delim=field_delim, use_quote_delim=use_quote_delim,
              na_value=na_value, select_cols=select_cols, name=name)
