"""The functions that are one op each, made from the ops' signatures."""
from __future__ import annotations

import functools
import re
from collections import namedtuple
from typing import Any, Callable

from ..core.exports import Namespace, export, publish
from ..core.ops import op
from ..core.signatures import signature_of


@functools.cache
def _output_tuple(op_type: str) -> Any:
    return namedtuple(op_type, [arg.name for arg in signature_of(op_type).outputs], rename=True)


def wrapper(op_type: str, parameters: str = "", default_name: str | None = None, **fixed: Any) -> Callable[..., Any]:
    """`parameters` lists the function's, where they are not the op's. `axis=dim` stands for the op's `dim`."""
    renames = dict((word.split("=") * 2)[:2] for word in parameters.split())

    def call(*args: Any, name: str | None = None, **kwargs: Any) -> Any:
        signature = signature_of(op_type)
        order = [*(renames.values() if renames else signature.parameters), "name"]
        if len(args) > len(order):
            raise TypeError(f"{op_type} takes {len(order)} arguments, but {len(args)} were given")
        given = fixed | dict(zip(order, args)) | {renames.get(key, key): value for key, value in kwargs.items()}
        if missing := [arg.name for arg in signature.inputs if arg.name not in given]:
            raise TypeError(f"{op_type} is missing the argument '{missing[0]}'")
        inputs = [given.pop(arg.name) for arg in signature.inputs]
        result = op(op_type, *inputs, name=given.pop("name", name) or default_name, **given)
        is_named = len(signature.outputs) > 1 and not any(arg.is_list for arg in signature.outputs)
        return _output_tuple(op_type)(*result) if is_named else result

    call.__name__ = call.__qualname__ = snake_case(op_type)
    return call


def snake_case(op_type: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op_type).lower()


def wrap_all(op_types: str, both: str, v1: str = "") -> None:
    """Publishes each op under its own name, which fills the braces in the paths."""
    for op_type in op_types.split():
        function = wrapper(op_type)
        publish(function, both.replace("{}", function.__name__))
        publish(function, v1.replace("{}", function.__name__), [1])


def wrap(op_type: str, both: str, parameters: str = "", v1: str = "", default_name: str | None = None,
         v2: str = "", **fixed: Any) -> Callable[..., Any]:
    function = wrapper(op_type, parameters, default_name, **fixed)
    return export(both, v1, v2)(function)


class RawOps(Namespace):
    def __getattr__(self, name: str) -> Any:
        return wrapper(signature_of(name).op)


publish(RawOps("tensorflow.raw_ops"), "raw_ops")

wrap_all("Acos Acosh Asin Asinh Atan Atanh Atan2 Cos Cosh Sin Sinh Tan Exp Floor Round Sign Sqrt Square Maximum "
         "Minimum Pow Equal NotEqual Less LessEqual Greater GreaterEqual LogicalAnd LogicalOr LogicalNot", "{} math.{}")
wrap_all("Tanh Sigmoid", "{} math.{} nn.{}")
wrap_all("Ceil Digamma Erf Erfc Erfinv Expm1 Lgamma Log Log1p Reciprocal Rint Rsqrt IsFinite IsInf IsNan Igamma "
         "Igammac Zeta Polygamma Betainc Conj Ndtri SquaredDifference Xlogy Xlog1py Xdivy InvertPermutation SegmentSum "
         "SegmentMean SegmentMax SegmentMin SegmentProd UnsortedSegmentSum UnsortedSegmentMax UnsortedSegmentMin "
         "UnsortedSegmentProd", "math.{}", "{}")
wrap_all("Relu Relu6 Elu Selu L2Loss", "nn.{}")
wrap_all("Softplus Softsign", "nn.{} math.{}")
wrap_all("BroadcastTo DynamicStitch Identity IdentityN Reshape ScatterNd StopGradient Tile Roll Bitcast Unique "
         "UniqueWithCounts UnravelIndex EnsureShape NoOp Timestamp GuaranteeConst ExtractVolumePatches", "{}")
wrap_all("BitwiseAnd BitwiseOr BitwiseXor Invert LeftShift RightShift", "bitwise.{}")
wrap_all("Cholesky Cross Qr", "linalg.{}", "{}")
wrap_all("SpaceToDepth DepthToSpace", "nn.{}", "{}")
wrap_all("AsString", "{} strings.{}")
wrap_all("RegexFullMatch RegexReplace Substr", "strings.{}", "{}")
wrap_all("EncodeBase64 DecodeBase64 DecodeRaw ReadFile WriteFile SerializeTensor ParseTensor", "io.{}", "{}")
wrap_all("DecodeWav EncodeWav", "audio.{}")
wrap_all("UnicodeScript UnicodeTranscode UnsortedSegmentJoin", "strings.{}")
wrap_all("FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel", "quantization.{}", "{}")
wrap_all("BesselI0 BesselI0e BesselI1 BesselI1e", "math.{} math.special.{}")
wrap_all("BesselJ0 BesselJ1 BesselK0 BesselK0e BesselK1 BesselK1e BesselY0 BesselY1 Dawsn Expint FresnelCos "
         "FresnelSin Spence", "math.special.{}")
