"""Imports point one way."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
POSIX_ONLY = {"fcntl", "pwd", "grp", "termios", "pty", "signal", "select"}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield node.module


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("reference_impl", {"numpy"}),
        ("course", {"numpy", "matplotlib", "cycler", "IPython", "ipywidgets"}),
    ],
)
def test_the_inner_packages_stand_alone(folder, allowed):
    packages = {name.partition(".")[0] for name in imports(folder)}
    assert packages - sys.stdlib_module_names - allowed == {folder}
    assert not packages & POSIX_ONLY


def test_the_sandbox_never_imports_the_checks_or_known_answers():
    ours = {name for name in imports("autograder/sandbox") if name.startswith("autograder.")}
    assert ours
    assert all(name.startswith("autograder.sandbox") for name in ours)
