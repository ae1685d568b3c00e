"""Which parts of `reference_impl` a book may show."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import reference_impl
from autograder.reference import with_dependencies
from course.exercise import Lesson
from course.lessons import all_lessons
from course.loading.names import names_bound


@dataclass(frozen=True)
class Part:
    """A top-level statement, with the comments and blank lines above it."""

    source: str
    name: str = ""  # of a function or a class
    summary: str = ""

    @property
    def is_public(self) -> bool:
        return bool(self.name) and not self.name.startswith("_")


@dataclass(frozen=True)
class Module:
    name: str
    summary: str
    parts: list[Part]
    is_whole: bool


def published_modules(lessons: Sequence[Lesson]) -> list[Module]:
    """Everything, for the whole course. Otherwise only the code that these lessons' pages hold.

    Leaving out just the other lessons' exercises would not do: a helper or an entry point
    may spell out the same answer.
    """
    names = [name for each in lessons for name in (*each.given, *each.exercise_names)]
    held = {(each.module, each.name) for each in with_dependencies(names)}
    everything = all(each in lessons for each in all_lessons())
    paths = sorted(Path(reference_impl.__file__).parent.glob("[a-z]*.py"))
    modules = [
        _module(path, None if everything else {name for stem, name in held if stem == path.stem})
        for path in paths
    ]
    order = {lesson.topic: position for position, lesson in enumerate(all_lessons())}
    shown = [module for module in modules if module.parts]
    return sorted(shown, key=lambda module: order.get(module.name, len(order)))


def _module(path: Path, names: set[str] | None) -> Module:
    text = path.read_text(encoding="utf-8")
    tree = ast.parse(text)
    parts = list(_parts(tree, text.split("\n")))
    code = [node for node, _ in parts if not _is_preamble(node)]
    kept = [node for node in code if names is None or names.intersection(names_bound(node))]
    is_whole = kept == code
    shown = [part for node, part in parts if is_whole or node in kept]
    return Module(path.stem, _summary(tree), shown, is_whole)


def _parts(tree: ast.Module, lines: list[str]) -> Iterator[tuple[ast.stmt, Part]]:
    start: int | None = 0
    for node in tree.body:
        source, start = "\n".join(lines[start : node.end_lineno]), node.end_lineno
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node, Part(source, node.name, _summary(node))
        else:
            yield node, Part(source)


def _is_preamble(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr | ast.Import | ast.ImportFrom)


def _summary(node: ast.Module | ast.FunctionDef | ast.ClassDef) -> str:
    return " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())
