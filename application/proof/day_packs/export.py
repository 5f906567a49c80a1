"""Writing a day pack. The events go from the database to the zip a batch at a time."""

import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from hashlib import sha256
from io import BufferedWriter
from itertools import pairwise
from typing import Any, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ....domain.days.audit import DayAudit, DayPrepared
from ....domain.days.record import encode
from ....domain.refusal import BadInput, NotFound, Refusal
from ....infrastructure.crypto.checkpoints import parse_note
from ....infrastructure.crypto.merkle import Span
from ....infrastructure.crypto.tree import damaged_seal
from ....infrastructure.eventstore.rows import Row, fetch_rows, row_statements
from ....projections.follower import Progress
from ...context import Context
from .. import sealing
from ..evidence.pack import CHECKPOINT, MANIFEST
from ..verification.snapshot import Snapshot, snapshot_of
from ..verification.stretch import Stretch
from . import layout
from .layout import DayManifest, event_line, subtree_line
from .needs import outside_positions

_SQL = row_statements(__file__)
_PAGE = 1000
_BUFFER_BYTES = 2**18


@contextmanager
def prepare(
    context: Context, first: date, last: date, kept: str | None, progress: Progress | None
) -> Iterator[Callable[[BinaryIO], None]]:
    """Seals the log, and gives the function that writes the pack.

    Days that break the rules are exported too. ``kept`` is a checkpoint to link the pack to.
    """
    if not 0 <= (last - first).days < layout.MOST_DAYS:
        raise BadInput("bad_period", f"a pack holds from 1 to {layout.MOST_DAYS} days, in order")
    earlier, note = sealing.seal_for_pack(context, kept)
    with snapshot_of(context.store) as snapshot:
        stretch = _stretch(snapshot, first, last)
        yield _Export(
            context, snapshot, stretch, note, earlier.size if earlier else 0, progress
        ).write


def _stretch(snapshot: Snapshot, first: date, last: date) -> Stretch:
    closings = snapshot.closings.between(first, last)
    if first < (snapshot.day_after(0) or first):
        raise NotFound("unknown_day", f"the log has no gaming day {first}")
    if len(closings) != (last - first).days + 1:
        why = f"gaming day {last} has not been ended; `croupier day end` ends those that are past"
        raise Refusal("day_not_ended", why)
    start = snapshot.closings.latest(first - timedelta(days=1))
    return Stretch(start, closings, closings[-1].ended.last_event)


