"""One venue being served: what the API and the console share, and the work behind them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import BoundedSemaphore, Event
from time import monotonic
from typing import cast

from ...application import Casino, CroupierError, Overloaded, Session
from ...application.proof import sealing
from ...application.queries.views import View
from ...application.queries.watching import TableWatch
from ...application.replies.venue import FailedVerification, ProofView, TimedVerification
from ...application.writing.timers import Timekeeper
from ...domain.venue.controls import THE_CONTROLS, VenueControls
from ...infrastructure.identity_provider import provider_of
from ...infrastructure.postgres.database import NotPermitted
from .days import DayKeeper
from .metrics import Metrics
from .verifier import Verifier
from .witnesses import WitnessKeeper
from .workers import Stopping, Worker

_WATCH_SECONDS, _PROJECT_SECONDS = 0.05, 0.25
_DAY_SECONDS = 2
_LAST_ROUND_SECONDS = 20


@dataclass(frozen=True)
class Options:
    seal_seconds: float = 10
    #: 0 for only when somebody asks.
    verify_hours: float = 24
    #: It listens on loopback alone.
    local: bool = True
    most_waiting: int = 2000
    most_reads: int = 200
    most_heavy: int = 4
    most_streams: int = 2000
    #: Requests in ten seconds.
    staff_rate: int = 20_000
    customer_rate: int = 200
    #: How many events of older gaming days it verifies again in an hour. 0 for none.
    reread_events: int = 1_000_000
    ends_days: bool = True


class Service:
    def __init__(self, casino: Casino, options: Options) -> None:
        self.casino, self.context, self.options = casino, casino.context, options
        #: It needs the venue's keys, under which identities are hashed.
        self.provider = None if self.context.keyless else provider_of(self.context.settings)
        self.metrics = Metrics()
        self.witnesses = WitnessKeeper(casino, options.seal_seconds)
        self.verifier = Verifier(self.context)
        self.days = DayKeeper(casino, options.verify_hours, options.reread_events)
        self._day_failures: list[View] = []
        self._has_tried_ending = False
        self.stopping = Event()
        #: What each open stream waits on, by table.
        self.listeners: dict[str, set[asyncio.Event]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._heavy = BoundedSemaphore(options.most_heavy)
        self._watch, self._timer_watch = TableWatch(self.context), TableWatch(self.context)
        self._timekeeper = Timekeeper(self.context, casino.system)
        self._next_verify = 0.0
        casino.writer.max_waiting = options.most_waiting
        casino.writer.observer = self.metrics.answered
        self._sealer = Worker("sealer", options.seal_seconds, self._seal, self.stopping)
        self.workers = [
            Worker("projections", _PROJECT_SECONDS, self._project, self.stopping),
            self._sealer,
            Worker("streams", _WATCH_SECONDS, self._wake_streams, self.stopping),
            Worker("timers", _PROJECT_SECONDS, self._keep_time, self.stopping),
            Worker("verifier", 1, self._verify, self.stopping),
        ]
        #: Play can go on while these fail, so they have no say in readiness.
        self.day_workers = [
            Worker("day ends", _DAY_SECONDS, self._end_days, self.stopping),
            Worker("day readings", _DAY_SECONDS, self.days.read_a_day, self.stopping),
            Worker("witnesses", _PROJECT_SECONDS, self.witnesses.ask_if_due, self.stopping),
        ]

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        for worker in self.workers + self.day_workers:
            worker.thread.start()

    def begin_stopping(self) -> None:
        """Ends the streams, for which a graceful shutdown would otherwise wait."""
        self.stopping.set()
        self._wake(list(self.listeners))

    def stop(self) -> None:
        """Answer the commands that are waiting, and seal them."""
        self.begin_stopping()
        self.verifier.stop()
        self.days.stop()
        for worker in self.workers + self.day_workers:
            worker.thread.join(_LAST_ROUND_SECONDS)
        self.casino.writer.close()
        self._sealer.round()
        self.witnesses.ask_finally()

    def _project(self) -> None:
        if damage := self.context.follower.catch_up(self._unless_stopping).damage:
            raise damage

    def _unless_stopping(self, *progress: int) -> None:
        if self.stopping.is_set():
            raise Stopping

    def _seal(self) -> None:
        if not self.context.keyless:
            sealing.seal(self.context)
            self.witnesses.sealed()

    def _wake_streams(self) -> None:
        if self.listeners:
            self._wake(list(self._watch.changed()))

    def _wake(self, tables: list[str]) -> None:
        def wake() -> None:
            for table in tables:
                for listener in self.listeners.get(table, ()):
                    listener.set()

        if tables and self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(wake)

    def _keep_time(self) -> None:
        keeper = self._timekeeper
        try:
            changed = self._timer_watch.changed()
            keeper.look_at(name for name, timed in changed.items() if timed or keeper.watches(name))
        except BaseException:
            self._timer_watch = TableWatch(self.context)
            raise
        if not self.context.keyless:
            keeper.act()

    def _end_days(self) -> None:
        try:
            if self.options.ends_days:
                self.days.end_days(self._unless_stopping)
        finally:
            self._has_tried_ending = True

    def _verify(self) -> None:
        """The days that have not been ended. Ending comes first, so that they are few."""
        hours = self.options.verify_hours
        if hours and self._has_tried_ending and monotonic() >= self._next_verify:
            self.verifier.start(self.days.first_unended())
            self._next_verify = monotonic() + hours * 3600

    def _verified(self) -> View | None:
        """Findings come before a failure to run, and that before a clean result."""
        with suppress(CroupierError):
            self._day_failures = self.days.readings.failures()
        results = filter(None, [self.verifier.last, *self._day_failures])
        return min(results, key=lambda one: (one["ok"], "error" in one), default=None)

    @contextmanager
    def heavy(self) -> Iterator[None]:
        """Around a report, a pack or an audit, so that too many at once cannot slow the tables."""
        if not self._heavy.acquire(blocking=False):
            raise Overloaded("overloaded", "too many reports are being made; try again shortly")
        try:
            yield
        finally:
            self._heavy.release()

    def proof(self, session: Session) -> ProofView:
        """How far the log is projected, sealed and verified."""
        session.guard.permit("proof")
        reach = self.context.follower.reach()
        return {
            "position": reach.head,
            "open_day": reach.open_day.isoformat() if reach.open_day else None,
            "projected": reach.position,
            "sealed": sealing.sealed_position(self.context),
            "verifying": self.verifier.running,
            "verified": cast(TimedVerification | FailedVerification | None, self._verified()),
            "oldest_reading": self.days.readings.oldest(),
            "latest_readings": self.days.readings.latest(),
            "witnesses": self.witnesses.views(),
        }

    def checkpoint(self) -> str | None:
        """The latest note. A service that has always only read takes its server's word."""
        try:
            return sealing.confirmed_note(self.context)
        except NotPermitted:
            if self.witnesses.has_sealed:
                raise
            return sealing.latest_note(self.context)

    def needs_provider(self) -> bool:
        """Whether the controls count an approval only from a sign-in at the identity provider."""
        return self.context.aggregates.load(VenueControls, THE_CONTROLS).controls.provider_approvals

    def readiness(self) -> dict[str, str]:
        """What is wrong, by part, as codes. Nothing, when all is well."""
        faults = {worker.name: worker.failure for worker in self.workers if worker.failure}
        try:
            self.context.store.recorder.head()
        except CroupierError as error:
            faults["database"] = error.code
        return faults | ({"service": "shutting_down"} if self.stopping.is_set() else {})

    def measure(self) -> None:
        metrics, last = self.metrics, self._verified()
        metrics.waiting.set(self.casino.writer.waiting)
        metrics.failing.set(sum(bool(one.failure) for one in self.workers + self.day_workers))
        metrics.verified.set(last["ok"] if last and "error" not in last else -1)
        up = False
        with suppress(CroupierError):
            sealed, reach = sealing.sealed_position(self.context), self.context.follower.reach()
            metrics.position.set(reach.head)
            metrics.projection_lag.set(max(0, reach.head - reach.position))
            metrics.sealing_lag.set(max(0, reach.head - sealed))
            up = True
            self._measure_readings()
            metrics.witnessed(self.witnesses.views())
        metrics.database_up.set(up)

    def _measure_readings(self) -> None:
        oldest, latest = self.days.readings.oldest(), self.days.readings.latest()
        self.metrics.oldest_reading.set(oldest["age_seconds"] if oldest else 0)
        self.metrics.readings.info(
            {
                "oldest_day": oldest["day"] if oldest else "",
                "latest_day": latest[0]["day"] if latest else "",
            }
        )
