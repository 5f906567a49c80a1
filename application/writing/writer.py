"""The one path by which anything is written: queue, decide, commit together, then answer."""

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from datetime import date
from itertools import count
from threading import Condition, Thread
from time import monotonic

from ...domain.refusal import BadInput
from ...infrastructure.errors import Overloaded, Unavailable
from ...infrastructure.eventstore.recorder import Conflict
from ...infrastructure.postgres.database import Connection, translated
from ..auth.tokens import Claim
from ..commands.command import Answer, Command
from ..commands.venue import RecordLoss
from ..context import Context
from ..proof import sealing
from .batch import Batch, Job, command_id
from .cache import AggregateCache

MAX_WAITING = 10_000
MAX_KEY_LENGTH = 255
MAX_BATCH = 256
MAX_ATTEMPTS = 12

Decided = tuple[Batch, list[Answer | Exception]]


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
        self._history_checked = False
        self._waiting: deque[Job] = deque()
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
        if key is None:
            key = f"{self._key_prefix}-{next(self._keys_made)}"
        if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
            raise BadInput(
                "bad_key", f"an idempotency key is 1 to {MAX_KEY_LENGTH} printable characters"
            )
        return Job(command, claim, key, command_id(claim.holder, key), self._context.now())

    def _queue(self, job: Job) -> Future[Answer]:
        with self._changed:
            if self._closing:
                raise Unavailable("shutting_down", "the venue is closing; send the command again")
            if len(self._waiting) >= self.max_waiting:
                raise Overloaded("overloaded", "too many commands are waiting; try again shortly")
            if self._thread is None:
                self._thread = Thread(target=self._run, name="croupier-writer", daemon=True)
                self._thread.start()
            self._waiting.append(job)
            self._changed.notify()
        return job.future

    def do(self, command: Command, claim: Claim, key: str | None = None) -> Answer:
        """A caller who is alone serves itself, which spares it two switches of thread."""
        job = self._job(command, claim, key)
        with self._changed:
            alone = self._last_batch == 1 and not (self._busy or self._waiting or self._closing)
            self._busy |= alone
        if not alone:
            return self._queue(job).result()
        try:
            self._serve([job])
        except BaseException:
            self._disconnect()  # Interrupted half way. Connecting again empties the cache.
            raise
        finally:
            with self._changed:
                self._busy = False
                if self._waiting or self._closing:
                    self._changed.notify_all()
        return job.future.result()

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
        while jobs := self._take():
            self._serve([job for job in jobs if job.future.set_running_or_notify_cancel()])
            with self._changed:
                self._busy = False

    def _take(self) -> list[Job]:
        with self._changed:
            self._changed.wait_for(lambda: not self._busy and (self._waiting or self._closing))
            jobs: list[Job] = []
            while self._waiting and len(jobs) < MAX_BATCH:
                jobs.append(self._waiting.popleft())
                if jobs[-1].command.reads_store:
                    break
            # It reads beyond the cache, so it must follow the commit of any command before it.
            if len(jobs) > 1 and jobs[-1].command.reads_store:
                self._waiting.appendleft(jobs.pop())
            self._busy, self._last_batch = bool(jobs), len(jobs)
            return jobs

    def _serve(self, jobs: Sequence[Job]) -> None:
        try:
            batch, outcomes = self._commit(jobs)
        except Exception as error:
            self._answer(jobs, [error] * len(jobs))
            return
        self.has_written |= batch.has_events
        self._answer(jobs, outcomes)
        self._cache.tidy(batch.written)

    def _answer(self, jobs: Sequence[Job], outcomes: Sequence[Answer | Exception]) -> None:
        for job, outcome in zip(jobs, outcomes, strict=True):
            if self.observer:
                error = outcome if isinstance(outcome, Exception) else None
                self.observer(job.command.name, error, monotonic() - job.queued)
            if isinstance(outcome, Exception):
                job.future.set_exception(outcome)
            else:
                job.future.set_result(outcome)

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
            connection = self._connect(jobs)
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
        batch = Batch(self._context, self._cache, self._day)
        try:
            # A lone command is rarely a repeat, and spoils no other's work if it is one.
            if len(jobs) > 1 or not first:
                batch.find_receipts(connection, jobs)
            outcomes = batch.decide(jobs)
            if batch.day > self._day:
                self._context.require_true_clock(connection)
            batch.commit(connection)
        except Conflict as conflict:
            self._cache.evict([*batch.written, *conflict.stale])
            self._day = conflict.later_day or self._day
            return None
        except Exception:
            self._cache.evict(batch.written)
            raise
        return batch, outcomes

    def _connect(self, jobs: Sequence[Job]) -> Connection:
        """A new connection may lead to a restored database, so nothing known before it is kept."""
        if self._connection is None:
            self._cache.clear()
            self._day, self._history_checked = date.min, False
            self._connection = self._context.database.connect()
        if not (self._history_checked or all(isinstance(job.command, RecordLoss) for job in jobs)):
            sealing.require_history(self._context, self._connection)
            self._history_checked = True
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
