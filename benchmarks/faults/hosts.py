"""Real `croupier` processes, each host with a home of its own, and requests to them."""

import json
import os
import signal
from contextlib import ExitStack, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from .dates import BEHIND
from .launcher import Process
from .line import LOOPBACK, reserve_port
from .waiting import PATIENCE_SECONDS, require, starting, until

#: The file that names the witness, in the run's folder.
POLICY = "policy.txt"


class Reply(NamedTuple):
    status: int
    body: Any


def reply_of(connection: HTTPConnection | None) -> Reply | None:
    """The HTTP reply, or None if the connection broke before it came."""
    if connection is None:
        return None
    try:
        response = connection.getresponse()
        return Reply(response.status, json.load(response))
    except (OSError, HTTPException):
        return None
    finally:
        connection.close()


def output_of(process: Process, status: int = 0) -> str:
    ended, printed = process.wait(), process.printed.read_text(encoding="utf-8")
    require(ended == status, f"{process.words} would exit {status}, not {ended}: {printed[:2000]}")
    return printed


class Host:
    def __init__(self, name: str, url: str, folder: Path, stack: ExitStack) -> None:
        self.name, self.url, self._stack = name, url, stack
        self.home, self.log = folder / name, folder / f"{name}.log"
        #: While this file exists, the host's clock is 13 hours ahead.
        self.clock_switch, self._behind = folder / f"{name}-is-ahead", folder / BEHIND
        self._policy, self._launches = folder / POLICY, count(1)
        self.log.touch()
        self.port: int = stack.enter_context(reserve_port()).getsockname()[1]

    def launch(self, *words: str, url: str | None = None, token: str = "") -> Process:
        """Start a subcommand, with HOST-SUBCOMMAND as its PostgreSQL application name."""
        outside = ("CROUPIER_", "PG")
        settings = {name: it for name, it in os.environ.items() if not name.startswith(outside)}
        settings |= {
            "CROUPIER_HOME": str(self.home),
            "CROUPIER_DATABASE_URL": f"{url or self.url}&application_name={self.name}-{words[0]}",
            "CROUPIER_TOKEN": token,
        }
        if self.url:
            settings["CROUPIER_WITNESSES"] = str(self._policy)
        printed = self.log.with_suffix(f".{next(self._launches)}.out")
        clock = (str(self._behind), str(self.clock_switch))
        with starting():
            process = Process((*clock, *words), settings, printed, self.log)
            self._stack.callback(process.kill)
        return process

    def run(self, *words: str, url: str | None = None, token: str = "", status: int = 0) -> str:
        return output_of(self.launch(*words, url=url, token=token), status)

    def serve(self, *, verifying: bool = False) -> None:
        options = ("--port", str(self.port), "--seal-every", "1")
        hours = "24" if verifying else "0"
        self._service = self.launch("serve", *options, "--verify-every", hours)

    def key_files(self, purpose: str) -> list[Path]:
        """Oldest first."""
        files = self.home.glob(f"venues/*/keys/{purpose}-*.key")
        return sorted(files, key=lambda file: int(file.stem.partition("-")[2]))

    def await_ready(self) -> None:
        until(f"{self.name} to be ready", self._is_ready, 0.05)

    def _is_ready(self) -> bool:
        require(self._service.status is None, f"the service on {self.name} would still run")
        reply = reply_of(self.send("/readyz"))
        return reply is not None and reply.status == 200

    def kill(self) -> None:
        self._service.kill()

    def freeze(self) -> None:
        self._service.signal(signal.SIGSTOP)
        process = psutil.Process(self._service.pid)
        until(f"{self.name} to freeze", lambda: process.status() == psutil.STATUS_STOPPED)

    def thaw(self) -> None:
        self._service.signal(signal.SIGCONT)

    def stop(self) -> None:
        self._service.signal(signal.SIGTERM)
        require(self._service.wait() == 0, "a service would exit 0 on SIGTERM")

    def send(
        self, path: str, token: str = "", body: object = None, key: str = ""
    ) -> HTTPConnection | None:
        """Sends a request without waiting for its reply. None if nothing listens."""
        connection = HTTPConnection(LOOPBACK, self.port, timeout=PATIENCE_SECONDS)
        headers = {"Authorization": f"Bearer {token}"}
        with suppress(OSError):
            if key:
                headers |= {"Idempotency-Key": key, "Content-Type": "application/json"}
                connection.request("POST", path, json.dumps(body).encode(), headers)
            else:
                connection.request("GET", path, headers=headers)
            return connection
        connection.close()
        return None
