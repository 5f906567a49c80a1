"""Files that only their owner can read, and that a crash leaves whole or absent."""

import os
import tempfile
from pathlib import Path

from .errors import Unavailable


def make_folder(folder: Path) -> None:
    """Make the missing folders, each for its owner alone. Existing ones keep their modes."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        _sync(folder.parent)


def write(path: Path, content: bytes, *, replace: bool = False) -> None:
    """Without ``replace``, an existing file is an error."""
    try:
        make_folder(path.parent)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
            try:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
                (os.replace if replace else os.link)(draft.name, path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
        _sync(path.parent)
    except OSError as error:
        raise Unavailable("home_unwritable", f"cannot write {path}: {error.strerror}") from error


def _sync(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
