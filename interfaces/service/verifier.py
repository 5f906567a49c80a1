"""Verifying the venue in a process of its own, so that play does not wait for it."""

import json
import logging
import os
import subprocess
import sys
from contextlib import suppress
from threading import Lock, Thread

from ...application.context import Context
from ...application.queries.views import View
from .logs import log

_LOW_PRIORITY = 10


class Verifier:
    def __init__(self, context: Context) -> None:
        self._context = context
        #: The latest result of ``verify``, with its ``time``. One that could not run has ``error``.
        self.last: View | None = None
        self._process: subprocess.Popen[str] | None = None
        self._lock = Lock()
        self._stopped = False

    @property
    def running(self) -> bool:
        return self._process is not None

    def start(self) -> None:
        """Does nothing while one is running."""
        context = self._context
        settings = {
            "CROUPIER_HOME": str(context.settings.home),
            "CROUPIER_DATABASE_URL": context.database.url,
            "CROUPIER_VENUE": context.charter.name,
        }
        program = f"from {__package__.rpartition('.')[0]}.cli.main import main; main()"
        with self._lock:
            if self._process or self._stopped:
                return
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-c", program, "verify", "--format", "json"],
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOW_PRIORITY)
        Thread(target=self._collect, args=(process,), daemon=True).start()

    def _collect(self, process: subprocess.Popen[str]) -> None:
        out, err = process.communicate()
        try:
            result = json.loads(out)
        except ValueError:
            said = [line for line in err.splitlines() if line.startswith("croupier: ")]
            result = {"ok": False, "error": said[-1].split(": ")[1] if said else "interrupted"}
        if not self._stopped:
            self.last = result | {"time": self._context.local(self._context.now())}
            level = logging.INFO if result["ok"] else logging.ERROR
            log("verified", level, **{key: result.get(key) for key in ("ok", "events", "error")})
        self._process = None

    def stop(self) -> None:
        with self._lock:
            self._stopped, process = True, self._process
        if process:
            process.terminate()
            process.wait()
