"""The machines of docs/operations/failover.md, run from the files in deploy/failover."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from croupier.infrastructure.local_cluster.account import server_account
from croupier.infrastructure.local_cluster.binaries import find_binaries

from .line import LOOPBACK, Line, reserve_port
from .postgres import Endpoint
from .waiting import PATIENCE_SECONDS, require, starting, until

SHIPPED = Path(__file__).parents[2] / "deploy" / "failover"
NAMES = ("east", "west", "south")
_PATH = f"{os.environ['PATH']}:/usr/sbin"


class Machine:
    """A folder, and the programs that work in it, as an account that is not root."""

    def __init__(self, name: str, folder: Path, stack: ExitStack) -> None:
        self.name, self.folder, self._stack = name, folder / f"machine-{name}", stack
        self.binaries = find_binaries()
        self._account = server_account(self.binaries)
        self._started: list[subprocess.Popen[bytes]] = []
        self.folder.mkdir(mode=0o700)
        self._account.take_over(self.folder)
        stack.callback(self.kill)

    def reserve(self) -> int:
        port: int = self._stack.enter_context(reserve_port()).getsockname()[1]
        return port

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        os.chown(self.folder / name, self._account.uid, -1)

    def install(self, name: str, changes: dict[str, object]) -> None:
        """Copy a shipped file, with this run's addresses, folders and passwords in it."""
        text = (SHIPPED / name).read_text()
        for old in changes:
            require(old in text, f"{name} would have {old}")
        any_old = "|".join(map(re.escape, changes))
        text = re.sub(any_old, lambda found: str(changes[found[0]]), text)
        require("10.0.0." not in text, f"{name} would be left with no example address")
        self.write(name, text)

    def launch(self, name: str, *options: str) -> None:
        program, account = shutil.which(name, path=_PATH), self._account
        require(program, f"{name} would be installed")
        switch = account.uid != os.geteuid()
        with starting(), (self.folder.parent / f"{self.name}-{name}.log").open("a") as log:
            process = subprocess.Popen(
                [*account.wrapper, str(program), *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={"PATH": _PATH, "LC_ALL": "C.UTF-8", "HOME": str(self.folder)},
                user=account.uid if switch else None,
                group=account.gid if switch else None,
                extra_groups=[] if switch else None,
                umask=0o077,
                start_new_session=True,
            )
            self._started.append(process)

    def require_running(self) -> None:
        for process in self._started:
            require(process.poll() is None, f"{process.args!s} would still run on {self.name}")

    def _processes(self, program: str) -> list[psutil.Process]:
        """PostgreSQL leaves the process that started it, so they are known by their folder."""
        return [
            process
            for process in psutil.process_iter(["cwd", "name"])
            if Path(process.info["cwd"] or "/").is_relative_to(self.folder)
            and program in ("", process.info["name"])
        ]

    def _send(self, number: signal.Signals, processes: list[psutil.Process]) -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def freeze(self, program: str = "") -> None:
        """SIGSTOP, for one program or for all. Their sockets stay open."""
        stopped: list[psutil.Process] = []
        while running := [one for one in self._processes(program) if one not in stopped]:
            self._send(signal.SIGSTOP, running)
            stopped += running

    def thaw(self, program: str = "") -> None:
        self._send(signal.SIGCONT, self._processes(program))

    def kill(self) -> None:
        """Frozen first, so that no program has time to react to another's end."""
        self.freeze()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (left := self._processes("")) and time.monotonic() < deadline:
            self._send(signal.SIGKILL, left)
        while self._started:
            self._started.pop().wait()


class Node(Machine, Endpoint):
    """etcd, Patroni and PostgreSQL. All that passes between it and another node can be stopped."""

    def __init__(self, name: str, password: str, folder: Path, stack: ExitStack) -> None:
        Machine.__init__(self, name, folder, stack)
        Endpoint.__init__(self, password, stack)
        self.api_port, self.etcd_port, self.peer_port = (self.reserve() for _ in range(3))
        self._lines: list[Line] = []

    def _line_to(self, port: int) -> str:
        self._lines.append(line := Line(port))
        self._stack.callback(line.close)
        return f"{LOOPBACK}:{line.port}"

    def _link_programs(self) -> Path:
        (folder := self.folder / "bin").mkdir()
        for program in self.binaries.iterdir():
            if program.name != "pg_rewind":
                (folder / program.name).symlink_to(program)
        shutil.copy(SHIPPED / "pg_rewind", folder)
        for path in (folder, folder / "pg_rewind"):
            path.chmod(0o755)
        return folder

    def configure(self, nodes: list["Node"]) -> None:
        peers = ",".join(f"{node.name}=http://{LOOPBACK}:{node.peer_port}" for node in nodes)
        example = ",".join(f"{name}=http://10.0.0.{n}:2380" for n, name in enumerate(NAMES, 1))
        own = {"name: east": f"name: {self.name}"}
        self.install(
            "etcd.yml",
            {
                **own,
                example: peers,
                "/var/lib/etcd": self.folder / "etcd",
                "10.0.0.1:2379": f"{LOOPBACK}:{self.etcd_port}",
                "10.0.0.1:2380": f"{LOOPBACK}:{self.peer_port}",
            },
        )
        members = ",".join(self._line_to(node.etcd_port) for node in nodes)
        self.install(
            "patroni.yml",
            {
                **own,
                "10.0.0.1:2379,10.0.0.2:2379,10.0.0.3:2379": members,
                "listen: 10.0.0.1:8008": f"listen: {LOOPBACK}:{self.api_port}",
                "address: 10.0.0.1:8008": f"address: {self._line_to(self.api_port)}",
                "listen: 10.0.0.1:5432": f"listen: {LOOPBACK}:{self.port}",
                "address: 10.0.0.1:5432": f"address: {self._line_to(self.port)}",
                "10.0.0.0/24": f"{LOOPBACK}/32",
                "/usr/local/lib/croupier/bin": self._link_programs(),
                "/var/lib/postgresql": self.folder,
                "CHANGE-ME": f'"{self.password}"',
            },
        )

    def start_etcd(self) -> None:
        self.launch("etcd", "--config-file", "etcd.yml")

    def start_patroni(self) -> None:
        """Patroni 3.0 exits if the members of etcd have not yet agreed on a version."""

        def has_agreed() -> bool:
            self.require_running()
            return b'"etcdcluster":"3' in (_get(self.etcd_port, "/version") or b"")

        until(f"etcd on {self.name}", has_agreed, 0.1)
        self.launch("patroni", "patroni.yml")

    def cut_off(self) -> None:
        """The services still reach it. Its etcd is frozen, which to the others is the same."""
        self.freeze("etcd")
        for line in self._lines:
            line.stall()

    def reconnect(self) -> None:
        for line in self._lines:
            line.resume()
        self.thaw("etcd")

    def says(self, role: str) -> bool:
        """Whether its Patroni answers that it is, for example, primary or synchronous."""
        self.require_running()
        return _get(self.api_port, f"/{role}") is not None


def _get(port: int, path: str) -> bytes | None:
    """The body of an answer with the status 200."""
    with (
        closing(HTTPConnection(LOOPBACK, port, timeout=5)) as connection,
        suppress(OSError, HTTPException),
    ):
        connection.request("GET", path)
        response = connection.getresponse()
        return response.read() if response.status == 200 else None
    return None
