"""Three nodes under Patroni, which the services reach through PgBouncer and HAProxy."""

import secrets
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg

from .line import LOOPBACK
from .machines import NAMES, Machine, Node
from .postgres import AUDITOR, DATABASE, OWNER, SERVICE, SQL
from .waiting import until

_PAUSE_SECONDS = 0.25


class Cluster:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        folder.chmod(0o711)  # Patroni runs as another account, and needs whole paths.
        self.password = secrets.token_hex(16)
        self.nodes = [Node(name, self.password, folder, stack) for name in NAMES]
        for node in self.nodes:
            node.configure(self.nodes)
            node.start_etcd()
        for node in self.nodes:
            node.start_patroni()
        self.await_whole()
        with self.primary.connect("postgres") as connection:
            connection.execute(f"CREATE DATABASE {DATABASE}")
        self._port = self._start_front(Machine("front", folder, stack))
        until("PgBouncer to reach the leader", self._answers, _PAUSE_SECONDS)

    def _start_front(self, front: Machine) -> int:
        proxy, pooler = front.reserve(), front.reserve()
        servers: dict[str, object] = {
            f"10.0.0.{number}:5432 port 8008": f"{LOOPBACK}:{node.line.port} port {node.api_port}"
            for number, node in enumerate(self.nodes, 1)
        }
        front.install("haproxy.cfg", servers | {":5000": f":{proxy}"})
        front.install(
            "pgbouncer.ini", {"5000": proxy, "6432": pooler, "/etc/pgbouncer": front.folder}
        )
        logins = (f'"{login}" "{self.password}"\n' for login in (OWNER, SERVICE, AUDITOR))
        front.write("userlist.txt", "".join(logins))
        front.launch("haproxy", "-f", "haproxy.cfg")
        front.launch("pgbouncer", "pgbouncer.ini")
        return pooler

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url(OWNER)) as connection:
            return not connection.execute(SQL["recovering"]).fetchall()[0][0]
        return False

    def url(self, login: str) -> str:
        place = f"{LOOPBACK}:{self._port}/{DATABASE}"
        return f"postgresql://{login}:{self.password}@{place}?sslmode=disable&gssencmode=disable"

    def find_leader(self, besides: Node | None = None) -> None:
        others = [node for node in self.nodes if node is not besides]
        self.primary = until(
            "a leader", lambda: next((one for one in others if one.says("primary")), None), 0.1
        )

    def await_whole(self) -> None:
        """Until both standbys follow the leader, and Patroni knows which one it may promote."""

        def is_whole() -> bool:
            self.find_leader()
            with suppress(psycopg.OperationalError), self.primary.connect("postgres") as connection:
                states = sorted(state for (state,) in connection.execute(SQL["standbys"]))
                chosen = any(node.says("synchronous") for node in self.nodes)
                return chosen and states == ["async", "sync"]
            return False

        until("the cluster to be whole", is_whole, _PAUSE_SECONDS)
