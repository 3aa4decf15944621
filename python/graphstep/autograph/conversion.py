"""Makes the rewritten twin of a user's function, with the same globals, closure and line numbers."""
from __future__ import annotations

import ast
import copy
import functools
import linecache
import sys
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Callable

from ..core.exports import export
from .rewriting import Rewriter
from .syntax import template

_RUNTIME = "ag__"


@export("autograph.experimental.do_not_convert")
def do_not_convert(func: Any = None) -> Any:
    if func is None:
        return do_not_convert
    func.is_unconverted = True
    return func


def converted(function: Callable[..., Any], runtime: ModuleType) -> Callable[..., Any]:
    """The function itself where it is not the user's, or has no source."""
    if isinstance(function, MethodType):
        return MethodType(converted(function.__func__, runtime), function.__self__)
    if isinstance(function, functools.partial):
        return functools.partial(converted(function.func, runtime), *function.args, **function.keywords)
    if not isinstance(function, FunctionType):
        call = getattr(type(function), "__call__", None)
        if isinstance(call, FunctionType):
            return MethodType(converted(call, runtime), function)
        return function
    original = function.__code__
    code = None if hasattr(function, "is_unconverted") else _rewritten_code(original, original.co_filename)
    if code is None:
        return function
    cells = dict(zip(original.co_freevars, function.__closure__ or ()), **{_RUNTIME: CellType(runtime)})
    twin = FunctionType(code, function.__globals__, function.__name__, function.__defaults__,
                        tuple(cells[name] for name in code.co_freevars))
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def is_library_file(file: str) -> bool:
    ours = __file__.rpartition("/graphstep/")[0]
    return file.startswith((ours + "/", sys.base_prefix + "/lib/", "<frozen")) or "-packages/" in file


@functools.cache
def _definitions(file: str) -> list[ast.FunctionDef | ast.Lambda]:
    tree = ast.parse("".join(linecache.getlines(file)))
    return [node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.Lambda))]


def _defines(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name and [*node.decorator_list, node][0].lineno == code.co_firstlineno
    # A line may hold several lambdas.
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    places = [(line, column) for line, _, column, end_column in code.co_positions() if end_column]
    return code.co_name == "<lambda>" and node.lineno == code.co_firstlineno and \
        all(start <= place <= end for place in places)


def _rewritten_definition(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    # Of nested lambdas that fit, the innermost comes last.
    found = next((node for node in reversed(_definitions(code.co_filename)) if _defines(node, code)), None)
    return found and Rewriter(copy.deepcopy(found)).rewritten()


def rewritten_source(code: CodeType) -> str:
    definition = _rewritten_definition(code)
    if definition is None:
        raise ValueError(f"The source of {code.co_name} cannot be found.")
    return ast.unparse(ast.fix_missing_locations(definition))


@functools.cache
def _rewritten_code(code: CodeType, file: str) -> CodeType | None:
    if _RUNTIME in code.co_freevars or is_library_file(file):
        return None
    definition = _rewritten_definition(code)
    if definition is None:
        return None
    definition.args.defaults = []
    definition.args.kw_defaults = [None] * len(definition.args.kwonlyargs)
    inner: Any = definition
    if isinstance(definition, ast.FunctionDef):
        # Under its own name it would hide the global that a recursive call means.
        definition.name, definition.decorator_list, inner = "converted__", [], [definition]
    factory = template(f"def factory({', '.join([_RUNTIME, *code.co_freevars])}):\n INNER", definition, INNER=inner)
    compiled = compile(ast.Module(factory, []), file, "exec", dont_inherit=True)
    return _inner_code(_inner_code(compiled)).replace(co_name=code.co_name)


def _inner_code(code: CodeType) -> CodeType:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]
