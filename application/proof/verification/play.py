"""Half of a verification: what the events say. The other half checks how they are stored."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from ....domain.events import Recorded
from ...context import Context
from .books import Books
from .controls.checks import ControlChecks
from .corrections import CorrectionChecks
from .findings import Report
from .order import Order
from .shoes import Shoes
from .snapshot import Snapshot
from .tables import Tables


class _Play:
    """The checks that take a whole command at a time."""

    def __init__(self, context: Context, snapshot: Snapshot, report: Report) -> None:
        self._corrections = CorrectionChecks(snapshot, context.charter, report)
        self._books = Books(context.charter, self._corrections.file, report)
        self._controls = ControlChecks(snapshot, self._books.account, report)
        self._shoes = Shoes(context, report)
        self._tables = Tables(context.money, self._books, self._shoes, self._corrections, report)

    def check(self, command: list[Recorded]) -> None:
        at_tables = [recorded for recorded in command if recorded.stream.startswith("table:")]
        is_only_play = len(at_tables) >= len(command) - 1
        self._controls.check(command, None if is_only_play else self._corrections.check(command))
        self._books.check(command)
        for stream, events in groupby(at_tables, attrgetter("stream")):
            self._tables.check(stream, list(events), command[-1].position)

    def finish(self, head: int) -> None:
        self._books.finish(self._tables.finish(head))
        self._shoes.finish()
        self._corrections.finish()


def check_play(context: Context, snapshot: Snapshot, reached: Callable[[int], None]) -> Report:
    report = Report()
    order = Order(snapshot.quarantined, report, real_clock=not context.charter.simulation)
    play = _Play(context, snapshot, report)
    for rows in snapshot.batches():
        for command in order.commands(order.events(rows)):
            play.check(command)
        reached(rows[-1].id)
    for command in order.unanswered(snapshot.head):
        play.check(command)
    play.finish(snapshot.head)
    return report
