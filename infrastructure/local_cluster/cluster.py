"""A PostgreSQL server of Croupier's own, started on demand, for when no URL is set."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from psycopg import pq

from ..errors import Unavailable
from .account import ServerAccount, server_account
from .address import DATABASE, PORT, SOCKET_NAME, SUPERUSER, SocketAddress
from .binaries import find_binaries
from .processes import ClusterProcesses, handle_on, try_lock, works_in

__all__ = ["PrivateCluster", "find_binaries"]

STEP_SECONDS = 120
LOCK_SECONDS = 5 * STEP_SECONDS
POLL_SECONDS = 0.02
PING_SECONDS = 5
LOG_LINES_QUOTED = 4

# Given on the command line, where no configuration file can override them.
SETTINGS = {
    "listen_addresses": "",
    "port": str(PORT),
    # Relative to the data folder, so the length and spelling of the path do not matter.
    "unix_socket_directories": "..",
    "unix_socket_permissions": "0700",
    # The default leaves query data in /dev/shm, outside the private folder.
    "dynamic_shared_memory_type": "mmap",
    "fsync": "on",
    "synchronous_commit": "on",
    "full_page_writes": "on",
    # An ERROR's text can quote a parameter. This level keeps only LOG, FATAL and PANIC.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_parameter_max_length": "0",
    "log_parameter_max_length_on_error": "0",
    "log_checkpoints": "off",
}
# The shell exits at once, so the server is no child of the command that started it.
IN_BACKGROUND = ("/bin/sh", "-c", '"$@" &', "sh")


@dataclass(frozen=True)
class _Programs:
    """Runs PostgreSQL's programs as members of the cluster, with their output in its log."""

    binaries: Path
    account: ServerAccount
    server_folder: str
    log: int
    handles: tuple[int, ...]

    def run(
        self, name: str, data: Path, *options: str, stdin: str = "", detach: bool = False
    ) -> bool:
        command = [str(self.binaries / name), *options]
        return self.account.run(
            [*IN_BACKGROUND, *command] if detach else command,
            seconds=STEP_SECONDS,
            data=f"{self.server_folder}/{data.name}",
            output=self.log,
            handles=self.handles,
            stdin=stdin.encode(),
        )


