"""The layers that turn words and categories into numbers."""
from __future__ import annotations

from collections import Counter
from typing import Any

from ..api.arrays import rank_of
from ..api.creation import one_hot
from ..api.math import cast, reduce_max, reduce_sum
from ..composites.ragged import RaggedTensor, as_rows
from ..composites.strings import split
from ..core import dtypes
from ..core.ops import convert_to_tensor, op
from ..domains.tables import KeyValueTensorInitializer, StaticHashTable
from .layer import Layer
from .simple_layers import formula_layer
from .state import published

_PUNCTUATION = r"[!-/:-@\[-`{-~]"


def _encoded(numbers: Any, num_tokens: int, output_mode: str = "multi_hot") -> Any:
    numbers = cast(numbers, dtypes.int64)
    if output_mode == "one_hot":
        return one_hot(numbers[..., 0] if rank_of(numbers) > 1 and numbers.shape[-1] == 1 else numbers, num_tokens)
    if output_mode not in ("multi_hot", "count"):
        raise ValueError(f"GraphStep's output modes are int, one_hot, multi_hot and count, and not {output_mode!r}.")
    return (reduce_sum if output_mode == "count" else reduce_max)(one_hot(numbers, num_tokens), -2)


formula_layer("CategoryEncoding", _encoded)


@published("layers")
class StringLookup(Layer):
    """Its vocabulary begins with the mask token, if there is one, and the token for unknown words."""
    _token_dtype, _unknown = dtypes.string, "[UNK]"

    def __init__(self, max_tokens: int | None = None, *, mask_token: Any = None, oov_token: Any = None,
                 vocabulary: Any = None, invert: bool = False, output_mode: str = "int", **options: Any) -> None:
        super().__init__(**options)
        self.max_tokens, self.invert, self.output_mode = max_tokens, invert, output_mode
        self._special = [mask_token] * (mask_token is not None and output_mode == "int") + \
            [self._unknown if oov_token is None else oov_token]
        self.set_vocabulary([] if vocabulary is None else vocabulary)

    def set_vocabulary(self, vocabulary: Any) -> None:
        tokens = [token.decode() if isinstance(token, bytes) else token
                  for token in convert_to_tensor(vocabulary, self._token_dtype).numpy().tolist()]
        self._tokens = self._special + [token for token in tokens if token not in self._special]
        ends = [convert_to_tensor(self._tokens, self._token_dtype),
                convert_to_tensor(range(len(self._tokens)), dtypes.int64)]
        self._table = StaticHashTable(KeyValueTensorInitializer(*ends[::-1] if self.invert else ends),
                                      self._special[-1] if self.invert else len(self._special) - 1)

    def _tokens_in(self, data: Any) -> Any:
        return as_rows(data)

    def adapt(self, data: Any) -> None:
        counts: Counter[Any] = Counter()
        for batch in data if hasattr(data, "element_spec") else [data]:
            tokens = self._tokens_in(batch)
            counts.update(op("Reshape", getattr(tokens, "flat_values", tokens), [-1]).numpy().tolist())
        ranked = sorted(counts, key=lambda token: (counts[token], token), reverse=True)
        self.set_vocabulary(ranked)
        self.set_vocabulary(self._tokens[:self.max_tokens])

    def get_vocabulary(self, include_special_tokens: bool = True) -> list[Any]:
        return self._tokens[0 if include_special_tokens else len(self._special):]

    def vocabulary_size(self) -> int:
        return len(self._tokens)

    def _looked_up(self, tokens: Any) -> Any:
        if isinstance(tokens, RaggedTensor):
            return tokens.with_values(self._looked_up(tokens.values))
        return self._table.lookup(cast(tokens, self._table.key_dtype))

    def _finished(self, numbers: Any) -> Any:
        if self.output_mode == "int":
            return numbers
        dense = numbers.to_tensor(-1) if isinstance(numbers, RaggedTensor) else numbers
        return cast(_encoded(dense, len(self._tokens), self.output_mode), dtypes.int64)

    def call(self, inputs: Any) -> Any:
        return self._finished(self._looked_up(self._tokens_in(inputs)))


@published("layers")
class IntegerLookup(StringLookup):
    _token_dtype, _unknown = dtypes.int64, -1  # type: ignore[assignment]


@published("layers")
class TextVectorization(StringLookup):
    def __init__(self, max_tokens: int | None = None, standardize: Any = "lower_and_strip_punctuation", *,
                 output_sequence_length: int | None = None, **options: Any) -> None:
        super().__init__(max_tokens, mask_token="", **options)
        self._standardize, self._length = standardize or "", output_sequence_length

    def _tokens_in(self, data: Any) -> Any:
        texts = convert_to_tensor(data)
        if callable(self._standardize):
            texts = self._standardize(texts)
        else:
            texts = op("StringLower", texts) if "lower" in self._standardize else texts
            texts = op("RegexReplace", texts, _PUNCTUATION, "") if "punctuation" in self._standardize else texts
        return split(texts[..., 0] if rank_of(texts) > 1 else texts)

    def _finished(self, numbers: Any) -> Any:
        if self.output_mode != "int":
            return super()._finished(numbers)
        rows = numbers if isinstance(numbers, RaggedTensor) else RaggedTensor.from_tensor(numbers[None])
        dense = rows.to_tensor(shape=[rows.shape[0], self._length])
        return dense if rows is numbers else dense[0]
