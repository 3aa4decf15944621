"""Replaces break, continue and return with flags, since a graph's branches and loops have one way out."""
from __future__ import annotations

import ast

from .syntax import blocks_of, bound_names, expression, own_nodes, template

RESULT = "retval_"
_RETURNED = "do_return_"
_LOOPS = (ast.While, ast.For)


def stop_flags(loop: ast.AST) -> list[str]:
    """The variables that end a lowered loop early."""
    return vars(loop).setdefault("stop_flags", [])


def lower_jumps(function: ast.FunctionDef) -> None:
    _lower_loops(function)
    nested = [node for node in function.body if not isinstance(node, ast.Return)]
    if not _holds(nested, ast.Return):
        return
    body = _with_returns_last(function.body)
    if not _always_returns(body):
        body += template("return None", body[-1])
    function.body = template(f"{_RETURNED} = False\nBODY\nreturn {RESULT}", function,
                             BODY=_flagged(body, ast.Return, _RETURNED))


def _holds(statements: list[ast.stmt], jump: type) -> bool:
    closed = () if jump is ast.Return else _LOOPS
    return any(isinstance(node, jump) for node in own_nodes(statements, closed))


def _always_returns(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    return isinstance(last, (ast.Return, ast.Raise)) or (isinstance(last, ast.With) and _always_returns(last.body))


def _with_returns_last(block: list[ast.stmt]) -> list[ast.stmt]:
    """What follows a branch that returns moves into the other branch, which spares a second If in the graph."""
    for position, statement in enumerate(block):
        if isinstance(statement, ast.If):
            rest = block[position + 1:]
            then_returns, else_returns = _always_returns(statement.body), _always_returns(statement.orelse)
            statement.body = _with_returns_last(statement.body + (rest if else_returns and not then_returns else []))
            statement.orelse = _with_returns_last(statement.orelse + (rest if then_returns else []))
            if then_returns or else_returns:
                return block[:position + 1]
    return block


def _flagged(block: list[ast.stmt], jump: type, flag: str) -> list[ast.stmt]:
    """The block with each jump of that kind setting the flag, and what follows it guarded."""
    for position, statement in enumerate(block):
        if isinstance(statement, ast.Return) and jump is ast.Return:
            value = statement.value or expression("None", statement)
            return block[:position] + template(f"{RESULT} = VALUE\n{flag} = True", statement, VALUE=value)
        if isinstance(statement, jump):
            return block[:position] + template(f"{flag} = True", statement)
        if _holds([statement], jump):
            for holder, field in blocks_of(statement):
                setattr(holder, field, _flagged(getattr(holder, field), jump, flag))
            if isinstance(statement, _LOOPS):
                stop_flags(statement).append(flag)
            return block[:position + 1] + _unless(flag, _flagged(block[position + 1:], jump, flag))
    return block


def _unless(flag: str, block: list[ast.stmt]) -> list[ast.stmt]:
    return template(f"if {flag}:\n pass\nelse:\n BLOCK", block[0], BLOCK=block) if block else []


def _lower_loops(parent: ast.AST) -> None:
    for holder, field in [(parent, "body")] if isinstance(parent, ast.FunctionDef) else blocks_of(parent):
        lowered: list[ast.stmt] = []
        for statement in getattr(holder, field):
            if not isinstance(statement, ast.FunctionDef):
                _lower_loops(statement)
            lowered += _lowered_loop(statement) if isinstance(statement, _LOOPS) else [statement]
        setattr(holder, field, lowered)


def _lowered_loop(loop: ast.While | ast.For) -> list[ast.stmt]:
    taken = bound_names([loop])
    skipped, broken = (next(name for n in range(len(taken) + 1) if (name := f"{word}_{n or ''}") not in taken)
                       for word in ("continue", "break"))
    if _holds(loop.body, ast.Continue):
        loop.body = template(f"{skipped} = False", loop) + _flagged(loop.body, ast.Continue, skipped)
    afterwards, loop.orelse = loop.orelse, []
    if not _holds(loop.body, ast.Break):
        return [loop, *afterwards]
    loop.body = _flagged(loop.body, ast.Break, broken)
    stop_flags(loop).append(broken)
    return [*template(f"{broken} = False", loop), loop, *_unless(broken, afterwards)]
