"""Commands for marking a class."""

from pathlib import Path
from typing import Annotated, Any

import typer

from autograder.cli.options import Out, Unconfined, say


def _limit(text: str) -> Any:
    return typer.Option(min=1, help=text)


def grade(
    paths: Annotated[list[Path], typer.Argument(help="Notebooks, folders or LMS downloads.")],
    out: Out,
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes. Default: one a core.")] = None,
    roster: Annotated[
        Path | None, typer.Option(help="A class list, to find who is missing.")
    ] = None,
    course: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also enter the marks in this course.")
    ] = None,
    seed: Annotated[str | None, typer.Option(help="The secret behind the hidden inputs.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
    unconfined: Unconfined = False,
    seconds: Annotated[int | None, _limit("CPU seconds for each exercise. Default: 5.")] = None,
    memory_mb: Annotated[int | None, _limit("Memory for each exercise. Default: 2048.")] = None,
    notebook_mb: Annotated[int, _limit("The largest notebook.")] = 64,
    zip_mb: Annotated[int, _limit("The largest zip, expanded.")] = 32_768,
    zip_members: Annotated[int, _limit("The most files in a zip.")] = 200_000,
    zip_nesting: Annotated[int, _limit("The most levels of zips in zips.")] = 4,
) -> None:
    """Mark hand-ins, and write results, feedback and a class report."""
    from autograder.cli.summary import print_summary
    from autograder.gradebook.folder import CourseFolder
    from autograder.gradebook.policy import Policy
    from autograder.grading.run import Options, grade_class
    from autograder.lms.limits import MB, InputLimits
    from course.errors import UserError
    from course.running.process import Limits

    if course and seed:
        raise UserError("A course has its own seed: give --course or --seed, not both.")
    folder = CourseFolder(course) if course else None
    policy = folder.policy if folder else Policy()
    options = Options(
        course=folder,
        jobs=jobs,
        seed=seed,
        roster=roster,
        scheduler=scheduler,
        mode="none" if unconfined or policy.unconfined else "best",
        limits=Limits(float(seconds or policy.seconds), memory_mb or policy.memory_mb),
        input_limits=InputLimits(
            notebook_bytes=notebook_mb * MB,
            zip_bytes=zip_mb * MB,
            zip_members=zip_members,
            zip_nesting=zip_nesting,
        ),
    )
    try:
        run = grade_class(paths, out, options)
    except KeyboardInterrupt:
        say("Stopped. Run the same command to carry on from here.")
        raise typer.Exit(130) from None
    print_summary(run, out)
    raise typer.Exit(any(each.status == "grader_error" for each in run.results.submissions))


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")] = Path(
        "demo"
    ),
    unconfined: Unconfined = False,
) -> None:
    """Grade a made-up class, from its Canvas download to a filled grade sheet."""
    from autograder.authoring.demo_class import write_demo_class
    from autograder.cli.exporting import export

    download, sheet = write_demo_class(out)
    say(f"Made up a class: {download} and {sheet}")
    say(f"\n$ nncourse grade {download} --roster {sheet} --out {out / 'results'}")
    try:
        grade([download], out / "results", roster=sheet, unconfined=unconfined)
    except typer.Exit as stop:
        if stop.exit_code:
            raise
    filled = out / "canvas-filled.csv"
    say(f"\n$ nncourse export {out / 'results'} --sheet {sheet} --out {filled}")
    export(out / "results", sheet=sheet, out=filled)
    say(f"\nOpen {out / 'results' / 'report.html'}: it links to each student's feedback page.")


def doctor() -> None:
    """Report what this machine gives: versions, and how students' code is confined."""
    import platform
    from importlib.metadata import version

    from autograder.grading.pools import available_cores
    from autograder.locations import CHECKS
    from autograder.sandbox.launcher import Sandbox
    from autograder.sandbox.self_test import probe, require_confinement

    packages = ("nncourse", "numpy", "nbgrader", "jupyterlab", "pytest")
    say(", ".join(f"{name} {version(name)}" for name in packages))
    say(f"Python {platform.python_version()} on {platform.platform()}, {available_cores()} cores")
    say(f"Hidden checks: {CHECKS}")
    with Sandbox() as sandbox:
        say(f"Confinement: {sandbox.confinement}")
        if sandbox.confinement == "none":
            say("Grading works here, with time limits only. Students' code runs with your rights.")
            return
        for attempt, could in probe(sandbox).items():
            say(f"  a worker {'can' if could else 'cannot'} {attempt}")
        require_confinement(sandbox)
