"""Finds the PostgreSQL server programs that are installed on this machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ..errors import Unavailable

OLDEST_MAJOR = 15
ANSWER_SECONDS = 20

# Packages keep the server off PATH so that several versions can be installed together.
PACKAGE_FOLDERS = (
    "usr/lib/postgresql/*/bin",  # Debian, Ubuntu
    "usr/pgsql-*/bin",  # Red Hat
    "usr/lib64/pgsql/postgresql-*/bin",  # Fedora
    "usr/libexec/postgresql*",  # Alpine
    "usr/lib/postgresql*/bin",  # SUSE
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
    "usr/local/pgsql/bin",
    "opt/conda/bin",
    "usr/bin",
)
CONDA_INSTALLS = ("miniforge3", "miniconda3", "anaconda3", "micromamba")


def find_binaries(major: int | None = None) -> Path:
    """The bin folder of PostgreSQL 15 or newer, or of exactly `major` where that is given."""
    unsuitable = []
    for folder in _server_folders():
        found = _major_version(folder)
        if found is not None and (found >= OLDEST_MAJOR if major is None else found == major):
            return folder
        unsuitable.append(f"{folder} {'does not run' if found is None else f'has version {found}'}")
    seen = f" ({'; '.join(unsuitable)})" if unsuitable else ""
    if major is not None:
        raise Unavailable(
            "postgres_version_mismatch",
            f"the private cluster was made by PostgreSQL {major}, which is not installed{seen}; "
            f"install PostgreSQL {major} or put its bin folder on PATH",
        )
    raise Unavailable(
        "postgres_missing",
        f"no server of PostgreSQL {OLDEST_MAJOR} or newer is installed{seen}; install one, "
        "put its bin folder on PATH, or set CROUPIER_DATABASE_URL",
    )


def _server_folders() -> Iterator[Path]:
    """Each candidate that holds the server as well as the client programs, once."""
    seen = set()
    for candidate in _candidates():
        server = shutil.which("postgres", path=candidate)
        if server is None:
            continue
        folder = Path(server).resolve().parent
        if folder not in seen and shutil.which("initdb", path=folder):
            seen.add(folder)
            yield folder


def _candidates() -> Iterator[Path]:
    # A relative entry would run whatever the current folder calls "postgres".
    yield from filter(Path.is_absolute, map(Path, os.get_exec_path()))
    if bindir := _answer("pg_config", "--bindir"):
        yield Path(bindir)
    if prefix := os.environ.get("CONDA_PREFIX"):
        yield Path(prefix, "bin")
    for pattern in PACKAGE_FOLDERS:
        yield from sorted(Path("/").glob(pattern), key=_numbers_in, reverse=True)
    if home := os.environ.get("HOME"):
        yield from (Path(home, install, "bin") for install in CONDA_INSTALLS)


def _numbers_in(folder: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(folder))]


def _major_version(folder: Path) -> int | None:
    match = re.search(r"\(PostgreSQL\) (\d+)", _answer(str(folder / "postgres"), "--version"))
    return int(match[1]) if match else None


def _answer(*command: str) -> str:
    """What the command prints, or nothing if it fails."""
    try:
        output = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=ANSWER_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(output).strip()
