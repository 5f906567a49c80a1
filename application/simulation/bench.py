"""Measuring commands, verification and rebuilding, in a venue that is thrown away."""

import gc
import multiprocessing
import secrets
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Barrier, BrokenBarrierError, Event
from time import perf_counter

from psycopg import errors, sql
from psycopg.conninfo import make_conninfo

from ...domain.table.rules import Spot
from ...domain.venue.staff import Role
from ...infrastructure.errors import DamagedLog
from ...infrastructure.postgres.database import connect
from ...infrastructure.settings import Settings
from .. import commands as c
from .. import venues
from ..auth.tokens import claim_of
from ..casino import Casino
from ..commands.command import Answer, Command
from ..context import Clock
from ..queries.views import View
from ..session import Session

CALLERS = (1, 8, 64)
_SPOTS: tuple[Spot, ...] = ("banker", "player", "banker", "player", "banker", "player", "tie")
_PROCESSES, _SET_UP_SECONDS = 2, 120
_PLENTY = "1000000000"
_BORN = date(1970, 1, 1)
_FOLLOW_SECONDS, _SEAL_SECONDS = 0.25, 1.0


class Floor:
    """A simulation venue's staff, who set tables up."""

    def __init__(self, casino: Casino, token: str) -> None:
        self.casino, self._administrator = casino, casino.sign_in(token)
        self.manager = casino.sign_in(self.hire("supervisor", "cashier"))
        self._approver = casino.sign_in(self.hire("compliance"))

    def hire(self, *roles: Role) -> str:
        added = c.AddStaff(full_name=f"Simulated {roles[0]}", grant=roles)
        return str(self._administrator.do(added)["token"])

    def customer(self) -> str:
        do = self.manager.do
        customer: str = do(c.OpenAccount(full_name="Simulated customer", birth_date=_BORN))[
            "customer"
        ]
        do(c.Deposit(customer=customer, amount=_PLENTY, tender="wire", reference=f"SIM-{customer}"))
        return customer

    def table(self, name: str) -> "Caller":
        token, do = self.hire("dealer"), self.manager.do
        if request := do(c.OpenTable(table=name, preset="mini", opener=_PLENTY)).get("correction"):
            self._approver.do(c.Approve(correction=request))
        do(c.Assign(table=name, post="dealer", staff=claim_of(token).holder))
        places = [(self.customer(), spot) for spot in _SPOTS]
        for customer, _ in places:
            do(c.Sit(table=name, customer=customer))
            do(c.BuyIn(table=name, customer=customer, amount=_PLENTY))
        return Caller(name, token, places)


@dataclass(frozen=True)
class Caller:
    """A dealer with a table of seven, who waits for each answer."""

    table: str
    token: str
    places: list[tuple[str, Spot]]

    def moves(
        self, coup: str | None, goes_on: Callable[[], bool]
    ) -> Generator[Command, Answer, int]:
        """Yields each command and is sent its answer. Returns how many were bets and deals."""
        commands = 0
        while not commands or goes_on():
            if coup is None:
                yield c.Shuffle(table=self.table)
                coup = str((yield c.Cut(table=self.table, cards=52))["coup"])
            for customer, spot in self.places:
                yield c.PlaceBet(coup=coup, customer=customer, spot=spot, amount="100.00")
            coup = (yield c.Deal(coup=coup))["coup"]
            commands += len(self.places) + 1
        return commands


Game = tuple[Session, Generator[Command, Answer, int]]


def _play_out(games: Sequence[Game]) -> int:
    """Each caller has one command out at a time. One thread serves them all, as in the service."""
    answered: SimpleQueue[Future[Answer]] = SimpleQueue()
    waiting: dict[Future[Answer], Game] = {}
    commands = 0

    def send(game: Game, command: Command) -> None:
        session, moves = game
        while len(games) == 1:
            command = moves.send(session.do(command))
        future = session.submit(command)
        waiting[future] = game
        future.add_done_callback(answered.put)

    unstarted = list(games)
    while unstarted or waiting:
        try:
            if unstarted:
                game = unstarted.pop()
                send(game, next(game[1]))
            else:
                game = waiting.pop(future := answered.get())
                send(game, game[1].send(future.result()))
        except StopIteration as finished:
            commands += finished.value
    return commands


