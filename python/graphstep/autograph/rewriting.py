"""Rewrites a function so that its branches, loops and calls go through the runtime, which it knows as `ag__`."""
from __future__ import annotations

import ast
from typing import Any

from .jumps import lower_jumps, stop_flags
from .liveness import Liveness
from .syntax import bound_names, expression, own_nodes, template


class Rewriter(ast.NodeTransformer):
    """One for each function. The blocks of its statements become inner functions that share its variables."""

    def __init__(self, function: ast.FunctionDef | ast.Lambda) -> None:
        self._function = function
        self._count = 0

    def rewritten(self) -> ast.FunctionDef | ast.Lambda:
        function = self._function
        if isinstance(function, ast.Lambda):
            function.body = self.visit(function.body)
        elif not any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in own_nodes(function.body)):
            self._rewrite_body(function)
        return function

    def _rewrite_body(self, function: ast.FunctionDef) -> None:
        lower_jumps(function)
        self._liveness = Liveness(function)
        nodes = list(own_nodes(function.body))
        self._globals = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        outer = {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        # An annotation makes a name local without giving it a value.
        local = "".join(f"{name}: object\n" for name in bound_names(function.body) - self._globals - outer)
        header = self._declarations(self._globals | outer, "") + local
        function.body = template(header + "BODY", function, BODY=self._block(function.body))

    def _declarations(self, names: set[str], indent: str = " ") -> str:
        return "".join(f"{indent}{'global' if name in self._globals else 'nonlocal'} {name}\n" for name in names)

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        module = ast.Module(block, [])
        self.generic_visit(module)
        return module.body

    def _state(self, statement: ast.If | ast.While | ast.For) -> tuple[int, str, str]:
        """A number for the statement, declarations for its inner functions, and the text of its State."""
        self._count += 1
        bound = bound_names([statement])
        carried = sorted(bound & self._liveness.needed_from(statement) - self._globals)
        members = {text for node in own_nodes([statement]) if (text := _member(node, bound))}
        members |= {f"ag__.Member(lambda: globals(), lambda: {name!r})" for name in bound & self._globals}
        state = f"ag__.State(lambda: [{', '.join(carried)}], [{', '.join(sorted(members))}])"
        return self._count, self._declarations(bound), state

    def visit_If(self, node: ast.If) -> Any:
        n, declared, state = self._state(node)
        return template(f"def then_{n}():\n{declared} THEN\ndef else_{n}():\n{declared} ELSE\n"
                        f"ag__.if_statement(TEST, then_{n}, else_{n}, {state})", node,
                        TEST=self.visit(node.test), THEN=self._block(node.body), ELSE=self._block(node.orelse))

    def visit_While(self, node: ast.While) -> Any:
        n, declared, state = self._state(node)
        return template(f"def test_{n}():\n{declared} return TEST\ndef body_{n}():\n{declared} BODY\n"
                        f"ag__.while_statement(test_{n}, body_{n}, {_stops(node)}, {state})", node,
                        TEST=self.visit(node.test), BODY=self._block(node.body))

    def visit_For(self, node: ast.For) -> Any:
        n, declared, state = self._state(node)
        return template(f"def body_{n}(item__):\n{declared} TARGET = item__\n BODY\n"
                        f"ag__.for_statement(ITEMS, body_{n}, {_stops(node)}, {state})", node,
                        TARGET=node.target, ITEMS=self.visit(node.iter), BODY=self._block(node.body))

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> Any:
        return ast.copy_location(ast.Pass(), node)

    visit_Nonlocal = visit_Global

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        # Python refuses to annotate a nonlocal name.
        return template("TARGET = VALUE" if node.value else "pass", node, TARGET=node.target,
                        VALUE=node.value and self.visit(node.value))

    def visit_Assert(self, node: ast.Assert) -> Any:
        return template("ag__.assertion(TEST, lambda: MESSAGE)", node, TEST=self.visit(node.test),
                        MESSAGE=node.msg or expression("''", node))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> Any:
        return Rewriter(node).rewritten() if isinstance(node, ast.FunctionDef) else node

    visit_ClassDef = visit_FunctionDef

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        return expression("ag__.choice(TEST, lambda: THEN, lambda: ELSE)", node, TEST=self.visit(node.test),
                          THEN=self.visit(node.body), ELSE=self.visit(node.orelse))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        *firsts, result = map(self.visit, node.values)
        helper = "both" if isinstance(node.op, ast.And) else "either"
        for first in reversed(firsts):
            result = expression(f"ag__.{helper}(FIRST, lambda: SECOND)", node, FIRST=first, SECOND=result)
        return result

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        return expression("ag__.negation(VALUE)", node, VALUE=node.operand) if isinstance(node.op, ast.Not) else node

    def visit_Compare(self, node: ast.Compare) -> Any:
        inner = node.comparators[:-1]
        if not inner or any(isinstance(part, ast.Call) for value in inner for part in ast.walk(value)):
            return self.generic_visit(node)
        pairs = [ast.copy_location(ast.Compare(left, [op], [right]), node)
                 for left, op, right in zip([node.left, *inner], node.ops, node.comparators)]
        return self.visit(ast.copy_location(ast.BoolOp(ast.And(), pairs), node))

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        parameters = self._function.args.posonlyargs + self._function.args.args
        if isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args and parameters:
            return expression(f"super(__class__, {parameters[0].arg})", node)
        node.func = expression("ag__.callee(FUNCTION)", node, FUNCTION=node.func)
        return node


def _stops(loop: ast.AST) -> str:
    return f"lambda: [{', '.join(stop_flags(loop))}]"


def _is_fixed(node: ast.AST, bound: set[str]) -> bool:
    """A constant, or a path of attributes and items that means one object throughout the statement."""
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return _is_fixed(node.value, bound) and (isinstance(node, ast.Attribute) or _is_fixed(node.slice, bound))
    return isinstance(node, ast.Constant) or isinstance(node, ast.Name) and node.id not in bound


def _member(node: ast.AST, bound: set[str]) -> str | None:
    """For an assignment to an attribute or an item: the text of a Member."""
    if not isinstance(node, (ast.Attribute, ast.Subscript)) or not isinstance(node.ctx, ast.Store) or \
            not _is_fixed(node, bound):
        return None
    if isinstance(node, ast.Attribute):
        return f"ag__.Member(lambda: vars({ast.unparse(node.value)}), lambda: {node.attr!r})"
    return f"ag__.Member(lambda: {ast.unparse(node.value)}, lambda: {ast.unparse(node.slice)})"