class PrivateCluster:
    """The cluster in `home/cluster`. Any number of processes may start and stop it at once."""

    def __init__(self, home: Path) -> None:
        self._home = home.absolute()
        self._folder = self._home / "cluster"
        self._log = self._folder / "server.log"
        self._server = self._folder / "server"
        self._data = self._server / "data"
        self._address = SocketAddress(self._server, self._folder / "shortcut")
        self._processes = ClusterProcesses(self._folder / "running.lock", self._server)

    def start(self) -> str:
        """Makes and starts the cluster as needed. Returns a superuser's URL for its database."""
        with self._os_errors_as_unavailable():
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with self._control_lock():
                self._wait("answer", lambda: self._answers() or self._has_ended())
                if self._processes.all_ended():
                    self._launch()
                return self._address.url()

    def stop(self) -> bool:
        """Shuts the server down cleanly and waits for it. True if it was running."""
        with self._os_errors_as_unavailable():
            if not self._folder.exists():
                return False
            with self._control_lock():
                was_running = not self._processes.all_ended() and self._processes.ask_to_stop()
                self._wait("stop", self._has_ended)
                self._address.remove_shortcut()
                return was_running

    @contextmanager
    def _os_errors_as_unavailable(self) -> Iterator[None]:
        try:
            yield
        except (OSError, subprocess.SubprocessError) as error:
            raise Unavailable(
                "cluster_unusable",
                f"the private cluster in {self._folder} cannot be used: {error}; "
                "correct that, or set CROUPIER_HOME to a folder of your own",
            ) from error

    @contextmanager
    def _control_lock(self) -> Iterator[None]:
        """Keeps other users out of the folder, and other commands waiting."""
        status = self._folder.stat()
        if status.st_uid != os.geteuid():
            raise Unavailable(
                "cluster_not_yours",
                f"{self._folder} belongs to user {status.st_uid}; run Croupier as that user, "
                "or set CROUPIER_HOME to a folder of your own",
            )
        if status.st_mode & 0o077:
            self._folder.chmod(0o700)
        with handle_on(self._folder / "control.lock") as handle:
            self._wait("come free of another command", lambda: try_lock(handle), LOCK_SECONDS)
            self._server.mkdir(mode=0o700, exist_ok=True)
            yield

    def _wait(self, goal: str, reached: Callable[[], bool], seconds: float | None = None) -> None:
        limit = STEP_SECONDS if seconds is None else seconds
        deadline = time.monotonic() + limit
        while not reached():
            if time.monotonic() > deadline:
                raise Unavailable(
                    "cluster_timeout",
                    f"the private cluster did not {goal} within {limit:g} seconds; see "
                    f"{self._log}, then try again, if need be after `croupier db stop`",
                )
            time.sleep(POLL_SECONDS)

    def _answers(self) -> bool:
        url = f"{self._address.url()}&connect_timeout={PING_SECONDS}"
        return pq.PGconn.ping(url.encode()) == pq.Ping.OK

    def _has_ended(self) -> bool:
        """Whether every process has gone. Kills backends that outlived their postmaster."""
        if self._processes.all_ended():
            return True
        self._processes.end_orphans()
        return False

    def _launch(self) -> None:
        binaries = find_binaries(self._major_version())
        self._clear_stale_files()
        settings = {"cluster_name": self._processes.name, **SETTINGS}
        options = [word for name, value in settings.items() for word in ("-c", f"{name}={value}")]
        with self._programs(binaries) as programs:
            if not self._data.exists():
                self._create(programs)
            programs.run("postgres", self._data, *options, detach=True)
        self._wait("start", lambda: self._answers() or self._has_ended())
        if self._processes.all_ended():
            raise self._failure("start")

    def _major_version(self) -> int | None:
        if not self._data.exists():
            return None
        file = self._data / "PG_VERSION"
        version = file.read_bytes().strip() if file.exists() else b""
        if not version.isdigit():
            raise Unavailable(
                "cluster_damaged",
                f"{file} is missing or holds no version; restore {self._folder} from a backup",
            )
        return int(version)

    def _clear_stale_files(self) -> None:
        """PostgreSQL believes a pid file whose id has passed to some other process."""
        pid_file = self._data / "postmaster.pid"
        pid = pid_file.read_bytes().partition(b"\n")[0] if pid_file.exists() else b""
        if pid.isdigit() and works_in(int(pid), self._data):
            raise Unavailable(
                "cluster_in_use",
                f"process {int(pid)}, which Croupier did not start, is serving {self._data}; "
                "stop it and try again",
            )
        for file in (pid_file, self._server / SOCKET_NAME, self._server / f"{SOCKET_NAME}.lock"):
            file.unlink(missing_ok=True)

    @contextmanager
    def _programs(self, binaries: Path) -> Iterator[_Programs]:
        account = server_account(binaries)
        account.take_over(self._server)
        if self._log.exists():
            self._log.replace(self._folder / "previous.log")
        with (
            handle_on(self._log, os.O_WRONLY | os.O_CREAT | os.O_APPEND) as log,
            handle_on(self._server, os.O_RDONLY | os.O_DIRECTORY) as folder,
            self._processes.membership() as membership,
        ):
            # A path through an inherited handle is short and skips the folders above it,
            # which the account that runs the server for root may not enter.
            by_handle = Path(f"/proc/self/fd/{folder}")
            path = by_handle if by_handle.exists() else self._server
            yield _Programs(binaries, account, str(path), log, (folder, membership))

    def _create(self, programs: _Programs) -> None:
        """Builds the data folder under another name, so that `data` is whole or absent."""
        draft = self._server / "draft"
        if draft.exists():
            shutil.rmtree(draft)
        access = (f"--username={SUPERUSER}", "--auth-local=trust", "--auth-host=reject")
        storage = ("--encoding=UTF8", "--locale=C", "--data-checksums")
        alone = ("--single", "-c", "exit_on_error=on", "template1")
        if not (
            programs.run("initdb", draft, *access, *storage)
            and programs.run("postgres", draft, *alone, stdin=f"CREATE DATABASE {DATABASE}\n")
        ):
            raise self._failure("be created")
        draft.rename(self._data)
        for folder in (self._server, self._folder, self._home):
            with handle_on(folder, os.O_RDONLY) as handle:
                os.fsync(handle)

    def _failure(self, goal: str) -> Unavailable:
        lines = [line for line in self._log.read_text(errors="replace").splitlines() if line]
        cause = " / ".join(lines[-LOG_LINES_QUOTED:]) or "PostgreSQL gave no reason"
        return Unavailable(
            "cluster_failed",
            f"the private cluster could not {goal}: {cause}; see {self._log}, "
            "correct the cause and try again",
        )
