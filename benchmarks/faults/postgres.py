"""Two PostgreSQL servers of the simulation's own: a primary, and its synchronous standby."""

import os
import secrets
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psycopg

from croupier.infrastructure.local_cluster.account import server_account
from croupier.infrastructure.local_cluster.binaries import find_binaries
from croupier.infrastructure.local_cluster.processes import ClusterProcesses, handle_on
from croupier.infrastructure.postgres.sql import statements

from .line import LOOPBACK, Line, reserve_port
from .waiting import PATIENCE_SECONDS, require, starting, until

SQL = statements(__file__)
OWNER, SERVICE, AUDITOR = "postgres", "croupier_service", "croupier_auditor"
DATABASE = "casino"

_SETTINGS = f"""
listen_addresses = '{LOOPBACK}'
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
shared_buffers = 32MB
wal_retrieve_retry_interval = 50ms
wal_keep_size = 256MB
synchronous_standby_names = '*'
hot_standby_feedback = on
archive_mode = on
archive_command = 'cp %p ../archive/%f.part && mv ../archive/%f.part ../archive/%f'
"""


def kill(process: subprocess.Popen[bytes]) -> None:
    """SIGKILL, for the process and any that it started."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Programs:
    """Runs PostgreSQL's programs in one folder, as an account that is not root."""

    def __init__(self, folder: Path, log: Path, stack: ExitStack) -> None:
        self.folder, self.password, self._stack = folder, secrets.token_hex(16), stack
        self._binaries = find_binaries()
        self._account = server_account(self._binaries)
        (folder / "archive").mkdir(parents=True)
        (folder / "password").write_text(self.password)
        self._account.take_over(folder)
        self._log = stack.enter_context(handle_on(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND))
        self._handle = stack.enter_context(handle_on(folder, os.O_RDONLY | os.O_DIRECTORY))

    def path(self, name: str) -> str:
        """A path through an inherited descriptor: the account may not enter parent folders."""
        return f"/proc/self/fd/{self._handle}/{name}"

    def start(self, name: str, *options: str, membership: int) -> subprocess.Popen[bytes]:
        account = self._account
        switch = account.uid != os.geteuid()
        return subprocess.Popen(
            [*account.wrapper, self._binaries / name, *options],
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            pass_fds=(self._handle, membership),
            cwd="/",
            env={"PATH": os.environ["PATH"], "LC_ALL": "C", "PGPASSWORD": self.password},
            user=account.uid if switch else None,
            group=account.gid if switch else None,
            extra_groups=[] if switch else None,
            umask=0o077,
            start_new_session=True,
        )

    def run(self, name: str, *options: str) -> None:
        with starting():
            process = self.start(name, *options, membership=self._handle)
            self._stack.callback(kill, process)
        require(process.wait(PATIENCE_SECONDS) == 0, f"{name} would succeed")

    def copy(self, source: str, target: str) -> None:
        shutil.copytree(self.folder / source, self.folder / target, dirs_exist_ok=True)
        os.chown(self.folder / target, os.geteuid(), os.getegid())
        self._account.take_over(self.folder / target)


class Endpoint:
    """Where a server listens, and the proxy through which the services reach it."""

    def __init__(self, password: str, stack: ExitStack) -> None:
        self.password = password
        self.port: int = stack.enter_context(reserve_port()).getsockname()[1]
        self.line = Line(self.port)
        stack.callback(self.line.close)

    def connect(self, database: str = DATABASE) -> psycopg.Connection[Any]:
        """As the superuser, and not through the proxy."""
        return psycopg.connect(
            host=LOOPBACK,
            port=self.port,
            user=OWNER,
            password=self.password,
            dbname=database,
            options="-c search_path=croupier_faults",
            autocommit=True,
        )

    def ask(self, name: str, *given: object) -> Any:
        def rows() -> list[Any]:
            # A standby that is catching up may cancel any query.
            with suppress(psycopg.errors.SerializationFailure), self.connect() as connection:
                return connection.execute(SQL[name], given).fetchall()
            return []

        return until(f"an answer to {name}", rows)[0][0]


