"""The log's Merkle tree, grown again, against every checkpoint and against the stored tree."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from heapq import merge
from itertools import count
from struct import Struct
from typing import NamedTuple, cast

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


class Seals:
    def __init__(
        self,
        snapshot: Snapshot,
        records: Records,
        keys: Sequence[VerifierKey],
        times: CheckpointTimes,
        report: Report,
    ) -> None:
        self._times = times
        self._connection, self._keys, self._report = snapshot.connection, keys, report
        self._stored = StoredTree(snapshot.connection, records)
        self._tree = CompactRange()
        self._after = 0
        #: The position of the last event that a good checkpoint covers, and how many that makes.
        self.sealed = self._sealed_size = 0
        self._epoch = FIRST_EPOCH
        for recorded in snapshot.history(Venue.stream_of(THE_VENUE)):
            if isinstance(loss := recorded.event, LossRecorded):
                self._epoch = loss.epoch
                report.notes.at(recorded, "recorded_loss", _describe_loss(loss))
        latest = self._stored.latest()
        self._leaves = latest.size if latest and latest.epoch == self._epoch else 0
        self._last_leaf = latest.event if latest and self._leaves else 0
        self._aligned = True
        self._claims: Iterator[_Claim] = iter(())
        self._next: _Claim | None = None
        self._contradicted: set[str] = set()

    def expect(
        self, given: Sequence[Checkpoint], files: NoteFiles, newest: Checkpoint | None
    ) -> None:
        """``newest`` was the last file before the snapshot. Later ones cover later events."""
        kept = sorted((_Claim(_GIVEN, checkpoint) for checkpoint in given), key=_size)
        saved = self._saved(files, newest) if newest else iter(())
        self._claims = merge(kept, saved, self._in_database(), key=_size)
        self._next = next(self._claims, None)

    def _saved(self, files: NoteFiles, newest: Checkpoint) -> Iterator[_Claim]:
        if newest.epoch > self._epoch:
            yield _Claim(_SAVED, newest)
        for path, note in files.of_epoch(self._epoch):
            if checkpoint := self._opened(note, f"the checkpoint file {path}"):
                if (checkpoint.epoch, checkpoint.size) > (newest.epoch, newest.size):
                    return
                yield _Claim(_SAVED, checkpoint)

    def _in_database(self) -> Iterator[_Claim]:
        with self._connection.cursor("checkpoints") as cursor:
            for epoch, size, time, note in cursor.execute(_SQL["checkpoints"], (self._epoch,)):
                name = f"{_STORED} of {size:,} events"
                if checkpoint := self._opened(note, name):
                    if (checkpoint.epoch, checkpoint.size) == (epoch, size):
                        yield _Claim(_STORED, checkpoint, time)
                    else:
                        self._report.findings.add(None, "bad_checkpoint", f"{name} is misplaced")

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
        if self._after < self._last_leaf:
            self._check_leaves(first, rows, leaves)
            self._check_nodes(nodes)
        self._after = rows[-1].id

    def _judge(self, claim: _Claim, last: Row) -> None:
        checkpoint, tree, position = claim.checkpoint, self._tree, last.id
        if checkpoint.epoch > self._epoch:
            self._contradict(claim, "log_cut", "follows a loss of which the log has no record")
        elif (checkpoint.size, checkpoint.root) == (tree.size, tree.root()):
            self.sealed, self._sealed_size = position, tree.size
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
