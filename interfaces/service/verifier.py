"""Verifying the venue in a process of its own, so that play does not wait for it."""

import json
import logging
import os
import subprocess
import sys
from contextlib import suppress
from datetime import date, timedelta
from threading import Lock, Thread

from ...application import CroupierError
from ...application.context import Context
from ...application.days.readings import Readings
from ...application.queries.views import View
from .logs import log

_LOW_PRIORITY = 10
_LOGGED = ("ok", "events", "error", "first_day", "last_day")


def announce(context: Context, result: View) -> View:
    """Log a result of ``verify``, and give it back with its ``time``."""
    level = logging.INFO if result["ok"] else logging.ERROR
    log("verified", level, **{key: result.get(key) for key in _LOGGED})
    return {**result, "time": context.local(context.now())}


class VerifyProcess:
    """Runs ``croupier verify`` at a low priority. Another thread may stop it, for good."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._process: subprocess.Popen[str] | None = None
        self._lock = Lock()
        self._stopped = False

    def run(self, *options: str) -> View | None:
        """The result, or None once it is stopped. One that could not run has ``error``."""
        context = self._context
        settings = {
            "CROUPIER_HOME": str(context.settings.home),
            "CROUPIER_DATABASE_URL": context.database.url,
            "CROUPIER_VENUE": context.charter.name,
        }
        program = f"from {__package__.rpartition('.')[0]}.cli.main import main; main()"
        with self._lock:
            if self._stopped:
                return None
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-c", program, "verify", "--format", "json", *options],
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOW_PRIORITY)
        out, err = process.communicate()
        try:
            result: View = json.loads(out)
        except ValueError:
            said = [line for line in err.splitlines() if line.startswith("croupier: ")]
            result = {"ok": False, "error": said[-1].split(": ")[1] if said else "interrupted"}
        return None if self._stopped else result

    def stop(self) -> None:
        with self._lock:
            self._stopped, process = True, self._process
        if process:
            process.terminate()
            process.wait()


class Verifier:
    """Verifies in the background, from a gaming day or from the start, to the end of the log."""

    def __init__(self, context: Context) -> None:
        self._context, self._process = context, VerifyProcess(context)
        #: The latest result of ``verify``, with its ``time``. One that could not run has ``error``.
        self.last: View | None = None
        #: The first day of a verification that found something, until a clean one covers it.
        self._failed_since: date | None = None
        self._busy = Lock()
        self._stopped = False

    @property
    def running(self) -> bool:
        return self._busy.locked()

    def start(self, since: date = date.min) -> None:
        """Does nothing while one is running."""
        if not self._stopped and self._busy.acquire(blocking=False):
            Thread(target=self._verify, args=(since,), daemon=True).start()

    def wait(self) -> None:
        """Until the one that is running, if any, has ended."""
        with self._busy:
            pass

    def _verify(self, since: date) -> None:
        try:
            # A clean result for fewer days must not replace one that found something.
            since, began = min(since, self._failed_since or since), self._context.now()
            result = self._process.run(*(("--since", str(since)) if since > date.min else ()))
            if result is None:
                return
            if "error" not in result:
                self._failed_since = None if result["ok"] else since
            if result["ok"]:
                with suppress(CroupierError):  # A replica cannot keep readings.
                    last = date.fromisoformat(result["last_day"]) - timedelta(days=1)
                    Readings(self._context).keep(since, last, began, result)
            self.last = announce(self._context, result)
        finally:
            self._busy.release()

    def stop(self) -> None:
        self._stopped = True
        self._process.stop()
