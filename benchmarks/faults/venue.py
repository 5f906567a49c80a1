"""A venue set up as docs/operations says: two services, their servers, and a witness."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

from psycopg import sql

from .cluster import Cluster
from .dates import Calendar
from .hosts import Host, output_of
from .journal import Client, Journal
from .postgres import AUDITOR, OWNER, SERVICE, Pair
from .waiting import Failure
from .witness import Witness


class Venue:
    def __init__(
        self, servers: Pair | Cluster, seed: int, days: int, folder: Path, stack: ExitStack
    ) -> None:
        self.seed, self.folder, self.journal = seed, folder, Journal()
        self.calendar = Calendar(folder, days)
        self.servers = servers
        self.hosts = [
            Host(name, servers.url(SERVICE), folder, stack) for name in ("first", "second")
        ]
        self.reporter = Host("reporter", "", folder, stack)
        self.witness = Witness(folder, stack)
        #: An auditor's machine, which never has the venue's keys.
        self.outsider = Host("outsider", "", folder, stack)
        first, owner = self.hosts[0], servers.url(OWNER)
        # Not made with --simulation, since such a venue's clock is never checked.
        charter = ("--currency", "EUR", "--time-zone", "UTC", "--format", "json")
        charter += ("--cutoff", self.calendar.cutoff, "--controls", "standard")
        created = first.run("venue", "create", "Faults", *charter, url=owner)
        self.administrator: str = json.loads(created)["token"]
        admissions = []
        for login, role in ((SERVICE, "application"), (AUDITOR, "auditor")):
            with servers.primary.connect() as connection:
                create = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}")
                connection.execute(create.format(sql.Identifier(login), servers.password))
            admissions.append(first.launch("db", "admit", login, "--role", role, url=owner))
        for admission in admissions:
            output_of(admission)
        self.witness.enrol(first)
        self.copy_keys(first.home, self.hosts[1].home)
        for host in self.hosts:
            host.serve()
        self.await_ready()

    @property
    def pair(self) -> Pair:
        """For the faults in which the simulation itself promotes or restores a server."""
        if not isinstance(self.servers, Pair):
            raise Failure("Patroni manages these servers")
        return self.servers

    def client(self, name: str) -> Client:
        return Client(name, self.seed, self.hosts, self.journal)

    def await_ready(self) -> None:
        for host in self.hosts:
            host.await_ready()

    def copy_keys(self, source: Path, target: Path) -> None:
        """Copy key files from one home to another, without overwriting any."""
        for key in source.glob("venues/*/keys/*.key"):
            copy = target / key.relative_to(source)
            if not copy.exists():
                copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                shutil.copy(key, copy)
