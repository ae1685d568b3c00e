"""Stops a runaway loop in this process, on any platform."""

import ctypes
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from course.exercise import Exercise
from course.judging.outcome import STOPPED, TIMEOUT, Outcome, run_case, viewed


class _OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in the loop does not swallow it."""


def run_cases_here(
    exercise: Exercise, namespace: Mapping[str, Any], cases: Sequence[Sequence[Any]], seconds: float
) -> list[Outcome]:
    """The viewed outcome of each case, ending with a timeout if `seconds` pass first."""
    thread = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    alarm = threading.Timer(seconds, interrupt, (thread, ctypes.py_object(_OutOfTime)))
    outcomes: list[Outcome] = []
    try:
        try:
            alarm.start()
            for args in cases:
                outcomes.append(viewed(exercise, run_case(exercise, namespace, args), args))
        finally:
            alarm.cancel()
            alarm.join()
    except _OutOfTime:
        if len(outcomes) < len(cases):
            outcomes.append(Outcome(error=TIMEOUT))
    return outcomes


def was_stopped(outcomes: Sequence[Outcome]) -> bool:
    return any(outcome.error in STOPPED for outcome in outcomes)
