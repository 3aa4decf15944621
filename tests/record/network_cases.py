"""Cases for the layers of networks that the published cases leave out."""
import numpy as np
import tensorflow as tf
from tensorflow.core.framework import attr_value_pb2

from recorder import case, floats, main

raw = tf.raw_ops
CLOSE = {"rtol": 1e-4, "atol": 1e-4}


def internal(op, inputs, **attrs):
    """An op that Python has no function for."""
    def plain(item):
        return item.encode() if isinstance(item, str) else getattr(item, "as_datatype_enum", item)

    def encode(value):
        kind = {str: "s", int: "i", float: "f", bool: "b", type(tf.float32): "type"}
        if isinstance(value, list):
            return attr_value_pb2.AttrValue(list={kind[type(value[0])]: [plain(item) for item in value]})
        return attr_value_pb2.AttrValue(**{kind[type(value)]: plain(value)})

    graph = tf.compat.v1.get_default_graph()
    return graph.create_op(op, inputs, name=op.strip("_"),
                           attrs={name: encode(value) for name, value in {"T": tf.float32, **attrs}.items()}).outputs


def with_gradients(output, *inputs):
    return output, tf.gradients(output * output, inputs)


@case
def Convolutions(c):
    x = c.feed(floats(2, 9, 8, 6))
    explicit = [[0, 0], [3, 1], [0, 2], [0, 0]]
    for size, stride, padding in [(3, 1, "SAME"), (3, 2, "SAME"), (1, 2, "VALID"), (2, 3, explicit)]:
        weights = c.feed(floats(size, size, 6, 5) / 4)
        c.check(with_gradients(tf.nn.conv2d(x, weights, stride, padding), x, weights), **CLOSE)
    c.check([tf.nn.conv2d(x, c.feed(floats(2, 3, inputs, 6)), 1, "SAME", dilations=2) for inputs in (1, 2, 6)], **CLOSE)
    c.check(raw.Conv(input=c.feed(floats(2, 3, 7, 2, 4)), filter=c.feed(floats(3, 2, 4, 2)), strides=[1, 2, 1, 1],
                     padding="SAME", batch_dims=2), **CLOSE)


@case
def WideConvolutions(c):
    x = c.feed(np.round(floats(1, 14, 13, 32)))
    weights = c.feed(np.round(floats(3, 3, 32, 40)))
    c.check([tf.reduce_sum(tf.nn.conv2d(x, weights, 1, padding) ** 2, 3) for padding in ("SAME", "VALID")],
            rtol=1e-5, atol=0)


@case
def DepthwiseConvolutions(c):
    table = [(7, 11, 1, 3, 1), (30, 8, 1, 5, 1), (9, 3, 4, 3, 2), (3, 17, 1, 7, 2)]
    for width, channels, copies, size, stride in table:
        x, weights = c.feed(floats(2, 3, width, channels)), c.feed(floats(size, size, channels, copies) / 4)
        output = raw.DepthwiseConv2dNative(input=x, filter=weights, strides=[1, stride, stride, 1], padding="SAME")
        c.check(with_gradients(output, x, weights), **CLOSE)


@case
def Pools(c):
    x = c.feed(np.round(floats(2, 5, 9, 10) * 2))
    window = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "padding": "SAME"}
    pooled = raw.MaxPool(input=x, **window)
    c.check(with_gradients(pooled, x), with_gradients(raw.AvgPool(value=x, **window), x),
            raw.MaxPool(input=x, ksize=[1, 1, 1, 5], strides=[1, 1, 1, 5], padding="VALID"),
            raw.MaxPoolGradGrad(orig_input=x, orig_output=pooled, grad=c.feed(floats(2, 5, 9, 10)), **window), **CLOSE)
    huge = {"ksize": [1, 41, 14, 1], "strides": [1, 2, 3, 1], "padding": "SAME"}
    c.check(with_gradients(raw.MaxPool(input=x, **huge), x), with_gradients(raw.AvgPool(value=x, **huge), x), **CLOSE)
    c.check(with_gradients(tf.nn.max_pool3d(tf.reshape(x, [2, 5, 3, 3, 10]), 2, [1, 2, 1], "SAME"), x), **CLOSE)
    for with_batch in (False, True):
        output, argmax = raw.MaxPoolWithArgmax(input=x, include_batch_in_index=with_batch, **window)
        c.check(argmax, with_gradients(output, x), **CLOSE)