class _Export:
    def __init__(
        self,
        context: Context,
        snapshot: Snapshot,
        stretch: Stretch,
        note: str,
        kept_size: int,
        progress: Progress | None,
    ) -> None:
        self._context, self._snapshot, self._stretch = context, snapshot, stretch
        self._progress, self._halves_read, self._kept_size = progress, 0, kept_size
        ends = [closing.ended for closing in stretch.closings]
        self._sizes = [ends[0].first_leaf, *(ended.size for ended in ends)]
        positions, size = (
            outside_positions(context, snapshot, stretch, self._read),
            parse_note(note).size,
        )
        with sealing.stored_tree(context) as tree:
            leaves = tree.indexes(positions)
        #: The leaf of each outside event, by position. One too new for the checkpoint is left out.
        self._leaves = {at: leaf for at, leaf in sorted(leaves.items()) if leaf < size}
        if stretch.closings[-1].row.id not in self._leaves:
            raise damaged_seal(f"no checkpoint covers the closing of {ends[-1].day} yet")
        self._note = note

    def _read(self, count: int) -> None:
        """Each event is read twice: once to find what it needs, and once to write it."""
        self._halves_read += count
        if self._progress:
            self._progress(self._halves_read // 2, self._sizes[-1] - self._sizes[0])

    def write(self, out: BinaryIO) -> None:
        context, first_day = self._context, self._stretch.closings[0].ended.day
        with ZipFile(out, "w") as archive:
            files = {
                CHECKPOINT: _add(archive, CHECKPOINT, [self._note.encode()]),
                layout.COPIES: _add(archive, layout.COPIES, self._copies()),
                layout.LOG: _add(archive, layout.LOG, self._log()),
            }
            packed = sum(entry.compress_size for entry in archive.infolist()) + _BUFFER_BYTES
            unpacked = sum(size for _, size in files.values()) + _BUFFER_BYTES
            if packed > layout.MOST_PACKED or unpacked > layout.MOST_UNPACKED:
                raise _too_large()
            manifest = DayManifest(context.charter.venue_id, first_day, self._sizes, files)
            _add(archive, MANIFEST, [sealing.signer(context).sign_text(str(manifest)).encode()])

    def _copies(self) -> Iterator[bytes]:
        """The closing states, and the figures of these days and of the day before."""
        snapshot, copies = self._snapshot, self._snapshot.copies
        for closing in filter(None, (self._stretch.start, *self._stretch.closings)):
            yield snapshot.closings.state(closing.ended).encode() + b"\n"
            for recorded in snapshot.history(DayAudit.stream_of(str(closing.ended.day))):
                if isinstance(recorded.event, DayPrepared):
                    figures = copies.figures(recorded.event.figures)
                    yield encode(figures) + b"\n"
                    if closing is not self._stretch.start:
                        yield encode(copies.record(figures.record).record) + b"\n"

    def _log(self) -> Iterator[bytes]:
        """The whole tree in order: the events that are carried, and hashes for the rest."""
        next_leaf = position = 0
        for rows, leaves in self._rows():
            starts = (next_leaf, *(leaf + 1 for leaf in leaves))
            gaps = [
                (start, leaf) for start, leaf in zip(starts, leaves, strict=False) if start < leaf
            ]
            before_leaf = self._hash_lines(gaps)
            for row, leaf in zip(rows, leaves, strict=True):
                yield before_leaf.get(leaf, b"") + event_line(row, position)
                position, next_leaf = row.id, leaf + 1
        yield from self._hash_lines([(next_leaf, parse_note(self._note).size)]).values()

    def _rows(self) -> Iterator[tuple[list[Row], list[int]]]:
        """Batches of rows, with the leaf of each."""
        stretch, leaf = self._stretch, self._sizes[0]
        yield from self._outside([at for at, index in self._leaves.items() if index < leaf])
        for rows in self._snapshot.batches(stretch.after, stretch.last):
            yield rows, list(range(leaf, leaf := leaf + len(rows)))
            self._read(len(rows))
        if leaf != self._sizes[-1]:
            raise damaged_seal("the log does not have the events that these days' closings count")
        yield from self._outside([at for at, index in self._leaves.items() if index >= leaf])

    def _outside(self, positions: list[int]) -> Iterator[tuple[list[Row], list[int]]]:
        for start in range(0, len(positions), _PAGE):
            page = (positions[start : start + _PAGE],)
            rows = fetch_rows(self._snapshot.connection, _SQL["at_positions"], page, prepare=False)
            yield rows, [self._leaves[row.id] for row in rows]

    def _hash_lines(self, gaps: list[Span]) -> dict[int, bytes]:
        """The lines that stand for each run of leaves, by the leaf that follows it."""
        parts = {end: list(self._subtrees(start, end)) for start, end in gaps}
        with sealing.stored_tree(self._context) as tree:
            hashes = tree.hashes([span for spans in parts.values() for span in spans])
        return {
            end: b"".join(subtree_line((b - a).bit_length() - 1, hashes[a, b]) for a, b in spans)
            for end, spans in parts.items()
        }

    def _subtrees(self, first: int, last: int) -> Iterator[Span]:
        """The fewest perfect subtrees, none of which straddles the end of the kept checkpoint."""
        cuts = (first, self._kept_size, last) if first < self._kept_size < last else (first, last)
        for start, end in pairwise(cuts):
            at = start
            while at < end:
                fits = 1 << ((end - at).bit_length() - 1)
                width = min(fits, at & -at) if at else fits
                yield at, at + width
                at += width


def _too_large() -> BadInput:
    return BadInput("pack_too_large", "these days do not fit in one pack; export fewer at a time")


def _add(archive: ZipFile, name: str, lines: Iterable[bytes]) -> tuple[str, int]:
    """Returns the file's SHA-256 and size."""
    entry, hashed = ZipInfo(name), sha256()
    entry.external_attr, entry.compress_type = (stat.S_IFREG | 0o644) << 16, ZIP_DEFLATED
    raw = archive.open(entry, "w", force_zip64=name in (layout.LOG, layout.COPIES))
    with BufferedWriter(cast(Any, raw), _BUFFER_BYTES) as file:
        for line in lines:
            if len(line) > layout.LONGEST_LINE:
                raise _too_large()
            hashed.update(line)
            file.write(line)
    return hashed.hexdigest(), entry.file_size
