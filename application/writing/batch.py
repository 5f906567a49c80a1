"""One attempt at deciding the commands that share a transaction."""

import hmac
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import date, datetime
from hashlib import sha256
from time import monotonic
from typing import Any, cast

from ...domain.events import Aggregate, Recorded
from ...domain.framing import frame
from ...domain.refusal import BadInput, PrivateRefusal, Refusal
from ...domain.venue.access import Access
from ...domain.venue.receipt import CommandAnswered, Receipt, request_hash
from ...infrastructure.errors import Unavailable
from ...infrastructure.eventstore.recorder import Mark, Premises, first_events
from ...infrastructure.eventstore.rows import Row
from ...infrastructure.postgres import texts
from ...infrastructure.postgres.database import Connection
from ..auth.tokens import Claim, Denied, authenticate
from ..commands.command import Answer, Command
from ..context import Context
from .cache import AggregateCache
from .clocks import Reading, read_clock
from .unit_of_work import UnitOfWork


@dataclass(slots=True)
class Job:
    command: Command
    claim: Claim
    #: The idempotency key, which is never stored, and the id that derives from it and the actor.
    key: str
    id: str
    received: datetime
    #: False if the writer made the key, which no earlier command can then have had.
    may_repeat: bool
    queued: float = field(default_factory=monotonic)


def command_id(actor: str, key: str) -> str:
    return sha256(frame(b"croupier-command-v1", actor.encode(), key.encode())).hexdigest()[:32]


@dataclass
class _Unsaved:
    """A batch's events, in the form in which ``Application.save`` takes an aggregate's.

    Passed one by one, each would be tested against a protocol, which takes longer than storing it.
    """

    events: list[Recorded] = field(default_factory=list)
    id: str = "batch"
    version: int = 0

    def collect_events(self) -> list[Recorded]:
        return self.events


