"""Half of a verification: what the events say. The other half checks how they are stored."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from ....domain.events import Recorded
from ....domain.venue.venue import VenueCreated
from ....infrastructure.crypto.seeds import SeedVault
from .audits import DayAuditCheck
from .books import Books
from .controls.checks import ControlChecks
from .corrections import CorrectionChecks
from .day_ends import DayEnds
from .earlier import Earlier
from .findings import Report
from .order import Order
from .shoes import LaterRetirement, Shoes
from .source import Source
from .stretch import Stretch
from .tables import Tables


class _Play:
    """The checks that take a whole command at a time."""

    def __init__(
        self,
        charter: VenueCreated,
        shoes: Shoes,
        snapshot: Source,
        stretch: Stretch,
        earlier: Earlier,
        report: Report,
    ) -> None:
        self._corrections = CorrectionChecks(snapshot, stretch, charter, report)
        self._books = Books(charter, earlier, self._corrections.file, report)
        self._controls = ControlChecks(
            snapshot, earlier, self._books.account, charter.money, report
        )
        self._shoes = shoes
        self._tables = Tables(charter.money, self._books, self._shoes, self._corrections, report)
        self._tables.resume(earlier)

    def check(self, command: list[Recorded]) -> None:
        at_tables = [recorded for recorded in command if recorded.stream.startswith("table:")]
        is_only_play = len(at_tables) >= len(command) - 1
        self._controls.check(command, None if is_only_play else self._corrections.check(command))
        self._books.check(command)
        for stream, events in groupby(at_tables, attrgetter("stream")):
            self._tables.check(stream, list(events), command[-1].position)

    def finish(self, last: int, *, is_final: bool) -> None:
        self._books.finish(self._tables.finish(last))
        if is_final:
            self._shoes.finish()
        self._corrections.finish()


def check_play(
    charter: VenueCreated,
    snapshot: Source,
    stretch: Stretch,
    read: Callable[[int], None],
    *,
    seeds: SeedVault | None = None,
    later_retirement: LaterRetirement = lambda shuffling: None,
) -> Report:
    """``read`` is told each batch's size.

    A shoe that is live at the end is checked with ``seeds``, or else by its later retirement.
    """
    report, state = Report(), snapshot.closings.state(stretch.before)
    order = Order(snapshot, stretch.before, state, report, real_clock=not charter.simulation)
    day_ends = DayEnds(snapshot, stretch, state, report)
    shoes = Shoes(charter.venue_id, seeds, later_retirement, report)
    play = _Play(charter, shoes, snapshot, stretch, Earlier(snapshot, state), report)
    after, before = stretch.after, stretch.before
    for closing in (*stretch.closings, None):
        last = closing.ended.last_event if closing else stretch.last
        audit = DayAuditCheck(snapshot, closing.ended.day, before, report) if closing else None
        for rows in snapshot.batches(after, last):
            events = order.events(rows)
            day_ends.see(len(rows), after := rows[-1].id, events)
            if audit:
                audit.see(events)
            for command in order.commands(events):
                play.check(command)
            read(len(rows))
        if closing and audit:
            day_ends.check(closing, order.day)
            audit.finish()
            before = closing.ended
    last = snapshot.head if stretch.last is None else stretch.last
    for command in order.unanswered(last):
        play.check(command)
    play.finish(last, is_final=stretch.is_final)
    return report
