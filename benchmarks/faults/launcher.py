"""Starts `croupier` processes by forking one that has imported it, which takes seconds to do."""

import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Lock

from .waiting import PATIENCE_SECONDS, until

_PROGRAM = f"{__package__}.set_clock"
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, _PROGRAM])
#: multiprocessing reads each exit status once, and may do so in any thread that starts a process.
_STATUSES = Lock()


def _run(words: tuple[str, ...], settings: dict[str, str], printed: Path, log: Path) -> None:
    os.setsid()
    os.chdir(log.parent)
    os.environ.clear()
    os.environ.update(settings)
    for stream, path in ((sys.stdout, printed), (sys.stderr, log)):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream.fileno())
    import_module(_PROGRAM).run(*words)


class Process:
    """``words`` are the arguments of ``set_clock.run``. Its two outputs are added to two files."""

    def __init__(
        self, words: tuple[str, ...], settings: dict[str, str], printed: Path, log: Path
    ) -> None:
        self.words, self.printed = words, printed
        self._child = _FORKS.Process(target=_run, args=(words, settings, printed, log))
        with _STATUSES:
            self._child.start()
        self.pid: int = self._child.pid or 0

    @property
    def status(self) -> int | None:
        """None while it runs."""
        with _STATUSES:
            return self._child.exitcode

    def wait(self) -> int | None:
        until(f"{self.words} to end", lambda: self.status is not None, seconds=5 * PATIENCE_SECONDS)
        return self.status

    def signal(self, number: signal.Signals) -> None:
        os.kill(self.pid, number)

    def kill(self) -> None:
        """SIGKILL, for the process and any that it started."""
        if self.status is None:
            for send in (os.kill, os.killpg):  # It may not have made its group yet.
                with suppress(ProcessLookupError):
                    send(self.pid, signal.SIGKILL)
        while self.status is None:
            time.sleep(0.005)
