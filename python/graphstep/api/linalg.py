"""Matrix products and norms."""
from __future__ import annotations

import functools
import operator
from typing import Any

import numpy as np

from ..core.exports import export
from ..core.ops import convert_to_tensor, dtype_within, op
from ..core.scopes import name_scope
from ..graphs.control_flow import while_loop
from .arrays import moved_axis, rank_of, sizes_of, transpose
from .math import absolute, cast, reduce_max, reduce_sum


@export("matmul linalg.matmul")
def matmul(a: Any, b: Any, transpose_a: bool = False, transpose_b: bool = False, adjoint_a: bool = False,
           adjoint_b: bool = False, a_is_sparse: bool = False, b_is_sparse: bool = False, *,
           name: str | None = None) -> Any:
    with name_scope(name, "MatMul", [a, b]) as scope:
        dtype = dtype_within([a, b])
        a, b = (convert_to_tensor(x, None if dtype_within(x) else dtype, name=key) for key, x in (("a", a), ("b", b)))
        is_batch = any(x.shape.rank is None or x.shape.rank > 2 for x in (a, b))
        # MatMul transposes, and BatchMatMul conjugates as well.
        a, b = (op("Conj", x) if x.dtype.is_complex and (transposes if is_batch else adjoins) else x
                for x, transposes, adjoins in ((a, transpose_a, adjoint_a), (b, transpose_b, adjoint_b)))
        if is_batch:
            return op("BatchMatMulV2", a, b, adj_x=transpose_a or adjoint_a, adj_y=transpose_b or adjoint_b, name=scope)
        return op("MatMul", a, b, transpose_a=transpose_a or adjoint_a, transpose_b=transpose_b or adjoint_b,
                  name=scope)


@export("linalg.matvec")
def matvec(a: Any, b: Any, transpose_a: bool = False, adjoint_a: bool = False, *, name: str | None = None) -> Any:
    with name_scope(name, "MatVec", [a, b]):
        column = op("ExpandDims", convert_to_tensor(b, dtype_hint=dtype_within(a)), -1)
        return op("Squeeze", matmul(a, column, transpose_a, adjoint_a=adjoint_a), squeeze_dims=[-1])


@export("linalg.matrix_transpose", v1="matrix_transpose linalg.transpose")
def matrix_transpose(a: Any, name: str = "matrix_transpose", conjugate: bool = False) -> Any:
    with name_scope(name, None, [a]):
        a = moved_axis(convert_to_tensor(a), -1, -2)
        return op("Conj", a) if conjugate and a.dtype.is_complex else a


export("linalg.adjoint")(functools.partial(matrix_transpose, conjugate=True))


@export("einsum linalg.einsum")
def einsum(equation: str, *inputs: Any, name: str | None = None, optimize: Any = None) -> Any:
    sources, arrow, result = equation.replace(" ", "").partition("->")
    if not arrow:
        result = "..." * ("..." in sources) + "".join(sorted(x for x in sources
                                                             if x.isalpha() and sources.count(x) == 1))
    terms, tensors = sources.split(","), list(inputs)
    if len(terms) != len(tensors):
        raise ValueError(f"Got {len(tensors)} inputs for the equation {equation}, which has {len(terms)}.")
    with name_scope(name, "einsum", inputs):
        while len(terms) > 2:
            pair, later = terms[0] + terms[1], "".join(terms[2:]) + result
            kept = "..." * ("..." in pair) + "".join(dict.fromkeys(x for x in pair if x.isalpha() and x in later))
            tensors[:2] = [op("Einsum", tensors[:2], equation=f"{terms[0]},{terms[1]}->{kept}")]
            terms[:2] = [kept]
        return op("Einsum", tensors, equation=f"{','.join(terms)}->{result}")


@export("tensordot linalg.tensordot")
def tensordot(a: Any, b: Any, axes: Any, name: str | None = None) -> Any:
    def as_matrix(tensor: Any, summed: Any, sums_rows: bool) -> tuple[Any, list[Any]]:
        summed = [int(axis) % rank_of(tensor) for axis in np.ravel(summed)]
        free, sizes = [axis for axis in range(rank_of(tensor)) if axis not in summed], sizes_of(tensor)
        groups = [summed, free] if sums_rows else [free, summed]
        shape = [functools.reduce(operator.mul, [sizes[axis] for axis in group], 1) for group in groups]
        return op("Reshape", transpose(tensor, groups[0] + groups[1]), shape), [sizes[axis] for axis in free]

    with name_scope(name, "Tensordot", [a, b]) as scope:
        a = convert_to_tensor(a, dtype_hint=dtype_within(b))
        first, second = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
        (left, rows), (right, columns) = as_matrix(a, first, False), as_matrix(convert_to_tensor(b, a.dtype), second,
                                                                               True)
        return op("Reshape", matmul(left, right), rows + columns, name=scope)


