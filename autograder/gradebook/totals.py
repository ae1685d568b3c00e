"""Final marks: the gradebook's raw scores, with the policy as it stands today."""

from dataclasses import dataclass
from datetime import datetime

from autograder.gradebook._database import (
    Assignment,
    Entry,
    Grade,
    Gradebook,
    open_gradebook,
    stored_time,
)
from autograder.gradebook._notebook import released_notebook
from autograder.gradebook.folder import GRADEBOOK_FILE, SETTINGS_FILE, CourseFolder
from autograder.gradebook.policy import Lateness, Policy
from autograder.grading.results import Submission
from autograder.lms.marks import Mark, without_a_mark
from course.text import listed


@dataclass(frozen=True, slots=True)
class Item:
    """An exercise or a written answer, in the points that the policy gives it."""

    name: str
    earned: float | None  # None until somebody marks it
    possible: float
    by_hand: bool
    stale: bool  # marked by hand before the answer changed
    comment: str


@dataclass(frozen=True, slots=True)
class Total:
    """One student's standing in one lesson. It has no items unless the hand-in was graded."""

    verdict: Submission
    items: list[Item]
    lateness: Lateness
    setback: str

    @property
    def raw(self) -> float:
        return round(sum(item.earned or 0 for item in self.items), 6)

    @property
    def penalty(self) -> float:
        return round(self.raw * self.lateness.share_lost, 6)

    @property
    def earned(self) -> float:
        return round(self.raw - self.penalty, 6)

    @property
    def possible(self) -> float:
        return round(sum(item.possible for item in self.items), 6)

    @property
    def unmarked(self) -> list[str]:
        return [item.name for item in self.items if item.earned is None and item.possible]

    @property
    def cautions(self) -> list[str]:
        stale = [item.name for item in self.items if item.stale and item.possible]
        changed = f"{listed(stale)} changed after being marked by hand; the mark is kept."
        return [changed] * bool(stale) + [self.setback] * bool(self.setback)

    def as_mark(self) -> Mark:
        if not self.items:
            return without_a_mark(self.verdict)
        return Mark(
            self.verdict.student,
            self.earned,
            self.possible,
            unmarked=tuple(self.unmarked),
            lateness=self.lateness.reason,
            cautions=tuple(self.cautions),
            needs_review=self.verdict.needs_review,
        )


@dataclass(frozen=True)
class LessonTotals:
    totals: dict[str, Total]  # by gradebook id
    warnings: list[str]


def marked_lessons(course: CourseFolder) -> list[str]:
    with open_gradebook(course.root / GRADEBOOK_FILE) as book:
        return book.marked_lessons()


def apply_policy(course: CourseFolder, lesson: str) -> LessonTotals:
    """Work out a lesson's marks, and update the gradebook's own due date and penalties."""
    policy = course.policy
    with open_gradebook(course.root / GRADEBOOK_FILE) as book, book.transaction():
        assignment = book.add_lesson(lesson, released_notebook(lesson))
        warnings = _set_due_date(book, lesson, policy.due.get(lesson))
        totals = {}
        for student_id, entry in book.entries(assignment).items():
            totals[student_id] = total = _total(entry, assignment, policy)
            book.run(
                "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
                [_unweighted(entry) * total.lateness.share_lost, entry.notebook_id],
            )
        warnings += _extensions_made_elsewhere(book, assignment)
    return LessonTotals(totals, warnings + _idle_settings(policy, lesson, list(totals.values())))


def _total(entry: Entry, assignment: Assignment, policy: Policy) -> Total:
    verdict, lesson = entry.verdict, assignment.lesson
    weights = policy.points.get(lesson, {})
    items = []
    for name, usual in assignment.max_scores.items() if verdict.status == "graded" else ():
        grade = entry.grades.get(name, Grade(None, None, None, True))
        possible, score = weights.get(name, usual), _score(grade)
        earned = score * possible / usual if score and usual else score
        by_hand = grade.manual_score is not None
        stale = by_hand and bool(grade.needs_manual_grade)
        comment = entry.comments.get(name) or entry.comments.get(f"answer-{name}", "")
        items.append(Item(name, earned, possible, by_hand, stale, comment))
    lateness = policy.lateness(lesson, verdict.student, verdict.submitted_at, verdict.late)
    return Total(verdict, items, lateness, entry.setback)


def _score(grade: Grade) -> float | None:
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if score is None else score + (grade.extra_credit or 0)


def _unweighted(entry: Entry) -> float:
    return sum(_score(grade) or 0 for grade in entry.grades.values())


def _set_due_date(book: Gradebook, lesson: str, due: datetime | None) -> list[str]:
    """Copy the date in, unless somebody has set another there: they must hear that it is idle."""
    query = "SELECT a.duedate, l.duedate FROM assignment a JOIN nncourse_lesson l USING (name)"
    shown, copied = book.run(f"{query} WHERE name = ?", [lesson]).fetchone()
    wanted = stored_time(due)
    if wanted == copied and shown and shown[:16] != (wanted or "")[:16]:
        return [
            f"The due date that was set in nbgrader for {lesson} ({shown[:16]} UTC) is NOT used. "
            f"Put it under [due] in {SETTINGS_FILE}."
        ]
    for table in ("assignment", "nncourse_lesson"):
        book.run(f"UPDATE {table} SET duedate = ? WHERE name = ?", [wanted, lesson])
    return []


def _extensions_made_elsewhere(book: Gradebook, assignment: Assignment) -> list[str]:
    query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = ? AND extension"
    return [
        f"The extension that was granted to {student} in nbgrader is NOT used. "
        f"Put it under [extensions.{assignment.lesson}] in {SETTINGS_FILE}."
        for (student,) in book.run(f"{query} IS NOT NULL", [assignment.id])
    ]


def _idle_settings(policy: Policy, lesson: str, totals: list[Total]) -> list[str]:
    """Settings that have no effect, which may be a slip."""
    students = {total.verdict.student.casefold() for total in totals}
    warnings = [
        f"[{name}.{lesson}] names {student}, who has no hand-in yet. Is the id right?"
        for name, table in (("extensions", policy.extensions), ("days_late", policy.days_late))
        for student in table.get(lesson, ())
        if totals and student not in students
    ]
    timed = any(total.verdict.submitted_at for total in totals)
    if policy.percent_per_day and timed and lesson not in policy.due:
        warnings.append(f"{lesson} has no date under [due], so nobody is late by the clock.")
    return warnings
