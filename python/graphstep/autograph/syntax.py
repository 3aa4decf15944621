"""Small questions about syntax trees, and ways to make them."""
from __future__ import annotations

import ast
from typing import Any, Iterable, Iterator

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def own_nodes(roots: Iterable[ast.AST], closed: tuple[type, ...] = ()) -> Iterator[ast.AST]:
    """Every node, without looking into nested functions or nodes of the `closed` types."""
    pending = list(roots)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, SCOPES + closed):
            pending.extend(ast.iter_child_nodes(node))


def read_names(*roots: ast.AST) -> set[str]:
    names = set()
    for node in (node for root in roots for node in ast.walk(root)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
    return names


def bound_names(roots: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in own_nodes(roots, _COMPREHENSIONS):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return names


def template(text: str, at: ast.AST, **parts: Any) -> list[ast.stmt]:
    """Statements from `text`, on the line of `at`. A name in `parts` stands for that expression or those statements."""
    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return parts.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> Any:
            part = parts.get(node.value.id) if isinstance(node.value, ast.Name) else None
            return (part or ast.copy_location(ast.Pass(), at)) if isinstance(part, list) else self.generic_visit(node)

    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
        node.end_lineno, node.end_col_offset = at.lineno, at.col_offset
    return list(Filler().visit(tree).body)


def expression(text: str, at: ast.AST, **parts: Any) -> ast.expr:
    statement, = template(text, at, **parts)
    assert isinstance(statement, ast.Expr)
    return statement.value


def blocks_of(statement: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """The lists of statements directly inside one, each as a node and the name of its field."""
    if isinstance(statement, SCOPES):
        return
    for holder in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            if getattr(holder, field, None):
                yield holder, field
