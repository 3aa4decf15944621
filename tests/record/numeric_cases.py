"""Cases for arithmetic, reductions, linear algebra and signals that the published cases leave out."""
import numpy as np
import tensorflow as tf

from recorder import case, floats, main

raw = tf.raw_ops
CLOSE = {"rtol": 1e-4, "atol": 1e-5}
EDGES = np.float32([0, -0.0, 1e-30, -1e-8, 3e-4, 0.3, -0.5, 0.5, 1, -1, 1.5, 2.5, -3.9, 5, 7.9, -9, 20, -40, 87, -87,
                    88.5, 89, -200, 1e10, -1e30, np.inf, -np.inf, np.nan])


def complexes(*shape, dtype=np.complex64):
    return (floats(*shape) + 1j * floats(*shape)).astype(dtype)


def integers(*shape, dtype=np.int32):
    return (floats(*shape) * 40).astype(np.int64).astype(dtype)


@case
def UnaryEdges(c):
    x = c.feed(EDGES)
    names = "Exp Expm1 Log Log1p Tanh Sigmoid Erf Sqrt Rsqrt Floor Ceil Round Sign IsInf IsFinite Reciprocal"
    c.check([getattr(raw, name)(x=x) for name in names.split()], rtol=2e-6, atol=1e-37)
    names = "Relu Relu6 Elu Selu Softplus Softsign LeakyRelu"
    c.check([getattr(raw, name)(features=x) for name in names.split()], raw.Erfc(x=x), rtol=2e-5, atol=1e-7)


@case
def BinaryEdges(c):
    values = np.float32([0, 1, -1, 2, -2.5, 7, np.inf, -np.inf, np.nan])
    x, y = c.feed(values[:, None]), c.feed(values)
    names = "Maximum Minimum FloorDiv FloorMod TruncateMod Pow DivNoNan MulNoNan Xdivy Xlogy Xlog1py Less NotEqual"
    c.check([getattr(raw, name)(x=x, y=y) for name in names.split()], raw.NextAfter(x1=x, x2=y), **CLOSE)
    results, gradients = c.feed(np.repeat(values, 9)), c.feed(np.tile(values, 9))
    c.check([op(y=results, dy=gradients) for op in (raw.SqrtGrad, raw.RsqrtGrad, raw.ReciprocalGrad)],
            [op(y, np.arange(9), 10) for op in (tf.math.unsorted_segment_max, tf.math.unsorted_segment_min)], **CLOSE)


@case
def IntegerWidths(c):
    for dtype in (np.int8, np.uint8, np.int16, np.uint16, np.uint32, np.int64, np.uint64):
        x, y = c.feed(integers(3, 5, dtype=dtype)), c.feed(integers(5, dtype=dtype) | 1)
        names = "AddV2 Sub Mul FloorDiv FloorMod TruncateDiv Maximum Greater Equal BitwiseXor LeftShift RightShift"
        c.check([getattr(raw, name)(x=x, y=y) for name in names.split()], raw.PopulationCount(x=x), raw.Invert(x=x),
                tf.reduce_sum(x, 0), tf.reduce_mean(x, 1), tf.reduce_min(x), tf.reduce_max(x[:0], 0), tf.argmax(x, 1),
                tf.cumsum(x, 1), tf.math.top_k(x, 2))


@case
def LongNarrowOperands(c):
    for dtype in (np.uint8, np.int16, np.float16):
        x, y = c.feed(integers(2500, dtype=dtype)), c.feed(integers(2500, dtype=dtype))
        c.check(x + y, x * y, tf.maximum(x, y), x < y, rtol=0, atol=0)


