"""Work that repeats in the background until the service stops."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from ...application import CroupierError
from ...infrastructure.postgres.database import NotPermitted
from .logs import log, log_fault

_PAUSE_AFTER_FAILURE = 1.0


class Stopping(Exception):
    """Raised inside a long round to end it."""


class Worker:
    """A failed round is logged once and tried again, so it outlasts an outage."""

    def __init__(self, name: str, seconds: float, step: Callable[[], object], stop: Event) -> None:
        self.name = name
        #: The code of the last round's failure.
        self.failure: str | None = None
        self._seconds, self._step, self._stop = seconds, step, stop
        self.thread = Thread(target=self._run, name=f"croupier-{name}", daemon=True)

    def _run(self) -> None:
        while not self._stop.is_set():
            self.round()
            self._stop.wait(max(self._seconds, _PAUSE_AFTER_FAILURE * bool(self.failure)))

    def round(self) -> None:
        before = self.failure
        try:
            self._step()
            self.failure = None
        except (NotPermitted, Stopping):
            self.failure = None  # On a replica, the primary's service does this work.
        except CroupierError as error:
            self.failure = error.code
            if before != error.code:
                log("worker failing", logging.ERROR, worker=self.name, cause=str(error))
        except Exception as error:
            self.failure = "fault"
            if before != "fault":
                log_fault(f"worker {self.name} failing", error)
        if before and not self.failure:
            log("worker recovered", worker=self.name)
