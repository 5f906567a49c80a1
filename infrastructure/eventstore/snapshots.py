"""Snapshots, which let an aggregate of any age load in the same time. They are only a cache."""

import json
import logging
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ...domain.events import AGGREGATE_KINDS, Aggregate
from ...domain.refusal import CroupierError
from ..crypto.keys import MissingKey
from ..errors import DamagedLog
from ..postgres.database import Database, NotPermitted
from ..postgres.sql import statements
from .recorder import NO_LIMIT
from .records import Records
from .rows import Row

A = TypeVar("A", bound=Aggregate)

_SQL = statements(__file__)
_LABEL = b"croupier-snapshot-v1"
_log = logging.getLogger("croupier.snapshots")


@cache
def _adapter(kind: str) -> TypeAdapter[Aggregate]:
    return TypeAdapter(AGGREGATE_KINDS[kind])


@cache
def _layout(kind: str) -> str:
    """Changes with the aggregate's fields, so that no release misreads another's snapshots."""
    return sha256(json.dumps(_adapter(kind).json_schema()).encode()).hexdigest()[:16]


class Snapshots:
    def __init__(self, database: Database, events: Records) -> None:
        self._database = database
        self._records = Records(events.venue_id, events.keys, _LABEL)
        # Without keys a snapshot cannot be told from a forgery.
        self._usable = events.keys is not None

    def get(self, kind: type[A], name: str, version: int | None) -> A | None:
        """The latest snapshot, if there is a good one that is not past ``version``."""
        if not self._usable:
            return None
        stream, layout = kind.stream_of(name), _layout(kind.kind)
        try:
            given = (stream, layout, NO_LIMIT if version is None else version)
            for at, state, key_id, tag in self._database.rows(_SQL["get"], given):
                self._records.checked(Row(stream, at, layout, state, 0, key_id, tag))
                aggregate = _adapter(kind.kind).validate_json(state)
                return aggregate if isinstance(aggregate, kind) else None
        except NotPermitted:
            self._usable = False
        except (DamagedLog, MissingKey, ValidationError):
            _log.warning("the snapshot of %s is damaged, and is ignored", stream)
        return None

    def put(self, aggregates: Sequence[Aggregate]) -> None:
        """Never fails: the commands that led here have committed."""
        try:
            with self._database.transaction(commit=True) as cursor:
                cursor.execute("SET LOCAL synchronous_commit = off")
                cursor.executemany(_SQL["put"], [self._row(aggregate) for aggregate in aggregates])
        except Exception as error:
            cause = error.code if isinstance(error, CroupierError) else type(error).__name__
            _log.warning("snapshots were not saved: %s", cause)

    def _row(self, aggregate: Aggregate) -> tuple[object, ...]:
        kind, stream, version = aggregate.kind, aggregate.stream, aggregate.version
        layout, state = _layout(kind), _adapter(kind).dump_json(aggregate)
        key_id, tag = self._records.tag(self._records.record(stream, version, layout, state))
        return stream, version, layout, state, key_id, tag