@case
def Broadcasts(c):
    pairs = [((40, 120), (120,)), ((1500, 3), (3,)), ((3,), (400, 3)), ((30, 1, 7), (9, 1)),
             ((2, 1, 3, 1, 2), (4, 1, 5, 1)), ((0, 3), (1, 3)), ((1, 1), ()), ((), (1100,)),
             ((1, 1, 1, 1, 1, 1, 2, 3), (2, 1))]
    c.check([c.feed(integers(*a) // 16) - c.feed(integers(*b) // 16) for a, b in pairs])
    c.check(tf.where(c.feed(floats(3, 1, 4) > 0), c.feed(floats(2, 1)), c.feed(floats(4))),
            tf.where(c.feed(floats(3, 1) > 0), c.feed([b"a", b"b"]), b"c"))


@case
def Reductions(c):
    x = c.feed(floats(3, 1, 140, 2, 5))
    axes = [[0], [2], [4], [0, 2], [0, 3], [1, 4], [0, 2, 4], [0, 1, 2, 3, 4]]
    c.check([f(x, a) for f in (tf.reduce_sum, tf.reduce_max) for a in axes],
            tf.reduce_mean(x[0, 0, 0], []), **CLOSE)
    long = c.feed(integers(2, 4500) // 16)
    c.check(tf.reduce_sum(long, 1), tf.reduce_min(long), tf.reduce_any(long > 8, 1), tf.argmin(long, 1))
    empty = c.feed(floats(0, 3))
    c.check([f(empty, a) for f in (tf.reduce_mean, tf.reduce_prod, tf.reduce_max) for a in (0, 1)])
    odd = c.feed(np.float32([[np.nan, 1, 2], [1, np.nan, 0], [-np.inf] * 3]))
    c.check(tf.reduce_max(odd, 1), tf.reduce_min(odd, 0), tf.argmax(odd, 1), tf.argmin(odd, 0))


@case
def MatrixProducts(c):
    for rows, depth, columns in [(1, 9, 70), (2, 5, 33), (7, 3, 16), (13, 20, 5), (3, 0, 2), (61, 4, 17)]:
        a, b = c.feed(floats(rows, depth)), c.feed(floats(depth, columns))
        c.check(a @ b, tf.matmul(b, a, transpose_a=True, transpose_b=True), **CLOSE)
    c.check(tf.matmul(c.feed(complexes(2, 1, 3, 4)), c.feed(complexes(3, 5, 3)), adjoint_a=True, adjoint_b=True),
            c.feed(floats(2, 7, 3, dtype="f8")) @ c.feed(floats(3, 9, dtype="f8")),
            c.feed(integers(4, 3, dtype="i8")) @ c.feed(integers(3, 9, dtype="i8")),
            raw.SparseMatMul(a=c.feed(floats(3, 4)), b=c.feed(floats(5, 4)), transpose_b=True, a_is_sparse=True),
            **CLOSE)


@case
def Einsums(c):
    table = {"ii->i": [(3, 3)], "i->ii": [(3,)], "iji->j": [(2, 3, 2)], "...ij->j...": [(2, 3, 4)],
             "ab,cd->db": [(2, 3), (4, 2)], "...ab,...cb->c...a": [(2, 1, 3, 4), (5, 2, 4)], "i,i->": [(4,), (4,)],
             "aecd,abcd->acbe": [(2, 3, 2, 4), (2, 5, 2, 4)], "a...,...->a...": [(2, 3), (4, 1)], ",a->a": [(), (3,)]}
    c.check([raw.Einsum(inputs=[c.feed(floats(*s)) for s in shapes], equation=equation)
             for equation, shapes in table.items()], **CLOSE)


@case
def SpecialFunctions(c):
    x = c.feed(np.abs(floats(9)) + np.float32(0.1))
    bessels = "I0 I0e I1 I1e J0 J1 K0 K0e K1 K1e Y0 Y1".split()
    c.check([getattr(raw, "Bessel" + name)(x=x) for name in bessels], raw.Ndtri(x=x / 4), raw.Zeta(x=x + 1, q=x),
            raw.Polygamma(a=tf.round(x), x=x), raw.IgammaGradA(a=x, x=x[::-1]), **CLOSE)


@case
def SpecialFunctionEdges(c):
    for dtype in (np.float32, np.float64):
        chances = c.feed(np.concatenate([EDGES, np.linspace(0, 1, 41), 10.0 ** -np.arange(1, 37)]).astype(dtype))
        x = c.feed(np.concatenate([EDGES[:18], floats(40) * 8]).astype(dtype))
        c.check(raw.Ndtri(x=chances), raw.Erfinv(x=chances), raw.BesselI0e(x=x), raw.BesselJ1(x=x),
                raw.Atan2(y=x[:, None], x=c.feed(EDGES.astype(dtype))), **CLOSE)


@case
def Counting(c):
    values, weights = c.feed(np.int32([1, 0, 4, 1, 9])), c.feed(floats(5))
    indices = np.int64([[0, 0], [0, 1], [2, 0], [2, 1], [2, 2]])
    c.check(raw.SparseBincount(indices=indices, values=values, dense_shape=[3, 3], size=5, weights=weights),
            raw.RaggedBincount(splits=[0, 2, 2, 5], values=values, size=5, weights=weights, binary_output=True),
            raw.NthElement(input=c.feed(floats(2, 6)), n=1), raw.NthElement(input=weights, n=1, reverse=True),
            tf.math.top_k(c.feed(integers(2, 200) // 8), 7), tf.math.accumulate_n([weights, weights * 2]), **CLOSE)


@case
def Decompositions(c):
    square, empty = c.feed(floats(2, 4, 4)), c.feed(floats(2, 0, 0))
    c.check(raw.Lu(input=square), tf.linalg.cholesky(-tf.eye(2) * square[0, 0, 0] ** 2), tf.linalg.inv(empty),
            tf.linalg.det(empty), tf.linalg.slogdet(c.feed(complexes(3, 3))), tf.linalg.qr(c.feed(complexes(2, 3))),
            tf.linalg.svd(c.feed(floats(20, 18)), compute_uv=False), tf.linalg.eigvalsh(c.feed(complexes(3, 3))),
            tf.linalg.triangular_solve(square, c.feed(floats(3, 1, 4, 2)), lower=False, adjoint=True),
            rtol=1e-3, atol=1e-4)
    for shape in [(5, 3), (3, 5)]:
        matrix, target = c.feed(floats(*shape)), c.feed(floats(shape[0], 2))
        c.check([raw.MatrixSolveLs(matrix=matrix, rhs=target, l2_regularizer=0.5, fast=fast) for fast in (True, False)],
                **CLOSE)
    c.fails(tf.linalg.inv(c.feed(np.float32([[1, 2], [2, 4]]))))


@case
def LargeDecompositions(c):
    square, targets = c.feed(floats(2, 37, 37) + 9 * np.eye(37, dtype=np.float32)), c.feed(floats(2, 37, 5))
    c.check(tf.linalg.inv(square), tf.linalg.solve(square, targets, adjoint=True),
            [tf.linalg.triangular_solve(square, targets, lower) for lower in (True, False)],
            tf.linalg.inv(tf.complex(square[0], square[1])), **CLOSE)
    # The signs of singular vectors depend on the method, which depends on the shape.
    for shape in [(3, 30), (17, 80), (80, 17), (30, 3), (20, 30)]:
        c.check(tf.linalg.svd(c.feed(floats(*shape, dtype=np.float64))), **CLOSE)
    c.check(tf.linalg.svd(c.feed(floats(3, 20, dtype=np.float64)), full_matrices=True),
            tf.linalg.eigh(c.feed(floats(20, 20, dtype=np.float64))), **CLOSE)


@case
def FourierTransforms(c):
    cube = c.feed(complexes(2, 3, 1, 5))
    c.check(raw.FFT3D(input=cube), raw.IFFT3D(input=cube), raw.FFT(input=c.feed(complexes(101, dtype="c16"))),
            raw.RFFT3D(input=c.feed(floats(3, 4, 7)), fft_length=[2, 4, 6]),
            raw.IRFFT3D(input=cube, fft_length=[2, 1, 7]), rtol=1e-4, atol=1e-4)
    signal = c.feed(floats(2, 60))
    for length in (1, 2, 6, 12, 15, 58):
        spectrum = raw.RFFT(input=signal, fft_length=[length])
        c.check(spectrum, raw.IRFFT(input=spectrum * (1 + 1j), fft_length=[length]), rtol=1e-4, atol=1e-4)


@case
def Casts(c):
    x = c.feed(floats(20) * np.float32(50))
    c.check([raw.Cast(x=x, DstT=dtype, Truncate=True) for dtype in (tf.bfloat16, tf.half)],
            raw.Cast(x=tf.cast(x, tf.float64) / 3, DstT=tf.float32, Truncate=True), rtol=0, atol=0)
    c.check([tf.cast(x, dtype) for dtype in (tf.bool, tf.int32, tf.int64, tf.complex64)], rtol=0, atol=0)


@case
def SpecialFunctionLimits(c):
    values = np.array([0, 1, 2, 3, 0.5, -1, -1.5, 7, 50, 1e3, 1e5, np.inf, -np.inf, np.nan])
    for dtype in (np.float32, np.float64):
        a, x = c.feed(values.astype(dtype)[:, None]), c.feed(values.astype(dtype))
        c.check(raw.Zeta(x=a, q=x), raw.Polygamma(a=a, x=x), raw.Igamma(a=a, x=x), raw.Igammac(a=a, x=x),
                raw.IgammaGradA(a=a, x=x), raw.RandomGammaGrad(alpha=a, sample=x),
                raw.Betainc(a=x, b=x, x=dtype(0.5)), raw.Zeta(x=a[2:4], q=dtype(-5000.25)), **CLOSE)


@case
def IntegralFunctions(c):
    for dtype, within in [(np.float32, 2e-5), (np.float64, 1e-11)]:
        x = c.feed(np.concatenate([EDGES[:17], [6.4, 6.6, 1.99, 2.01, 45, 1e5, -1e5, np.nan]]).astype(dtype))
        c.check([op(x=x) for op in (raw.Dawsn, raw.Expint, raw.FresnelCos, raw.FresnelSin, raw.Spence)],
                rtol=within, atol=within / 100)


@case
def ModifiedBessel(c):
    x = c.feed(np.float32(np.concatenate([EDGES[:20], EDGES[22:], np.geomspace(0.01, 80, 60)])))
    c.check([op(x=x) for op in (raw.BesselI0, raw.BesselI0e, raw.BesselI1, raw.BesselI1e)], rtol=3e-6, atol=1e-37)


@case
def SmallSystems(c):
    for make, side in [(floats, 1), (floats, 8), (complexes, 3)]:
        matrix = c.feed(make(3, side, side))
        c.check([(tf.linalg.inv(matrix, adjoint), tf.linalg.solve(matrix, make(3, side, 2), adjoint))
                 for adjoint in (False, True)], rtol=1e-3, atol=1e-4)


@case
def RunningEdges(c):
    nan, inf = np.nan, np.inf
    x = c.feed(np.float32([[nan, 1, 2], [1, nan, 2], [-inf, -inf, 2], [inf, inf, 2], [1, inf, -inf]]))
    c.check([raw.CumulativeLogsumexp(x=x, axis=axis, exclusive=exclusive, reverse=exclusive)
             for axis in (0, 1) for exclusive in (False, True)], **CLOSE)
    c.check(tf.nn.isotonic_regression(c.feed(floats(3, 9))), tf.nn.isotonic_regression(c.feed([3, 3, 1, 2, 1, 1])),
            **CLOSE)


@case
def Rankings(c):
    x = c.feed(np.round(floats(3, 300) * 20))
    c.check([tf.math.top_k(x[:, :20], k, sorted=False) for k in (0, 1, 5, 19, 20)], tf.math.top_k(x, 40, sorted=False))
    # TensorFlow runs this op only through XLA.
    y = c.feed(floats(3, 300))
    c.check(tf.function(lambda y: [
        tf.math.approx_max_k(y, 4), tf.math.approx_min_k(y, 2, reduction_dimension=0),
        tf.math.approx_max_k(y[:, :9], 2, aggregate_to_topk=False),
        tf.math.approx_min_k(y, 3, aggregate_to_topk=False), tf.math.approx_max_k(y, 1, aggregate_to_topk=False),
    ], jit_compile=True)(y))


@case
def DeterminantEdges(c):
    x = c.feed(np.float32([np.diag(row) for row in ([1e30, 1e30, 1e-30, 1e-30], [1e-30, -1e-30, 1e30, 1e30],
                                                    [np.inf, -1, 1, 1], [0, 1, 1, 1])]))
    c.check(tf.linalg.det(x), tf.linalg.slogdet(x), rtol=1e-4, atol=1e-4)


@case
def BandedMatrices(c):
    for make in (floats, complexes):
        diagonals, right = c.feed(make(2, 3, 6)), c.feed(make(2, 6, 2))
        c.check([raw.TridiagonalSolve(diagonals=diagonals, rhs=right, partial_pivoting=pivots, perturb_singular=nudges)
                 for pivots, nudges in [(True, False), (False, False), (True, True)]],
                raw.TridiagonalSolve(diagonals=diagonals[..., :1], rhs=right[:, :1]),
                tf.linalg.tridiagonal_matmul(diagonals, right),
                [raw.BandedTriangularSolve(matrix=diagonals[0], rhs=right, lower=lower, adjoint=adjoint)
                 for lower in (True, False) for adjoint in (True, False)], rtol=1e-3, atol=1e-4)
    c.check(raw.TridiagonalSolve(diagonals=c.feed(np.ones([3, 2])), rhs=np.ones([2, 1])))


@case
def SchurForms(c):
    for x in (floats(3, 4, 4), floats(2, 5, 5, dtype=np.float64), complexes(2, 4, 4)):
        matrix = c.feed(x)
        values, vectors = tf.linalg.eig(matrix)
        # The order and the phases depend on the steps that the method happens to take.
        order = tf.argsort(tf.math.real(values) + tf.math.imag(values) / 8)
        c.check([tf.gather(part, order, axis=-1, batch_dims=1)
                 for part in (values, vectors / tf.sign(vectors[:, :1]), tf.linalg.eigvals(matrix))],
                tf.linalg.sqrtm(matrix @ matrix),
                tf.linalg.logm(tf.cast(matrix, tf.complex128) + 1j), rtol=1e-3, atol=1e-4)
    c.check(tf.linalg.sqrtm(c.feed(np.float32([[-1, 1], [0, 4]]))), tf.linalg.eig(c.feed(floats(2, 0, 0))))


if __name__ == "__main__":
    main()
