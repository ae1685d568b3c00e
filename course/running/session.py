"""The judge's side: loads one program into fresh workers and believes nothing that they say."""

import builtins
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import lru_cache
from typing import Any

from course.exercise import Case, Exercise
from course.judging.compare import Trial
from course.judging.error_patterns import describe_error
from course.judging.inspection import Facts
from course.judging.outcome import CRASH, TIMEOUT, Outcome, viewed
from course.judging.plain import to_plain
from course.judging.verdict import public_trials
from course.loading.document import UnreadableError
from course.loading.program import Program, Step, given_statements
from course.loading.statements import Statement
from course.packages import INERT, is_allowed
from course.running import wire
from course.running.process import Connection, Launcher, Limits, StoppedError, WorkerError
from course.stored import StoredExercise, load_stored

_MAX_RUNAWAYS = 12
_MAX_PASSES = 4
_SECONDS_IN_A_SHARED_WORKER = 0.25
_SECONDS_TO_START = 60.0
_CAUSES = {TIMEOUT: "It ran too long.", CRASH: "It ended Python."}


class Worker:
    """A process that has the notebook loaded. Once stopped, it stays stopped."""

    def __init__(self, connection: Connection, names: set[str], variables: set[str]) -> None:
        self.stopped: str | None = None
        self._connection = connection
        self._names, self._variables = names, variables

    def call(self, exercise: Exercise, case: Case) -> Outcome:
        reply = self._ask(_call_request(exercise.name, case))
        outcome = Outcome(error=self.stopped) if self.stopped else _as_outcome(reply)
        return viewed(exercise, outcome, case.args)

    def try_case(self, exercise: Exercise, case: Case, expected: Any) -> Trial:
        return Trial(exercise, case, self.call(exercise, case), expected)

    def allow(self, seconds: float) -> None:
        self._connection.seconds_left = seconds

    def try_examples(self, exercise: Exercise, stored: StoredExercise) -> list[Trial]:
        outcomes = [self.call(exercise, case) for case in stored.cases if not self.stopped]
        return public_trials(exercise, stored, outcomes)

    def facts(self, name: str) -> Facts:
        """Only names that are in the notebook are accepted, so this cannot carry a secret out."""
        reply = self._ask(wire.encode(["inspect", name]))

        def trusted(key: str) -> list[Any]:
            items = reply.get(key) if isinstance(reply, dict) else None
            return [
                item
                for item in (items[:50] if isinstance(items, list) else [])
                if (
                    type(item) is int
                    if key == "ignored"
                    else type(item) is str and item in self._names
                )
            ]

        facts = Facts(**{each.name: trusted(each.name) for each in fields(Facts)})
        # The lesson's experiments are not run here, so what they would have set is undefined.
        facts.variables.extend(name for name in facts.undefined if name in self._variables)
        return facts

    def _ask(self, request: bytes) -> Any:
        try:
            return None if self.stopped else self._connection.exchange(request)
        except StoppedError as error:
            self.stopped = str(error)
            return None


