"""Which events a pack holds. Each is found by its version, so the log's size hardly matters."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby

from ....domain import ledger
from ....domain.events import Recorded
from ....domain.refusal import Refusal
from ....domain.table.bank import BankMoved
from ....domain.table.coup_events import CoupEnded
from ....domain.table.shoe_events import CardTaken, ShoeCut
from ....domain.venue.quarantine import RowQuarantined
from ....domain.venue.spent import VersionSpent
from ....domain.venue.venue import THE_VENUE, Venue
from ....infrastructure.eventstore.rows import Row
from ...context import Context
from ...replay.dossier import Dossier, expect, gather
from .adjustments import adjustment_events
from .examination import bank_movements

_STEP = 200


def select(context: Context, coup: str) -> tuple[str, list[Row]]:
    """The coup's id as the log has it, and the stored rows in log order, with good tags."""
    dossier = gather(context, coup)
    coup = dossier.opened.coup
    if dossier.first(CoupEnded) is None:
        raise Refusal("coup_open", f"{coup} is still in play; export it once it is settled or void")
    events = [
        context.aggregates.event(Venue.stream_of(THE_VENUE), 1),
        dossier.rules,
        dossier.shoe,
        *_cut(context, dossier),
        *_anchor(context, dossier),
        *dossier.prelude,
        *dossier.run,
        *dossier.refusals,
        *filter(None, [dossier.retirement]),
        *_banks(context, dossier),
        *dossier.corrections,
        *dossier.mispays,
        *adjustment_events(context, coup),
    ]
    events = [recorded for recorded in events if not isinstance(recorded.event, VersionSpent)]
    events += _quarantines(context, {recorded.stream for recorded in events})
    return coup, sorted(_rows(context, events), key=lambda row: row.id)


def _quarantines(context: Context, streams: set[str]) -> list[Recorded]:
    """They account for the versions that those streams lack."""
    context.store.quarantined.refresh()
    orders = context.store.quarantined.orders.values()
    return [order for order in orders if expect(order, RowQuarantined).stream in streams]


def _cut(context: Context, dossier: Dossier) -> Iterator[Recorded]:
    if dossier.opened.cut is None:
        return
    for after in range(dossier.shoe.version, dossier.run[0].version, _STEP):
        for recorded in context.aggregates.history(dossier.shoe.stream, after, after + _STEP):
            if isinstance(recorded.event, ShoeCut):
                yield recorded
                return


def _anchor(context: Context, dossier: Dossier) -> Iterator[Recorded]:
    """The end of the coup before, and cards that left this shoe after the last that it lists."""
    opened, stream = dossier.opened, dossier.shoe.stream
    if not opened.previous_end:
        return
    previous = context.aggregates.event(stream, opened.previous_end)
    yield previous
    listed = expect(previous, CoupEnded).cards
    for last in range(opened.previous_end, opened.shoe_version, -_STEP):
        after = max(last - _STEP, opened.shoe_version)
        for recorded in reversed(list(context.aggregates.history(stream, after, last))):
            if isinstance(recorded.event, CardTaken):
                if listed and recorded.event.position <= listed[-1].position:
                    return
                yield recorded
                if not listed:
                    return


def _banks(context: Context, dossier: Dossier) -> Iterator[Recorded]:
    table = dossier.table().name
    own = ledger.bank(table, dossier.opened.tenure)
    yield context.aggregates.event(own, 1)
    for stream in {own, *bank_movements(table, (*dossier.prelude, *dossier.run))}:
        yield from _movements(context, stream, dossier.opened.previous_end, dossier.run[-1].version)


def _movements(context: Context, stream: str, after: int, last: int) -> Iterator[Recorded]:
    """A Bank's events for the transfers that its table posted between these versions."""
    latest = context.store.recorder.select_events(stream, desc=True, limit=1)
    versions = range(2, latest[0].originator_version + 1 if latest else 2)

    def posted_at(version: int) -> int:
        found = context.aggregates.versions(stream, version - 1, page_size=1)
        event = next((one.event for one in found if not isinstance(one.event, VersionSpent)), None)
        at = event.transfer.rpartition(".")[2] if isinstance(event, BankMoved) else ""
        return int(at) if at.isdecimal() else last + 1

    start, stop = (bisect_right(versions, bound, key=posted_at) for bound in (after, last))
    return context.aggregates.history(stream, start + 1, stop + 1)


def _rows(context: Context, events: Iterable[Recorded]) -> Iterator[Row]:
    """One query for each unbroken run of versions."""
    places = enumerate(sorted({(recorded.stream, recorded.version) for recorded in events}))
    for (stream, _), run in groupby(places, lambda item: (item[1][0], item[1][1] - item[0])):
        versions = [version for _, (_, version) in run]
        found = context.store.recorder.select_events(stream, gt=versions[0] - 1, lte=versions[-1])
        for row in found:
            context.store.records.checked(row)
            yield row
