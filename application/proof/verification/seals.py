"""The log's Merkle tree, grown again, against every checkpoint and against the stored tree."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from heapq import merge
from itertools import count
from struct import Struct
from typing import NamedTuple, cast

from ....domain.days.day import DayEnded
from ....domain.refusal import BadInput
from ....domain.venue.venue import FIRST_EPOCH, THE_VENUE, LossRecorded, Venue
from ....infrastructure.crypto.checkpoints import Checkpoint, VerifierKey, open_note, parse_note
from ....infrastructure.crypto.merkle import CompactRange, Span, leaf_hash
from ....infrastructure.crypto.note_files import NoteFiles
from ....infrastructure.crypto.tree import STRIDE, StoredTree
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.records import Records
from ....infrastructure.eventstore.rows import Row
from ....infrastructure.postgres.sql import statements
from .checkpoint_times import CheckpointTimes
from .findings import Report
from .snapshot import Snapshot
from .stretch import Stretch

_SQL = statements(__file__)
_LEAF = Struct("!qq32s")
_STORED, _SAVED, _GIVEN = "the database's checkpoint", "the saved checkpoint", "your checkpoint"


class _Claim(NamedTuple):
    source: str
    checkpoint: Checkpoint
    #: Only the database dates its checkpoints.
    time: datetime | None = None

    def __str__(self) -> str:
        return f"{self.source} of {self.checkpoint.size:,} events"


class Checkpoints(NamedTuple):
    """What the log is held against, besides the database's own checkpoints."""

    keys: Sequence[VerifierKey]
    given: Sequence[Checkpoint]
    files: NoteFiles
    #: The last file before the snapshot was taken. Later ones cover later events.
    newest: Checkpoint | None
    #: One that the quorum of the checker's policy has cosigned.
    cosigned: Checkpoint | None = None

    def claims(self) -> list[_Claim]:
        """Those that the checker vouches for."""
        cosigned = [_Claim("the cosigned checkpoint", self.cosigned)] if self.cosigned else []
        return [_Claim(_GIVEN, one) for one in self.given] + cosigned


