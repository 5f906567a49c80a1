"""The one path by which anything is written: queue, decide, commit together, then answer."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from datetime import date
from threading import Condition, Thread

from ..infrastructure.database import Connection, translated
from ..infrastructure.errors import Overloaded, Unavailable
from ..infrastructure.recorder import Conflict
from .batch import Batch, Job
from .cache import AggregateCache
from .commands.command import Answer
from .context import Context

MAX_WAITING = 10_000
MAX_BATCH = 256
MAX_ATTEMPTS = 6


class Writer:
    """One thread decides for the whole process. Other processes may write to the same venue."""

    def __init__(self, context: Context, max_waiting: int = MAX_WAITING) -> None:
        self.max_waiting = max_waiting
        self._context = context
        self._cache = AggregateCache(context.aggregates)
        self._day = date.min
        self._connection: Connection | None = None
        self._waiting: deque[Job] = deque()
        self._changed = Condition()
        self._closing = False
        self._thread: Thread | None = None

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def submit(self, job: Job) -> Future[Answer]:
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

    def close(self) -> None:
        """Answer the commands that are waiting, and take no more."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        if self._thread:
            self._thread.join()
        self._disconnect()

    def _run(self) -> None:
        while jobs := self._take():
            self._serve([job for job in jobs if job.future.set_running_or_notify_cancel()])

    def _take(self) -> list[Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing)
            jobs: list[Job] = []
            while self._waiting and len(jobs) < MAX_BATCH:
                jobs.append(self._waiting.popleft())
                if jobs[-1].command.reads_texts:
                    break
            # It reads stored texts, so it must follow the commit of any command before it.
            if len(jobs) > 1 and jobs[-1].command.reads_texts:
                self._waiting.appendleft(jobs.pop())
            return jobs

    def _serve(self, jobs: Sequence[Job]) -> None:
        try:
            batch, outcomes = self._commit(jobs)
        except Exception as error:
            for job in jobs:
                job.future.set_exception(error)
            return
        for job, outcome in zip(jobs, outcomes, strict=True):
            if isinstance(outcome, Exception):
                job.future.set_exception(outcome)
            else:
                job.future.set_result(outcome)
        self._cache.tidy(batch.written)

    def _commit(self, jobs: Sequence[Job]) -> tuple[Batch, list[Answer | Exception]]:
        lost = False
        for attempt in range(MAX_ATTEMPTS):
            batch = Batch(self._context, self._cache, self._day)
            try:
                outcomes = self._attempt(batch, jobs, locked=attempt > 0)
            except Exception as error:
                self._cache.evict(batch.written)
                if isinstance(error, Conflict):
                    self._cache.evict(error.stale)
                    self._day = error.later_day or self._day
                    continue
                self._disconnect()
                if lost or not isinstance(error, Unavailable):
                    raise
                # The commit may have succeeded. If so, the next attempt finds its receipts.
                lost = True
            else:
                self._day = batch.day
                return batch, outcomes
        raise Overloaded("contended", "other writers kept changing the same streams; try again")

    def _attempt(
        self, batch: Batch, jobs: Sequence[Job], *, locked: bool
    ) -> list[Answer | Exception]:
        """After a conflict, decide while holding the gate, so that no writer can be starved."""
        if self._connection is None:
            self._connection = self._context.database.connect()
        connection = self._connection
        with translated(), connection.transaction() if locked else nullcontext():
            if locked:
                self._context.store.recorder.lock(connection)
            outcomes = batch.decide(connection, jobs)
            batch.commit(connection)
        return outcomes

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
