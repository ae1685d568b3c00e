"""Runs a lesson's pytest checks once, to learn the cases on which they judge an answer.

A check sees an answer only through `student.agrees`, and every student gets the same seed. So one
run, against the reference, records all that the check would do with anyone's.
"""

import copy
import os
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import pytest

from autograder.answers import expected_result
from autograder.locations import CHECKS
from course.exercise import Case, Lesson
from course.lessons import lesson_of

SEED = pytest.StashKey[str]()
RECORDER = pytest.StashKey["Recorder"]()

# These would print, write files or change this process for good.
_UNUSED_PLUGINS = """
    cacheprovider stepwise terminal terminalprogress logging warnings faulthandler junitxml doctest
    unittest pastebin unraisableexception threadexception tmpdir legacypath capture debugging
    setuponly setupplan subtests
""".split()  # noqa: SIM905


class BrokenChecksError(RuntimeError):
    """The checks themselves are at fault, so no mark can be given."""


class HiddenCase(NamedTuple):
    case: Case
    expected: Any


Check = list[HiddenCase]  # one pytest test: an answer passes it by agreeing on every case


def exercise_of(item: Any) -> str:
    marker = item.get_closest_marker("exercise")
    return marker.args[0] if marker else ""


def checks_file(lesson: Lesson) -> Path:
    return CHECKS / f"test_{lesson.topic}.py"


def hidden_checks(lesson: Lesson, name: str, seed: str) -> list[Check]:
    if found := _record(checks_file(lesson), seed).get(name):
        return found
    raise BrokenChecksError(f"No hidden checks were collected for {name}.")


class Recorder:
    """A pytest plugin that also stands in for the student, as one who is always right."""

    def __init__(self, seed: str) -> None:
        self.checks: defaultdict[str, list[Check]] = defaultdict(list)
        self.faults: list[str] = []
        self._seed, self._exercise = seed, ""

    def agrees(self, *args: Any) -> bool:
        exercise = lesson_of(self._exercise).exercise(self._exercise)
        case = Case("a hidden case", *copy.deepcopy(args))
        self.checks[self._exercise][-1].append(HiddenCase(case, expected_result(exercise, args)))
        return True

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[SEED], config.stash[RECORDER] = self._seed, self
        vars(config.option).update(verbose=0, tbstyle="line", fulltrace=False)  # the terminal's

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.faults.append(f"{report.nodeid} cannot be collected: {report.longrepr}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._exercise = exercise_of(item)
        self.checks[self._exercise].append([])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.excinfo is not None:
            self.faults.append(f"The hidden check {item.name} broke: {call.excinfo.value!r}")
        elif call.when == "call" and not self.checks[self._exercise][-1]:
            self.faults.append(f"The hidden check {item.name} never called the answer.")


@lru_cache(maxsize=32)
def _record(path: Path, seed: str) -> dict[str, list[Check]]:
    if not path.is_file():
        raise BrokenChecksError(f"No hidden checks were collected: {path.name} is missing.")
    folder, recorder = str(path.parent), Recorder(seed)
    args = [str(path), "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
    args += ["--assert=plain", *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS)]
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    with mock.patch.dict(os.environ, settings):
        status = pytest.main(args, plugins=[recorder])
    if status == pytest.ExitCode.INTERRUPTED and not recorder.faults:
        raise KeyboardInterrupt
    if recorder.faults or status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        raise BrokenChecksError([*recorder.faults, f"pytest ended with {status!r}."][0])
    return dict(recorder.checks)
