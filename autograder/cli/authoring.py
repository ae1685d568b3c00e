"""Commands for those who write, prove and hand out the lessons."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import Lessons, Out, Unconfined, say


def build(lessons: Lessons = None) -> None:
    """Regenerate the student notebooks and stored outputs from their sources."""
    from autograder.authoring import build as building
    from course.lessons import choose_lessons

    for lesson in choose_lessons(lessons):
        written = [path.name for path in building.build(lesson)]
        say(f"{lesson.name}: {'wrote ' + ', '.join(written) if written else 'up to date'}")


def verify(
    lessons: Lessons = None,
    seeds: Annotated[
        int, typer.Option(min=1, help="Try every known answer under N course seeds.")
    ] = 1,
    unconfined: Unconfined = False,
) -> None:
    """Prove that lessons grade correctly."""
    from autograder.authoring.trials import seed_problems
    from autograder.authoring.verify import verify as problems_of
    from autograder.grading.grader import Grader, Settings
    from autograder.grading.seed import choose_seed
    from autograder.mistakes import known_answers
    from course.lessons import choose_lessons

    chosen, sound = choose_lessons(lessons), True
    with Grader(Settings(choose_seed(Path()), mode="none" if unconfined else "best")) as grader:
        for lesson in chosen:
            problems = list(problems_of(lesson, grader)) or list(seed_problems(lesson, seeds))
            answers = sum(map(len, known_answers(lesson).values()))
            tally = f"{len(lesson.exercises)} exercises, {answers} known answers"
            say(f"{lesson.name}: {'FAILED' if problems else 'ok'} ({tally})")
            for problem in problems:
                say(f"  {problem}")
            sound &= not problems
    raise typer.Exit(0 if sound else 1)


def mutate(lessons: Lessons = None) -> None:
    """List mechanical changes to the reference that the checks do not notice."""
    from autograder.authoring.mutation import try_mutants
    from course.lessons import choose_lessons

    sound = True
    for lesson in choose_lessons(lessons):
        mutants = list(try_mutants(lesson, seed="mutation"))
        caught = [each for each in mutants if not each.passes_hidden_checks]
        unwarned = [each for each in caught if each.passes_examples]
        say(
            f"{lesson.name}: {len(mutants)} mutants, {len(caught)} fail hidden checks, "
            f"of which {len(unwarned)} pass the self-check"
        )
        for each in unwarned:
            say(f"  passes the self-check  {each.exercise}: {each.description}")
        for each in (each for each in mutants if each.passes_hidden_checks):
            label = f"equivalent ({each.excuse})" if each.excuse else "SURVIVES"
            say(f"  {label}  {each.exercise}: {each.description}")
            sound &= each.excuse is not None
    raise typer.Exit(0 if sound else 1)


def release(out: Out, lessons: Lessons = None) -> None:
    """Write the bundle that students get: notebooks, data and self-checks."""
    from autograder.authoring import release as releasing
    from autograder.authoring.given import revealed_answers
    from course.lessons import choose_lessons
    from course.text import counted

    chosen = choose_lessons(lessons)
    for name in releasing.release(chosen, out):
        say(f"Kept {name}, which differs from the released one. Delete it to get a fresh copy.")
    for lesson in chosen:
        for earlier, names in revealed_answers(lesson).items():
            say(f"{lesson.name} gives away, from {earlier}: {', '.join(names)}")
    say(f"Released {counted(len(chosen), 'lesson')} to {out}")


def solutions(
    out: Out,
    lessons: Lessons = None,
    execute: Annotated[
        bool, typer.Option("--execute", help="Run them and keep the outputs.")
    ] = False,
) -> None:
    """Write the solved notebooks, with model answers and mark schemes."""
    from autograder.authoring.solutions import write_solution
    from course.lessons import choose_lessons

    for lesson in choose_lessons(lessons):
        say(f"Wrote {write_solution(lesson, out, execute)}")
