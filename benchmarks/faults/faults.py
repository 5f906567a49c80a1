"""The faults. Each is injected while a lock or the proxy holds a transaction at a chosen moment."""

import select
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

import psycopg

from .floor import Floor
from .hosts import Host
from .journal import Entry
from .line import Link, Moment
from .postgres import SQL
from .venue import Venue
from .waiting import require, until


@dataclass
class Caught:
    """A database session that is blocked by a lock which the simulation holds."""

    pid: int
    link: Link
    name: str


class Trap:
    """Takes a lock in an open transaction, to pause whichever session needs it next."""

    def __init__(self, venue: Venue, statement: bytes, *given: object) -> None:
        self._server = venue.servers.primary
        self._connection = self._server.connect()
        self._connection.execute("BEGIN")
        self._connection.execute(statement, given)

    def catch(self, suffix: str) -> Caught:
        """Wait until the lock blocks a session whose application name ends with ``suffix``."""
        holder = self._connection.info.backend_pid
        with self._server.connect() as watching:

            def waiting() -> Any:
                rows = watching.execute(SQL["blocked"], (holder,))
                return next((row for row in rows if row[2].endswith(suffix)), None)

            pid, port, name = until(f"{suffix} to reach the lock", waiting)
        return Caught(pid, self._server.line.links[port], name)

    def open(self) -> None:
        with suppress(psycopg.OperationalError):
            self._connection.execute("ROLLBACK")
        self._connection.close()


@dataclass
class Held:
    """A command whose events are inserted and not committed, or committed and not answered."""

    venue: Venue
    entry: Entry
    host: Host
    request: HTTPConnection
    trap: Trap
    caught: Caught

    @property
    def is_answered(self) -> bool:
        return bool(select.select([self.request.sock], [], [], 0)[0])

    @property
    def is_stored(self) -> bool:
        return bool(self.venue.servers.primary.ask("stored", self.entry.receipt))

    def let_go(self) -> None:
        self.trap.open()
        self.caught.link.release()


Fault = Callable[[Held], None]


def strike(venue: Venue, host: Host, moment: Moment, fault: Fault, entry: Entry) -> None:
    """Send the command, pause it before or after its commit, and inject the fault there."""
    trap = Trap(venue, SQL["occupy"], entry.receipt)
    request = until(f"{host.name} to listen", lambda: entry.send(host))
    held = Held(venue, entry, host, request, trap, trap.catch(f"{host.name}-serve"))
    if moment == "after":
        held.caught.link.hold("after")
        trap.open()
        until("the commit", lambda: held.caught.link.holding)
    require(held.is_stored == (moment == "after"), f"the command would be held {moment} its commit")
    require(not held.is_answered, "nothing would be answered before its commit is confirmed")
    fault(held)
    held.let_go()
    if request.sock:
        entry.hear(request)


def kill_service(held: Held) -> None:
    held.host.kill()
    held.host.serve()


def kill_postgres(held: Held) -> None:
    held.venue.pair.primary.kill()
    held.caught.link.cut()
    held.venue.pair.primary.start()


def cut_database_line(held: Held) -> None:
    held.caught.link.cut()


def drop_client(held: Held) -> None:
    held.request.close()


def send_duplicates(held: Held) -> None:
    copies = [held.entry.send(host) for host in held.venue.hosts * 2]
    held.let_go()
    for copy in copies:
        held.entry.hear(copy)
    require(len(held.entry.replies) == len(copies), "every duplicate would be answered")


def fail_over(held: Held) -> None:
    held.venue.pair.primary.kill()
    held.caught.link.cut()
    held.venue.pair.promote()


def fail_over_unreplicated(held: Held) -> None:
    """The primary commits without its standby, then dies. The client must not hear success."""
    pair, pid = held.venue.pair, held.caught.pid
    pair.standby.kill()
    held.let_go()
    until("the commit to wait for the standby", lambda: pair.primary.ask("awaits_standby", pid))
    pair.primary.ask("end_session", pid)
    require(held.is_stored, "the primary would have committed")
    until("another attempt", lambda: held.is_answered or pair.primary.ask("writer_waits"))
    pair.primary.kill()
    pair.standby.start()
    require(not pair.standby.ask("stored", held.entry.receipt), "the standby would lack it")
    pair.promote()


@contextmanager
def _at_commit(venue: Venue, trap: Trap, suffix: str, moment: Moment) -> Iterator[Caught]:
    caught = trap.catch(suffix)
    caught.link.hold(moment)
    trap.open()
    until(f"{suffix} to come to its commit", lambda: caught.link.holding)
    writing = venue.pair.primary.ask("has_written", caught.pid)
    require(writing == (moment == "before"), f"{suffix} would be held {moment} its commit")
    yield caught
    caught.link.cut()


def _kill_worker(floor: Floor, venue: Venue, table: str, moment: Moment) -> None:
    trap = Trap(venue, f"LOCK TABLE {table} IN SHARE MODE".encode())

    def fault() -> None:
        with _at_commit(venue, trap, "serve", moment) as caught:
            host = next(host for host in venue.hosts if caught.name.startswith(host.name))
            host.kill()
        host.serve()

    floor.play_round(meanwhile=fault)


def kill_follower(floor: Floor, venue: Venue, moment: Moment) -> None:
    _kill_worker(floor, venue, "transfer_rows", moment)


def kill_sealer(floor: Floor, venue: Venue, moment: Moment) -> None:
    """After the commit, the checkpoint is in the database and its file is not yet written."""
    _kill_worker(floor, venue, "seal_checkpoints", moment)


def kill_rebuild(floor: Floor, venue: Venue, moment: Moment) -> None:
    trap = Trap(venue, b"LOCK TABLE transfer_rows IN ACCESS SHARE MODE")
    rebuild = venue.hosts[0].launch("rebuild")
    trap.catch("rebuild")

    def fault() -> None:
        with _at_commit(venue, trap, "rebuild", moment):
            rebuild.kill()

    floor.play_round(meanwhile=fault)
