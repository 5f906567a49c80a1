"""The log's Merkle tree and checkpoints, as PostgreSQL holds them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...domain.venue.venue import FIRST_EPOCH, THE_VENUE, LossRecorded, Venue
from ..errors import DamagedLog
from ..eventstore.recorder import NO_LIMIT, check_versions, read_log
from ..eventstore.records import Records
from ..eventstore.rows import Row, fetch_rows, row_statements
from ..postgres.database import Connection
from .checkpoints import Checkpoint, VerifierKey
from .merkle import CompactRange, Node, Span, leaf_hash, node_hash, nodes_of, root_of

_SQL = row_statements(__file__)
_PAGE = 5000
#: Heights that are a multiple of this are stored, so any other node is at most 8 rows.
STRIDE = 4


class Sealed(NamedTuple):
    epoch: int
    size: int
    #: The position of the last event covered.
    event: int
    note: str


def damaged_seal(what: str) -> DamagedLog:
    return DamagedLog(
        "damaged_seal", f"{what}; run `croupier verify`, and see docs/reference/sealing.md"
    )


class StoredTree:
    """The tree of the latest checkpoint, through one connection."""

    def __init__(self, connection: Connection, records: Records) -> None:
        self._connection = connection
        self._records = records

    def lock(self) -> None:
        """Keep other sealers out until the transaction ends."""
        self._connection.execute(_SQL["lock"])

    def write_heartbeat(self) -> None:
        """Write something, so that the commit waits for any synchronous standby."""
        self._connection.execute(_SQL["beat"])

    def head(self) -> int:
        return int(self._connection.execute(_SQL["head"]).fetchall()[0][0])

    def epoch(self, position: int = NO_LIMIT) -> int:
        """The log's own epoch, by the last loss that it records up to a position."""
        given = (Venue.stream_of(THE_VENUE), LossRecorded.topic, position)
        for row in fetch_rows(self._connection, _SQL["loss"], given, prepare=False):
            if isinstance(loss := self._records.read(row).event, LossRecorded):
                return loss.epoch
        return FIRST_EPOCH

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
        found = self._connection.execute(_SQL["position"], (index,), prepare=False).fetchone()
        if found is None:
            raise damaged_seal(f"leaf {index} is missing")
        nodes = nodes_of(0, index)
        hashes = self._nodes(nodes)
        return CompactRange(index, [hashes[node] for node in nodes]), found[0] - 1

    def _pages(self, after: int, last: int, most: int = NO_LIMIT) -> Iterator[list[Row]]:
        while most and (rows := read_log(self._connection, after, min(most, _PAGE), last)):
            yield rows
            after, most = rows[-1].id, most - len(rows)

    def extend(self, epoch: int, tree: CompactRange, after: int, last: int) -> None:
        """Add the events between two positions, stopping at a bad tag or a missing version."""
        for rows in self._pages(after, last):
            first, leaves = tree.size, [leaf_hash(self._records.checked(row)) for row in rows]
            check_versions(self._connection, rows)
            nodes = []
            for leaf in leaves:
                completed = tree.append(leaf)
                for height in range(STRIDE, len(completed), STRIDE):
                    nodes.append((height, (tree.size >> height) - 1, completed[height]))
            positions = [row.id for row in rows]
            self._connection.execute(_SQL["add_leaves"], (epoch, first, positions, leaves))
            if nodes:
                columns = map(list, zip(*nodes, strict=True))
                self._connection.execute(_SQL["add_nodes"], (epoch, *columns))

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
