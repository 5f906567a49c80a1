"""The checkpoints that are kept outside the database, one file each."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...domain.refusal import BadInput
from .. import private_files
from ..errors import Unavailable
from .checkpoints import MAX_LENGTH, Checkpoint, parse_note

#: A note's path: its epoch, three folders of up to 1,000 entries, and its size.
_LEVELS = (r"epoch-([0-9]+)", r"([0-9]+)", r"([0-9]+)", r"([0-9]+)", r"([0-9]+)\.note")


class Saved(NamedTuple):
    checkpoint: Checkpoint
    note: str


class NoteFiles:
    """Paths sort as the notes do, so there is no pointer to the newest that could fall behind."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, note: str) -> None:
        checkpoint = parse_note(note)
        size = f"{checkpoint.size:012}"
        folder = self._folder / f"epoch-{checkpoint.epoch}" / size[:-9] / size[-9:-6] / size[-6:-3]
        if not (path := folder / f"{size}.note").exists():
            private_files.write(path, note.encode(), replace=True)

    def of_epoch(self, epoch: int, least_size: int = 0) -> Iterator[tuple[str, str]]:
        """Each path and note, oldest first."""
        size = f"{least_size:012}"
        least = (int(size[:-9]), int(size[-9:-6]), int(size[-6:-3]), least_size)
        return _walk(self._folder / f"epoch-{epoch}", 1, backwards=False, least=least)

    def newest(self) -> Saved | None:
        for path, note in _walk(self._folder, 0, backwards=True):
            try:
                return Saved(parse_note(note), note)
            except BadInput:
                raise Unavailable(
                    "checkpoint_damaged",
                    f"{path} is not a checkpoint; restore it from a copy, or move it away",
                ) from None
        return None


def _walk(
    path: Path, depth: int, *, backwards: bool, least: tuple[int, ...] = ()
) -> Iterator[tuple[str, str]]:
    """``least`` has the number, at each level from here on, of the first note that is wanted."""
    try:
        if depth == len(_LEVELS):
            with path.open(encoding="utf-8", errors="replace") as file:
                note = file.read(MAX_LENGTH + 1)
            yield str(path), note
            return
        matches = [re.fullmatch(_LEVELS[depth], entry.name) for entry in path.iterdir()]
    except FileNotFoundError:
        return
    except OSError as error:
        raise Unavailable("home_unreadable", f"cannot read {path}: {error.strerror}") from error
    for number, name in sorted(((int(m[1]), m[0]) for m in matches if m), reverse=backwards):
        if not least or number >= least[0]:
            rest = least[1:] if least and number == least[0] else ()
            yield from _walk(path / name, depth + 1, backwards=backwards, least=rest)
