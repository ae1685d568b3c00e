"""What a hidden check sees of a student's answer."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.answers import expected_result
from course.exercise import Case, Exercise
from course.judging.compare import Trial
from course.judging.outcome import Outcome, viewed


class Student:
    """One answer to one exercise. The `student` fixture of the hidden checks."""

    def __init__(self, exercise: Exercise, call: Callable[[Sequence[Any]], Outcome]) -> None:
        self.trials: list[Trial] = []
        self._exercise = exercise
        self._call = call

    def agrees(self, *args: Any) -> bool:
        """Whether the answer returns what the reference does, and leaves its arguments alone."""
        expected = expected_result(self._exercise, args)
        outcome = viewed(self._exercise, self._call(args), args)
        self.trials.append(Trial(self._exercise, Case("a hidden case", *args), outcome, expected))
        return self.trials[-1].passed
