"""Graphs in TensorFlow's text format, and files that go past each limit. The benchmark times them too."""
import struct
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable

FLOAT = "type: DT_FLOAT"
STRING = "type: DT_STRING"


def node(name: str, op: str, inputs: Iterable[str] = (), **attrs: str) -> str:
    parts = [f"input: '{source}'" for source in inputs]
    parts += [f"attr {{ key: '{key}' value {{ {value} }} }}" for key, value in attrs.items()]
    return f"node {{ name: '{name}' op: '{op}' {' '.join(parts)} }}\n"


def constant(name: str, dtype: str, values: str, *dims: int) -> str:
    shape = " ".join(f"dim {{ size: {size} }}" for size in dims)
    return node(name, "Const", dtype=f"type: {dtype}",
                value=f"tensor {{ dtype: {dtype} tensor_shape {{ {shape} }} {values} }}")


def text(name: str, value: object) -> str:
    return constant(name, "DT_STRING", f"string_val: '{value}'")


def fill(name: str, *dims: int) -> str:
    return (constant(f"{name}/shape", "DT_INT64", f"int64_val: {list(dims)}", len(dims))
            + constant(f"{name}/value", "DT_FLOAT", "float_val: 1")
            + node(name, "Fill", [f"{name}/shape", f"{name}/value"], T=FLOAT, index_type="type: DT_INT64"))


def function(name: str, callees: list[str], attr: str = "", **attrs: str) -> str:
    """It passes its argument through each callee in turn."""
    body, source = "", "x"
    for index, callee in enumerate(callees):
        body += node(f"c{index}", callee, [source], **attrs).replace("node {", "node_def {", 1)
        source = f"c{index}:y:0"
    return (f"function {{ signature {{ name: '{name}' input_arg {{ name: 'x' {FLOAT} }} {attr} "
            f"output_arg {{ name: 'y' {FLOAT} }} }} {body} ret {{ key: 'y' value: '{source}' }} }}\n")


def calling(functions: Iterable[str], **attrs: str) -> str:
    return (constant("x", "DT_FLOAT", "float_val: 1") + node("y", "f0", ["x"], **attrs)
            + f"library {{ {''.join(functions)} }}")


def nested_calls(depth: int, width: int = 1) -> str:
    return calling(function(f"f{level}", [f"f{level + 1}"] * width * (level + 1 < depth)) for level in range(depth))


def doubling_attribute() -> str:
    twice = "func { name: 'g' " + "".join(f"attr {{ key: '{key}' value {{ placeholder: 'g' }} }}" for key in "ab") + "}"
    return calling([function("f0", ["f0"], "attr { name: 'g' type: 'func' }", g=twice)], g="func { name: 'g' }")


def nested_frames(depth: int) -> str:
    nodes = [constant("n0", "DT_FLOAT", "")]
    for level in range(2 * depth):
        op, attrs = ("Enter", {"frame_name": f"s: 'frame{level}'"}) if level < depth else ("Exit", {})
        nodes.append(node(f"n{level + 1}", op, [f"n{level}"], T=FLOAT, **attrs))
    return "".join(nodes)


