"""Finds the variables whose values a branch or loop must hand on. Jumps have been lowered by now."""
from __future__ import annotations

import ast

from .jumps import stop_flags
from .syntax import SCOPES, blocks_of, bound_names, own_nodes, read_names


class Liveness:
    def __init__(self, function: ast.FunctionDef) -> None:
        self._live: dict[ast.AST, set[str]] = {}
        nodes = list(own_nodes(function.body))
        self._always = read_names(*(node for node in nodes if isinstance(node, SCOPES)))
        self._always.update(name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names)
        self._before_block(function.body, set())

    def needed_from(self, statement: ast.AST) -> set[str]:
        """What may be read after an `if`, or after any iteration of a loop."""
        return self._live[statement] | self._always

    def _before_block(self, block: list[ast.stmt], live: set[str]) -> set[str]:
        for statement in reversed(block):
            live = self._before(statement, live)
        return live

    def _before(self, statement: ast.stmt, live: set[str]) -> set[str]:
        if isinstance(statement, ast.If):
            self._live[statement] = live
            branches = self._before_block(statement.body, live) | self._before_block(statement.orelse, live)
            return branches | read_names(statement.test)
        if isinstance(statement, ast.While):
            return self._before_loop(statement, live | read_names(statement.test), set())
        if isinstance(statement, ast.For):
            return self._before_loop(statement, live, bound_names([statement.target])) | read_names(statement.iter)
        if isinstance(statement, ast.With):
            targets = bound_names([item.optional_vars for item in statement.items if item.optional_vars])
            return self._before_block(statement.body, live) - targets | read_names(*statement.items)
        blocks = list(blocks_of(statement))
        for holder, field in blocks:
            self._before_block(getattr(holder, field), live | read_names(statement))
        return (live if blocks else live - bound_names([statement])) | read_names(statement)

    def _before_loop(self, loop: ast.While | ast.For, live: set[str], targets: set[str]) -> set[str]:
        live = live | set(stop_flags(loop))
        live |= self._before_block(loop.body, live) - targets
        self._before_block(loop.body, live)
        self._live[loop] = live
        return live
