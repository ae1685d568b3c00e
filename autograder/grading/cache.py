"""Remembers each verdict as it is reached, so that a stopped run resumes where it was."""

import hashlib
import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

import autograder
import course
import reference_impl
from autograder.files import write_atomically
from autograder.grading.grader import Settings
from autograder.grading.results import Submission
from course.lessons import all_lessons

FORMAT = 1


class VerdictCache:
    """A verdict holds until the hand-in, the settings or its lesson's checks change."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder = folder
        self._salt = repr(settings).encode()

    def key(self, content: bytes) -> str:
        return hashlib.sha256(self._salt + hashlib.sha256(content).digest()).hexdigest()

    def get(self, key: str) -> Submission | None:
        try:
            entry = json.loads((self._folder / f"{key}.json").read_bytes())
            verdict = Submission.from_json(entry["verdict"])
            current = entry["format"] == FORMAT and entry["checks"] == checks_version(
                verdict.lesson
            )
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None
        return verdict if current else None

    def put(self, key: str, verdict: Submission) -> None:
        if verdict.status != "grader_error":
            entry = {
                "format": FORMAT,
                "checks": checks_version(verdict.lesson),
                "verdict": asdict(verdict),
            }
            write_atomically(self._folder / f"{key}.json", json.dumps(entry))


@cache
def checks_version(lesson_name: str | None = None) -> str:
    """A digest of all the code and data that a lesson's marks depend on, or any lesson's."""
    others = [each for each in all_lessons() if lesson_name not in (None, each.name)]
    foreign = {f"checks/test_{each.topic}.py" for each in others}
    foreign |= {
        f"{folder}/{each.topic}.py" for each in others for folder in ("mistakes", "lessons")
    }
    foreign |= {f"stored/{each.name}.json" for each in others}
    digest = hashlib.sha256()
    for name, file_digest in _file_digests().items():
        if name not in foreign:
            digest.update(name.encode() + file_digest)
    return digest.hexdigest()


@cache
def _file_digests() -> dict[str, bytes]:
    patterns = {
        reference_impl: ["*.py"],
        course: [
            "*.py",
            "judging/*.py",
            "lessons/*.py",
            "loading/*.py",
            "running/*.py",
            "stored/*.*",
        ],
        autograder: ["*.py", "checks/*.py", "grading/*.py", "mistakes/*.py", "sandbox/*.py"],
    }
    digests = {}
    for package, globs in patterns.items():
        root = Path(package.__path__[0])
        for path in sorted(path for pattern in globs for path in root.glob(pattern)):
            name = path.relative_to(root.parent if path.parent == root else root).as_posix()
            digests[name] = hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).digest()
    return digests