class Session:
    """One program. Remembers which statements run away, so that each costs its time only once."""

    def __init__(self, program: Program, launch: Launcher, limits: Limits) -> None:
        self.program = program
        self._launch, self._limits = launch, limits
        self._runaways: dict[Step, str] = {}
        self._suspects: set[Step] = set()
        self._failures: dict[Step, Outcome] | None = None
        statements = [step.statement for step in program.steps]
        self._names = {name for each in statements for name in each.reads}
        bound = {name for each in statements if each.kind == "other" for name in each.binds}
        self._variables = bound - {*dir(builtins), *program.lesson.exercise_names}
        modules = {name for each in statements for name in each.imports if is_allowed(name)}
        self._modules = sorted(name for name in modules if name.partition(".")[0] not in INERT)

    @contextmanager
    def worker(
        self, restored: Sequence[str] = (), substitutes: Sequence[Statement] = ()
    ) -> Iterator[Worker]:
        """A fresh worker, in which `restored` given names and `substitutes` beat the notebook's."""
        supplied = [*given_statements(self.program.lesson.name), *substitutes]
        pinned = [*restored, *(name for each in substitutes for name in each.binds)]
        while True:
            connection = Connection(self._launch(self._limits))
            try:
                prepare(connection, self._modules, supplied, pinned)
                if (failures := self._load(connection)) is not None:
                    if self._failures is None and not pinned:  # what a substitute causes is secret
                        self._failures = failures
                    connection.seconds_left = self._limits.seconds
                    yield Worker(connection, self._names, self._variables)
                    return
            finally:
                connection.process.close()

    def passing_at_once(self, more: Callable[[str], Iterable[tuple[Case, Any]]]) -> set[str]:
        """The exercises that pass their examples and `more` cases in one shared worker.

        A shortcut for right answers only. The others are judged in a fresh worker each, where no
        other exercise can have done them harm.
        """
        lesson, passing = self.program.lesson, set()
        stored = load_stored(lesson.name).exercises
        with self.worker() as worker:
            for exercise in lesson.exercises:
                if self.program.is_untouched(exercise.name):
                    continue
                worker.allow(min(_SECONDS_IN_A_SHARED_WORKER, self._limits.seconds))
                public = zip(
                    stored[exercise.name].cases, stored[exercise.name].expected, strict=True
                )
                if all(
                    worker.try_case(exercise, *each).passed
                    for each in [*public, *more(exercise.name)]
                ):
                    passing.add(exercise.name)
        return passing

    def problems(self) -> dict[Step, str]:
        """The statements that were needed and did not run, each with the cause."""
        failed = {step: describe_error(error) for step, error in (self._failures or {}).items()}
        return failed | {step: _CAUSES[cause] for step, cause in self._runaways.items()}

    def notes(self) -> list[str]:
        return self.program.notes + [
            f"Skipped line {step.statement.line} of cell {step.cell}. {cause}"
            for step, cause in self.problems().items()
        ]

    def _load(self, connection: Connection) -> dict[Step, Outcome] | None:
        """The statements that raised an error, or None if the worker was lost on the way."""
        connection.seconds_left = self._limits.seconds
        steps = [step for step in self.program.steps if step not in self._runaways]
        failures: dict[Step, Outcome] = {}
        waiting = steps
        for _ in range(_MAX_PASSES):  # a cell may have been moved above one that it needs
            for batch in self._batches(waiting):
                try:
                    reply = connection.ask("run", [_text(step.statement) for step in batch])
                except StoppedError as error:
                    self._blame(batch, str(error))
                    return None
                for step, outcome in zip(
                    batch, reply if isinstance(reply, list) else [], strict=False
                ):
                    failures[step] = _as_outcome(outcome)
            failures = {step: outcome for step, outcome in failures.items() if outcome.error}
            last = {name: step for step in steps for name in step.statement.binds}
            waiting = [
                step
                for step, outcome in failures.items()
                if outcome.error == "NameError"
                and all(last[n] is step for n in step.statement.binds)
            ]
        return failures

    def _batches(self, steps: list[Step]) -> Iterator[list[Step]]:
        """Definitions go together. Anything else goes alone, to show who is at fault."""
        batch: list[Step] = []
        for step in steps:
            if step.statement.kind == "other" or step in self._suspects:
                yield from filter(None, [batch, [step]])
                batch = []
            else:
                batch.append(step)
        yield from filter(None, [batch])

    def _blame(self, batch: list[Step], cause: str) -> None:
        # A death from outside must not cost a definition, so only a second one counts.
        if len(batch) == 1 and (cause == TIMEOUT or batch[0] in self._suspects):
            self._runaways[batch[0]] = cause
        self._suspects.update(batch)
        if len(self._runaways) > _MAX_RUNAWAYS:
            raise UnreadableError(
                f"Over {_MAX_RUNAWAYS} statements that the exercises need crash or never end."
            )


def prepare(
    connection: Connection, modules: list[str], supplied: Sequence[Statement], pinned: list[str]
) -> None:
    connection.seconds_left = _SECONDS_TO_START
    try:
        connection.ask("prepare", modules, [_text(each) for each in supplied], pinned)
    except StoppedError as error:
        raise WorkerError(f"A worker {error} before it was given any student's code.") from None


@lru_cache(maxsize=1024)  # every hand-in gets the same cases
def _call_request(name: str, case: Case) -> bytes:
    return wire.encode(["call", name, list(case.args)])


def _text(statement: Statement) -> str:
    return b64encode(statement.code).decode("ascii")


def _as_outcome(reply: Any) -> Outcome:
    match reply:
        case {"error": str(error)} if error:
            detail, function = (str(reply.get(key, ""))[:300] for key in ("detail", "function"))
            line = reply.get("line")
            return Outcome(None, (), error[:80], detail, function, line if type(line) is int else 0)
        case {"value": value, "changed": tuple(changed)} if all(type(i) is int for i in changed):
            try:
                return Outcome(to_plain(value), changed)
            except OverflowError:
                pass
    return Outcome()
