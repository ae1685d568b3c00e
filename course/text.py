"""Makes other people's text safe to show."""

import unicodedata

_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str, limit: int = 2000) -> str:
    """One line of at most `limit` characters that cannot steer a terminal or break UTF-8."""
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    if text.isprintable():
        return text
    return "".join(
        " " if unicodedata.category(c) in _UNSAFE_CATEGORIES or c in _DIRECTION_OVERRIDES else c
        for c in text
    )


def listed(items: list[str] | tuple[str, ...]) -> str:
    """'a', 'a and b', 'a, b and c'."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(names: list[str] | tuple[str, ...]) -> str:
    """Names in backticks, as a list in a sentence."""
    return listed([f"`{name}`" for name in names])


def counted(number: int, noun: str) -> str:
    """'1 file', '2 files'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
