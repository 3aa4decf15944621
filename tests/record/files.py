"""Ops that decode and encode pictures, sounds, raw bytes, CSV lines and examples. Needs Pillow too."""
import gzip
import io
import wave
import zlib

import numpy as np
import tensorflow as tf
from PIL import Image

from recorder import case, floats, main

raw = tf.raw_ops


def pixels(channels):
    ramp = np.add.outer(np.arange(21) * 5, np.arange(19) * 3)[..., None] + np.arange(channels) * 30
    return np.clip(ramp + 20 * floats(21, 19, channels), 0, 255).astype(np.uint8)


def saved(picture, kind, **options):
    output = io.BytesIO()
    picture.save(output, kind, **options)
    return output.getvalue()


def picture_file(c, mode, kind, **options):
    # NumPy's string arrays would drop the zero bytes at a file's end, so one more byte is cut off in the graph.
    data = saved(Image.fromarray(pixels(4 if "A" in mode else 3)).convert(mode), kind, **options)
    return padded_bytes(c, data)


def padded_bytes(c, data):
    return tf.strings.substr(c.feed(data + b"."), 0, len(data))


@case
def DecodeJpeg(c):
    for mode, options in [("RGB", {}), ("L", {}), ("CMYK", {}), ("RGB", {"progressive": True, "subsampling": 0})]:
        data = picture_file(c, mode, "JPEG", **options)
        counts = [0, 3] if mode == "CMYK" else [0, 1, 3]
        c.check([raw.DecodeJpeg(contents=data, channels=channels) for channels in counts])
    data = picture_file(c, "RGB", "JPEG")
    c.check(raw.DecodeJpeg(contents=data, ratio=2), raw.DecodeJpeg(contents=data, dct_method="INTEGER_ACCURATE"),
            raw.DecodeJpeg(contents=data, fancy_upscaling=False), raw.ExtractJpegShape(contents=data),
            raw.DecodeAndCropJpeg(contents=data, crop_window=[3, 5, 12, 9], channels=3),
            raw.DecodeImage(contents=data, dtype=tf.float32), raw.DecodeImage(contents=data, dtype=tf.uint16),
            raw.DecodeGif(contents=data), raw.DecodePng(contents=data))
    c.fails(raw.DecodeJpeg(contents=tf.strings.substr(data, 0, 700)))
    c.fails(raw.DecodeJpeg(contents="no picture"))
    c.fails(raw.DecodeAndCropJpeg(contents=data, crop_window=[15, 5, 12, 9]))


@case
def DecodePng(c):
    files = [picture_file(c, mode, "PNG") for mode in ["RGB", "RGBA", "L", "LA", "P", "1"]]
    files.append(picture_file(c, "P", "PNG", transparency=40))
    files.append(raw.EncodePng(image=c.feed(pixels(3).astype(np.uint16) * 251)))
    for data in files:
        c.check([raw.DecodePng(contents=data, channels=channels) for channels in [0, 1, 3, 4]],
                raw.DecodePng(contents=data, dtype=tf.uint16), raw.DecodeImage(contents=data, dtype=tf.float32))
    c.fails(raw.DecodePng(contents=tf.strings.substr(files[0], 0, 200)))


@case
def DecodeBmp(c):
    for mode in ["RGB", "RGBA", "L", "P"]:
        data = picture_file(c, mode, "BMP")
        c.check([raw.DecodeBmp(contents=data, channels=channels) for channels in [0, 3, 4]])


@case
def DecodeGif(c):
    frames = [Image.fromarray(pixels(3)) for _ in range(2)]
    patched = frames[1].copy()
    patched.paste((255, 0, 0), (4, 5, 9, 12))
    moving = padded_bytes(c, saved(frames[0], "GIF", save_all=True, append_images=[frames[1], patched]))
    still = picture_file(c, "RGB", "GIF")
    c.check(raw.DecodeGif(contents=moving), raw.DecodeImage(contents=moving), raw.DecodeJpeg(contents=still),
            raw.DecodeImage(contents=moving, expand_animations=False))
    c.fails(raw.DecodePng(contents=moving))


