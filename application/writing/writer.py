"""The one path by which anything is written: queue, decide, commit together, then answer."""

import logging
import secrets
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from datetime import date, datetime
from itertools import count
from threading import Condition, Thread
from time import monotonic
from typing import NamedTuple

from ...domain.refusal import BadInput, CroupierError
from ...infrastructure.crypto.tree import StoredTree
from ...infrastructure.errors import Overloaded, Unavailable
from ...infrastructure.eventstore.recorder import Conflict, Mark, Premises, log_file
from ...infrastructure.postgres.database import Connection, translated
from ..auth.tokens import Claim
from ..commands.command import Answer, Command
from ..commands.venue import RecordLoss
from ..context import Context
from ..proof import losses
from .batch import Batch, Job, command_id
from .cache import AggregateCache
from .clocks import TOLERANCE, ClockWatch, wrong_clock

MAX_WAITING = 10_000
MAX_KEY_LENGTH = 255
MAX_BATCH = 256
MAX_ATTEMPTS = 12

_log = logging.getLogger("croupier.commands")

Outcome = Answer | Exception
Decided = tuple[Batch, list[Outcome]]


class _Waiting(NamedTuple):
    job: Job
    future: Future[Answer]


class _Answered(NamedTuple):
    """The last event that a writer answered for."""

    event: Mark
    time: datetime


