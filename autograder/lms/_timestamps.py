"""Reads nbgrader's timestamp.txt."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_STAMP = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s*(.*)")
_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([+-])(\d\d?):?(\d\d)?")
# Only abbreviations with one usual meaning: CST, IST and BST each have several.
_HOURS_EAST = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}


def read_timestamp(text: str) -> tuple[str | None, str | None]:
    """The time in ISO 8601, and a note if it could not be read in full."""
    unreadable = None, "`timestamp.txt` holds no date and time, so lateness is unknown."
    match = _STAMP.fullmatch(text.strip())
    if not match:
        return unreadable
    try:
        time = datetime.fromisoformat(match[1])
    except ValueError:
        return unreadable
    zone = _zone(match[2])
    note = f"The time zone `{match[2][:40]}` in `timestamp.txt` is unknown or ambiguous."
    return time.replace(tzinfo=zone).isoformat(), None if zone else note


def _zone(name: str) -> tzinfo | None:
    if not name:
        return UTC  # as nbgrader takes it
    if name.upper() in _HOURS_EAST:
        return timezone(timedelta(hours=_HOURS_EAST[name.upper()]))
    try:
        if match := _OFFSET.fullmatch(name):
            offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
            return timezone(-offset if match[1] == "-" else offset)
        return ZoneInfo(name) if "/" in name else None
    except (ValueError, KeyError, OSError):
        return None
