"""Grades on a Dask cluster. Hand-ins travel as bytes, so no file system is shared."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from autograder.grading.cache import checks_version
from autograder.grading.grader import Grader, Settings, grader_error
from autograder.grading.pools import Job
from autograder.grading.results import Submission
from course.errors import UserError

_SECONDS_TO_CONNECT = 30
_SECONDS_WITHOUT_WORKERS = 120
_JOBS_PER_WORKER = 4
_STRENGTH = ["none", "seccomp", "landlock+seccomp"]

# A worker process has one pytest session, so its threads take turns.
_turn = threading.Lock()
_graders: dict[Settings, Grader] = {}


class ClusterPool:
    def __init__(self, address: str, settings: Settings) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UserError('--scheduler needs Dask: `pip install ".[cluster]"`.') from None
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise UserError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._terms = (settings, checks_version())
        try:
            self._wait_for_a_worker()
            self.confinement = self._vet_workers()
        except BaseException:
            self._client.close()
            raise

    def grade_all(self, jobs: Iterable[Job]) -> Iterator[tuple[str, Submission]]:
        from distributed import wait

        waiting = iter(jobs)
        running: dict[Any, str] = {}
        while True:
            room = _JOBS_PER_WORKER * self._wait_for_a_worker()
            while len(running) < room and (job := next(waiting, None)):
                running[self._client.submit(_grade, job[1], *self._terms, pure=False)] = job[0]
            if not running:
                return
            with self._client.as_current(), suppress(TimeoutError):
                wait(list(running), timeout=5, return_when="FIRST_COMPLETED")
            for future in [each for each in running if each.done()]:
                yield running.pop(future), self._verdict(future)

    def close(self) -> None:
        with suppress(Exception):  # the cluster may have gone
            self._client.run(_release, self._terms[0], on_error="ignore")
        self._client.close()

    def _verdict(self, future: Any) -> Submission:
        try:
            verdict, confinement = future.result(timeout=_SECONDS_WITHOUT_WORKERS)
        except Exception as error:  # such as a late joiner with other checks
            return grader_error(error)
        self.confinement = min(self.confinement, confinement, key=_STRENGTH.index)
        return verdict

    def _wait_for_a_worker(self) -> int:
        try:
            if not (count := len(self._client.nthreads())):
                self._client.wait_for_workers(count := 1, timeout=_SECONDS_WITHOUT_WORKERS)
        except Exception as error:
            raise UserError(f"The cluster has no workers ({error}). Run again to resume.") from None
        return count

    def _vet_workers(self) -> str:
        answers = self._client.run(_confinement, *self._terms, on_error="return")
        if refused := [f"\n  {at}: {a}" for at, a in answers.items() if a not in _STRENGTH]:
            raise UserError(f"These workers are refused:{''.join(refused)}")
        return min(answers.values(), key=_STRENGTH.index)


def _grader(settings: Settings, version: str) -> Grader:
    if version != checks_version():
        raise UserError("it has another version of the checks. Install the same nncourse on it.")
    if settings not in _graders:
        grader = Grader(settings)
        if grader.sandbox.confinement == "none" and settings.mode != "none":
            raise UserError("it cannot confine students' code. Add --unconfined to allow that.")
        _graders[settings] = grader
    return _graders[settings]


def _confinement(settings: Settings, version: str) -> str:
    with _turn:
        return _grader(settings, version).sandbox.confinement


def _grade(content: bytes, settings: Settings, version: str) -> tuple[Submission, str]:
    with _turn:
        grader = _grader(settings, version)
        return grader.grade(content), grader.sandbox.confinement


def _release(settings: Settings) -> None:
    with _turn:
        if settings in _graders:
            _graders.pop(settings).close()
