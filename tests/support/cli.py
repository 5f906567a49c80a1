"""Running the command line: in this process for speed, or in one of its own."""

import contextlib
import io
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from croupier.interfaces.cli.main import main

PROGRAM = Path(sys.executable).with_name("croupier")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def croupier(environment, *arguments, expect=0):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with (
        mock.patch.dict("os.environ", environment, clear=True),
        mock.patch("sys.argv", ["croupier", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
            code = 0
        except SystemExit as stop:
            code = stop.code or 0
    out.flush()
    ran = Ran(code, out.buffer.getvalue().decode(), err.getvalue())
    assert ran.code == expect, ran.err + ran.out[-2000:]
    return ran


def croupier_process(environment, *arguments, expect=0):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == expect, done.stderr
    assert "Traceback" not in done.stderr
    return Ran(done.returncode, done.stdout, done.stderr)
