"""The log's Merkle tree and checkpoints, as PostgreSQL holds them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, cast

from ...domain.events import Recorded
from ...domain.venue.venue import FIRST_EPOCH, THE_VENUE, LossRecorded, Venue
from ..errors import DamagedLog
from ..eventstore.quarantined import QuarantinedRows
from ..eventstore.recorder import NO_LIMIT, Mark, check_versions, read_log, read_quarantines
from ..eventstore.records import Records
from ..eventstore.rows import Row, fetch_rows, row_statements
from ..postgres.database import Connection
from .checkpoints import Checkpoint, VerifierKey
from .merkle import (
    CompactRange,
    Node,
    Span,
    consistency_spans,
    inclusion_spans,
    leaf_hash,
    node_hash,
    nodes_of,
    root_of,
    verify_consistency,
    verify_inclusion,
)
from .runs import leaf_runs, node_runs

_SQL = row_statements(__file__)
_PAGE = 5000
#: Heights that are a multiple of this are stored, so any other node is made from at most 8.
STRIDE = 4


class Sealed(NamedTuple):
    epoch: int
    size: int
    #: The position of the last event covered.
    event: int
    note: str


class Extension(NamedTuple):
    #: The position of the last event that the tree has.
    event: int
    #: What is wrong with the next row, if the tree stops short.
    damage: DamagedLog | None


def damaged_seal(what: str) -> DamagedLog:
    return DamagedLog(
        "damaged_seal", f"{what}; run `croupier verify`, and see docs/reference/sealing.md"
    )


class StoredTree:
    """The tree of the latest checkpoint, through one connection."""

    def __init__(self, connection: Connection, records: Records) -> None:
        self._connection = connection
        self._records = records

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction that keeps other sealers out."""
        with self._connection.transaction():
            self._connection.execute(_SQL["lock"])
            yield

    def write_heartbeat(self) -> None:
        """Write something, so that the commit waits for any synchronous standby."""
        self._connection.execute(_SQL["beat"])

    def head(self) -> int:
        return int(self._connection.execute(_SQL["head"]).fetchall()[0][0])

    def epoch(self, position: int = NO_LIMIT) -> int:
        """The log's own epoch, by the last loss that it records up to a position."""
        loss = self.latest_loss(position)
        return cast(LossRecorded, loss.event).epoch if loss else FIRST_EPOCH

    def latest_loss(self, position: int = NO_LIMIT) -> Recorded | None:
        """A forged row of that name is passed over here. Sealing and verify report it."""
        given = (Venue.stream_of(THE_VENUE), LossRecorded.topic, position)
        rows = fetch_rows(self._connection, _SQL["losses"], given, prepare=False)
        return next(map(self._records.read, filter(self._records.has_good_tag, rows)), None)

    def mark(self, position: int) -> Mark | None:
        rows = read_log(self._connection, position - 1, 1, position)
        return Mark(position, rows[0].tag) if rows else None

    def event_after(self, position: int) -> Recorded | None:
        """The next event, passing over any forged rows."""
        rows = read_log(self._connection, position, _PAGE, NO_LIMIT)
        return next(map(self._records.read, filter(self._records.has_good_tag, rows)), None)

    def has_lost(self, event: Mark) -> bool:
        """Whether the event is gone, or another has its place. A spoilt row is not a lost one."""
        rows = read_log(self._connection, event.position - 1, 1, event.position)
        return all(row.tag != event.tag and self._records.has_good_tag(row) for row in rows)

    def latest(self) -> Sealed | None:
        row = self._connection.execute(_SQL["latest"]).fetchone()
        return Sealed(*row) if row else None

    def keys(self) -> list[str]:
        return [key for (key,) in self._connection.execute(_SQL["keys"])]

    def publish(self, keys: Mapping[int, VerifierKey]) -> None:
        rows = [(key_id, str(key)) for key_id, key in keys.items()]
        self._connection.cursor().executemany(_SQL["add_key"], rows)

    def indexes(self, positions: Sequence[int]) -> dict[int, int]:
        return dict(self._connection.execute(_SQL["indexes"], (positions,), prepare=False))

    def hashes(self, spans: Sequence[Span]) -> dict[Span, bytes]:
        nodes = self._nodes([node for span in spans for node in nodes_of(*span)])
        return {span: root_of([nodes[node] for node in nodes_of(*span)]) for span in spans}

    def proves_prefix(self, size: int, root: bytes, later_size: int, later_root: bytes) -> bool:
        """Whether the stored hashes lead from one tree to a later one. They need no trust."""
        spans = consistency_spans(size, later_size) if 0 < size <= later_size else []
        proof = self._path(spans)
        return verify_consistency(size, later_size, root, later_root, proof)

    def proves_row(self, row: Row, checkpoint: Checkpoint) -> bool:
        index = self.indexes([row.id]).get(row.id, checkpoint.size)
        spans = inclusion_spans(index, checkpoint.size) if 0 <= index < checkpoint.size else []
        leaf = leaf_hash(self._records.record_of(row))
        return verify_inclusion(leaf, index, checkpoint.size, self._path(spans), checkpoint.root)

    def _path(self, spans: Sequence[Span]) -> list[bytes]:
        """Empty where part of the stored tree is missing, so that the proof fails."""
        try:
            hashes = self.hashes(spans)
        except DamagedLog:
            return []
        return [hashes[span] for span in spans]

    def first_leaves(self, size: int, root: bytes) -> CompactRange:
        """The tree of so many leaves, ready to grow, if it has that root."""
        nodes = nodes_of(0, size)
        hashes = self._nodes(nodes)
        tree = CompactRange(size, [hashes[node] for node in nodes])
        if tree.root() != root:
            raise damaged_seal(f"the stored tree's first {size:,} leaves have another root")
        return tree

    def _nodes(self, nodes: Sequence[Node]) -> dict[Node, bytes]:
        wanted = {stored for node in nodes for stored in _stored_below(node)}
        columns = ([height for height, _ in wanted], [place for _, place in wanted])
        rows = self._connection.execute(_SQL["hashes"], columns, binary=True, prepare=False)
        stored = {(height, place): found for height, place, found in rows}
        if None in stored.values():
            raise damaged_seal("part of the stored tree is missing")
        return {node: _join([stored[below] for below in _stored_below(node)]) for node in nodes}

    def reach(self, checkpoint: Checkpoint) -> tuple[CompactRange, int] | None:
        """The tree at a checkpoint and its last event's position, or None if the log differs.

        The stored tree is only a short cut, which the checkpoint's root vouches for. The last
        event that it covers, and any that it lacks, are hashed from the log itself.
        """
        latest = self.latest()
        stored = (
            min(latest.size, checkpoint.size) if latest and latest.epoch == checkpoint.epoch else 0
        )
        try:
            tree, position = self._before(stored - 1) if stored else (CompactRange(), 0)
        except DamagedLog:
            tree, position = CompactRange(), 0
        for rows in self._pages(position, NO_LIMIT, checkpoint.size - tree.size):
            for row in rows:
                tree.append(leaf_hash(self._records.record_of(row)))
            position = rows[-1].id
        reached = (tree.size, tree.root()) == (checkpoint.size, checkpoint.root)
        return (tree, position) if reached else None

    def _before(self, index: int) -> tuple[CompactRange, int]:
        found = self._connection.execute(_SQL["position"], {"leaf": index}, prepare=False)
        if (event := found.fetchone()) is None:
            raise damaged_seal(f"leaf {index} is missing")
        nodes = nodes_of(0, index)
        hashes = self._nodes(nodes)
        return CompactRange(index, [hashes[node] for node in nodes]), event[0] - 1

    def _pages(self, after: int, last: int, most: int = NO_LIMIT) -> Iterator[list[Row]]:
        while most and (rows := read_log(self._connection, after, min(most, _PAGE), last)):
            yield rows
            after, most = rows[-1].id, most - len(rows)

    def extend(self, epoch: int, tree: CompactRange, after: int, last: int) -> Extension:
        """Add the events between two positions, as far as the first that has a bad tag."""
        quarantined = QuarantinedRows(self._records, partial(read_quarantines, self._connection))
        for rows in self._pages(after, last):
            first, leaves, events, damage = tree.size, [], [], None
            for row in rows:
                try:
                    leaves.append(leaf_hash(self._records.checked(row)))
                    events.append(row)
                except DamagedLog as error:
                    if not quarantined.excuse(row):
                        damage = error
                        break
                    leaves.append(leaf_hash(self._records.record_of(row)))
            check_versions(self._connection, events)
            nodes = []
            for leaf in leaves:
                completed = tree.append(leaf)
                for height in range(STRIDE, len(completed), STRIDE):
                    nodes.append((height, (tree.size >> height) - 1, completed[height]))
            positions = [row.id for row in rows[: len(leaves)]]
            self._insert("add_leaves", epoch, leaf_runs(first, positions, leaves))
            self._insert("add_nodes", epoch, node_runs(nodes))
            after = max([after, *positions])
            if damage:
                return Extension(after, damage)
        return Extension(after, None)

    def _insert(self, statement: str, epoch: int, runs: Sequence[tuple[int, int, bytes]]) -> None:
        if runs:
            columns = map(list, zip(*runs, strict=True))
            self._connection.execute(_SQL[statement], (epoch, *columns))

    def add(self, sealed: Sealed) -> None:
        self._connection.execute(_SQL["add_checkpoint"], sealed)


def _stored_below(node: Node) -> list[Node]:
    height, place = node
    drop = height % STRIDE
    return [(height - drop, below) for below in range(place << drop, (place + 1) << drop)]


def _join(hashes: list[bytes]) -> bytes:
    while len(hashes) > 1:
        hashes = list(map(node_hash, hashes[::2], hashes[1::2]))
    return hashes[0]