def nested_scopes(depth: int) -> str:
    """There is a node at every twentieth level, which keeps the scopes from being merged."""
    names = ["s/" * level + "x" for level in range(0, depth + 1, max(depth // 20, 1))]
    return constant("x", "DT_FLOAT", "") + "".join(
        node(name, "Neg", [source], T=FLOAT) for source, name in zip(names, names[1:]))


def many_outputs() -> str:
    return constant("x", "DT_FLOAT", "") + "".join(
        node(f"u{index}", "Unpack", ["x"], T=FLOAT, num="i: 1000000") for index in range(1000))


def guessed_outputs() -> str:
    return "".join(node(f"c{index + 1}", "Custom", [f"c{index}:16000"]) for index in range(100_000))


def whole_lists() -> str:
    body = node("u", "Unpack", ["x"], T=FLOAT, num="i: 1000000") + node("c", "Custom", ["u:output"] * 10_000)
    return calling([function("f0", []).replace("ret {", body.replace("node {", "node_def {") + "ret {")])


def doubling_string() -> str:
    return text("s0", "x" * 1000) + "".join(
        node(f"s{level + 1}", "Add", [f"s{level}"] * 2, T=STRING) for level in range(40))


def many_tensors() -> str:
    names = [f"t{index}" for index in range(1000)]
    return "".join(fill(name, 50_000_000) for name in names) + node("sum", "AddN", names, T=FLOAT, N="i: 1000")


def png_bomb() -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", 100_000, 100_000, 8, 0, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(bytes(10_000_000))) + chunk(b"IEND"))


def gif_bomb() -> bytes:
    frame = b"," + struct.pack("<HHHHB", 0, 0, 20_000, 20_000, 0) + b"\x02\x02\x44\x01\x00"
    return b"GIF89a" + struct.pack("<HHBBB", 1, 1, 0x80, 0, 0) + bytes(6) + frame * 1000 + b";"


def write_zip_bomb(file: Path) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("x.npy", bytes(10_000_000))


def write_long_file(file: Path) -> None:
    with open(file, "wb") as output:
        output.write(b"\n\x06\n\x01x\x12\x01X")
        output.truncate(3 << 30)


@dataclass
class Excess:
    """Running it fails, with a message that matches `answer`."""
    name: str
    write: Callable[[Path], object]
    answer: str
    is_fed: bool = False
    fills_memory: bool = False

    def words(self, folder: Path) -> list[str]:
        """Writes the files, and gives the arguments that name them."""
        file, graph = folder / "excess", folder / "fed.pbtxt"
        self.write(file)
        graph.write_text(node("x", "Placeholder", dtype=FLOAT) + node("y", "Neg", ["x"], T=FLOAT))
        return [str(graph), "--feed", f"x=@{file}"] if self.is_fed else [str(file)]


def graph_excess(name: str, make: Callable[[], str], answer: str, fills_memory: bool = False) -> Excess:
    return Excess(name, lambda file: file.write_text(make()), answer, fills_memory=fills_memory)


EXCESSES = [
    Excess("a file of 3 GiB", write_long_file, "larger than 2 GiB"),
    Excess("5,000,001 nodes", lambda file: file.write_bytes(b"\n\x06\n\x01x\x12\x01X" * 5_000_001),
           "limit of 5000000|no memory left", fills_memory=True),
    graph_excess("10^9 outputs", many_outputs, "limit of 10000000"),
    graph_excess("10^9 outputs of custom ops", guessed_outputs, "limit of 10000000"),
    graph_excess("10^10 inputs, named as whole lists", whole_lists, "limit of 10000000"),
    graph_excess("messages nested 100,000 deep",
                 lambda: node("x", "NoOp", a="func { attr { value { " * 100_000), "too deep"),
    graph_excess("a Fill of 10^12 elements", lambda: fill("huge", 10**6, 10**6), "(?s)huge.*limit of 8 GB"),
    graph_excess("a constant that claims 10^12 elements",
                 lambda: constant("huge", "DT_FLOAT", "float_val: 1", 10**6, 10**6), "(?s)huge.*limit of 8 GB"),
    graph_excess("an empty tensor of 10^15 rows", lambda: fill("huge", 10**15, 0), "(?s)huge.*limit"),
    graph_excess("a tensor of 1,000 axes", lambda: fill("huge", *[1] * 1000), "(?s)huge.*254"),
    graph_excess("a function that calls itself", lambda: calling([function("f0", ["f0"])]), "calls itself"),
    graph_excess("30 functions that all call each other",
                 lambda: calling(function(f"f{one}", [f"f{other}" for other in range(30)]) for one in range(30)),
                 "limit of 5000000"),
    graph_excess("calls nested 10,000 deep", lambda: nested_calls(10_000), "limit of 100"),
    graph_excess("calls that unfold to 10^30 nodes", lambda: nested_calls(31, 10), "limit of 5000000"),
    graph_excess("an attribute that doubles with each call", doubling_attribute, "limit of 2 MB"),
    graph_excess("loops nested 10,000 deep", lambda: nested_frames(10_000), "limit of 500"),
    graph_excess("200 GB of tensors", many_tensors, "limit of .* MB|no memory left", fills_memory=True),
    graph_excess("a string that doubles 40 times", doubling_string, "(?s)s[0-9]+.*no memory left", fills_memory=True),
    Excess("a PNG of 10^10 pixels", lambda file: file.write_bytes(png_bomb()), "1073741824 values", is_fed=True),
    Excess("a GIF of 1,000 huge frames", lambda file: file.write_bytes(gif_bomb()), "1073741824 values", is_fed=True),
    Excess("a zip bomb", write_zip_bomb, "limit of 1100 times", is_fed=True),
]