@export("norm linalg.norm")
def norm(tensor: Any, ord: Any = "euclidean", axis: Any = None, keepdims: bool = False, name: str | None = None,
         keep_dims: bool = False) -> Any:
    keeps = keepdims or keep_dims
    with name_scope(name, "norm", [tensor]):
        sizes = absolute(tensor)
        if np.size(axis) == 2 and ord not in ("euclidean", "fro"):
            if ord == 2:
                rows, columns = (int(each) % rank_of(sizes) for each in axis)
                order = [each for each in range(rank_of(sizes)) if each not in (rows, columns)] + [rows, columns]
                largest = reduce_max(svd(transpose(tensor, order), compute_uv=False), -1)
                return op("Reshape", largest, op("Shape", reduce_max(sizes, axis, keeps)))
            if ord not in (1, np.inf):
                raise ValueError(f"The matrix norms are 'fro', 1, 2 and inf, and not {ord!r}.")
            return reduce_max(reduce_sum(sizes, axis[0 if ord == 1 else 1], True), axis, keeps)
        if ord in ("euclidean", "fro", 2):
            return op("Sqrt", reduce_sum(sizes * sizes, axis, keeps))
        return reduce_max(sizes, axis, keeps) if ord == np.inf else reduce_sum(sizes, axis, keeps) if ord == 1 else \
            reduce_sum(sizes ** ord, axis, keeps) ** (1 / ord)


@export("linalg.normalize")
def normalize(tensor: Any, ord: Any = "euclidean", axis: Any = None, name: str | None = None) -> tuple[Any, Any]:
    length = norm(tensor, ord, axis, True, name)
    return tensor / length, length


@export("linalg.diag", v1="matrix_diag")
def diag(diagonal: Any, name: str = "diag", k: Any = 0, num_rows: Any = -1, num_cols: Any = -1, padding_value: Any = 0,
         align: str = "RIGHT_LEFT") -> Any:
    diagonal = convert_to_tensor(diagonal)
    padding = diagonal.dtype.as_numpy_dtype(padding_value)
    return op("MatrixDiagV3", diagonal, k, num_rows, num_cols, padding, align=align, name=name)


@export("linalg.diag_part", v1="matrix_diag_part")
def diag_part(input: Any, name: str = "diag_part", k: Any = 0, padding_value: Any = 0,
              align: str = "RIGHT_LEFT") -> Any:
    input = convert_to_tensor(input)
    return op("MatrixDiagPartV3", input, k, input.dtype.as_numpy_dtype(padding_value), align=align, name=name)


@export("linalg.trace", v1="trace")
def trace(x: Any, name: str | None = None) -> Any:
    return reduce_sum(op("MatrixDiagPart", x), -1, name=name or "Trace")


@export("linalg.svd", v1="svd")
def svd(tensor: Any, full_matrices: bool = False, compute_uv: bool = True, name: str | None = None) -> Any:
    parts = op("Svd", tensor, compute_uv=compute_uv, full_matrices=full_matrices, name=name)
    return tuple(parts) if compute_uv else parts[0]


@export("linalg.eig eig")
def eig(tensor: Any, name: str | None = None) -> Any:
    tensor = convert_to_tensor(tensor)
    return tuple(op("Eig", tensor, Tout="complex128" if tensor.dtype.real_dtype.size == 8 else "complex64", name=name))


export("linalg.eigvals eigvals")(lambda tensor, name=None: eig(tensor, name)[0])


@export("linalg.eigvalsh", v1="self_adjoint_eigvals")
def eigvalsh(tensor: Any, name: str | None = None) -> Any:
    return op("SelfAdjointEigV2", tensor, name=name)[0]


@export("linalg.logdet")
def logdet(matrix: Any, name: str | None = None) -> Any:
    return 2.0 * reduce_sum(op("Log", op("MatrixDiagPart", op("Cholesky", matrix))), -1, name=name or "logdet")


@export("linalg.cholesky_solve", v1="cholesky_solve")
def cholesky_solve(chol: Any, rhs: Any, name: str | None = None) -> Any:
    return op("MatrixTriangularSolve", chol, op("MatrixTriangularSolve", chol, rhs), adjoint=True, name=name)


@export("linalg.pinv")
def pinv(a: Any, rcond: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "pinv", [a]):
        a = convert_to_tensor(a)
        values, left, right = svd(a)
        if rcond is None:
            rcond = 10 * max(a.shape.as_list()[-2:]) * float(np.finfo(a.dtype.as_numpy_dtype).eps)
        kept = op("SelectV2", values > rcond * reduce_max(values, -1, True), values, np.inf)
        return matmul(right / op("ExpandDims", kept, -2), left, adjoint_b=True)


@export("linalg.matrix_rank")
def matrix_rank(a: Any, tol: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "matrix_rank", [a]):
        a = convert_to_tensor(a)
        values = svd(a, compute_uv=False)
        if tol is None:
            tol = max(a.shape.as_list()[-2:]) * float(np.finfo(a.dtype.as_numpy_dtype).eps) * reduce_max(values, -1,
                                                                                                         True)
        return reduce_sum(cast(values > tol, "int32"), -1)


@export("linalg.expm")
def expm(input: Any, name: str | None = None) -> Any:
    """A Taylor series of the matrix, scaled down to a norm below a half, and then squared as often."""
    with name_scope(name, "matrix_exponential", [input]):
        matrix = convert_to_tensor(input)
        size = op("StopGradient", reduce_max(reduce_sum(absolute(matrix), -1)))
        halvings = op("Ceil", op("Log", op("Maximum", 2 * size, 1)) / np.log(2))
        scaled = matrix / cast(2 ** halvings, matrix.dtype)
        total = identity = op("MatrixDiag", op("OnesLike", diag_part(matrix)))
        for order in range(14, 0, -1):
            total = identity + matmul(scaled, total) / order
        return while_loop(lambda count, _: count < halvings, lambda count, power: (count + 1, matmul(power, power)),
                          (op("ZerosLike", halvings), total))[1]
