"""The parameters of functions whose names or order differ between the generations of TensorFlow."""
from __future__ import annotations

from ..core.exports import respell

for _paths, _parameters in {
    "argmax math.argmax": "input axis name dimension output_type",
    "argmin math.argmin": "input axis name dimension output_type",
    "arg_max": "input dimension output_type name",
    "arg_min": "input dimension output_type name",
    "boolean_mask": "tensor mask name axis",
    "confusion_matrix math.confusion_matrix": "labels predictions num_classes dtype name weights",
    "convert_to_tensor": "value dtype name preferred_dtype=dtype_hint",
    "count_nonzero math.count_nonzero": "input_tensor=input axis keepdims dtype name reduction_indices=axis "
                                        "keep_dims=keepdims",
    "debugging.assert_all_finite verify_tensor_all_finite": "t=x msg=message name",
    "gather": "params indices validate_indices name axis batch_dims",
    "gather_nd": "params indices name batch_dims",
    "nn.conv1d": "value=input filters stride padding -use_cudnn_on_gpu data_format name",
    "nn.conv2d": "input filter=filters strides padding -use_cudnn_on_gpu data_format dilations name",
    "nn.conv2d_transpose": "value=input filter=filters output_shape strides padding data_format name",
    "nn.convolution": "input filter=filters padding strides dilation_rate=dilations name data_format",
    "nn.crelu": "features name axis",
    "nn.depthwise_conv2d": "input filter strides padding rate=dilations name data_format",
    "nn.in_top_k math.in_top_k": "predictions targets k name",
    "nn.moments": "x axes shift name keep_dims",
    "nn.separable_conv2d": "input depthwise_filter pointwise_filter strides padding rate=dilations name data_format",
    "nn.softmax_cross_entropy_with_logits_v2": "labels logits axis name dim=axis",
    "nn.weighted_cross_entropy_with_logits": "labels logits pos_weight name targets=labels",
    "pad": "tensor paddings mode name constant_values",
    "random.poisson random_poisson": "lam shape dtype seed name",
    "reduce_join strings.reduce_join": "inputs axis keep_dims=keepdims separator name reduction_indices=axis",
    "shape": "input name out_type",
    "size": "input name out_type",
    "transpose": "a perm name conjugate",
    "tuple": "tensors name control_inputs",
}.items():
    respell(_paths, _parameters)
respell("rank", "input name", [1, 2])
respell("cond", "pred true_fn false_fn name", [2])
respell("nn.depthwise_conv2d", "input filter strides padding data_format dilations name", [2])
