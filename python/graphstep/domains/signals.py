"""tf.signal."""
from __future__ import annotations

import math
from typing import Any, Callable

import numpy as np

from ..api.arrays import gather, moved_axis, rank_of, sizes_of
from ..api.creation import arange
from ..api.linalg import tensordot
from ..api.math import cast
from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope


def _padded(signal: Any, lengths: Any, value: Any = 0) -> Any:
    """With its last axes at least that long."""
    missing = [[0, op("Maximum", length - size, 0)] for length, size in zip(lengths, sizes_of(signal)[-len(lengths):])]
    return op("PadV2", signal, [[0, 0]] * (rank_of(signal) - len(missing)) + missing, cast(value, signal.dtype))


def _real_transforms(suffix: str, axes: int) -> tuple[Callable[..., Any], Callable[..., Any]]:
    def forward(input_tensor: Any, fft_length: Any = None, name: str | None = None) -> Any:
        signal = convert_to_tensor(input_tensor)
        lengths = sizes_of(signal)[-axes:] if fft_length is None else list(fft_length)
        return op(f"RFFT{suffix}", signal if fft_length is None else _padded(signal, lengths), lengths, name=name,
                  Tcomplex="complex128" if signal.dtype.size == 8 else "complex64")

    def inverse(input_tensor: Any, fft_length: Any = None, name: str | None = None) -> Any:
        spectrum = convert_to_tensor(input_tensor)
        *outer, last = sizes_of(spectrum)[-axes:]
        lengths = [*outer, 2 * (last - 1)] if fft_length is None else list(fft_length)
        spectrum = spectrum if fft_length is None else _padded(spectrum, [*lengths[:-1], lengths[-1] // 2 + 1])
        return op(f"IRFFT{suffix}", spectrum, lengths, Treal=spectrum.dtype.real_dtype, name=name)
    for path, function in ((f"rfft{suffix.lower()}", forward), (f"irfft{suffix.lower()}", inverse)):
        export(f"signal.{path}", v1=f"spectral.{path}")(function)
    return forward, inverse


rfft, irfft = _real_transforms("", 1)
_real_transforms("2D", 2)
_real_transforms("3D", 3)


def _shifter(path: str, sign: int) -> None:
    def shift(x: Any, axes: Any = None, name: str | None = None) -> Any:
        x = convert_to_tensor(x)
        chosen = list(range(rank_of(x)) if axes is None else map(int, np.ravel(axes)))
        return op("Roll", x, [sign * (sizes_of(x)[axis] // 2) for axis in chosen], chosen, name=name)
    export(path)(shift)


_shifter("signal.fftshift", 1)
_shifter("signal.ifftshift", -1)


@export("signal.frame")
def frame(signal: Any, frame_length: Any, frame_step: Any, pad_end: bool = False, pad_value: Any = 0, axis: int = -1,
          name: str | None = None) -> Any:
    with name_scope(name, "frame", [signal]):
        signal = convert_to_tensor(signal)
        size = sizes_of(signal)[axis]
        starts = arange(0, size if pad_end else op("Maximum", size - frame_length + 1, 0), frame_step)
        if pad_end:
            signal = moved_axis(_padded(moved_axis(signal, axis, -1), [size + frame_length], pad_value), -1, axis)
        return gather(signal, starts[:, None] + arange(frame_length), axis=axis % rank_of(signal))


@export("signal.overlap_and_add")
def overlap_and_add(signal: Any, frame_step: Any, name: str | None = None) -> Any:
    with name_scope(name, "overlap_and_add", [signal]):
        signal = convert_to_tensor(signal)
        frames, length = sizes_of(signal)[-2:]
        places = arange(frames)[:, None] * frame_step + arange(length)
        leading = moved_axis(moved_axis(signal, -1, 0), -1, 0)
        return moved_axis(op("UnsortedSegmentSum", leading, places, (frames - 1) * frame_step + length), 0, -1)


def _raised_cosine(path: str, base: float) -> Callable[..., Any]:
    def window(window_length: Any, periodic: bool = True, dtype: Any = dtypes.float32, name: str | None = None) -> Any:
        with name_scope(name, path):
            length = convert_to_tensor(window_length, dtypes.int32)
            period = cast(op("Maximum", length + int(periodic) * (1 - length % 2) - 1, 1), dtype)
            curve = base - (1 - base) * op("Cos", 2 * math.pi * cast(arange(length), dtype) / period)
            return op("SelectV2", op("Equal", length, 1), op("OnesLike", curve), curve)
    return export(f"signal.{path}")(window)


hann_window = _raised_cosine("hann_window", 0.5)
_raised_cosine("hamming_window", 0.54)


def _transform_length(frame_length: Any, fft_length: Any) -> Any:
    return 2 ** math.ceil(math.log2(frame_length)) if fft_length is None else fft_length


@export("signal.stft")
def stft(signals: Any, frame_length: Any, frame_step: Any, fft_length: Any = None, window_fn: Any = hann_window,
         pad_end: bool = False, name: str | None = None) -> Any:
    with name_scope(name, "stft", [signals]):
        frames = frame(signals, frame_length, frame_step, pad_end)
        frames = frames * window_fn(frame_length, dtype=frames.dtype) if window_fn else frames
        return rfft(frames, [_transform_length(frame_length, fft_length)])


@export("signal.inverse_stft")
def inverse_stft(stfts: Any, frame_length: Any, frame_step: Any, fft_length: Any = None, window_fn: Any = hann_window,
                 name: str | None = None) -> Any:
    with name_scope(name, "inverse_stft", [stfts]):
        frames = _padded(irfft(stfts, [_transform_length(frame_length, fft_length)]), [frame_length])
        frames = frames[..., :frame_length]
        return overlap_and_add(frames * window_fn(frame_length, dtype=frames.dtype) if window_fn else frames,
                               frame_step)


@export("signal.linear_to_mel_weight_matrix")
def linear_to_mel_weight_matrix(num_mel_bins: int = 20, num_spectrogram_bins: int = 129, sample_rate: float = 8000,
                                lower_edge_hertz: float = 125.0, upper_edge_hertz: float = 3800.0,
                                dtype: Any = dtypes.float32, name: str | None = None) -> Any:
    def mels(hertz: Any) -> Any:
        return 1127 * np.log1p(np.asarray(hertz) / 700)
    bins = mels(np.linspace(0, sample_rate / 2, int(num_spectrogram_bins)))[:, None]
    edges = np.linspace(mels(lower_edge_hertz), mels(upper_edge_hertz), num_mel_bins + 2)
    weights = np.maximum(0, 1 - abs(bins - edges[1:-1]) / (edges[1] - edges[0]))
    weights[0] = 0
    return convert_to_tensor(weights, dtype, name=name)


@export("signal.dct", v1="spectral.dct")
def dct(input: Any, type: int = 2, *, norm: str | None = None, name: str | None = None) -> Any:
    if type not in (2, 3):
        raise ValueError(f"GraphStep has the cosine transforms of types 2 and 3, but not {type}.")
    signal = convert_to_tensor(input)
    size = signal.shape.as_list()[-1]
    basis = 2 * np.cos(np.pi * np.outer(np.arange(size) + 0.5, np.arange(size)) / size)
    basis[:, 0] *= math.sqrt(0.5) if norm == "ortho" else 1 if type == 2 else 0.5
    basis /= math.sqrt(2 * size) if norm == "ortho" else 1
    return tensordot(signal, basis if type == 2 else basis.T, 1, name or "dct")


export("signal.idct", v1="spectral.idct")(lambda input, type=2, **options: dct(input, 5 - type, **options))


@export("signal.mfccs_from_log_mel_spectrograms")
def mfccs_from_log_mel_spectrograms(log_mel_spectrograms: Any, name: str | None = None) -> Any:
    cosines = dct(log_mel_spectrograms, name=name)
    return cosines / math.sqrt(2 * cosines.shape.as_list()[-1])
