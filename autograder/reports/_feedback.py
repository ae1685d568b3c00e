"""One page for each student."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.files import write_atomically
from autograder.grading.results import Submission
from autograder.reports._pages import render

if TYPE_CHECKING:
    from autograder.gradebook.totals import Total

_FOLDER = "feedback"
_SIGNATURE = b'<meta name="generator" content="nncourse">'


def feedback_page(submission: Submission, title: str, final: "Total | None" = None) -> str:
    """A self-contained page. It names the file, but not the folder that the instructor used.

    With `final` it shows the gradebook's marks, comments and penalty, not the automatic score.
    """
    file = (submission.file or "").rpartition("/")[2]
    items = {item.name: item for item in final.items} if final else {}
    return render(
        "feedback.html",
        submission=submission,
        title=title,
        file=file,
        final=final,
        items=items,
        questions=_question_titles(submission.lesson),
    )


@cache
def _question_titles(lesson: str | None) -> dict[str, str]:
    from course.lessons import all_lessons  # late, since `export` needs no NumPy
    from course.stored import load_stored

    if lesson not in {each.name for each in all_lessons()}:
        return {}
    return {
        question.name: found[1]
        for question in load_stored(lesson).questions
        if (found := re.match(r"\*\*Your answer: (.+)\*\*", question.blank))
    }


def write_feedback(
    submissions: Sequence[Submission], folder: Path, titles: Mapping[str, str]
) -> None:
    names = _page_names(submissions)
    for submission, name in zip(submissions, names, strict=True):
        submission.feedback = f"{_FOLDER}/{name}"
    # First, because a stale name may differ from a new one only in its case.
    _remove_stale_pages(folder / _FOLDER, keep=set(names))
    for submission, name in zip(submissions, names, strict=True):
        lesson = submission.lesson
        title = titles.get(lesson, lesson) if lesson else "Your hand-in"
        write_atomically(folder / _FOLDER / name, feedback_page(submission, title))


def _page_names(submissions: Sequence[Submission]) -> list[str]:
    """Safe in a link and on any file system. No student takes over another's name by order."""
    wanted = [f"{each.student}-{each.lesson or 'no-lesson'}" for each in submissions]
    spellings = Counter(name.lower() for name in set(wanted))
    used: Counter[str] = Counter()
    names = []
    for name in wanted:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        safe = re.sub(r"[^\w-]+", "_", plain).lstrip("-_")[:100]
        if safe != name or spellings[name.lower()] > 1:
            safe += "." + hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:8]
        used[safe] += 1
        names.append(f"{safe}.html" if used[safe] == 1 else f"{safe}.{used[safe]}.html")
    return names


def _remove_stale_pages(folder: Path, keep: set[str]) -> None:
    for page in folder.glob("*.html"):
        if page.name not in keep and page.is_file():
            with page.open("rb") as file:
                is_ours = _SIGNATURE in file.read(300)
            if is_ours:
                page.unlink(missing_ok=True)