@case
def Patches(c):
    x, weights = c.feed(floats(2, 5, 6, 3)), c.feed(floats(2, 3, 3))
    dilated = raw.Dilation2D(input=x, filter=weights, strides=[1, 2, 1, 1], rates=[1, 1, 2, 1], padding="SAME")
    c.check(with_gradients(dilated, x, weights),
            raw.ExtractVolumePatches(input=x[..., None], ksizes=[1, 2, 3, 2, 1], strides=[1, 2, 2, 1, 1],
                                     padding="SAME"), **CLOSE)


@case
def BiasAddV1(c):
    c.check(raw.BiasAddV1(value=c.feed(floats(2, 3, 2, 4)), bias=c.feed(floats(4))), **CLOSE)


@case
def FusedLayers(c):
    x, weights, bias = c.feed(floats(1, 5, 6, 3)), c.feed(floats(3, 3, 3, 4)), c.feed(floats(4))
    window = {"strides": [1, 1, 2, 1], "padding": "SAME"}
    norm = [c.feed(np.abs(floats(4))) for _ in range(4)]
    for names, args in [(["BiasAdd"], [bias]), (["BiasAdd", "Relu6"], [bias]), (["BiasAdd", "LeakyRelu"], [bias]),
                        (["FusedBatchNorm", "Elu"], norm)]:
        c.check(internal("_FusedConv2D", [x, weights, *args], fused_ops=names, num_args=len(args), num_host_args=0,
                         TArgs=[tf.float32] * len(args), leakyrelu_alpha=0.3, epsilon=0.01, **window), **CLOSE)
    for name in ("Relu", "Tanh", "Sigmoid"):
        c.check(internal("_FusedMatMul", [x[0, 0], weights[0, 0], bias], fused_ops=["BiasAdd", name], num_args=1),
                **CLOSE)
    padded = {"input": x, "paddings": [[0, 0], [1, 2], [2, 0], [0, 0]], "filter": weights, **window}
    c.check(raw.FusedPadConv2D(mode="REFLECT", **padded),
            raw.FusedResizeAndPadConv2D(size=[7, 9], mode="SYMMETRIC", resize_align_corners=True, **padded), **CLOSE)


@case
def RecurrentCells(c):
    x, state = c.feed(floats(4, 2, 3)), {"cs_prev": c.feed(floats(2, 9)), "h_prev": c.feed(floats(2, 9))}
    weights = {name: c.feed(floats(*shape)) for name, shape in
               {"w": (12, 36), "wci": (9,), "wcf": (9,), "wco": (9,), "b": (36,)}.items()}
    for options in ({}, {"use_peephole": True, "cell_clip": 0.7}):
        c.check(raw.LSTMBlockCell(x=x[0], **state, **weights, **options),
                raw.BlockLSTM(seq_len_max=4, x=x, forget_bias=0.5, **state, **weights, **options),
                raw.BlockLSTMV2(seq_len_max=3, x=x, **state, **weights, **options).h, **CLOSE)
    c.check(raw.GRUBlockCell(x=x[0], h_prev=state["h_prev"], w_ru=weights["w"][:, :18], w_c=weights["w"][:, 27:],
                             b_ru=weights["b"][:18], b_c=weights["wci"]), **CLOSE)


@case
def TemporalClassification(c):
    logits, lengths = c.feed(floats(12, 3, 5) * 2), c.feed(np.int32([12, 7, 4]))
    for width, merges in [(2, True), (5, False), (40, True)]:
        c.check(raw.CTCBeamSearchDecoder(inputs=logits, sequence_length=lengths, beam_width=width, top_paths=2,
                                         merge_repeated=merges), **CLOSE)
    labels = {"labels_indices": np.int64([[0, 0], [0, 1], [0, 2], [0, 3], [1, 0], [2, 0], [2, 1]]),
              "labels_values": [1, 1, 3, 0, 2, 3, 3]}
    for options in ({}, {"ctc_merge_repeated": False}, {"preprocess_collapse_repeated": True}):
        c.check(raw.CTCLoss(inputs=logits, sequence_length=lengths, **labels, **options), **CLOSE)


@case
def Resizing(c):
    x = c.feed(floats(1, 7, 5, 2))
    for kind in "lanczos1 lanczos3 lanczos5 gaussian box triangle keyscubic mitchellcubic".split():
        c.check([raw.ScaleAndTranslate(images=x, size=[4, 8], scale=[0.55, 1.4], translation=[0.23, -1.07],
                                       kernel_type=kind, antialias=antialias) for antialias in (False, True)], **CLOSE)
    for options in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
        c.check(with_gradients(raw.ResizeBicubic(images=x, size=[3, 11], **options), x), **CLOSE)