class Server(Endpoint):
    def __init__(self, name: str, programs: Programs, stack: ExitStack) -> None:
        self.name, self.data, self._programs = name, programs.folder / name, programs
        super().__init__(programs.password, stack)
        self._members = ClusterProcesses(programs.folder / f"{name}.lock", programs.folder)
        self._process: subprocess.Popen[bytes] | None = None
        stack.callback(self.kill)

    def start(self, *settings: str) -> None:
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        with starting(), self._members.membership() as membership:
            given = (f"cluster_name={self._members.name}", f"port={self.port}", *settings)
            options = [word for setting in given for word in ("-c", setting)]
            self._process = self._programs.start(
                "postgres", *options, "-D", self._programs.path(self.name), membership=membership
            )
        until(f"server {self.name} to start", self._answers, 0.03)

    def _answers(self) -> bool:
        require(self._process and self._process.poll() is None, f"server {self.name} would run")
        with suppress(psycopg.OperationalError), self.connect("postgres"):
            return True
        return False

    def kill(self) -> None:
        """SIGKILL, for the postmaster and then for all that it started."""
        if self._process:
            self._process.kill()
            self._process.wait()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._members.all_ended() and time.monotonic() < deadline:
            self._members.end_orphans()
            time.sleep(0.005)


class Pair:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._programs = programs = Programs(folder / "postgres", folder / "postgres.log", stack)
        self.password = programs.password
        self._servers = [Server(name, programs, stack) for name in ("east", "west")]
        self.primary, self.standby = self._servers
        programs.run(
            "initdb",
            *(f"--username={OWNER}", f"--pwfile={programs.path('password')}", "--auth=password"),
            *("--encoding=UTF8", "--locale=C", "--wal-segsize=1", "--no-sync"),
            programs.path(self.primary.name),
        )
        with (self.primary.data / "postgresql.conf").open("a") as file:
            file.write(_SETTINGS)
        self.primary.start()
        self.make_standby()
        with self.primary.connect("postgres") as connection:
            connection.execute(f"CREATE DATABASE {DATABASE}")

    def url(self, login: str, *, replica: bool = False) -> str:
        servers = [self.standby] if replica else self._servers
        hosts = ",".join(f"{LOOPBACK}:{server.line.port}" for server in servers)
        wanted = "any" if replica else "read-write"
        options = f"target_session_attrs={wanted}&sslmode=disable&gssencmode=disable"
        return f"postgresql://{login}:{self.password}@{hosts}/{DATABASE}?{options}"

    def _run_client(self, name: str, *options: str) -> None:
        login = ("-h", LOOPBACK, "-p", str(self.primary.port), "-U", OWNER)
        self._programs.run(name, *login, *options)

    def dump(self) -> None:
        self._run_client("pg_dump", "--clean", "-f", self._programs.path("dump.sql"), DATABASE)

    def load_dump(self) -> None:
        """Drop every table and load it again, with no restart and no connection broken."""
        options = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1")
        self._run_client("psql", *options, "-f", self._programs.path("dump.sql"), DATABASE)

    def _copy_primary(self, name: str, *options: str) -> None:
        shutil.rmtree(self._programs.folder / name, ignore_errors=True)
        self._run_client(
            "pg_basebackup",
            *("--checkpoint=fast", "--no-sync", "-D", self._programs.path(name), *options),
        )

    def make_standby(self) -> None:
        self._copy_primary(self.standby.name, "--write-recovery-conf")
        self.standby.start()
        self.await_standby()

    def await_standby(self) -> None:
        def follows() -> bool:
            with self.primary.connect("postgres") as connection:
                return bool(connection.execute(SQL["synchronous"]).fetchall())

        until("the standby to be synchronous", follows, 0.03)

    def promote(self) -> None:
        """The primary must be dead. Commits then wait until a new standby has started."""
        self.primary, self.standby = self.standby, self.primary
        require(self.primary.ask("promote"), "the standby would be promoted")
        until("the promotion", lambda: not self.primary.ask("recovering"), 0.03)
        self.make_standby()

    def back_up(self) -> None:
        for segment in (self._programs.folder / "archive").iterdir():
            if not segment.name.endswith((".history", ".part")):
                segment.unlink()
        self._copy_primary("backup")

    def restore(self, *, with_wal: bool) -> None:
        """Replace both servers by the backup. WAL comes from the archive and the old pg_wal."""
        self.primary.kill()
        self.standby.kill()
        dead, restored = self.primary, self.standby
        shutil.rmtree(restored.data)
        self._programs.copy("backup", restored.name)
        if with_wal:
            self._programs.copy(f"{dead.name}/pg_wal", f"{restored.name}/pg_wal")
        (restored.data / "postgresql.auto.conf").write_text("")
        (restored.data / "recovery.signal").touch()
        restored.start(f"restore_command={'cp ../archive/%f %p' if with_wal else 'false'}")
        until("the recovery to end", lambda: not restored.ask("recovering"), 0.03)
        self.primary, self.standby = restored, dead
        self.make_standby()
