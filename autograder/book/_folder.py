"""Replaces a book's own files, and leaves alone whatever its publisher keeps beside them."""

import json
from collections.abc import Mapping, Set
from pathlib import Path

from autograder.files import write_atomically
from course.errors import UserError

_FORMAT = 1
_MANIFEST = ".nncourse-book.json"


def files_of_book(folder: Path) -> set[str]:
    """What an earlier run wrote. Raises unless the folder is new, empty or a book."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return set()
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        names, root = set(manifest["files"]), folder.resolve()
        if manifest["format"] == _FORMAT and all(
            root in (root / name).resolve().parents for name in names
        ):
            return names
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        pass
    raise UserError(f"{folder} exists and is not a book. Choose a new or empty folder.")


def replace_book(folder: Path, site: Mapping[str, bytes]) -> None:
    earlier = files_of_book(folder)
    for name in sorted(site.keys() - earlier):
        if (folder / name).exists():
            raise UserError(f"The book would replace {folder / name}, which is not its own.")
    _record(folder, site.keys() | earlier)  # first, so that a rerun can finish an interrupted one
    for name in earlier - site.keys():
        (folder / name).unlink(missing_ok=True)  # a withdrawn lesson must not stay online
    for name, content in site.items():
        write_atomically(folder / name, content)
    _record(folder, site.keys())


def _record(folder: Path, names: Set[str]) -> None:
    manifest = {"format": _FORMAT, "files": sorted(names)}
    write_atomically(folder / _MANIFEST, json.dumps(manifest, indent=1))
