"""One pack's days as the check of play reads them.

The venue chose which outside events to carry, so a stream is given only if it has no hole, and
reaches the version that the closing state before gives it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import count, islice

from ....domain.days.day import DayEnded, GamingDay
from ....domain.events import Recorded
from ....domain.table.coup_events import CoupOpened
from ....domain.table.shoe_events import ShoeRetired
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....infrastructure.eventstore.rows import Row
from ...days.closings import Closing
from ..verification.stretch import Stretch
from .pack_file import PackFile
from .store import PackStore

_BATCH = 2000


class PackSource:
    """Making one checks that the pack's closings are those of its days and of its tree."""

    def __init__(self, store: PackStore, pack: PackFile) -> None:
        self._store, self.pack = store, pack
        self.closings = self.copies = store
        self.quarantined = store.quarantined
        self.head = store.last_position(pack.checkpoint.size)
        sizes, days = pack.manifest.sizes, pack.manifest.days
        start = self._closing(days[0] - timedelta(days=1), sizes[0]) if sizes[0] else None
        closings = [self._closing(day, size) for day, size in zip(days, sizes[1:], strict=True)]
        self._last = closings[-1].ended.last_event
        self.stretch = Stretch(start, closings, self._last)
        streams = store.state(self.stretch.before).streams
        self._versions_before = {stream: end.version for stream, end in streams.items()}
        for row in store.leaves(sizes[0] - 1, sizes[0]):
            if not self.quarantined.stand_in_for(row) and decode(row).day >= days[0]:
                raise pack.fault("wrong_closing", f"{row} is left out of its day, {days[0]}")

    def _closing(self, day: date, size: int) -> Closing:
        for row in self._store.versions(GamingDay.stream_of(str(day))):
            if row.topic == DayEnded.topic and not self.quarantined.stand_in_for(row):
                ended = decode(row).event
                root, last = self.pack.roots.get(size, b""), self._store.last_position(size)
                if isinstance(ended, DayEnded) and (
                    (ended.day, ended.size, ended.root, ended.last_event)
                    == (day, size, root.hex(), last)
                ):
                    return Closing(ended, row)
                wrong = f"{row} does not close the events that the pack gives up to {day}"
                raise self.pack.fault("wrong_closing", wrong)
        raise self.pack.fault("wrong_closing", f"it lacks the closing of {day}")

    def batches(self, after: int | None, last: int | None) -> Iterator[list[Row]]:
        """Whole days only. Each row is given the day whose closing counts it."""
        first = self.pack.manifest.sizes[0]
        for ended, _ in self.stretch.closings:
            if (after or 0) < ended.last_event <= (last or NO_LIMIT):
                rows = self._store.leaves(first, ended.size, ended.day)
                while batch := list(islice(rows, _BATCH)):
                    yield batch
            first = ended.size

    def day_after(self, position: int) -> date | None:
        for leaf in count(self._store.leaf_of(position) + 1):
            row = next(self._store.leaves(leaf, leaf + 1), None)
            if row is None:
                break
            if not self.quarantined.stand_in_for(row):
                return decode(row).day
        return None

    def _whole(self, stream: str, first: int, last: int, reach: int = NO_LIMIT) -> Iterator[Row]:
        """Up to the position ``reach``. Past this pack's checkpoint, a hole only ends them."""
        store, due = self._store, max(first, 1)
        for row in store.versions(stream, first, last):
            if row.id > reach:
                break
            if not self.quarantined.stand_in_for(row):
                if row.originator_version > (due := store.next_version(stream, due)):
                    if row.id > self.head:
                        break
                    raise self._missing(stream, due)
                due = row.originator_version + 1
            yield row
        if (due := store.next_version(stream, due)) <= min(
            last, self._versions_before.get(stream, 0)
        ):
            raise self._missing(stream, due)

    def _missing(self, stream: str, version: int) -> DamagedLog:
        wrong = f"version {version} of {stream[:60]} is needed, and is left out"
        return DamagedLog("missing_event", wrong)

    def checked(
        self, stream: str, first: int, last: int, topics: Sequence[str] = ()
    ) -> list[Recorded]:
        rows = self._whole(stream, first, last)
        return [self._store.read(row) for row in rows if not topics or row.topic in topics]

    def checked_versions(self, stream: str, versions: list[int]) -> list[Recorded]:
        return [one for version in versions for one in self.checked(stream, version, version)]

    def openings(self, stream: str, coup: str) -> Iterator[Recorded]:
        return self._store.named(stream, CoupOpened.topic, f'"{coup}"')

    def history(self, stream: str, first: int = 1, last: int = NO_LIMIT) -> list[Recorded]:
        events, is_table = [], stream.startswith("table:")
        for row in self._whole(stream, first, last, self._last if is_table else NO_LIMIT):
            with suppress(DamagedLog):
                if is_table or not self.quarantined.stand_in_for(row):
                    events.append(self._store.read(row))
        return events

    def later_retirement(self, shuffling: Recorded) -> Recorded | None:
        retirements = self._store.named(shuffling.stream, ShoeRetired.topic)
        return next((one for one in retirements if one.version > shuffling.version), None)
