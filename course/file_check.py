"""The check before handing in: the public cases, on the saved file, loaded as the grader will."""

from pathlib import Path

from course.display import summary, verdict_text
from course.errors import UserError
from course.loading.document import UnreadableError
from course.loading.program import load_program
from course.running.process import Launcher, Limits, SpawnedProcess, WorkerError
from course.running.self_check import check_session
from course.running.session import Session
from course.text import printable

_MAX_BYTES = 64 * 2**20


def check_file(path: Path, launch: Launcher = SpawnedProcess) -> bool:
    """Print a report, and say whether every exercise passed."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if path.stat().st_size > _MAX_BYTES:
        raise UserError(f"{path} is over 64 MB. Clear its outputs and save it again.")
    try:
        session = Session(load_program(path.read_bytes()), launch, Limits())
        verdicts = check_session(session)
    except UnreadableError as error:
        raise UserError(f"{path} is unreadable. {error}") from None
    except WorkerError as error:
        raise UserError(f"The check itself failed, through no fault of yours. {error}") from None
    for verdict in verdicts:
        print(verdict_text(verdict))
    for note in dict.fromkeys(session.notes()):
        print(f"Note: {printable(note)}")
    for name, answer in session.program.written.items():
        if not answer:
            state = "cannot be found" if answer is None else "is blank"
            print(f"Note: Your written answer to {name} {state}.")
    print(summary(session.program.lesson, verdicts))
    return all(verdict.passed for verdict in verdicts)
