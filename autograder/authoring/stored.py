"""Computes the file that `course.stored` reads."""

import inspect
import json
import math
import re
import zlib
from itertools import repeat
from typing import Any

import numpy as np
from nbformat import NotebookNode

from autograder.answers import expected_result, known_outcomes, solved_namespace
from autograder.authoring.given import as_code, supplied
from autograder.authoring.notebooks import grade_id
from autograder.mistakes import Right, Wrong, answer_source, known_answers
from autograder.reference import Solved
from course.exercise import Exercise, Lesson, Tolerance
from course.judging.compare import same_outcome
from course.judging.inspection import ignored_parameters
from course.judging.outcome import Outcome
from course.judging.plain import to_tree
from course.judging.time_limit import run_cases_here
from course.stored import FORMAT, pack_array, read_tree

_ROUNDING = 1e-9


def stored_document(lesson: Lesson, student: NotebookNode) -> dict[str, Any]:
    cells = student.cells
    return {
        "format": FORMAT,
        "given": as_code(supplied(lesson)),
        "cells": [
            cell.source
            for cell in cells
            if cell.cell_type == "code" and not grade_id(cell).startswith(("answer-", "given"))
        ],
        "questions": [
            {
                "name": grade_id(cell),
                "points": float(cell.metadata.nbgrader.points),
                "prompt": cells[i - 1].source,
                "blank": cell.source,
                "after": cells[i + 1].source,
            }
            for i, cell in enumerate(cells)
            if grade_id(cell).startswith("question-")
        ],
        "exercises": {each.name: _exercise(lesson, each, student) for each in lesson.exercises},
    }


def stored_text(value: Any, depth: int = 0) -> str:
    """JSON with one case or mistake a line, so that a change makes a readable diff."""
    if depth == 4 or not isinstance(value, dict | list) or not value:
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, list):
        return "[\n" + ",\n".join(stored_text(item, 4) for item in value) + "\n]"
    items = [f"{json.dumps(key)}: {stored_text(item, depth + 1)}" for key, item in value.items()]
    return "{\n" + ",\n".join(items) + "\n}" + "\n" * (depth == 0)


def same_document(lesson: Lesson, old: Any, new: Any) -> bool:
    """Equal but for rounding, which differs between processors."""
    # An exercise that magnifies rounding errors says so with a wide tolerance.
    slacks = {
        each.name: max(each.tolerance.absolute / 10, _ROUNDING)
        for each in lesson.exercises
        if isinstance(each.tolerance, Tolerance)
    }

    def same(one: Any, other: Any, slack: float) -> bool:
        if isinstance(one, dict) and isinstance(other, dict):
            return list(one) == list(other) and all(
                same(one[key], other[key], slacks.get(key, slack)) for key in one
            )
        if isinstance(one, list) and isinstance(other, list):
            return len(one) == len(other) and all(map(same, one, other, repeat(slack)))
        if isinstance(one, float) and isinstance(other, float):
            return repr(one) == repr(other) or math.isclose(one, other, rel_tol=1e-7, abs_tol=slack)
        return one == other

    return same(old, new, _ROUNDING)


def _exercise(lesson: Lesson, exercise: Exercise, student: NotebookNode) -> dict[str, Any]:
    solved = Solved()
    cases = list(
        exercise.examples(np.random.default_rng(zlib.crc32(exercise.name.encode())), solved)
    )
    trees = [to_tree(list(case.args), pack_array) for case in cases]
    arguments = [read_tree(json.loads(json.dumps(tree))) for tree in trees]
    reference = getattr(solved, exercise.name)
    parameters = list(inspect.signature(reference).parameters)
    driver = exercise.driver and inspect.getfullargspec(exercise.driver)
    # A driver with `*rest` only passes the function's own arguments on.
    shown = driver.args[1:] if driver and not driver.varargs else parameters
    return {
        "parameters": shown,
        "needed_parameters": _needed_parameters(lesson, exercise, arguments)
        * (shown == parameters),
        "section": _section_of(exercise.name, student),
        "cases": [
            {"label": case.label, "args": tree, "expected": _tree(expected_result(exercise, args))}
            for case, tree, args in zip(cases, trees, arguments, strict=True)
        ],
        "mistakes": [
            {
                "name": answer.name,
                "message": answer.message,
                "variant": variant,
                "outcomes": [
                    _outcome(each) for each in known_outcomes(exercise, variant, arguments)
                ],
            }
            for variant, answer in enumerate(known_answers(lesson).get(exercise.name, []))
            if isinstance(answer, Wrong)
        ],
    }


def _needed_parameters(lesson: Lesson, exercise: Exercise, arguments: list[list[Any]]) -> list[int]:
    """Leaves out what a right answer ignores, and an array that only lends its shape."""
    name = exercise.name
    right = [each for each in known_answers(lesson).get(name, []) if isinstance(each, Right)]
    namespaces = [solved_namespace(lesson, {name: answer_source(name, each)}) for each in right]
    namespaces.append(solved := solved_namespace(lesson, {}))
    ignored = {position for each in namespaces for position in ignored_parameters(each[name])}

    def matters(position: int, args: list[Any]) -> bool:
        if position >= len(args) or not isinstance(args[position], np.ndarray):
            return True
        changed = [*args[:position], 1 - np.flip(args[position]), *args[position + 1 :]]
        before, after = run_cases_here(exercise, solved, [args, changed], seconds=5)
        return not same_outcome(exercise, before, after)

    positions = range(max(map(len, arguments)))
    return [
        i for i in positions if i not in ignored and any(matters(i, args) for args in arguments)
    ]


def _outcome(outcome: Outcome) -> Any:
    if outcome.error:
        return _tree({"error": outcome.error, "detail": outcome.detail})
    return _tree({"value": outcome.value, "changed": outcome.changed})


def _tree(value: Any) -> Any:
    text = json.dumps(to_tree(value, pack_array))
    return json.loads(text, parse_float=lambda digits: float(f"{float(digits):.12g}"))


def _section_of(name: str, notebook: NotebookNode) -> str:
    position = [grade_id(cell) for cell in notebook.cells].index(name)
    text = "\n".join(c.source for c in notebook.cells[:position] if c.cell_type == "markdown")
    return re.findall(r"^##? (.+)$", text, re.MULTILINE)[-1]