@case
def Warping(c):
    x = c.feed(floats(2, 5, 6, 2))
    boxes = np.float32([[0.1, 0.2, 0.9, 0.7], [0.8, -0.2, 0.1, 1.1]])
    for method in ("bilinear", "nearest"):
        c.check(with_gradients(tf.image.crop_and_resize(x, boxes, [1, 0], [3, 4], method), x), **CLOSE)
    transforms = np.float32([[1.7, 0.31, -6.1, -0.9, 2.3, -2.2, 0.01, 0.02]])
    for fill in ("CONSTANT", "NEAREST", "WRAP", "REFLECT"):
        c.check([raw.ImageProjectiveTransformV3(images=x, transforms=transforms, output_shape=[6, 9], fill_value=0.5,
                                                interpolation=how, fill_mode=fill) for how in ("NEAREST", "BILINEAR")],
                **CLOSE)


@case
def Suppression(c):
    boxes, scores = c.feed(floats(30, 4)), c.feed(floats(30))
    c.check(raw.NonMaxSuppression(boxes=boxes, scores=scores, max_output_size=20, iou_threshold=0.1),
            raw.NonMaxSuppressionV5(boxes=boxes, scores=scores, max_output_size=20, iou_threshold=0.1,
                                    score_threshold=0.1, soft_nms_sigma=0.05, pad_to_max_output_size=True),
            raw.NonMaxSuppressionWithOverlaps(overlaps=c.feed(floats(30, 30)), scores=scores, max_output_size=9,
                                              overlap_threshold=1.0, score_threshold=-1.0), **CLOSE)


@case
def Quantization(c):
    x = c.feed(floats(4, 3, 5) * 2)
    low, high = np.float32([-1, -2.5, 0.5]), np.float32([1.5, 1, 3])
    c.check(raw.QuantizeAndDequantizeV3(input=x, input_min=low, input_max=high, num_bits=4, axis=1),
            raw.QuantizeAndDequantizeV4(input=x, input_min=low, input_max=high, narrow_range=True, axis=1),
            raw.QuantizeAndDequantizeV4(input=x, input_min=0.0, input_max=2.0, signed_input=False, range_given=True,
                                        round_mode="HALF_UP", num_bits=3),
            raw.FakeQuantWithMinMaxVarsPerChannelGradient(gradients=x[..., 2:], inputs=x[..., :3], min=low, max=high),
            raw.FakeQuantWithMinMaxVars(inputs=x, min=0.0, max=0.0), **CLOSE)
    for dtype in (tf.quint8, tf.qint8, tf.qint16):
        for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED"):
            quantized = raw.QuantizeV2(input=x, min_range=-1.3, max_range=2.1, T=dtype, mode=mode, narrow_range=True)
            c.check(quantized[1:], raw.Dequantize(input=quantized[0], min_range=quantized[1], max_range=quantized[2],
                                                  mode=mode, narrow_range=True), rtol=1e-5, atol=1e-6)


@case
def PoolEdges(c):
    nan, inf = np.nan, np.inf
    pairs = np.array([[nan, 1], [1, nan], [nan, nan], [-inf, -inf], [inf, inf], [nan, -inf]])
    window = {"ksize": [1, 1, 2, 1], "strides": [1] * 4, "padding": "VALID"}
    for dtype in (np.float16, np.float32, np.float64):
        x = c.feed(np.tile(pairs[:, None, :, None], 9).astype(dtype))
        y = raw.MaxPool(input=x, **window)
        c.check(y, raw.MaxPoolWithArgmax(input=x, **window),
                raw.MaxPoolGrad(orig_input=x, orig_output=y, grad=tf.ones_like(y), **window),
                raw.MaxPoolGradGrad(orig_input=x, orig_output=y, grad=tf.cumsum(tf.ones_like(x), 2), **window))
    x, weights = c.feed(np.float32(pairs[:, None, :, None])), c.feed(np.zeros([1, 2, 1], np.float32))
    dilated = tf.nn.dilation2d(x, weights, [1] * 4, "SAME", "NHWC", [1] * 4)
    c.check(dilated, tf.gradients(dilated, [x, weights]),
            tf.nn.max_pool2d(tf.reshape(x, [6, 1, 1, 2]), [1, 1, 1, 2], [1, 1, 1, 2], "VALID"))


