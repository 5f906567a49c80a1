"""SQL lives in .sql files beside the code that runs it, each statement after ``-- name: NAME``."""

import re
from pathlib import Path


def statements(module_file: str) -> dict[str, bytes]:
    """The named statements of the .sql file that has the module's name."""
    parts = re.split(r"(?m)^-- name: (\w+)\n", Path(module_file).with_suffix(".sql").read_text())
    return {
        name: text.strip().removesuffix(";").encode()
        for name, text in zip(parts[1::2], parts[2::2], strict=True)
    }
