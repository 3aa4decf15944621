"""Cases for strings, hashes, printing and summaries."""
import numpy as np
import tensorflow as tf

from recorder import case, floats, main

ops = tf.raw_ops
TEXTS = [text.encode() for text in ("Grüße, 世界", "", "  two  words ", "a,,b")]


@case
def Unicode_relatives(c):
    texts = c.feed(TEXTS + [b"bad\xff\xe4\xb8!\x01"])
    for errors in ("replace", "ignore"):
        c.check(ops.UnicodeDecodeWithOffsets(input=texts, input_encoding="UTF-8", errors=errors,
                                             replace_control_characters=True))
    splits, characters = ops.UnicodeDecode(input=texts, input_encoding="UTF-8")
    c.check(ops.UnicodeEncode(input_values=characters, input_splits=splits, output_encoding="UTF-8"),
            tf.strings.unicode_script(characters), tf.strings.upper(texts[:4], "utf-8"),
            tf.io.encode_base64(tf.strings.unicode_transcode(texts, "UTF-8", "UTF-16-BE")),
            tf.strings.substr(texts[0], [-2, 2], [5, 2], "UTF8_CHAR"))
    c.fails(ops.UnicodeDecode(input=texts, input_encoding="UTF-8", errors="strict")[0])


@case
def Token_relatives(c):
    texts = c.feed(TEXTS)
    for separator, most in [("", -1), ("", 1), (",", 1), (",", -1), ("  ", -1)]:
        c.check(ops.StringSplitV2(input=texts, sep=separator, maxsplit=most))
    c.check(ops.StringSplit(input=texts, delimiter=", ", skip_empty=False),
            ops.UnsortedSegmentJoin(inputs=texts, segment_ids=[1, 1, 0, 1], num_segments=3, separator="|"),
            ops.RegexReplace(input=texts, pattern=c.feed(r"(\w)\w"), rewrite=r"<\1>"),
            tf.strings.reduce_join(tf.reshape(texts, [2, 2]), [0, 1], separator="|"))
    for padding, widths in [(-1, [1, 3]), (0, [3]), (1, [6])]:
        c.check(ops.StringNGrams(data=texts, data_splits=[0, 3, 3, 4], separator="|", ngram_widths=widths, left_pad="<",
                                 right_pad=">", pad_width=padding, preserve_short_sequences=True))


@case
def Hash_relatives(c):
    texts = c.feed(TEXTS)
    c.check(ops.StringToHashBucket(string_tensor=texts, num_buckets=10**9),
            tf.strings.to_hash_bucket_strong(texts, 10**9, [1, 2]), tf.fingerprint(texts),
            tf.fingerprint(tf.reshape(texts, [2, 2])), tf.fingerprint(c.feed(floats(2, 3))))
    numbers = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], np.int64([5, 2**40, 7]), [2, 2])
    features = [numbers, tf.reshape(texts, [2, 2]), tf.constant([[3], [4]], tf.int64)]
    c.check(tf.sparse.cross(features, separator="+"), tf.sparse.cross_hashed(features, 1000))
    # TensorFlow crashes on a strong hash of dense integers.
    for strong, dense in [(False, features[1:]), (True, features[1:2])]:
        c.check(ops.SparseCrossHashed(indices=[numbers.indices], values=[numbers.values], shapes=[numbers.dense_shape],
                                      dense_inputs=dense, num_buckets=1000, strong_hash=strong, salt=[1, 2]))


@case
def Formatting(c):
    values = [np.float32([1 / 3, 1e-8, 1e20, np.inf, np.nan]), np.float64(1 / 3), np.arange(112).reshape(2, 8, 7),
              np.float16([0.1]), np.array([True, False]), np.int8([-3]), np.uint8([65]), np.zeros([2, 0]), "it's",
              np.zeros([0, 2]), [b"a\n\"", "é".encode()], np.complex64([1 + 2.5j])]
    c.check([tf.strings.format("{}", [c.feed(value)]) for value in values])
    numbers = c.feed(np.float32([-1.5, 1e7]))
    c.check(tf.as_string(numbers, 2, width=9, fill="0"), tf.as_string(numbers, scientific=True),
            tf.as_string(numbers, shortest=True), tf.as_string(tf.complex(numbers, 1.0)),
            tf.as_string(tf.cast(numbers, tf.int64), width=4, fill="+"),
            tf.strings.to_number(c.feed([" 1e3 ", "-inf", "1e99", ".5"])))


@case
def Summaries(c):
    x = c.feed(np.float32([[0, 1.5, -2], [1.55, 1e-3, 0]]))
    parts = [ops.ScalarSummary(tags=["a", "b"], values=x[:, 1]), ops.HistogramSummary(tag="h", values=x),
             ops.AudioSummaryV2(tag="s", tensor=x / 2, sample_rate=8000.0)]
    c.check([tf.io.encode_base64(summary) for summary in parts + [ops.MergeSummary(inputs=parts)]])
    c.fails(ops.HistogramSummary(tag="h", values=1 / x))


@case
def Ragged_crosses(c):
    words = tf.RaggedTensor.from_row_lengths(c.feed(TEXTS), [3, 0, 1], validate=False)
    numbers = tf.SparseTensor([[0, 0], [0, 1], [2, 0]], c.feed(np.int64([5, 2**40, 7])), [3, 2])
    for features in ([words, words], [c.feed(np.int64([[1], [2], [3]])), numbers, words], [numbers]):
        c.check(tf.ragged.cross(features), tf.ragged.cross_hashed(features), tf.ragged.cross_hashed(features, 100, 7))


@case
def Number_spellings(c):
    texts = c.feed(["0x10", "-0X1f", " +0x1.8p1\v", "0x.8", "1e-400", "1e400", "infinity", "010"])
    c.check([tf.strings.to_number(texts, dtype) for dtype in (tf.float32, tf.float64)], tf.io.decode_csv(texts, [0.0]))
    for text, dtype in [("0x", tf.float32), ("0x-1", tf.float32), ("0x10", tf.int32), ("\u22121".encode(), tf.float32)]:
        c.fails(tf.strings.to_number(c.feed(text), dtype))


@case
def Tensor_summaries(c):
    x = c.feed(floats(2, 2))
    c.check([tf.io.encode_base64(summary) for summary in (
        ops.TensorSummaryV2(tag="t", tensor=x, serialized_summary_metadata=b"\x12\x01a"),
        ops.TensorSummaryV2(tag="s", tensor=c.feed(TEXTS), serialized_summary_metadata=b""),
        ops.TensorSummary(tensor=x))])


if __name__ == "__main__":
    main()