@contextmanager
def throwaway(settings: Settings, clock: Clock | None = None) -> Iterator[Floor]:
    """In a database of its own where the login may make one, so that no real venue notices."""
    url, name = settings.url(), f"bench_{secrets.token_hex(4)}"
    with connect(url) as connection, tempfile.TemporaryDirectory(prefix="croupier-") as home:
        database, shared = sql.Identifier(name), url
        # Behind a pooler every statement is in a transaction, where this one cannot be.
        with suppress(errors.InsufficientPrivilege, errors.ActiveSqlTransaction):
            connection.execute(sql.SQL("CREATE DATABASE {}").format(database))
            url = make_conninfo(url, dbname=name)
        try:
            casino, token = Casino.create(
                name,
                currency="EUR",
                time_zone="UTC",
                simulation=True,
                home=home,
                database_url=url,
                clock=clock,
                controls="standard",
            )
            with casino:
                yield Floor(casino, token)
        finally:
            venues.drop_simulation(Settings(home=Path(home), database_url=url), name)
            if url != shared:
                connection.execute(sql.SQL("DROP DATABASE {} WITH (FORCE)").format(database))


def _play(
    opened: Callable[[], Casino], callers: Sequence[Caller], seconds: float, start: Barrier
) -> int:
    """One process's callers. A first coup loads its table, and is not counted."""
    gc.set_threshold(100_000)  # As `croupier serve` does.
    try:
        with opened() as casino:
            sessions = [casino.sign_in(caller.token) for caller in callers]

            def games(goes_on: Callable[[], bool]) -> list[Game]:
                return [
                    (session, caller.moves(casino.table(caller.table)["coup"], goes_on))
                    for session, caller in zip(sessions, callers, strict=True)
                ]

            _play_out(games(lambda: False))
            timed = games(lambda: perf_counter() < end)
            start.wait()
            end = perf_counter() + seconds
            commands = _play_out(timed)
            start.wait()
            return commands
    except BaseException:
        start.abort()
        raise


def rate(
    casino: Casino,
    callers: Sequence[Caller],
    seconds: float,
    processes: int = 1,
    then: Callable[[], object] = tuple,
) -> int:
    """Commands a second, with the callers shared among processes as among services."""
    context, spawning = casino.context, multiprocessing.get_context("spawn")
    venue = partial(
        Casino.open,
        context.charter.name,
        home=context.settings.home,
        database_url=context.database.url,
        clock=context.clock,
    )
    with spawning.Manager() as manager, ProcessPoolExecutor(processes, spawning) as pool:
        start = manager.Barrier(processes + 1, timeout=seconds + _SET_UP_SECONDS)
        shares = [callers[number::processes] for number in range(processes)]
        played = [pool.submit(_play, venue, share, seconds, start) for share in shares]
        with suppress(BrokenBarrierError):
            start.wait()
            began = perf_counter()
            start.wait()
            then()
            taken = perf_counter() - began
        return round(sum(future.result() for future in played) / taken)


def _followed_rate(casino: Casino, callers: Sequence[Caller], seconds: float) -> int:
    """The time runs until the projections and the seal have caught up with the last command."""
    done = Event()

    def repeat(step: Callable[[], object], pause: float) -> None:
        while not done.wait(pause):
            step()
        step()

    with ThreadPoolExecutor() as pool:
        followers = [
            pool.submit(repeat, casino.context.follower.catch_up, _FOLLOW_SECONDS),
            pool.submit(repeat, casino.checkpoint, _SEAL_SECONDS),
        ]

        def finish() -> None:
            done.set()
            for follower in followers:
                follower.result()

        try:
            return rate(casino, callers, seconds, _PROCESSES, finish)
        finally:
            done.set()


def bench(settings: Settings, seconds: float, tell: Callable[[str], None]) -> View:
    with throwaway(settings) as floor:
        tell(f"Opening {max(CALLERS)} tables")
        casino = floor.casino
        callers = [floor.table(f"T{number + 1}") for number in range(max(CALLERS))]
        rates = {}
        for count in CALLERS:
            tell(f"Playing at {count}")
            processes = _PROCESSES if count == max(CALLERS) else 1
            rates[str(count)] = rate(casino, callers[:count], seconds, processes)
        tell("Playing at all of them in one process")
        alone = rate(casino, callers, seconds)
        casino.context.follower.catch_up()
        casino.checkpoint()
        tell("Playing with the projections and the sealer keeping up")
        followed = _followed_rate(casino, callers, seconds)
        tell("Rebuilding and verifying")
        began = perf_counter()
        casino.rebuild()
        rebuilt = perf_counter()
        result = casino.verify()
        verified = perf_counter()
    if not result["ok"]:
        raise DamagedLog(result["findings"][0]["code"], result["findings"][0]["message"])
    return {
        "commands_per_second": rates,
        "one_process_commands_per_second": {str(max(CALLERS)): alone},
        "followed_commands_per_second": {str(max(CALLERS)): followed},
        "verify_events_per_second": round(result["events"] / (verified - rebuilt)),
        "rebuild_events_per_second": round(result["events"] / (rebuilt - began)),
        "events": result["events"],
    }
