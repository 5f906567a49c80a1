"""Checking play on another core. Unlike multiprocessing, it never imports the caller's script."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Self

from ....domain.refusal import CroupierError
from ....infrastructure.errors import Unavailable
from ...context import Context
from .findings import Report
from .play import check_play
from .snapshot import snapshot_of

_PROGRESS_SECONDS = 0.2


class SecondProcess:
    """It is sent the venue and a snapshot, and sends back positions and then its report."""

    def __init__(self, context: Context, snapshot: str) -> None:
        self.position = 0
        self._outcome: Report | CroupierError = Unavailable(
            "verify_interrupted", "the second process of this verification ended early; try again"
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        database = context.database
        venue = (context.settings, database.url, database.schema, context.charter)
        self._listener = Thread(target=self._talk, args=((venue, context.keyless, snapshot),))
        self._listener.start()

    def _talk(self, task: object) -> None:
        inward, outward = self._process.stdin, self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            if inward and outward:
                with inward:
                    pickle.dump(task, inward)
                while isinstance(said := pickle.load(outward), int):
                    self.position = said
                self._outcome = said

    def report(self, reached: Callable[[int], None]) -> Report:
        while self._listener.is_alive():
            self._listener.join(_PROGRESS_SECONDS)
            reached(self.position)
        if isinstance(self._outcome, CroupierError):
            raise self._outcome
        return self._outcome

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._process:
            self._process.kill()
            self._listener.join()


def _say(message: int | Report | CroupierError) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    gc.set_threshold(100_000)
    with suppress(BrokenPipeError, KeyboardInterrupt):
        venue, keyless, exported = pickle.load(sys.stdin.buffer)
        context = Context(*venue, keyless=keyless)
        try:
            with snapshot_of(context.database, exported) as snapshot:
                _say(check_play(context, snapshot, _say))
        except CroupierError as error:
            _say(error)
        finally:
            context.store.close()