@case
def EncodeJpeg(c):
    colour, grey = c.feed(pixels(3)), c.feed(pixels(1))
    files = [raw.EncodeJpeg(image=colour), raw.EncodeJpeg(image=grey, format="grayscale", quality=40),
             raw.EncodeJpeg(image=colour, progressive=True, optimize_size=True, chroma_downsampling=False),
             raw.EncodeJpegVariableQuality(images=colour, quality=60)]
    c.check([raw.DecodeJpeg(contents=data) for data in files])


@case
def DecodeWav(c):
    output = io.BytesIO()
    with wave.open(output, "wb") as sound:
        sound.setparams((2, 2, 8000, 0, "NONE", ""))
        sound.writeframes((floats(9, 2) * 9000).astype("<i2").tobytes())
    data = padded_bytes(c, output.getvalue())
    c.check([list(raw.DecodeWav(contents=data, desired_channels=channels, desired_samples=samples))
             for channels, samples in [(-1, -1), (1, 4), (3, 12)]])
    c.check(tf.io.decode_raw(raw.EncodeWav(audio=c.feed(floats(7, 2)), sample_rate=16000), tf.uint8))
    c.fails(raw.DecodeWav(contents=tf.strings.substr(data, 0, 50)).audio)


@case
def DecodeRaw(c):
    texts = c.feed([["abcdefgh", "ijklmnop"]])
    c.check([raw.DecodeRaw(bytes=texts, out_type=dtype, little_endian=little)
             for dtype in [tf.uint8, tf.int16, tf.float32, tf.int64, tf.complex64] for little in [True, False]])
    uneven = c.feed(["abcd", "abcdefghijkl"])
    c.check(raw.DecodePaddedRaw(input_bytes=uneven, fixed_length=8, out_type=tf.int16))
    c.fails(raw.DecodeRaw(bytes=uneven, out_type=tf.uint8))


@case
def DecodeCSV(c):
    lines = c.feed(['1,2.5,"a,""b""",7', ' 2 ,,plain,', '-3,1e-3,,NA'])
    required = tf.constant([], tf.int32)
    defaults = [required, [9.0], ["none"], tf.constant([5], tf.int64)]
    c.check(raw.DecodeCSV(records=lines, record_defaults=defaults, na_value="NA"),
            raw.DecodeCSV(records=lines, record_defaults=[[0], [""]], select_cols=[0, 2]),
            raw.DecodeCSV(records='"a;b', record_defaults=[[""], [""]], field_delim=";", use_quote_delim=False))
    for line in ["1", "1,2,3", ",2", "1.5,2", '1,"2', '1,2"']:
        c.fails(raw.DecodeCSV(records=line, record_defaults=[required, [0]])[0])


@case
def ParseTensor(c):
    for value in [floats(2, 3), np.array([b"a", b"bc"]), np.array(True), np.arange(4, dtype=np.int8)]:
        data = raw.SerializeTensor(tensor=c.feed(value))
        dtype = tf.string if value.dtype.kind == "S" else value.dtype
        c.check(tf.io.decode_raw(data, tf.uint8), raw.ParseTensor(serialized=data, out_type=dtype))
    c.fails(raw.ParseTensor(serialized=data, out_type=tf.float32))


def feature(values):
    if isinstance(values[0], float):
        return tf.train.Feature(float_list=tf.train.FloatList(value=values))
    if isinstance(values[0], int):
        return tf.train.Feature(int64_list=tf.train.Int64List(value=values))
    return tf.train.Feature(bytes_list=tf.train.BytesList(value=values))


def record(c, context, **lists):
    example = tf.train.SequenceExample()
    for name, values in context.items():
        example.context.feature[name].CopyFrom(feature(values))
    for name, steps in lists.items():
        example.feature_lists.feature_list[name].feature.extend(map(feature, steps))
    return padded_bytes(c, example.SerializeToString(deterministic=True))


