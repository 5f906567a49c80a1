"""Which events outside some days a check of them needs. It runs the check, and notes each one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date

from ....domain.events import Recorded
from ....domain.table.coup_events import CoupOpened
from ....domain.table.shoe_events import ShoeRetired
from ....domain.venue.venue import THE_VENUE, Venue
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....infrastructure.eventstore.rows import row_statements
from ...context import Context
from ...replay.dossier import expect, through_the_end
from ..verification.play import check_play
from ..verification.snapshot import Snapshot
from ..verification.stretch import Stretch

_SQL = row_statements(__file__)
_PAGE = 100


class _Noting:
    """A snapshot that remembers the position of each event that it gives from outside a stretch."""

    def __init__(self, snapshot: Snapshot, stretch: Stretch) -> None:
        self._snapshot, self._stretch = snapshot, stretch
        self.head, self.quarantined = snapshot.head, snapshot.quarantined
        self.closings, self.copies = snapshot.closings, snapshot.copies
        self.batches = snapshot.batches
        self.positions: set[int] = set()

    def note(self, events: Iterable[Recorded]) -> list[Recorded]:
        found = list(events)
        self.positions.update(at.position for at in found if not self._stretch.holds(at.position))
        return found

    def day_after(self, position: int) -> date | None:
        enough = len(self.quarantined.orders) + 1
        following = self._snapshot.connection.execute(_SQL["next_rows"], (position, enough))
        self.positions.update(at for (at,) in following if not self._stretch.holds(at))
        return self._snapshot.day_after(position)

    def checked(
        self, stream: str, first: int, last: int, topics: Sequence[str] = ()
    ) -> list[Recorded]:
        """Events of other names are noted too. Only a run of versions shows that none is hidden."""
        events = self.note(self._snapshot.checked(stream, first, last))
        return [one for one in events if not topics or one.event.topic in topics]

    def checked_versions(self, stream: str, versions: list[int]) -> list[Recorded]:
        return self.note(self._snapshot.checked_versions(stream, versions))

    def openings(self, stream: str, coup: str) -> Iterator[Recorded]:
        for opening in self._snapshot.openings(stream, coup):
            yield from self.note([opening])

    def history(self, stream: str, first: int = 1, last: int = NO_LIMIT) -> list[Recorded]:
        events = self._snapshot.history(stream, first, last)
        if stream.startswith("table:"):  # Later play has no bearing on these days.
            events = [one for one in events if one.position <= (self._stretch.last or 0)]
        return self.note(events)

    def later_retirement(self, shuffling: Recorded) -> Recorded | None:
        wanted = (shuffling.stream, shuffling.version, ShoeRetired.topic)
        found = self._snapshot.connection.execute(_SQL["next_named"], wanted).fetchall()
        return next(iter(self.checked_versions(shuffling.stream, [v for (v,) in found])), None)


def outside_positions(
    context: Context, snapshot: Snapshot, stretch: Stretch, read: Callable[[int], None]
) -> list[int]:
    """In order. What the check finds wrong is left for the pack's reader to find."""
    noting = _Noting(snapshot, stretch)
    check_play(context.charter, noting, stretch, read, later_retirement=noting.later_retirement)
    noting.checked(Venue.stream_of(THE_VENUE), 1, NO_LIMIT)
    noting.note(snapshot.quarantined.orders.values())
    for closing in filter(None, (stretch.start, *stretch.closings)):
        noting.positions.add(closing.row.id)
    if stretch.after:
        noting.positions.add(stretch.after)
    for ended in (stretch.before, stretch.closings[-1].ended):
        for stream, end in snapshot.closings.state(ended).streams.items():
            if version := end.names.get(CoupOpened.topic):
                _note_whole_coup(context, noting, stream, version)
    return sorted(position for position in noting.positions if not stretch.holds(position))


def _note_whole_coup(context: Context, noting: _Noting, stream: str, version: int) -> None:
    """So that a coup which spans a cut-off can be replayed from the pack of either day."""
    events = context.aggregates.versions(stream, version - 1, page_size=_PAGE)
    run = noting.note(through_the_end(events))
    noting.checked(stream, expect(run[0], CoupOpened).previous_end + 1, version)
