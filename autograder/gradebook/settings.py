"""Reads a course's settings file. A typo is an error, since it could cost a student marks."""

import difflib
import tomllib
from collections.abc import Callable, Collection
from datetime import UTC, date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, available_timezones

from autograder.gradebook.policy import Policy
from course.errors import UserError
from course.lessons import find_lesson
from course.stored import load_stored

FORMAT = 1

_T = TypeVar("_T")
_TABLES = ("due", "late", "extensions", "days_late", "points", "grading")


def read_policy(path: Path) -> Policy:
    try:
        return _policy(tomllib.loads(_decoded(path.read_bytes())))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _decoded(content: bytes) -> str:
    try:
        return content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeDecodeError:
        raise UserError("save it as UTF-8.") from None


def _policy(document: dict[str, Any]) -> Policy:
    version = document.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise UserError("it was written by a newer nncourse: upgrade to read it.")
    _check_keys(document, ("format", "time_zone", *_TABLES), "")
    if version != FORMAT:
        raise UserError(f"it must begin with `format = {FORMAT}`.")
    zone = _zone(document.get("time_zone"))

    def moment(value: Any, where: str) -> datetime:
        return _moment(value, where, zone)

    return Policy(
        zone=zone,
        due=_by_lesson(document, "due", moment),
        extensions=_by_lesson(document, "extensions", _by_student(moment)),
        days_late=_by_lesson(document, "days_late", _by_student(_whole)),
        points=_points(document),
        **_section(
            document,
            "late",
            percent_per_day=_percent,
            max_percent=_percent,
            grace_minutes=_number,
            canvas_days=_whole,
        ),
        **_section(document, "grading", seconds=_positive, memory_mb=_positive, unconfined=_flag),
    )


def _section(
    document: dict[str, Any], name: str, **readers: Callable[[Any, str], Any]
) -> dict[str, Any]:
    table = _table(document.get(name, {}), name)
    _check_keys(table, readers, f" in [{name}]")
    return {key: readers[key](value, f"{name}.{key}") for key, value in table.items()}


def _by_lesson(
    document: dict[str, Any], name: str, read: Callable[[Any, str], _T]
) -> dict[str, _T]:
    found = {}
    for key, value in _table(document.get(name, {}), name).items():
        try:
            lesson = find_lesson(key).name
        except UserError as error:
            raise UserError(f"in [{name}]: {error}") from None
        if lesson in found:
            raise UserError(f"[{name}] names {lesson} twice.")
        found[lesson] = read(value, f"{name}.{key}")
    return found


def _by_student(read: Callable[[Any, str], _T]) -> Callable[[Any, str], dict[str, _T]]:
    def read_all(table: Any, where: str) -> dict[str, _T]:
        found = {}
        for student, value in _table(table, where).items():
            if isinstance(value, dict):
                raise UserError(f'in [{where}], put an id with a dot in quotes: "{student}.…".')
            if student.casefold() in found:
                raise UserError(f"[{where}] names {student} twice.")
            found[student.casefold()] = read(value, f"{where}.{student}")
        return found

    return read_all


def _points(document: dict[str, Any]) -> dict[str, dict[str, float]]:
    points = {}
    for lesson, table in _by_lesson(document, "points", _table).items():
        questions = [question.name for question in load_stored(lesson).questions]
        names = [*find_lesson(lesson).exercise_names, *questions]
        _check_keys(table, names, f" in [points.{lesson}]")
        points[lesson] = {key: _number(table[key], f"points.{lesson}.{key}") for key in table}
        if all(table.get(name) == 0 for name in names):
            raise UserError(f"[points.{lesson}] drops everything: leave something to mark.")
    return points


def _check_keys(table: dict[str, Any], known: Collection[str], where: str) -> None:
    for key in table:
        if key not in known:
            hint = _nearest(key, known) or f"It takes {', '.join(known)}."
            raise UserError(f"there is no setting `{key}`{where}. {hint}")


def _nearest(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word, sorted(known), 1)
    return f"Did you mean `{close[0]}`?" if close else ""


def _table(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"`{where}` must be a section, headed [{where}].")
    return value


def _zone(name: Any) -> tzinfo:
    # An abbreviation such as EST or CET may mean either a place or a fixed offset.
    if isinstance(name, str) and (name == "UTC" or "/" in name):
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            pass
    places = [each for each in available_timezones() if "/" in each]
    raise UserError(
        f'`time_zone` must be a name such as "Europe/London" or "UTC", not {name!r}. '
        f"{_nearest(str(name), places)}".strip()
    )


def _moment(value: Any, where: str, zone: tzinfo) -> datetime:
    if isinstance(value, date) and not isinstance(value, datetime):
        value = datetime.combine(value, time.max)
    if not isinstance(value, datetime) or not 2000 <= value.year < 3000:
        raise UserError(
            f"`{where}` must be a date without quotes, such as 2027-01-29 or 2027-01-29 17:00:00."
        )
    return value.replace(tzinfo=value.tzinfo or zone).astimezone(UTC)


def _number(value: Any, where: str, least: int = 0, most: int = 1_000_000) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise UserError(f"`{where}` must be a number from {least} to {most:,}, not {value!r}.")
    return value


def _percent(value: Any, where: str) -> float:
    return _number(value, where, most=100)


def _whole(value: Any, where: str, least: int = 0) -> int:
    if _number(value, where, least) % 1:
        raise UserError(f"`{where}` must be a whole number, not {value!r}.")
    return int(value)


def _positive(value: Any, where: str) -> int:
    return _whole(value, where, least=1)


def _flag(value: Any, where: str) -> bool:
    if not isinstance(value, bool):
        raise UserError(f"`{where}` must be true or false, not {value!r}.")
    return value
