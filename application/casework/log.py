"""One venue's casework log: opening it, and saving to it. It checks nobody's roles."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from threading import Lock
from typing import TYPE_CHECKING, TypeVar, cast

from ...domain.casework.log import THE_CHAIN, THE_LOSSES, Chain, Losses, LossNoticed, SaveChained
from ...domain.events import Aggregate, Recorded
from ...domain.framing import frame
from ...domain.refusal import NotFound
from ...domain.venue.access import Activity
from ...infrastructure import private_files
from ...infrastructure.errors import DamagedLog, Unavailable
from ...infrastructure.eventstore.casework_store import CaseworkStore
from ...infrastructure.eventstore.recorder import Conflict, Premises
from ...infrastructure.eventstore.rows import Row
from ...infrastructure.postgres import casework_schema, texts
from ..auth.throttle import Throttle
from .unit_of_work import CaseworkUnit

if TYPE_CHECKING:
    from ..context import Context

A = TypeVar("A", bound=Aggregate)
T = TypeVar("T")

#: How many saves the log held, and the digest of the last.
CHECKPOINT = re.compile(r"([1-9][0-9]{0,17}):([0-9a-f]{64})")

_ATTEMPTS = 50


def next_digest(before: str, records: list[bytes]) -> str:
    return sha256(frame(b"croupier-casework-chain-v1", before.encode(), *records)).hexdigest()


class CaseworkLog:
    """Making one connects to nothing. Threads may share it."""

    def __init__(self, context: "Context") -> None:
        self.context = context
        self.folder = context.folder / "casework"
        self._store = CaseworkStore(context.database, context.charter.venue_id, self.folder)
        #: The log is for ever, so those who are turned away must not be able to fill it.
        self.failures = Throttle(most=10, seconds=3600)
        self._saving, self._opening = Lock(), Lock()

    @cached_property
    def store(self) -> CaseworkStore:
        """Raises Unavailable where this login lacks the role, or this host the key."""
        self.context.store.records.require_keys()
        casework_schema.require_usable(self.context.database, self._store.database)
        with self._opening:
            self._store.make_first_key()
        self._store.keys.current("tag")
        return self._store

    def is_unused(self) -> bool:
        """Whether it has never held an event. This needs neither the role nor the key."""
        return not casework_schema.was_ever_written(self.context.database)

    def make_first_key(self) -> None:
        """When a venue is created or migrated, so that the key's age says nothing of its use."""
        context = self.context
        with CaseworkStore(context.database, context.charter.venue_id, self.folder) as store:
            store.make_first_key()

    def close(self) -> None:
        self._store.close()

    def load(self, kind: type[A], name: str) -> A:
        """One that has no events comes back at version 0."""
        return self.store.repository.advance(kind(name=name))

    def find(self, kind: type[A], name: str) -> A:
        if not name.isprintable() or not (found := self.load(kind, name)).exists:
            raise NotFound(f"unknown_{kind.kind}", f"there is no such {kind.kind}")
        return found

    def history(self, kind: type[Aggregate], name: str) -> list[Recorded]:
        return list(self.store.repository.history(kind.stream_of(name)))

    def events(self, kind: type[Aggregate]) -> list[Recorded]:
        """The events of every aggregate of one kind, in the log's order."""
        rows = self.store.recorder.streams_of(kind.kind)
        return [self.store.records.read(row) for row in rows]

    def all(self, kind: type[A]) -> list[A]:
        """Every aggregate of one kind, oldest first."""
        found: dict[str, A] = {}
        for recorded in self.events(kind):
            name = recorded.stream.partition(":")[2]
            aggregate = found.setdefault(name, kind(name=name))
            if recorded.version != aggregate.version + 1:
                missing = f"version {aggregate.version + 1} of {recorded.stream} is missing"
                raise DamagedLog("missing_event", f"in the casework log, {missing}")
            aggregate.fold(recorded)
        return list(found.values())

    def note(self, actor: str, activity: Activity, subject: str) -> None:
        """Add an entry to this log's record of access."""
        self.write(actor, lambda work: work.note_access(activity, subject))

    def write(self, actor: str, decide: Callable[[CaseworkUnit], T], command_id: str = "") -> T:
        """Save what ``decide`` records. It decides again if a stream that it read has moved on."""
        command_id = command_id or secrets.token_hex(16)
        for _ in range(_ATTEMPTS):
            work = CaseworkUnit(self, actor, command_id)
            result = decide(work)
            try:
                if work.events:
                    self._save(work)
            except Conflict:
                continue
            return result
        raise Unavailable("casework_busy", "others keep changing this; send it again")

    def last_link(self) -> tuple[int, str]:
        """How many saves the log holds, and the digest of the last."""
        stream = Chain.stream_of(THE_CHAIN)
        for row in self.store.recorder.select_events(stream, desc=True, limit=1):
            link = cast(SaveChained, self.store.records.read(row).event)
            return row.originator_version, link.digest
        return 0, ""

    def kept_checkpoint(self) -> str | None:
        """That of this host's last save. It is a file, so a restore of the database leaves it."""
        try:
            kept = (self.folder / "checkpoint").read_text(errors="replace").strip()
        except OSError:
            return None
        return kept if CHECKPOINT.fullmatch(kept) else None

    def _notice_loss(self, work: CaseworkUnit) -> None:
        """This save will replace the kept checkpoint, so a loss must be put on record first."""
        if kept := self.kept_checkpoint():
            saves, _, digest = kept.partition(":")
            stream, version = Chain.stream_of(THE_CHAIN), int(saves)
            rows = self.store.recorder.select_events(stream, gt=version - 1, lte=version)
            if not any(digest.encode() in row.state for row in rows):
                work.record(work.load(Losses, THE_LOSSES), LossNoticed(checkpoint=kept))

    def _save(self, work: CaseworkUnit) -> None:
        with self._saving:
            self._notice_loss(work)
            checkpoint = self._commit(work)
            with suppress(Unavailable):  # The save has committed, so it must not fail.
                private_files.write(self.folder / "checkpoint", checkpoint.encode(), replace=True)

    def _commit(self, work: CaseworkUnit) -> str:
        store = self.store
        with store.database.get_connection() as connection, connection.transaction():
            store.recorder.lock(connection)
            # The log takes no event of an earlier gaming day than its last.
            day = max(work.day, store.open_day() or work.day)
            head = (work.now, day, work.actor, work.command_id)
            events = [
                Recorded(stream, version, *head, event) for stream, version, event in work.events
            ]
            rows = [cast(Row, store.mapper.to_stored_event(event)) for event in events]
            saves, digest = self.last_link()
            digest = next_digest(digest, [store.records.record_of(row) for row in rows])
            link = Recorded(
                Chain.stream_of(THE_CHAIN), saves + 1, *head, SaveChained(digest=digest)
            )
            premises = Premises(read=work.read)
            store.save(*events, link, premises=premises, connection=connection)
            if work.texts:
                texts.insert(connection, work.texts)
            if work.erased:
                texts.erase(connection, work.erased)
        return f"{saves + 1}:{digest}"
