"""Real `croupier` processes, each host with a home of its own, and requests to them."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple

from .dates import BEHIND
from .line import LOOPBACK, reserve_port
from .waiting import PATIENCE_SECONDS, require, starting, until

_PROGRAM = (sys.executable, "-P", str(Path(__file__).with_name("set_clock.py")))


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


def kill(process: subprocess.Popen[Any]) -> None:
    """SIGKILL, for the process and any that it started."""
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def output_of(process: subprocess.Popen[str], status: int = 0) -> str:
    printed, _ = process.communicate(timeout=5 * PATIENCE_SECONDS)
    said = f"{process.args!s} would exit {status}, not {process.returncode}"
    require(process.returncode == status, f"{said}: {printed[:2000]}")
    return printed


class Host:
    def __init__(self, name: str, url: str, folder: Path, stack: ExitStack) -> None:
        self.name, self.url, self._stack = name, url, stack
        self.home, self.log = folder / name, folder / f"{name}.log"
        #: While this file exists, the host's clock is 13 hours ahead.
        self.clock_switch, self._behind = folder / f"{name}-is-ahead", folder / BEHIND
        self._output = stack.enter_context(self.log.open("a"))
        self._port: int = stack.enter_context(reserve_port()).getsockname()[1]

    def launch(
        self,
        *words: str,
        url: str | None = None,
        token: str = "",
        quiet: bool = False,
    ) -> subprocess.Popen[str]:
        """Start a subcommand, with HOST-SUBCOMMAND as its PostgreSQL application name."""
        outside = ("CROUPIER_", "PG")
        settings = {name: it for name, it in os.environ.items() if not name.startswith(outside)}
        settings |= {
            "CROUPIER_HOME": str(self.home),
            "CROUPIER_DATABASE_URL": f"{url or self.url}&application_name={self.name}-{words[0]}",
            "CROUPIER_TOKEN": token,
        }
        with starting():
            process = subprocess.Popen(
                [*_PROGRAM, self._behind, self.clock_switch, *words],
                env=settings,
                stdin=subprocess.DEVNULL,
                stdout=self._output if quiet else subprocess.PIPE,
                stderr=self._output,
                text=True,
                start_new_session=True,
            )
            self._stack.callback(kill, process)
        return process

    def run(self, *words: str, url: str | None = None, token: str = "", status: int = 0) -> str:
        return output_of(self.launch(*words, url=url, token=token), status)

    def serve(self, *, verifying: bool = False) -> None:
        options = ("--port", str(self._port), "--seal-every", "1")
        hours = "24" if verifying else "0"
        self._service = self.launch("serve", *options, "--verify-every", hours, quiet=True)

    def key_files(self, purpose: str) -> list[Path]:
        """Oldest first."""
        files = self.home.glob(f"venues/*/keys/{purpose}-*.key")
        return sorted(files, key=lambda file: int(file.stem.partition("-")[2]))

    def await_ready(self) -> None:
        until(f"{self.name} to be ready", self._is_ready, 0.05)

    def _is_ready(self) -> bool:
        require(self._service.poll() is None, f"the service on {self.name} would still run")
        reply = reply_of(self.send("/readyz"))
        return reply is not None and reply.status == 200

    def kill(self) -> None:
        kill(self._service)

    def freeze(self) -> None:
        self._service.send_signal(signal.SIGSTOP)
        os.waitpid(self._service.pid, os.WUNTRACED)

    def thaw(self) -> None:
        self._service.send_signal(signal.SIGCONT)

    def stop(self) -> None:
        self._service.terminate()
        require(self._service.wait(PATIENCE_SECONDS) == 0, "a service would exit 0 on SIGTERM")

    def send(
        self, path: str, token: str = "", body: object = None, key: str = ""
    ) -> HTTPConnection | None:
        """Sends a request without waiting for its reply. None if nothing listens."""
        connection = HTTPConnection(LOOPBACK, self._port, timeout=PATIENCE_SECONDS)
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