class Batch:
    """Later commands see what earlier ones did, and all stand or fall with one insert."""

    def __init__(self, context: Context, cache: AggregateCache, day: date) -> None:
        self._context = context
        self._cache = cache
        #: The latest gaming day known to be in the log.
        self.day = day
        #: The version of every stream that the commands were decided on.
        self.read: dict[str, int] = {}
        #: Each reading of the clock that went into an event.
        self.readings: list[Reading] = []
        self._unsaved = _Unsaved()
        self._texts: list[texts.Text] = []
        self._erased: list[str] = []
        self._receipts: dict[str, CommandAnswered] = {}
        #: The cached aggregates that no longer match the database until this commits.
        self.written: set[str] = set()
        #: The last event that was stored, if any was.
        self.last: Mark | None = None
        #: Set while the cache lacks some of this batch's events. No command may follow then.
        self._cache_is_behind = False

    def find_receipts(self, connection: Connection, jobs: Sequence[Job]) -> None:
        """Look up earlier answers to these jobs. If this is skipped, a repeat is a conflict."""
        for row in first_events(connection, [Receipt.stream_of(job.id) for job in jobs]):
            receipt = self._context.store.records.read(row)
            if isinstance(receipt.event, CommandAnswered):
                self._receipts[receipt.command] = receipt.event

    def decide(self, jobs: Sequence[Job]) -> list[Answer | Exception]:
        return [self._outcome(job) for job in jobs]

    def commit(self, connection: Connection, premises: Premises) -> None:
        """Even with nothing to store, this checks what was read and waits for any standby."""
        with connection.transaction() if self._texts or self._erased else nullcontext():
            saved = self._context.store.save(
                self._unsaved, premises=premises, connection=connection
            )
            if saved:
                last = cast(Row, saved[-1].notification)
                self.last = Mark(last.id, last.tag)
            if self._texts:
                texts.insert(connection, self._texts)
            if self._erased:
                texts.erase(connection, self._erased)

    def _load(self, kind: type[Aggregate], name: str) -> Any:
        aggregate = self._cache.get(kind, name)
        self.read.setdefault(aggregate.stream, aggregate.version)
        return aggregate

    def _outcome(self, job: Job) -> Answer | Exception:
        try:
            return self._answer(job)
        except Exception as error:
            lost = isinstance(error, Unavailable) and error.code == "database_unavailable"
            if lost or self._cache_is_behind:
                raise
            return error

    def _answer(self, job: Job) -> Answer:
        context, command = self._context, job.command
        actor = authenticate(job.claim, self._load)
        receipt = self._receipts.get(job.id)
        is_repeat = receipt is not None
        if receipt is None:
            self.read[Receipt.stream_of(job.id)] = 0
            self.readings += [Reading(job.received, job.queued), read_clock(context)]
            now = self.readings[-1].time
            day = max(self.day, context.calendar.day_of(now))
            work = UnitOfWork(context, self._load, actor, job.id, job.received, day, job.key)
            if not command.leaves_receipt:
                answer = command.decide(work)
                self._keep(work, now)
                return answer
            receipt = self._carry_out(job, work, now)
        key_id = int(receipt.request.partition(":")[0])
        if is_repeat and not hmac.compare_digest(receipt.request, self._fingerprint(job, key_id)):
            raise BadInput("key_reused", "this idempotency key was used for another request")
        if receipt.refused:
            raise Refusal(receipt.refused, str(receipt.answer["message"]))
        return command.reveal(dict(receipt.answer), context.keys.key("request", key_id), job.key)

    def _carry_out(self, job: Job, work: UnitOfWork, now: datetime) -> CommandAnswered:
        command, refused = job.command, None
        request = self._fingerprint(job, self._context.keys.current("request"))
        try:
            try:
                command.authorise(work)
                answer = command.decide(work)
            except PrivateRefusal:
                raise
            except Refusal as refusal:
                self._undo(work)
                command.note_refusal(work, refusal)
                refused, answer = refusal.code, {"message": refusal.message}
            receipt = CommandAnswered.of(
                name=command.name,
                token=job.claim.number or None,
                request=request,
                refused=refused,
                answer=answer,
            )
        except Denied:
            self._undo(work)
            work.note_access("denied", " ".join([command.name, *command.subjects()]))
            self._keep(work, now)
            raise
        except BaseException:
            self._undo(work)
            raise
        work.record(Receipt(name=job.id), receipt)
        self._keep(work, now)
        self._receipts[job.id] = receipt
        return receipt

    def _fingerprint(self, job: Job, key_id: int) -> str:
        """Keyed, so that a receipt gives no way to test a guess at a name or a reason."""
        request = frame(job.id.encode(), job.command.name.encode(), job.command.canonical())
        return request_hash(key_id, self._context.keys.mac("request", key_id, request))

    def _keep(self, work: UnitOfWork, now: datetime) -> None:
        touched = {aggregate.stream: aggregate for aggregate, _, _ in work.events}
        time = max([now, *(aggregate.time for aggregate in touched.values() if aggregate.time)])
        self.day = max(work.day, self._context.calendar.day_of(time)) if time > now else work.day
        for stream, aggregate in touched.items():
            aggregate.time = time
            if not isinstance(aggregate, Receipt | Access):
                self.written.add(stream)
        actor, command = work.actor.name, work.command_id
        self._unsaved.events += [
            Recorded(aggregate.stream, version, time, self.day, actor, command, event)
            for aggregate, version, event in work.events
        ]
        self._texts += work.texts
        self._erased += work.erased

    def _undo(self, work: UnitOfWork) -> None:
        """Put back the aggregates that a failed command changed, keeping its neighbours' work."""
        touched = {aggregate.stream: aggregate for aggregate, _, _ in work.events}
        work.events.clear()
        work.texts.clear()
        work.erased.clear()
        self._cache.evict(touched)
        for stream, spoiled in touched.items():
            if stream in self.written:
                self._cache_is_behind = True
                fresh = self._cache.get(type(spoiled), spoiled.name, self.read[stream])
                for recorded in self._unsaved.events:
                    if recorded.stream == stream:
                        fresh.fold(recorded)
                self._cache_is_behind = False
