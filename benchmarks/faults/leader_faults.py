"""Faults in Patroni's leader. Nothing here promotes a server or restarts a service."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from threading import Event, Thread
from typing import Any, get_args

import psycopg

from . import days
from .cluster import Cluster
from .faults import Caught, Trap
from .floor import Aim, Floor
from .journal import Entry
from .line import Moment
from .machines import Node
from .mistakes import accept, cash
from .postgres import SQL
from .venue import Venue
from .verdict import judge
from .waiting import PATIENCE_SECONDS, require, until

#: Entering it injects the fault, and leaving it gives the machine back.
Fault = Callable[[Node], AbstractContextManager[None]]

MID_BET, DAY_ENDING = "in mid-bet", "while a day is ending"
#: Enough for every errand to have been run, which the audit needs.
_FIRST_ROUNDS = 3


@contextmanager
def _killed(leader: Node) -> Iterator[None]:
    leader.kill()
    yield
    leader.start_etcd()
    leader.start_patroni()


@contextmanager
def _frozen(leader: Node) -> Iterator[None]:
    """PostgreSQL wakes before Patroni does, so for a while there are two leaders."""
    with leader.connect() as connection:
        leader.freeze()
        yield
        leader.thaw("postgres")
        with _unconfirmed_commit(leader, connection):
            leader.thaw()


@contextmanager
def _cut_off(leader: Node) -> Iterator[None]:
    """It goes on taking the services' commits, and somebody cancels each one's wait."""
    over = Event()

    def cancel_waits() -> None:
        while not over.wait(0.5):
            with suppress(psycopg.OperationalError):
                leader.ask("cancel_waits")

    with leader.connect() as connection:
        leader.cut_off()
        Thread(target=cancel_waits, daemon=True).start()
        try:
            with _unconfirmed_commit(leader, connection):
                yield
        finally:
            over.set()
    leader.reconnect()


@contextmanager
def _unconfirmed_commit(leader: Node, connection: psycopg.Connection[Any]) -> Iterator[None]:
    """Write straight to an old leader. The commit must wait, until Patroni stops the server."""
    confirmed, pid = Event(), connection.info.backend_pid

    def write() -> None:
        with suppress(psycopg.OperationalError):
            connection.execute(SQL["write_something"])
            confirmed.set()

    (writing := Thread(target=write, daemon=True)).start()
    until("the commit to wait", lambda: confirmed.is_set() or leader.ask("awaits_standby", pid))
    yield
    writing.join(PATIENCE_SECONDS)
    require(not confirmed.is_set(), "the old leader would confirm no commit")
    require(not writing.is_alive(), "the old leader would step down")


FAULTS: dict[str, Fault] = {"killed": _killed, "cut off": _cut_off, "frozen": _frozen}


def deal(seed: int, faults: int) -> list[tuple[str, str, Moment]]:
    """Every 3 have each fault, every 6 each occasion too, and every 12 each side of the commit."""
    kinds, moments = list(FAULTS), get_args(Moment)
    return [
        (kinds[(n + seed) % 3], (MID_BET, DAY_ENDING)[n % 2], moments[(n // 2 + seed + 1) % 2])
        for n in range(faults)
    ]


def days_for(faults: int) -> int:
    return faults // 2 + 1


class _Strike:
    """One fault, from its injection until the old leader has joined again."""

    def __init__(self, floor: Floor, venue: Venue, cluster: Cluster, fault: Fault, moment: Moment):
        self._floor, self._venue, self._cluster = floor, venue, cluster
        self._fault, self._moment = fault, moment
        #: From the fault until each service had accepted a new command.
        self.seconds = 0.0

    def in_a_bet(self) -> None:
        def strike(entry: Entry) -> None:
            host = self._floor.office.chance.choice(self._venue.hosts)
            trap = Trap(self._venue, SQL["occupy"], entry.receipt)
            request = until(f"{host.name} to listen", lambda: entry.send(host))
            with self._injected(trap, trap.catch(f"{host.name}-serve")):
                entry.hear(request)
                self._floor.office.deliver(entry)

        self._floor.play_round(Aim("T1", "bet", strike))

    def in_a_closing(self) -> None:
        floor, calendar = self._floor, self._venue.calendar
        day = str(calendar.day)
        trap = Trap(self._venue, SQL["occupy_next"], f"day:{day}", f"day:{day}")
        calendar.pass_a_day()
        with self._injected(trap, trap.catch("serve")):
            floor.play_table("T1")
            until("the day to end unasked", lambda: self._cluster.primary.ask("ended", day), 0.25)
        days.sign_day(floor, self._venue, day, with_faults=False)

    @contextmanager
    def _injected(self, trap: Trap, caught: Caught) -> Iterator[None]:
        """The body runs once play has resumed, and before the old leader is given back."""
        cluster, link, old = self._cluster, caught.link, self._cluster.primary
        link.hold(self._moment)
        trap.open()
        until("the commit", lambda: link.holding)
        began = time.monotonic()
        with self._fault(old):
            if self._moment == "before":
                link.release()
            for host in self._venue.hosts:
                accept(cash(self._floor, "account.deposit", "C1", "1"), host)
            self.seconds = time.monotonic() - began
            link.cut()
            cluster.find_leader(besides=old)
            yield
        cluster.await_whole()
        _require_one_history(cluster)


def _require_one_history(cluster: Cluster) -> None:
    head, written = (cluster.primary.ask(name) for name in ("head", "written"))
    history = cluster.primary.ask("history", head)
    for node in cluster.nodes:
        if node is not cluster.primary:
            until(f"{node.name} to catch up", partial(node.ask, "replayed", written), 0.1)
            require(node.ask("history", head) == history, f"{node.name} would have the same log")


def run(
    floor: Floor, venue: Venue, cluster: Cluster, faults: int, tell: Callable[[str], None]
) -> dict[str, Any]:
    seconds: dict[str, list[float]] = {}
    for _ in range(_FIRST_ROUNDS):
        floor.play_round()
    for number, (kind, occasion, moment) in enumerate(deal(venue.seed, faults), 1):
        tell(f"{number}. leader {kind} {occasion}, {moment} the commit")
        strike = _Strike(floor, venue, cluster, FAULTS[kind], moment)
        (strike.in_a_bet if occasion == MID_BET else strike.in_a_closing)()
        tell(f"play resumed after {strike.seconds:.1f} s")
        seconds.setdefault(f"leader {kind} {occasion}", []).append(round(strike.seconds, 1))
        venue.await_ready()
    tell("close the tables and the last day")
    floor.close()
    days.close_day(floor, venue, with_faults=False)
    tell("audit")
    result = judge(floor, venue, losses=0)
    if result["witness_refusals"]:
        result["findings"].append("witness: it refused a checkpoint")
    return {"seconds_until_play_resumed": dict(sorted(seconds.items()))} | result
