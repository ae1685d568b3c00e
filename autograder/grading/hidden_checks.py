"""Collects a lesson's pytest checks once, and runs them again for each answer."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import pytest

from autograder import checks
from autograder.grading.student import Student
from course.exercise import Lesson

SEED = pytest.StashKey[str]()
STUDENT = pytest.StashKey[Student]()

_FOLDER = Path(checks.__file__).parent
# Reports, capturing and the like would cost more than the checks do.
_UNUSED_PLUGINS = """
    cacheprovider stepwise terminal terminalprogress logging warnings faulthandler junitxml doctest
    unittest pastebin unraisableexception threadexception tmpdir legacypath capture debugging
    setuponly setupplan subtests
""".split()  # noqa: SIM905


class BrokenChecksError(RuntimeError):
    """The checks themselves are at fault, so no mark can be given."""


def exercise_of(item: Any) -> str:
    marker = item.get_closest_marker("exercise")
    return marker.args[0] if marker else ""


def checks_file(lesson: Lesson) -> Path:
    return _FOLDER / f"test_{lesson.topic}.py"


def run_checks(
    lesson: Lesson, name: str, student: Student, seed: str, stop_early: bool = False
) -> list[bool]:
    """Whether each of the exercise's tests passed. Only a test that called the answer can."""
    items = _collect(checks_file(lesson))[name]
    if not items:
        raise BrokenChecksError(f"No hidden checks were collected for {name}.")
    stash = items[0].config.stash
    stash[SEED], stash[STUDENT] = seed, student
    passes = []
    try:
        for item in items:
            passes.append(_passes(item, student))
            if stop_early and not passes[-1]:
                break
    finally:
        items[0].session._setupstate.teardown_exact(None)
    return passes


def _passes(item: Any, student: Student) -> bool:
    before = len(student.trials)
    # pytest has no public way to run a test again; these are the steps that its runner takes.
    item._initrequest()
    try:
        item.session._setupstate.teardown_exact(item)
        item.session._setupstate.setup(item)
        item.runtest()
        held = True
    except AssertionError:
        held = False
    except (Exception, pytest.skip.Exception, pytest.fail.Exception) as error:
        raise BrokenChecksError(f"The hidden check {item.name} broke: {error!r}") from error
    trials = student.trials[before:]
    if not trials:
        raise BrokenChecksError(f"The hidden check {item.name} never called the answer.")
    return held and all(trial.passed for trial in trials)


class _CollectionErrors:
    def __init__(self) -> None:
        self.errors: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.errors.append(str(report.longrepr))


@cache
def _collect(path: Path) -> defaultdict[str, list[Any]]:
    if not path.is_file():
        raise BrokenChecksError(f"No hidden checks were collected: {path.name} is missing.")
    folder = str(path.parent)
    args = [str(path), "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
    args += ["--assert=plain", *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS)]
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    with mock.patch.dict(os.environ, settings):
        config = pytest.Config.fromdictargs(
            {"verbose": 0, "tbstyle": "short", "fulltrace": False}, args
        )
    config.stash[SEED] = ""
    config.pluginmanager.register(collection := _CollectionErrors())
    config._do_configure()
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    items = defaultdict(list)
    for item in session.perform_collect():
        items[exercise_of(item)].append(item)
    if collection.errors:
        raise BrokenChecksError(f"{path.name} cannot be collected: {collection.errors[0]}")
    if items[""]:
        raise BrokenChecksError(f"The hidden check {items[''][0].name} names no exercise.")
    return items
