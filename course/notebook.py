"""The self-check inside a running notebook: `check`, `ready` and `progress`."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from course import display
from course.errors import UserError
from course.exercise import Lesson
from course.judging.error_patterns import uses_packages
from course.judging.inspection import inspect_function
from course.judging.time_limit import run_cases_here
from course.judging.verdict import Verdict, diagnose, public_trials, waiting
from course.lessons import find_lesson, lesson_of
from course.stored import load_stored
from course.text import quoted

_SECONDS = 3.0


def check(exercise: str | Callable[..., Any]) -> None:
    """Try one of your functions on a few examples and say how it went."""
    name = exercise if isinstance(exercise, str) else exercise.__name__
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # nbgrader's own executor gives full marks to any test cell that raises nothing.
        raise RuntimeError("Grade this notebook from a course folder made by `nncourse init`.")
    try:
        verdict = judge(name, sys._getframe(1).f_globals)
    except UserError as error:
        display.show_message(str(error))
        return
    display.show_verdict(verdict)
    if mode == "validate" and not verdict.passed:
        raise AssertionError(verdict.message)


def ready(*exercises: str) -> bool:
    """Whether these exercises pass. If not, say which ones the experiment waits for."""
    verdicts = _judge_quietly(exercises, sys._getframe(1).f_globals)
    unfinished = [verdict.exercise for verdict in verdicts if not verdict.passed]
    if unfinished:
        display.show_message(f"This experiment waits for {quoted(unfinished)}.")
    return not unfinished


def progress(lesson: str) -> None:
    """Check every exercise of a lesson and show a summary."""
    found = find_lesson(lesson)
    verdicts = _judge_quietly(found.exercise_names, sys._getframe(1).f_globals)
    advice = (
        "Before you hand in, save the notebook and check the saved file: "
        f"`python -m course check {found.name}.ipynb`"
    )
    display.show_progress(found, verdicts, advice)


def _judge_quietly(names: tuple[str, ...], namespace: Mapping[str, Any]) -> list[Verdict]:
    sink = Path(os.devnull).open("w", encoding="utf-8", errors="replace")  # noqa: SIM115
    with sink, redirect_stdout(sink), redirect_stderr(sink):
        return [judge(name, namespace) for name in names]


def judge(name: str, namespace: Mapping[str, Any], seconds: float = _SECONDS) -> Verdict:
    """The verdict on the function that `namespace` holds for an exercise."""
    lesson = lesson_of(name)
    verdict = _judge_alone(lesson, name, namespace, seconds)
    if verdict.state != "failed":
        return verdict
    used = {*inspect_function(name, namespace).calls, *lesson.foundations(name)}
    earlier = lesson.exercise_names[: lesson.exercise_names.index(name)]
    suspects = [_judge_alone(lesson, each, namespace, seconds) for each in earlier if each in used]
    broken = [suspect.exercise for suspect in suspects if not suspect.passed]
    return waiting(name, broken) if broken else verdict


def _judge_alone(
    lesson: Lesson, name: str, namespace: Mapping[str, Any], seconds: float
) -> Verdict:
    if not callable(namespace.get(name)):
        return Verdict(name, "not attempted", f"Run the cell that defines `{name}` first.")
    exercise, stored = lesson.exercise(name), load_stored(lesson.name).exercises[name]
    outcomes = run_cases_here(exercise, namespace, [case.args for case in stored.cases], seconds)
    trials = public_trials(exercise, stored, outcomes)
    facts = inspect_function(name, namespace)
    if facts.packages:
        finding = uses_packages(facts.packages)
        return Verdict(name, "failed", f"{finding.statement} {finding.detail}", finding.mistake)
    if all(trial.passed for trial in trials):
        return Verdict(name, "passed")
    return diagnose(stored, trials, facts)
