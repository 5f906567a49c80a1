"""Reading a small text file, such as a key, however its owner's shell saved it."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from ...infrastructure.crypto.checkpoints import MAX_LENGTH


def text_of(path: Path) -> str:
    """A file that is too long is cut just past the limit, for the parser to refuse."""
    with path.open("rb") as file:
        data = file.read(4 * MAX_LENGTH + 1)
    # Windows PowerShell's > writes UTF-16.
    wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8", errors="replace")
