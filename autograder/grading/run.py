"""One run of `nncourse grade`: find, grade, report."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from autograder.gradebook.folder import CourseFolder
from autograder.gradebook.recording import Recorded, record, refuse_misfiled
from autograder.grading.batch import grade_hand_ins
from autograder.grading.cache import VerdictCache
from autograder.grading.grader import Grader, Settings
from autograder.grading.pools import LocalPool, Pool, available_cores
from autograder.grading.results import RESULTS_FILE, Results, Submission
from autograder.grading.seed import SEED_FILE, choose_seed, write_seed
from autograder.lms.attempts import settle
from autograder.lms.hand_ins import HandIn, InputLimits, Intake, find_hand_ins
from autograder.lms.roster import missing_students, read_roster, with_roster_names
from autograder.reports import write_reports
from autograder.sandbox.launcher import Mode
from course.errors import UserError
from course.lessons import all_lessons
from course.running.process import Limits

VERDICTS_FOLDER = ".verdicts"

_HAND_INS_PER_PROCESS = 4  # fewer do not repay starting one


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to grade. With no seed, the output folder's is used, or else this user's."""

    jobs: int | None = None
    seed: str | None = None
    roster: Path | None = None
    scheduler: str | None = None
    mode: Mode = "best"
    limits: Limits = Limits()
    input_limits: InputLimits = InputLimits()
    course: CourseFolder | None = None  # gives the seed, and gets the marks


@dataclass(frozen=True)
class Run:
    results: Results
    hand_ins: list[HandIn]
    graded_afresh: int
    previous: Results | None  # what the output folder held before
    recorded: Recorded | None = None  # what went into the course's gradebook


def grade_class(paths: Sequence[Path], out: Path, options: Options = Options()) -> Run:  # noqa: B008
    """Write results.json, grades.csv, feedback pages and the class report to `out`."""
    if options.roster:
        read_roster(options.roster)  # a bad roster should stop the run before it starts
    if course := options.course:
        course.check_results_folder(out)
    intake = find_hand_ins(paths, options.input_limits, exclude=[out])
    if not intake.hand_ins and not options.roster:
        reasons = "".join(f"\n  {each.file}: {each.reason}" for each in intake.unplaced[:10])
        raise UserError(f"Found no hand-in in {', '.join(map(str, paths))}.{reasons}")
    with locked(out):
        previous = _previous_results(out)
        results, fresh = grade_intake(intake, out, options, paths)
        write_reports(results, out, {lesson.name: lesson.title for lesson in all_lessons()})
        results.save(out)
        recorded = record(course, results.submissions, intake.hand_ins) if course else None
    return Run(results, intake.hand_ins, fresh, previous, recorded)


def grade_intake(
    intake: Intake, out: Path, options: Options, paths: Sequence[Path]
) -> tuple[Results, int]:
    """The results, unsaved, and how many files were graded afresh. Hold the lock on `out`."""
    course = options.course
    seed = course.seed if course else options.seed or choose_seed(out)
    settings = Settings(seed, options.limits, options.mode)
    write_seed(out, settings.seed)
    secrets = [out / SEED_FILE, *paths[:20]]
    with closing(_open_pool(settings, options, len(intake.hand_ins), secrets)) as pool:
        verdicts, fresh = _grade_with_progress(
            intake.hand_ins, pool, VerdictCache(out / VERDICTS_FOLDER, settings)
        )
    if course:
        verdicts = list(map(refuse_misfiled, verdicts, intake.hand_ins))
    submissions, passed_over = settle(verdicts)
    if options.roster:
        roster = read_roster(options.roster)
        submissions = with_roster_names(roster, submissions) + missing_students(roster, submissions)
    submissions.sort(key=lambda each: (each.lesson or "~", each.student))
    link = course.link_from(out) if course else None
    return Results(submissions, intake.unplaced + passed_over, pool.confinement, link), fresh


def _open_pool(settings: Settings, options: Options, count: int, secrets: list[Path]) -> Pool:
    if options.scheduler:
        from autograder.grading.cluster import ClusterPool

        return ClusterPool(options.scheduler, settings)
    size = options.jobs or min(available_cores(), count // _HAND_INS_PER_PROCESS)
    return LocalPool(Grader(settings, secrets), max(1, min(size, count)))


def _grade_with_progress(
    hand_ins: list[HandIn], pool: Pool, cache: VerdictCache
) -> tuple[list[Submission], int]:
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    console, quiet = Console(stderr=True), not sys.stderr.isatty()
    with Progress(*columns, console=console, disable=quiet, refresh_per_second=4) as progress:
        task = progress.add_task("Grading", total=len(hand_ins))
        return grade_hand_ins(hand_ins, pool, cache, lambda: progress.advance(task))


def _previous_results(out: Path) -> Results | None:
    return Results.load(out) if (out / RESULTS_FILE).exists() else None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock", blocking=False).acquire()
    except Timeout:
        raise UserError(f"Another run is writing to {folder}. Wait for it to end.") from None
    with lock:
        for draft in folder.glob("**/.????????????????.tmp"):  # left by a run that was killed
            draft.unlink()
        yield
