"""Running the fault simulation."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .outside import REPOSITORY


def simulate(*options):
    """Its result, which must have no finding. It must leave no process and no file."""
    # Not tmp_path, which only the tests' own account may enter.
    with TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o711)
        done = subprocess.run(
            [sys.executable, "-m", "benchmarks.faults", *options],
            cwd=REPOSITORY,
            env=os.environ | {"TMPDIR": name},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert list(_processes_in(folder)) == list(folder.iterdir()) == []
    result = json.loads(done.stdout)
    assert result["findings"] == []
    return result


def _processes_in(folder):
    """Each of them works there."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                yield process.name
