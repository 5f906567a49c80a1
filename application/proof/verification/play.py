"""Half of a verification: what the events say. The other half checks how they are stored."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from ....domain.events import Recorded
from ...context import Context
from .books import Books
from .corrections import CorrectionChecks
from .findings import Report
from .order import Order
from .shoes import Shoes
from .snapshot import Snapshot
from .tables import Tables


class _Play:
    """The checks that take a whole command at a time."""

    def __init__(self, context: Context, snapshot: Snapshot, report: Report) -> None:
        self._books = Books(context.charter, context.money, report)
        self._shoes = Shoes(context, report)
        self._corrections = CorrectionChecks(snapshot, context.charter, report)
        self._tables = Tables(context.money, self._books, self._shoes, self._corrections, report)

    def check(self, command: list[Recorded]) -> None:
        self._books.check(command)
        at_tables = [recorded for recorded in command if recorded.stream.startswith("table:")]
        for stream, events in groupby(at_tables, attrgetter("stream")):
            self._tables.check(stream, list(events), command[-1].position)
        if len(at_tables) < len(command) - 1:
            fixes = [recorded for recorded in command if recorded.stream.startswith("corrections:")]
            if fixes:
                self._corrections.check(fixes)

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