class Writer:
    """One thread at a time decides for the process. Other processes may write to the same venue."""

    def __init__(self, context: Context, max_waiting: int = MAX_WAITING) -> None:
        self.max_waiting = max_waiting
        #: Told each command's name, its error if any, and the seconds that it took.
        self.observer: Callable[[str, Exception | None, float], None] | None = None
        #: Whether this writer has stored anything.
        self.has_written = False
        self._context = context
        self._key_prefix, self._keys_made = secrets.token_hex(16), count()
        self._cache = AggregateCache(context.aggregates)
        self._day = date.min
        self._connection: Connection | None = None
        self._clock = ClockWatch(context)
        #: The log's file, once the log has been compared with what this host keeps.
        self._checked_file: int | None = None
        self._answered: _Answered | None = None
        self._unsound: Sequence[int] = ()
        self._waiting: deque[_Waiting] = deque()
        self._changed = Condition()
        self._closing = False
        #: A batch is being served, by the writer's thread or by a lone caller.
        self._busy = False
        self._last_batch = 1
        self._thread: Thread | None = None

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def submit(self, command: Command, claim: Claim, key: str | None = None) -> Future[Answer]:
        return self._queue(self._job(command, claim, key))

    def _job(self, command: Command, claim: Claim, key: str | None) -> Job:
        may_repeat = key is not None
        if key is None:
            key = f"{self._key_prefix}-{next(self._keys_made)}"
        if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
            raise BadInput(
                "bad_key", f"an idempotency key is 1 to {MAX_KEY_LENGTH} printable characters"
            )
        identity = command_id(claim.holder, key)
        return Job(command, claim, key, identity, self._context.now(), may_repeat)

    def _queue(self, job: Job) -> Future[Answer]:
        future: Future[Answer] = Future()
        with self._changed:
            if self._closing:
                raise Unavailable("shutting_down", "the venue is closing; send the command again")
            if len(self._waiting) >= self.max_waiting:
                raise Overloaded("overloaded", "too many commands are waiting; try again shortly")
            if self._thread is None:
                self._thread = Thread(target=self._run, name="croupier-writer", daemon=True)
                self._thread.start()
            self._waiting.append(_Waiting(job, future))
            self._changed.notify()
        return future

    def do(self, command: Command, claim: Claim, key: str | None = None) -> Answer:
        """A caller who is alone serves itself, which spares it two switches of thread."""
        job = self._job(command, claim, key)
        with self._changed:
            alone = self._last_batch == 1 and not (self._busy or self._waiting or self._closing)
            self._busy |= alone
        if not alone:
            return self._queue(job).result()
        try:
            [outcome], written = self._serve([job])
            self._cache.tidy(written)
        except BaseException:
            self._disconnect()  # Interrupted half way. Connecting again empties the cache.
            raise
        finally:
            with self._changed:
                self._busy = False
                if self._waiting or self._closing:
                    self._changed.notify_all()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        """Answer the commands that are waiting, and take no more."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        if self._thread:
            self._thread.join()
        with self._changed:
            self._changed.wait_for(lambda: not self._busy)
            self._disconnect()

    def _run(self) -> None:
        while taken := self._take():
            wanted = [one for one in taken if one.future.set_running_or_notify_cancel()]
            outcomes, written = self._serve([one.job for one in wanted])
            for (_, future), outcome in zip(wanted, outcomes, strict=True):
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)
            self._cache.tidy(written)
            with self._changed:
                self._busy = False

    def _take(self) -> list[_Waiting]:
        with self._changed:
            self._changed.wait_for(lambda: not self._busy and (self._waiting or self._closing))
            taken: list[_Waiting] = []
            while self._waiting and len(taken) < MAX_BATCH:
                taken.append(self._waiting.popleft())
                if taken[-1].job.command.reads_store:
                    break
            # It reads beyond the cache, so it must follow the commit of any command before it.
            if len(taken) > 1 and taken[-1].job.command.reads_store:
                self._waiting.appendleft(taken.pop())
            self._busy, self._last_batch = bool(taken), len(taken)
            return taken

    def _serve(self, jobs: Sequence[Job]) -> tuple[list[Outcome], set[str]]:
        """Each job's outcome, and the streams that were written."""
        try:
            batch, outcomes = self._commit(jobs)
        except Exception as error:
            return self._observed(jobs, [error] * len(jobs)), set()
        if batch.last:
            self.has_written, self._answered = True, _Answered(batch.last, max(batch.readings).time)
        # Only now: an attempt that rested on a stale cache may fail for no fault of the code's.
        for job, outcome in zip(jobs, outcomes, strict=True):
            if isinstance(outcome, Exception) and not isinstance(outcome, CroupierError):
                _log_fault(job.command, outcome)
        return self._observed(jobs, outcomes), batch.written

    def _observed(self, jobs: Sequence[Job], outcomes: list[Outcome]) -> list[Outcome]:
        if self.observer:
            for job, outcome in zip(jobs, outcomes, strict=True):
                error = outcome if isinstance(outcome, Exception) else None
                self.observer(job.command.name, error, monotonic() - job.queued)
        return outcomes

    def _commit(self, jobs: Sequence[Job]) -> Decided:
        """Decide freely first. After a conflict, hold the gate, so that no writer is starved."""
        try:
            decided = self._transact(jobs, locked=False) or self._transact(jobs, locked=True)
        except Unavailable:
            # The commit may have succeeded. If so, this finds its receipts.
            decided = self._transact(jobs, locked=True)
        if decided is None:
            raise Overloaded("contended", "the streams that were read kept changing; try again")
        return decided

    def _transact(self, jobs: Sequence[Job], *, locked: bool) -> Decided | None:
        """None after a conflict. Under the gate nothing else can go stale between attempts."""
        decided = None
        try:
            connection = self._connect()
            with translated(), connection.transaction() if locked else nullcontext():
                if locked:
                    self._context.store.recorder.lock(connection)
                for _ in range(MAX_ATTEMPTS if locked else 1):
                    if decided := self._attempt(connection, jobs, first=not locked):
                        break
        except Exception:
            self._cache.evict(decided[0].written if decided else ())
            self._disconnect()
            raise
        if decided:
            self._day = decided[0].day
        return decided

    def _attempt(
        self, connection: Connection, jobs: Sequence[Job], *, first: bool
    ) -> Decided | None:
        if self._checked_file is None:
            self._check_history(connection, jobs)
        batch, premises = Batch(self._context, self._cache, self._day), Premises()
        try:
            # A lone command is rarely a repeat, and spoils no other's work if it is one.
            if not first or (len(jobs) > 1 and any(job.may_repeat for job in jobs)):
                batch.find_receipts(connection, jobs)
            outcomes = batch.decide(jobs)
            if batch.day > self._day:
                self._clock.require_no_jump(batch.day, connection, TOLERANCE)
            premises = self._premises(batch)
            batch.commit(connection, premises)
        except Conflict as conflict:
            self._cache.evict([*batch.written, *conflict.stale])
            if conflict.server_time and premises.time:
                raise wrong_clock(premises.time, conflict.server_time) from None
            self._recover(conflict)
            return None
        except Exception:
            self._cache.evict(batch.written)
            raise
        return batch, outcomes

    def _premises(self, batch: Batch) -> Premises:
        answered = self._answered and self._answered.event
        seen = [mark for mark in (answered, self._cache.furthest, self._context.sealed) if mark]
        time = self._clock.time_to_compare(batch.readings)
        return Premises(batch.read, seen, self._checked_file, self._unsound, time, TOLERANCE)

    def _recover(self, conflict: Conflict) -> None:
        if conflict.restored:
            self._checked_file = None
        elif conflict.day_is_over:
            day, self._unsound = self._context.store.read_tail()
            self._day = day or self._day

    def _check_history(self, connection: Connection, jobs: Sequence[Job]) -> None:
        """The database may have been restored, so forget all that was loaded, and look for loss."""
        context = self._context
        context.store.records.require_keys()
        self._cache.clear()
        self._day, self._unsound, context.sealed = date.min, (), None
        file, tree = log_file(connection), StoredTree(connection, context.store.records)
        if self._answered and tree.mark(self._answered.event.position) != self._answered.event:
            if tree.has_lost(self._answered.event):
                losses.keep_lost_answer(context, *self._answered)
            self._answered = None
        if not all(isinstance(job.command, RecordLoss) for job in jobs):
            losses.require_history(context, tree)
            self._checked_file = file

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection, self._checked_file = self._context.database.connect(), None
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _log_fault(command: Command, error: Exception) -> None:
    """Where it failed, but not its message, which could quote a card or a name."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s failed with %s\n%s", command.name, type(error).__name__, frames)
