"""The functions that take strings apart."""
from __future__ import annotations

from typing import Any, Callable

from ..api.arrays import rank_of, sizes_of
from ..core import dtypes
from ..core.exports import export
from ..core.ops import convert_to_tensor, op
from .ragged import RaggedTensor, as_rows
from .sparse import SparseTensor


def _in_pieces(input: Any, cut: Callable[[Any], RaggedTensor]) -> Any:
    """`cut` makes a row of each string in a vector."""
    texts = as_rows(input)
    if not isinstance(texts, RaggedTensor) and rank_of(texts) < 2:
        return cut(texts) if rank_of(texts) else cut(texts[None]).values
    rows = texts if isinstance(texts, RaggedTensor) else RaggedTensor.from_tensor(texts)
    return rows.with_values(_in_pieces(rows.values, cut))


def _words(texts: Any, sep: Any, maxsplit: int) -> SparseTensor:
    return SparseTensor(*op("StringSplitV2", texts, "" if sep is None else sep, maxsplit=maxsplit))


@export(v2="strings.split")
def split(input: Any, sep: Any = None, maxsplit: int = -1, name: str | None = None) -> Any:
    return _in_pieces(input, lambda texts: RaggedTensor.from_sparse(_words(texts, sep, maxsplit)))


export(v1="strings.split")(lambda input, sep=None, maxsplit=-1: _words(op("Reshape", input, [-1]), sep, maxsplit))


@export(v1="string_split")
def string_split(source: Any, sep: Any = " ", skip_empty: bool = True, delimiter: Any = None) -> SparseTensor:
    return SparseTensor(*op("StringSplit", source, sep if delimiter is None else delimiter, skip_empty=skip_empty))


@export("strings.bytes_split")
def bytes_split(input: Any, name: str | None = None) -> Any:
    return _in_pieces(input, lambda texts: RaggedTensor.from_sparse(string_split(texts, "", False)))


@export("strings.unicode_decode")
def unicode_decode(input: Any, input_encoding: str, *, name: str | None = None, **options: Any) -> Any:
    return _in_pieces(input, lambda texts: RaggedTensor(*op("UnicodeDecode", texts, input_encoding=input_encoding,
                                                            name=name, **options)[::-1]))


@export("strings.unicode_encode")
def unicode_encode(input: Any, output_encoding: str, *, name: str | None = None, **options: Any) -> Any:
    rows = as_rows(input)
    if not isinstance(rows, RaggedTensor):
        *outer, length = sizes_of(rows)
        flat = RaggedTensor.from_tensor(op("Reshape", rows, [-1, length]))
        return op("Reshape", unicode_encode(flat, output_encoding, **options), convert_to_tensor(outer, dtypes.int32))
    if rank_of(rows) > 2:
        return rows.with_values(unicode_encode(rows.values, output_encoding, **options))
    return op("UnicodeEncode", rows.values, rows.row_splits, output_encoding=output_encoding, name=name, **options)


@export("strings.unicode_split")
def unicode_split(input: Any, input_encoding: str, *, name: str | None = None) -> Any:
    def characters(texts: Any) -> RaggedTensor:
        points: RaggedTensor = unicode_decode(texts, input_encoding, name=name)
        return points.with_values(unicode_encode(points.values[:, None], input_encoding))
    return _in_pieces(input, characters)


@export("strings.ngrams")
def ngrams(data: Any, ngram_width: Any, separator: str = " ") -> Any:
    rows = as_rows(data)
    if rank_of(rows) == 1:
        return ngrams(rows[None], ngram_width, separator)[0]
    is_dense = not isinstance(rows, RaggedTensor)
    rows = RaggedTensor.from_tensor(rows) if is_dense else rows
    result = RaggedTensor(*op("StringNGrams", rows.values, rows.row_splits, separator=separator, left_pad="",
                              ngram_widths=[ngram_width] if isinstance(ngram_width, int) else ngram_width,
                              right_pad="", pad_width=0, preserve_short_sequences=False))
    return result.to_tensor() if is_dense else result
