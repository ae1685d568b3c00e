"""What a hidden check sees of a student's answer."""

from collections.abc import Callable
from typing import Any

from autograder.answers import expected_result
from course.exercise import Case, Exercise
from course.judging.compare import Trial
from course.judging.outcome import Outcome


class Student:
    """One answer to one exercise. The `student` fixture of the hidden checks."""

    def __init__(self, exercise: Exercise, call: Callable[[Case], Outcome]) -> None:
        self.trials: list[Trial] = []
        self._exercise = exercise
        self._call = call

    def agrees(self, *args: Any) -> bool:
        """Whether the answer returns what the reference does, and leaves its arguments alone."""
        case, expected = Case("a hidden case", *args), expected_result(self._exercise, args)
        self.trials.append(Trial(self._exercise, case, self._call(case), expected))
        return self.trials[-1].passed
