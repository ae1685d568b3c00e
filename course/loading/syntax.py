"""Parses a cell as IPython would, into plain Python."""

import ast
import re
import warnings
from functools import cache
from typing import Any

# Magics that do nothing to their code but run it.
_RUNS_ITS_CELL = {"time", "timeit", "capture", "prun", "debug", "memit"}
# IPython's translation reads the whole cell again for each special line.
_SPECIAL = re.compile(r"^[ \t]*[%!?,;/]|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
_MAX_TRANSLATION_WORK = 400_000

PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError)


def is_python(source: str) -> bool:
    try:
        _parse(source)
    except PARSE_ERRORS:
        return False
    return True


def parse(source: str) -> list[ast.stmt]:
    """The cell's statements. Raises one of PARSE_ERRORS where Jupyter would refuse the cell."""
    try:
        tree = _parse(source)
    except SyntaxError:
        source = _translate(source)
        tree = _parse(source)
    return (_InlineMagics().visit(tree) if "get_ipython" in source else tree).body


def translation_work(source: str) -> int:
    """Roughly what translating the cell would cost, in characters read."""
    return len(source) * min(500, 1 + len(_SPECIAL.findall(source)))


def ipython_call(node: ast.AST | None) -> tuple[str, list[Any]]:
    """The method and constant arguments of `get_ipython().method(...)`, or ("", [])."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args):
            return method, [arg.value for arg in args if isinstance(arg, ast.Constant)]
    return "", []


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def _translate(source: str) -> str:
    if translation_work(source) > _MAX_TRANSLATION_WORK:
        return _SPECIAL.sub(_silence_line, source)
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops them
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return "\n" * blank_lines + _transformer().transform_cell(source)
    except Exception:  # its tokenizer fails in many ways; Python's parser then gives the cause
        return source


def _silence_line(found: re.Match[str]) -> str:
    """The cheap way with a huge cell: a line that starts as a magic becomes `pass`."""
    indent, mark = found[0][:-1], found[0][-1]
    return f"{indent}pass #" if mark in "%!" and not indent.strip() else found[0]


@cache
def _transformer() -> Any:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    return TransformerManager()


class _InlineMagics(ast.NodeTransformer):
    """Replaces a magic that runs code by that code."""

    def visit_Expr(self, node: ast.Expr) -> Any:
        match ipython_call(node.value):
            case "run_cell_magic", [name, _, str(cell)] if name in _RUNS_ITS_CELL:
                # One magic may wrap another, but each level costs a whole translation.
                inner = re.sub(r"\A(?:\s*%%(?:time|capture).*\n)+", "", cell)
                return [ast.increment_lineno(each, node.lineno) for each in parse(inner)] or node
            case "run_line_magic", ["time", str(line)] if is_python(line):
                return [ast.copy_location(each, node) for each in _parse(line).body] or node
            case "run_line_magic", ["pylab", _]:
                return _parse("from numpy import *").body
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        match ipython_call(node):
            case "run_line_magic", ["time", str(line)] if is_python(line):
                match _parse(line).body:
                    case [ast.Expr(value)]:
                        return value
        return self.generic_visit(node)