@case
def ParseExample(c):
    first = record(c, {"x": [1.0, 2.0], "ids": [1, 2, 3, 4], "words": [b"a", b"b"], "age": [7],
                       "more": [8, 9]})
    batch = tf.stack([first, record(c, {"x": [3.0, 4.0], "ids": [5, 6]})])
    spec = {"x": tf.io.FixedLenFeature([2], tf.float32), "age": tf.io.FixedLenFeature([], tf.int64, -1),
            "ids": tf.io.FixedLenSequenceFeature([2], tf.int64, True, 9), "words": tf.io.VarLenFeature(tf.string),
            "ragged": tf.io.RaggedFeature(tf.int64, "more")}
    c.check(tf.io.parse_example(batch, spec), tf.io.parse_single_example(first, spec))
    old = dict(sparse_keys=["ids"], dense_keys=["x", "age"], dense_defaults=[tf.zeros([0]), tf.constant(0, tf.int64)],
               sparse_types=[tf.int64], dense_shapes=[[1, 2], []])
    c.check(list(raw.ParseExample(serialized=batch, names=tf.zeros([0], tf.string), **old)),
            list(raw.ParseSingleExample(serialized=first, num_sparse=1, **old)))
    for name, shape, dtype in [("age", [], tf.int64), ("x", [3], tf.float32), ("x", [2], tf.int64)]:
        c.fails(tf.io.parse_example(batch, {name: tf.io.FixedLenFeature(shape, dtype)})[name])


@case
def ParseSequenceExample(c):
    first = record(c, {"id": [1], "tags": [b"p", b"q"], "more": [3, 4]}, xy=[[1.0, 2.0], [3.0, 4.0]],
                   steps=[[1], [2, 3]], words=[[b"a"], [b"b", b"c"]])
    batch = tf.stack([first, record(c, {"id": [2]}, xy=[[5.0, 6.0]])])
    context = {"id": tf.io.FixedLenFeature([], tf.int64), "tags": tf.io.VarLenFeature(tf.string),
               "more": tf.io.RaggedFeature(tf.int64)}
    lists = {"xy": tf.io.FixedLenSequenceFeature([2], tf.float32), "words": tf.io.VarLenFeature(tf.string),
             "none": tf.io.FixedLenSequenceFeature([], tf.int64, allow_missing=True),
             "steps": tf.io.RaggedFeature(tf.int64)}
    c.check(tf.io.parse_sequence_example(batch, context, lists),
            tf.io.parse_single_sequence_example(first, context, lists))
    old = dict(feature_list_dense_missing_assumed_empty=["none"], context_sparse_keys=["tags"],
               context_dense_keys=["id"], feature_list_sparse_keys=["words"], feature_list_dense_keys=["xy", "none"],
               context_dense_defaults=[tf.constant(0, tf.int64)], context_sparse_types=[tf.string],
               feature_list_dense_types=[tf.float32, tf.int64], context_dense_shapes=[[]],
               feature_list_sparse_types=[tf.string], feature_list_dense_shapes=[[2], []])
    c.check(list(raw.ParseSingleSequenceExample(serialized=first, debug_name="", **old)),
            list(raw.ParseSequenceExample(serialized=batch, debug_name=tf.zeros([0], tf.string), Ncontext_sparse=1,
                                          Ncontext_dense=1, Nfeature_list_sparse=1, Nfeature_list_dense=2, **old)))
    c.fails(tf.io.parse_sequence_example(batch, {}, {"z": tf.io.FixedLenSequenceFeature([], tf.int64)})[1]["z"])


@case
def DecodeCompressed(c):
    text = b"many words, " * 9000
    for kind, data in [("", b"plain"), ("ZLIB", zlib.compress(text)), ("GZIP", gzip.compress(text, mtime=0) * 2)]:
        result = tf.io.decode_compressed(padded_bytes(c, data), kind)
        c.check(tf.strings.length(result), tf.strings.to_hash_bucket_fast(result, 2**60))
    c.fails(tf.io.decode_compressed(c.feed(b"not compressed"), "GZIP"))


@case
def DecodeJSONExample(c):
    text = '''{"features": {"feature": {"a": {"floatList": {"value": [1.5, 2]}}, "b": {"int64_list": {"value": ["7"]}},
                                        "c": {"bytesList": {"value": ["aGk="]}}}}}'''
    wanted = {name: tf.io.VarLenFeature(dtype) for name, dtype in zip("abc", (tf.float32, tf.int64, tf.string))}
    c.check(tf.io.parse_example(tf.io.decode_json_example(c.feed([text, "{}"])), wanted))
    c.fails(tf.io.decode_json_example(c.feed("{")))


if __name__ == "__main__":
    main()