@case
def FractionalPools(c):
    # Where it knows the sizes, TensorFlow's rule counts one edge too few.
    x = c.feed(floats(2, 11, 9, 2), [2, None, None, 2])
    for op in (raw.FractionalMaxPool, raw.FractionalAvgPool):
        for stepped, overlapping in [(False, False), (True, True), (False, True)]:
            settings = {"pooling_ratio": [1, 1.44, 2.2, 1], "pseudo_random": stepped, "overlapping": overlapping,
                        "deterministic": True, "seed": 3, "seed2": 5}
            y, *edges = op(value=x, **settings)
            if op is raw.FractionalMaxPool:
                gradient = tf.gradients(y * y, x)
            else:
                gradient = raw.FractionalAvgPoolGrad(orig_input_tensor_shape=[2, 11, 9, 2], out_backprop=y,
                                                     row_pooling_sequence=edges[0], col_pooling_sequence=edges[1],
                                                     overlapping=overlapping)
            c.check(y, gradient, edges, op(value=tf.cast(x * 9, tf.int32), **settings)[0], **CLOSE)


@case
def GroupedInputGradient(c):
    """Unless the sizes are known, the filter does not tell how many channels the input has."""
    sizes = c.feed(np.int32([1, 3, 3, 4]))
    c.check(raw.Conv2DBackpropInput(input_sizes=sizes, filter=c.feed(floats(1, 1, 4, 6)), strides=[1] * 4,
                                    out_backprop=c.feed(floats(1, 3, 3, 6)), padding="SAME"), **CLOSE)


@case
def RecurrentGradients(c):
    x, cell, hidden = c.feed(floats(4, 2, 5)), c.feed(floats(2, 3)), c.feed(floats(2, 3))
    inputs = {"cs_prev": cell, "h_prev": hidden, "w": c.feed(floats(8, 12)), "b": c.feed(floats(12)),
              **{name: c.feed(floats(3)) for name in ("wci", "wcf", "wco")}}
    for peephole in (False, True):
        for op, steps in [(raw.BlockLSTM, 4), (raw.BlockLSTMV2, 3)]:
            out = op(seq_len_max=c.feed(np.int64(steps)), x=x, use_peephole=peephole, **inputs)
            c.check(tf.gradients([out.h[:steps] ** 2, out.cs[:steps]], [x, *inputs.values()]), **CLOSE)
        c.check(raw.BlockLSTMGradV2(seq_len_max=3, x=x, cs_grad=out.h, h_grad=out.cs, use_peephole=peephole,
                                    **out._asdict(), **inputs), **CLOSE)
        out = raw.LSTMBlockCell(x=x[0], use_peephole=peephole, **inputs)
        c.check(raw.LSTMBlockCellGrad(x=x[0], i=out.i, cs=out.cs, f=out.f, o=out.o, ci=out.ci, co=out.co,
                                      cs_grad=hidden, h_grad=cell, use_peephole=peephole, **inputs), **CLOSE)
    inputs = {"x": x[0], "h_prev": hidden, "w_ru": floats(8, 6), "w_c": floats(8, 3), "b_ru": floats(6),
              "b_c": floats(3)}
    out = raw.GRUBlockCell(**inputs)
    c.check(raw.GRUBlockCellGrad(r=out.r, u=out.u, c=out.c, d_h=cell, **inputs), **CLOSE)


@case
def LocalResponses(c):
    for channels, radius, beta in [(5, 2, 1.0), (37, 5, 0.5), (64, 0, 0.75), (3, 9, 0.6)]:
        x = c.feed(floats(1, 2, 2, channels))
        c.check(with_gradients(tf.nn.lrn(x, radius, 2.0, 0.7, beta), x), **CLOSE)
    c.check(tf.nn.lrn(x, 1, -30.0, 1.0, 1.0), **CLOSE)


@case
def DataFormats(c):
    for source, target in [("NHWC", "NCHW"), ("NCDHW", "NWHDC"), ("HWNC", "WCHN")]:
        x = c.feed(np.arange(2 * len(source)).reshape(-1, 2))
        c.check([raw.DataFormatVecPermute(x=part, src_format=source, dst_format=target)
                 for part in (x, x[:, 0], x[2:], x[2:, 1])],
                raw.DataFormatDimMap(x=x - len(source), src_format=source, dst_format=target))
    c.fails(raw.DataFormatVecPermute(x=c.feed(np.int32([1, 2, 3]), None)))


@case
def SecondGradientsOfPools(c):
    for op, shape in [(raw.MaxPool3DGradGrad, [1, 3, 4, 3, 2]), (raw.MaxPoolGradGradV2, [2, 4, 3, 2])]:
        x, size = c.feed(floats(*shape)), [1] + [2] * (len(shape) - 2) + [1]
        c.check(op(orig_input=x, orig_output=tf.nn.max_pool(x, size, size, "SAME"), grad=floats(*shape), ksize=size,
                   strides=size, padding="SAME"))


if __name__ == "__main__":
    main()
