"""From a class's hand-ins to a verdict on each, grading only what has not been graded before."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from autograder.grading.cache import VerdictCache
from autograder.grading.pools import Job, Pool
from autograder.grading.results import Submission
from autograder.lms.hand_ins import HandIn
from course.errors import UserError
from course.lessons import all_lessons
from course.text import printable


def grade_hand_ins(
    hand_ins: Sequence[HandIn],
    pool: Pool,
    cache: VerdictCache,
    advance: Callable[[], None] = lambda: None,
) -> tuple[list[Submission], int]:
    """A submission for each hand-in, in order, and how many files had to be graded afresh."""
    done: dict[int, Submission] = {}
    awaited: defaultdict[str, list[int]] = defaultdict(list)  # identical files are graded once

    def finish(position: int, verdict: Submission) -> None:
        done[position] = _attributed(verdict, hand_ins[position])
        advance()

    def jobs() -> Iterator[Job]:
        for position, hand_in in enumerate(hand_ins):
            try:
                content = hand_in.read()
            except UserError as error:
                finish(
                    position,
                    Submission("", None, None, "unreadable", notes=[printable(str(error))]),
                )
                continue
            key = cache.key(content)
            if (verdict := cache.get(key)) is not None:
                finish(position, verdict)
                continue
            awaited[key].append(position)
            if len(awaited[key]) == 1:
                yield key, content

    fresh = 0
    for key, verdict in pool.grade_all(jobs()):
        cache.put(key, verdict)
        fresh += 1
        for position in awaited.pop(key):
            finish(position, verdict)
    return [done[position] for position in range(len(hand_ins))], fresh


def _attributed(verdict: Submission, hand_in: HandIn) -> Submission:
    known = hand_in.lesson_hint in {lesson.name for lesson in all_lessons()}
    expected = hand_in.lesson_hint if known else None
    misplaced = bool(expected and verdict.lesson and expected != verdict.lesson)
    notes = [f"It was handed in for {expected}, but it is {verdict.lesson}."] * misplaced
    return replace(
        verdict,
        student=hand_in.student,
        file=hand_in.file,
        lesson=verdict.lesson or expected,
        notes=[*hand_in.notes, *notes, *verdict.notes],
        needs_review=verdict.needs_review or misplaced,
        name=hand_in.name,
        submitted_at=hand_in.submitted_at,
        late=hand_in.late,
        attempt=hand_in.attempt,
    )