class Seals:
    def __init__(
        self,
        snapshot: Snapshot,
        records: Records,
        stretch: Stretch,
        checkpoints: Checkpoints,
        times: CheckpointTimes,
        report: Report,
    ) -> None:
        self._connection, self._times, self._report = snapshot.connection, times, report
        self._stretch, self._outside, self._keys = stretch, checkpoints, checkpoints.keys
        self._stored, self._tree = StoredTree(snapshot.connection, records), CompactRange()
        if before := stretch.before:
            self._tree = self._stored.first_leaves(before.size, _root_of(before))
        self._after, self._first = stretch.after or 0, self._tree.size
        #: How many events a good checkpoint covers.
        self._sealed_size = 0
        self._epoch = FIRST_EPOCH
        for recorded in snapshot.history(Venue.stream_of(THE_VENUE)):
            if isinstance(loss := recorded.event, LossRecorded):
                self._epoch = loss.epoch
                if stretch.holds(recorded.position):
                    report.notes.at(recorded, "recorded_loss", _describe_loss(loss))
        self._latest = latest = self._stored.latest()
        self._leaves = latest.size if latest and latest.epoch == self._epoch else 0
        self._last_leaf = latest.event if latest and self._leaves else 0
        self._aligned = True
        self._contradicted: set[str] = set()
        self._closings = deque(sorted(stretch.closings, key=lambda closing: closing.ended.size))
        self._check_closings()
        kept = [one for one in checkpoints.claims() if _size(one) > self._first or not before]
        saved = self._saved(checkpoints.newest) if checkpoints.newest else iter(())
        self._claims = merge(sorted(kept, key=_size), saved, self._in_database(), key=_size)
        self._next = next(self._claims, None)

    def _saved(self, newest: Checkpoint) -> Iterator[_Claim]:
        if newest.epoch > self._epoch:
            yield _Claim(_SAVED, newest)
        for path, note in self._outside.files.of_epoch(self._epoch, self._first + 1):
            if checkpoint := self._opened(note, f"the checkpoint file {path}"):
                if (checkpoint.epoch, checkpoint.size) > (newest.epoch, newest.size):
                    return
                yield _Claim(_SAVED, checkpoint)

    def _in_database(self) -> Iterator[_Claim]:
        given = {"epoch": self._epoch, "after": self._first if self._first else -1}
        for (time,) in self._connection.execute(_SQL["time_before"], given):
            self._times.previous = time
        while page := self._connection.execute(_SQL["checkpoints"], given).fetchall():
            for epoch, size, time, note in page:
                name = f"{_STORED} of {size:,} events"
                if checkpoint := self._opened(note, name):
                    if (checkpoint.epoch, checkpoint.size) == (epoch, size):
                        yield _Claim(_STORED, checkpoint, time)
                    else:
                        self._report.findings.add(None, "bad_checkpoint", f"{name} is misplaced")
                given["after"] = size
        latest = self._latest
        if latest and latest.epoch > self._epoch and (later := self._opened(latest.note, _STORED)):
            yield _Claim(_STORED, later)

    def _opened(self, note: str, name: str) -> Checkpoint | None:
        try:
            return open_note(note, self._keys)
        except BadInput as error:
            self._report.findings.add(None, "bad_checkpoint", f"{name}: {error.message}")
            return None

    def check(self, rows: list[Row], records: list[bytes]) -> None:
        tree, first = self._tree, self._tree.size
        leaves = list(map(leaf_hash, records))
        nodes: dict[Span, bytes] = {}
        for row, leaf in zip(rows, leaves, strict=True):
            completed = tree.append(leaf)
            if len(completed) > STRIDE and tree.size <= self._leaves:
                for height in range(STRIDE, len(completed), STRIDE):
                    nodes[tree.size - (1 << height), tree.size] = completed[height]
            while self._next and self._next.checkpoint.size <= tree.size:
                self._judge(self._next, row)
                self._next = next(self._claims, None)
            if self._closings and self._closings[0].ended.size <= tree.size:
                self._check_closings()
        if self._after < self._last_leaf:
            self._check_leaves(first, rows, leaves)
            self._check_nodes(nodes)
        self._after = rows[-1].id

    def _check_closings(self) -> None:
        tree = self._tree
        while self._closings and self._closings[0].ended.size <= tree.size:
            ended, row = self._closings.popleft()
            if not tree.size or (ended.size, _root_of(ended)) != (tree.size, tree.root()):
                wrong = "the day's events do not hash to its root"
                self._report.findings.add(row.id, "wrong_closing", f"{row}: {wrong}")

    def _judge(self, claim: _Claim, last: Row) -> None:
        checkpoint, tree, position = claim.checkpoint, self._tree, last.id
        if checkpoint.epoch > self._epoch:
            self._contradict(claim, "log_cut", "follows a loss of which the log has no record")
        elif (checkpoint.size, checkpoint.root) == (tree.size, tree.root()):
            self._report.sealed, self._sealed_size = position, tree.size
            if claim.time:
                self._times.check(str(claim), claim.time, last)
        else:
            wrong = f"contradicts the log: history was changed at or before event {position}"
            self._contradict(claim, "history_rewritten", wrong)

    def _contradict(self, claim: _Claim, code: str, wrong: str) -> None:
        """Every later checkpoint of the same source would say the same."""
        if claim.source == _GIVEN or claim.source not in self._contradicted:
            self._contradicted.add(claim.source)
            since = "; a loss has since been recorded" * (claim.checkpoint.epoch < self._epoch)
            self._report.findings.add(None, code, f"{claim} {wrong}{since}")

    def _check_leaves(self, first: int, rows: list[Row], leaves: list[bytes]) -> None:
        """The stored leaves prove nothing, but they can say which event a checkpoint misses."""
        last = min(rows[-1].id, self._last_leaf)
        if self._digest(self._after, last) == _digest_of(first, rows, leaves):
            return
        stored = self._connection.execute(_SQL["leaves"], (self._after, last), binary=True)
        sealed = {event: (index, hashed) for event, index, hashed in stored}
        for index, (row, leaf) in enumerate(zip(rows, leaves, strict=True), first):
            found = sealed.pop(row.id, None)
            if found == (index, leaf) or row.id > last:
                continue
            if found is None:
                self._differs(row.id, f"{row} lies among sealed events, unsealed")
            elif found[1] != leaf:
                self._differs(row.id, f"{row} is not the event that was sealed")
            elif self._aligned and not any(event < row.id for event in sealed):
                self._differs(row.id, f"{row} was sealed at another place")
        for event in sealed:
            self._differs(event, f"event {event} was sealed, and is no longer in the log")

    def _digest(self, after: int, last: int) -> bytes | None:
        [(digest,)] = self._connection.execute(_SQL["digest"], (after, last)).fetchall()
        return cast(bytes | None, digest)

    def _differs(self, event: int, message: str) -> None:
        self._aligned = False
        self._report.damage(event, "not_as_sealed", message)

    def _check_nodes(self, nodes: dict[Span, bytes]) -> None:
        try:
            whole = not self._aligned or self._stored.hashes(list(nodes)) == nodes
        except DamagedLog:
            whole = False
        if not whole:
            self._aligned = False
            self._report.findings.add(None, "damaged_seal", "the stored tree has a wrong node")

    def finish(self) -> None:
        if self._stretch.last is None:
            self._finish_the_log()
        if self._stretch.is_final and not self._stretch.is_whole_log:
            self._link_to_the_rest()

    def _link_to_the_rest(self) -> None:
        """Checkpoints outside the days that were read vouch for them through the stored tree."""
        stretch, stored, size, root = (
            self._stretch,
            self._stored,
            self._tree.size,
            self._tree.root(),
        )
        claims = self._outside.claims()
        if stretch.last is not None and self._outside.newest:
            claims.append(_Claim(_SAVED, self._outside.newest))
        latest = self._latest and self._opened(self._latest.note, _STORED)
        if stretch.last is not None and latest:
            claims.append(_Claim(_STORED, latest))
            for _, row in filter(None, [stretch.start, *stretch.closings[-1:]]):
                if row.id <= self._last_leaf and not stored.proves_row(row, latest):
                    self._differs(row.id, f"{row} is not the event that was sealed")
        for claim in claims:
            other = claim.checkpoint
            if other.size <= self._first:
                agrees = stored.proves_prefix(other.size, other.root, self._first, self._start_root)
            elif other.size > size and stretch.last is not None:
                agrees = stored.proves_prefix(size, root, other.size, other.root)
                self._report.sealed = self._after if agrees else self._report.sealed
            else:
                continue
            if not agrees:
                self._contradict(claim, "history_rewritten", "cannot be linked to these days")

    @property
    def _start_root(self) -> bytes:
        return _root_of(self._stretch.before) if self._stretch.before else b""

    def _finish_the_log(self) -> None:
        size, findings = self._tree.size, self._report.findings
        gone = self._connection.execute(_SQL["first_leaf_after"], (self._after,)).fetchone()
        if gone and self._leaves:
            wrong = "and all after it were sealed, and are no longer in the log"
            findings.add(gone[0], "log_cut", f"event {gone[0]} {wrong}")
        while self._next:
            self._contradict(self._next, "log_cut", f"covers more than the log's {size:,}")
            self._next = next(self._claims, None)
        if self._sealed_size < size and not findings.count:
            why = (
                f"checkpoints cover only the first {self._sealed_size:,} of {size:,} events so far"
            )
            self._report.unchecked.add(None, "unsealed", why)


def _digest_of(first: int, rows: list[Row], leaves: list[bytes]) -> bytes:
    """What the query ``digest`` gives for these leaves. If the two agree, none need be fetched."""
    numbered = map(_LEAF.pack, [row.id for row in rows], count(first), leaves)
    return sha256(b"".join(numbered)).digest()


def _root_of(ended: DayEnded) -> bytes:
    """Empty if it is garbled, which no tree's root matches."""
    with suppress(ValueError):
        return bytes.fromhex(ended.root)
    return b""


def _size(claim: _Claim) -> int:
    return claim.checkpoint.size


def _describe_loss(loss: LossRecorded) -> str:
    try:
        lost = f"that a checkpoint of {parse_note(loss.checkpoint).size:,} events covered"
    except BadInput:
        lost = f"up to event {loss.lost_event} or beyond, which was answered and not yet sealed"
    return (
        f"THE RECORD HAS A BREAK. The log had lost history {lost}, "
        f"and went on from here as epoch {loss.epoch}"
    )
