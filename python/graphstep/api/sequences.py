"""Signals and strings."""
from __future__ import annotations

from typing import Any

from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from ..core.scopes import name_scope
from .arrays import gather, rank_of, sizes_of
from .creation import arange


@export("signal.rfft", v1="spectral.rfft")
def rfft(input_tensor: Any, fft_length: Any = None, name: str | None = None) -> Any:
    signal = convert_to_tensor(input_tensor)
    *leading, size = sizes_of(signal)
    if fft_length is not None:
        signal = op("Pad", signal, [[0, 0]] * len(leading) + [[0, op("Maximum", fft_length[0] - size, 0)]])
    return op("RFFT", signal, [size] if fft_length is None else fft_length, name=name,
              Tcomplex="complex128" if signal.dtype.size == 8 else "complex64")


@export("signal.irfft", v1="spectral.irfft")
def irfft(input_tensor: Any, fft_length: Any = None, name: str | None = None) -> Any:
    spectrum = convert_to_tensor(input_tensor)
    return op("IRFFT", spectrum, [2 * (sizes_of(spectrum)[-1] - 1)] if fft_length is None else fft_length,
              Treal=spectrum.dtype.real_dtype, name=name)


@export("signal.frame")
def frame(signal: Any, frame_length: Any, frame_step: Any, *, axis: int = -1, name: str | None = None) -> Any:
    with name_scope(name, "frame", [signal]):
        signal = convert_to_tensor(signal)
        starts = arange(0, op("Maximum", sizes_of(signal)[axis] - frame_length + 1, 0), frame_step)
        return gather(signal, starts[:, None] + arange(frame_length), axis=axis % rank_of(signal))


def _one_string(input: Any, function: str) -> Any:
    text = convert_to_tensor(input)
    if text.shape.rank:
        raise ValueError(f"GraphStep has no ragged tensors, so {function} takes one string, not {text.shape}.")
    return op("Reshape", text, [1])


@export(v2="strings.split")
def split(input: Any, sep: str | None = None, maxsplit: int = -1, name: str | None = None) -> Any:
    return op("StringSplitV2", _one_string(input, "split"), sep or "", maxsplit=maxsplit, name=name)[1]


@export("strings.unicode_decode")
def unicode_decode(input: Any, input_encoding: str, name: str | None = None, **options: Any) -> Any:
    return op("UnicodeDecode", _one_string(input, "unicode_decode"), input_encoding=input_encoding, name=name,
              **options)[1]
