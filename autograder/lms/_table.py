"""Delimited text as people save it, with cells that can be changed and nothing else disturbed."""

import codecs
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from course.errors import UserError

_LARGEST = 256 * 2**20
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Windows-1252, with its five gaps filled, so that any other code page survives a round trip.
_WINDOWS = "".join(bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(256))
_FROM_WINDOWS = {ord(character): n for n, character in enumerate(_WINDOWS)}
_SEPARATORS = ",;\t|"


@dataclass(frozen=True, slots=True)
class Cell:
    value: str
    start: int
    end: int


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    line: int
    cells: list[Cell]

    def __getitem__(self, column: int | None) -> str:
        """A cell's trimmed text; empty if there is no such cell."""
        if column is None or column >= len(self.cells):
            return ""
        return unicodedata.normalize("NFC", self.cells[column].value.strip())

    def values(self) -> list[str]:
        return [self[column] for column in range(len(self.cells))]


@dataclass(frozen=True, slots=True)
class Table:
    path: Path
    text: str
    encoding: str
    byte_order_mark: bytes
    separator: str
    rows: list[Row]  # without the blank ones
    unclosed_quote: int | None  # the line of the first

    def check_quotes(self) -> None:
        if self.unclosed_quote:
            raise UserError(f"{self.path}, line {self.unclosed_quote}: a quote is never closed.")

    def with_changes(self, column: int, values: Mapping[Row, str]) -> bytes:
        """The file's bytes with new values in one column of some rows."""
        pieces, done = [], 0
        for row in sorted(values, key=lambda row: row.line):
            absent = max(0, column + 1 - len(row.cells))  # spreadsheets trim empty last cells
            end = row.cells[-1].end
            cell = Cell("", end, end) if absent else row.cells[column]
            value = values[row]
            if self.separator in value or self.text[cell.start : cell.end].startswith('"'):
                value = f'"{value}"'
            pieces += [self.text[done : cell.start], self.separator * absent, value]
            done = cell.end
        text = "".join([*pieces, self.text[done:]])
        if self.encoding == "windows":
            return self.byte_order_mark + text.translate(_FROM_WINDOWS).encode("latin-1")
        return self.byte_order_mark + text.encode(self.encoding)


def readings(path: Path) -> Iterator[Table]:
    """The file split by each separator that it holds, for the caller to look for a header in."""
    mark, encoding, text = _decode(path)
    for separator in [each for each in _SEPARATORS if each in text] or [","]:
        yield Table(path, text, encoding, mark, separator, *_split(text, separator))


def heading(text: str) -> str:
    """A heading without its case, spacing, accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _decode(path: Path) -> tuple[bytes, str, str]:
    if not path.is_file():
        raise UserError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    if path.stat().st_size > _LARGEST:
        raise UserError(f"{path} is too large to be a list of students.")
    data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        raise UserError(f"{path} is a workbook or a zip: use the LMS's own file or save it as CSV.")
    mark = next((each for each in _BYTE_ORDER_MARKS if data.startswith(each)), b"")
    data = data.removeprefix(mark)
    encoding = _BYTE_ORDER_MARKS[mark] if mark else _guess_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise UserError(f"{path} is cut short or is not text.") from None
        encoding, text = "windows", data.decode("latin-1").translate(_WINDOWS)
    if "\0" in text or text.startswith("%PDF"):
        raise UserError(f"{path} is not a text file.")
    if not text.strip():
        raise UserError(f"{path} is empty.")
    return mark, encoding, text


def _guess_encoding(data: bytes) -> str:
    start = data[:400]
    if 4 * start.count(0) > len(start):
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return "utf-8"


def _split(text: str, separator: str) -> tuple[list[Row], int | None]:
    """As the csv module reads, but keeping where each cell lies."""
    stop = re.escape(separator)
    field = re.compile(rf'(?: *"((?:[^"]|"")*+)" *|([^{stop}\r\n]*+))({stop}|\r\n|\r|\n|\Z)')
    rows, cells, line, unclosed = [], [], 1, None
    for match in field.finditer(text):
        quoted, bare, ending = match.groups()
        if bare and bare.startswith('"') and bare.count('"') % 2:
            unclosed = unclosed or line
        value = bare if quoted is None else quoted.replace('""', '"')
        cells.append(Cell(value, match.start(), match.start(3)))
        if ending != separator:
            if any(cell.value.strip() for cell in cells):
                rows.append(Row(line, cells))
            line += 1 + sum(cell.value.count("\n") for cell in cells)
            cells = []
    return rows, unclosed
