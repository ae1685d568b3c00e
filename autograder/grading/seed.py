"""The secret from which the hidden checks draw their inputs."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

import typer

from autograder.files import write_atomically
from course.errors import UserError

FORMAT = 1
SEED_FILE = ".nncourse-seed"


def new_seed() -> str:
    return secrets.token_hex(16)


def read_seed(folder: Path) -> str | None:
    path = folder / SEED_FILE
    if not path.is_file():
        return None
    with suppress(ValueError):
        match json.loads(path.read_text(encoding="utf-8-sig")):
            case {"format": 1, "seed": str(seed)} if seed:
                return seed
    raise UserError(f"{path} is damaged. Restore it, or delete it to grade on new inputs.")


def write_seed(folder: Path, seed: str) -> None:
    write_atomically(folder / SEED_FILE, json.dumps({"format": FORMAT, "seed": seed}) + "\n", 0o600)


def choose_seed(folder: Path | None) -> str:
    """The folder's seed, or else this user's, so that two runs on one class agree."""
    personal = Path(typer.get_app_dir("nncourse"))
    if seed := (folder and read_seed(folder)) or read_seed(personal):
        return seed
    seed = new_seed()
    with suppress(OSError):  # a read-only home: the results folder keeps the seed anyway
        write_seed(personal, seed)
    return seed
