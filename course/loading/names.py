"""Which of the notebook's names a top-level statement reads, binds or may change."""

import ast
from collections.abc import Iterator

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def names_bound(node: ast.AST) -> set[str]:
    """The names that running `node` sets in the scope that it stands in."""
    bound: set[str] = set()
    for each in _same_scope(node):
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound.add(each.name)
        elif isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            bound.add(each.id)
        elif isinstance(each, ast.alias):
            bound.add(each.asname or each.name.partition(".")[0])
    return bound


def names_read(node: ast.AST, annotations: bool = False) -> set[str]:
    """The outer names that `node` reads, now or when a function that it defines is called."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        return {node.target.id} | names_read(node.value, annotations)

    def read_by(nodes: list[ast.AST]) -> set[str]:
        return set().union(*(names_read(each, annotations) for each in nodes))

    skipped = () if annotations else (getattr(node, "annotation", 0), getattr(node, "returns", 0))
    children = [child for child in ast.iter_child_nodes(node) if child not in skipped]
    if isinstance(node, _FUNCTIONS):
        body: list[ast.AST] = [*node.body] if isinstance(node.body, list) else [node.body]
        local = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        local = local.union(*map(names_bound, body)) - _declared_global(body)
        return (read_by(body) - local) | read_by(children[:1] + children[1 + len(body) :])
    if isinstance(node, _COMPREHENSIONS):
        local = set().union(*(names_bound(each.target) for each in node.generators))
        return (read_by(children) - local) | read_by([node.generators[0].iter])
    return read_by(children)


def names_changed(nodes: list[ast.AST], outer: set[str]) -> tuple[set[str], set[str]]:
    """Among all the nodes of a statement that reads the names `outer`, two sets of names.

    It assigns into the first (`a[0] = 1`, `a.b = 1`, `global a`). It calls something on the second
    for the effect alone (`a.append(1)`, `fill(a)`), which may or may not change them.
    """
    assigned: set[str] = set()
    touched: set[str] = set()
    for node in nodes:
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                assigned |= _root(node) & outer
            case ast.Global(names):
                assigned.update(names)
            case ast.Expr(ast.Call(function, args)):
                targets = [function, *args] if isinstance(function, ast.Attribute) else args
                touched.update(*(_root(target) & outer for target in targets))
    return assigned, touched


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _declared_global(nodes: list[ast.AST]) -> set[str]:
    scope = (each for node in nodes for each in _same_scope(node))
    return {name for each in scope if isinstance(each, ast.Global) for name in each.names}


def _same_scope(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if not isinstance(current, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            pending.extend(ast.iter_child_nodes(current))
