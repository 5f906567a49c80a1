"""Checking play on another core. loky, unlike multiprocessing, does not import ``__main__``."""

import gc
from collections.abc import Callable
from concurrent.futures import wait
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Self

from loky import BrokenProcessPool, ProcessPoolExecutor

from ....infrastructure.errors import Unavailable
from ...context import Context
from .findings import Report
from .play import check_play
from .snapshot import snapshot_of

_PROGRESS_SECONDS = 0.2
#: A process whose parent was killed ends once it has been idle for this long.
_IDLE_SECONDS = 10


class SecondProcess:
    def __init__(self, context: Context, snapshot: str) -> None:
        self._position = 0
        self._positions, self._sender = Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS)
        venue = (context.settings, context.database.url, context.database.schema, context.charter)
        self._report = self._pool.submit(_check, venue, context.keyless, snapshot, self._sender)

    def position(self) -> int:
        """How far it has read."""
        while self._positions.poll():
            self._position = self._positions.recv()
        return self._position

    def report(self, reached: Callable[[int], None]) -> Report:
        while wait([self._report], _PROGRESS_SECONDS).not_done:
            reached(self.position())
        reached(self.position())
        try:
            report: Report = self._report.result()
        except BrokenProcessPool:
            why = "the second process of this verification ended early; try again"
            raise Unavailable("verify_interrupted", why) from None
        return report

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(kill_workers=True)
        self._positions.close()
        self._sender.close()


def _check(venue: tuple[Any, ...], keyless: bool, exported: str, positions: Connection) -> Report:
    gc.set_threshold(100_000)
    context = Context(*venue, keyless=keyless)
    with context.store, snapshot_of(context.store, exported) as snapshot:
        return check_play(context, snapshot, positions.send)