wrap_all("DecodeCompressed", "io.{}", "{}")
wrap_all("IsFinite IsInf IsNan", "", "debugging.{}")
wrap_all("DecodePng DecodeJpeg DecodeGif DecodeBmp DecodeImage DecodeAndCropJpeg ExtractJpegShape EncodePng",
         "io.{} image.{}")
for _kind in ("Add", "Sub", "Update", "Max", "Min"):
    wrap(f"TensorScatter{_kind}", f"tensor_scatter_nd_{_kind.lower()}")
for _transform in ("FFT", "IFFT", "FFT2D", "IFFT2D", "FFT3D", "IFFT3D"):
    wrap(_transform, f"signal.{_transform.lower()}", v1=f"{_transform.lower()} spectral.{_transform.lower()}")

wrap("Sub", "subtract math.subtract")
wrap("Mul", "multiply math.multiply")
wrap("Neg", "negative math.negative")
wrap("RealDiv", "realdiv")
wrap("TruncateDiv", "truncatediv")
wrap("TruncateMod", "truncatemod")
wrap("FloorMod", "math.floormod math.mod", v1="floormod mod")
wrap("DivNoNan", "math.divide_no_nan", v1="div_no_nan", default_name="div_no_nan")
wrap("MulNoNan", "math.multiply_no_nan")
wrap("AddN", "add_n math.add_n math.accumulate_n", v1="accumulate_n")
wrap("Cumsum", "cumsum math.cumsum", axis=0)
wrap("Cumprod", "math.cumprod", v1="cumprod", axis=0)
wrap("TopKV2", "math.top_k nn.top_k", k=1)
wrap("CheckNumerics", "debugging.check_numerics", v1="check_numerics")
wrap("ReverseV2", "reverse", v1="reverse_v2")
wrap("ReverseSequence", "reverse_sequence", "input seq_lengths seq_axis=seq_dim batch_axis=batch_dim")
wrap("ExpandDims", "expand_dims", "input axis=dim")
wrap("Slice", "slice", "input_=input begin size")
wrap("StridedSlice", "strided_slice")
wrap("DynamicPartition", "dynamic_partition")
wrap("Fill", "fill")
wrap("ConcatV2", "concat", default_name="concat")
wrap("Pack", "stack", default_name="stack")
wrap("BroadcastArgs", "broadcast_dynamic_shape")
wrap("ShapeN", "shape_n")
wrap("ListDiff", "", v1="setdiff1d")
wrap("HistogramFixedWidth", "histogram_fixed_width", nbins=100)
wrap("CumulativeLogsumexp", "math.cumulative_logsumexp", axis=0)
wrap("NextAfter", "math.nextafter")
wrap("MatrixSquareRoot", "linalg.sqrtm matrix_square_root")
wrap("MatrixLogarithm", "linalg.logm")
wrap("Lu", "linalg.lu")
wrap("SpaceToBatchND", "space_to_batch_nd", v2="space_to_batch nn.space_to_batch")
wrap("BatchToSpaceND", "", v1="batch_to_space_nd", v2="batch_to_space")
wrap("Pack", "parallel_stack", default_name="parallel_stack")
wrap("BiasAdd", "nn.bias_add")
wrap("LRN", "nn.lrn nn.local_response_normalization")
wrap("MatrixInverse", "linalg.inv", v1="matrix_inverse")
wrap("MatrixDeterminant", "linalg.det", v1="matrix_determinant")
wrap("LogMatrixDeterminant", "linalg.slogdet")
wrap("MatrixSolve", "linalg.solve", v1="matrix_solve")
wrap("MatrixSolveLs", "linalg.lstsq", v1="matrix_solve_ls", l2_regularizer=0.0)
wrap("MatrixTriangularSolve", "linalg.triangular_solve", v1="matrix_triangular_solve")
wrap("MatrixBandPart", "linalg.band_part", v1="matrix_band_part")
wrap("MatrixSetDiag", "linalg.set_diag", v1="matrix_set_diag")
wrap("Diag", "linalg.tensor_diag", v1="diag")
wrap("DiagPart", "linalg.tensor_diag_part", v1="diag_part")
wrap("SelfAdjointEigV2", "linalg.eigh", "tensor=input", v1="self_adjoint_eig")
wrap("StringJoin", "strings.join", v1="string_join")
wrap("StringLength", "strings.length")
wrap("StringLower", "strings.lower")
wrap("StringUpper", "strings.upper")
wrap("StringStrip", "strings.strip", v1="string_strip")
wrap("StringToNumber", "strings.to_number", "input=string_tensor out_type", v1="string_to_number")
wrap("StringToHashBucketFast", "strings.to_hash_bucket_fast", v1="string_to_hash_bucket_fast")
wrap("StringToHashBucket", "strings.to_hash_bucket", "input=string_tensor num_buckets", v1="string_to_hash_bucket")
wrap("StringToHashBucketStrong", "strings.to_hash_bucket_strong")
