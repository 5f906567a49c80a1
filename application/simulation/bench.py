"""Measuring commands, verification and rebuilding, in a venue that is thrown away."""

import secrets
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from time import perf_counter

import psycopg
from psycopg import sql
from psycopg.conninfo import make_conninfo

from ...domain.rules import Spot
from ...domain.staff import Role
from ...infrastructure.database import connect
from ...infrastructure.errors import DamagedLog
from ...infrastructure.settings import Settings
from .. import commands as c
from .. import venues
from ..casino import Casino
from ..session import Session
from ..views import View

CALLERS = (1, 8, 64)
_SPOTS: tuple[Spot, ...] = ("banker", "player", "banker", "player", "banker", "player", "tie")
_PLENTY = "1000000000"
_FOLLOW_SECONDS, _SEAL_SECONDS = 0.25, 1.0


class Floor:
    """A simulation venue's staff, who set tables up."""

    def __init__(self, casino: Casino, token: str) -> None:
        self.casino, self._administrator = casino, casino.sign_in(token)
        self.manager = casino.sign_in(self.hire("supervisor", "cashier"))

    def hire(self, *roles: Role) -> str:
        added = c.AddStaff(full_name=f"Simulated {roles[0]}", grant=roles)
        return str(self._administrator.do(added)["token"])

    def customer(self) -> str:
        do = self.manager.do
        customer: str = do(c.OpenAccount(full_name="Simulated customer"))["customer"]
        do(c.Deposit(customer=customer, amount=_PLENTY, tender="wire", reference="SIM"))
        return customer


class Caller:
    """A dealer with a table of seven, who waits for each answer."""

    def __init__(self, floor: Floor, table: str) -> None:
        self.table, self.token = table, floor.hire("dealer")
        self.dealer: Session = floor.casino.sign_in(self.token)
        floor.manager.do(c.OpenTable(table=table, preset="mini", opener=_PLENTY))
        floor.manager.do(c.Assign(table=table, post="dealer", staff=self.dealer.name))
        self.places = [(floor.customer(), spot) for spot in _SPOTS]
        for customer, _ in self.places:
            self.dealer.do(c.Sit(table=table, customer=customer))
            self.dealer.do(c.BuyIn(table=table, customer=customer, amount=_PLENTY))
        self.coup = self._new_shoe()

    def _new_shoe(self) -> str:
        self.dealer.do(c.Shuffle(table=self.table))
        return str(self.dealer.do(c.Cut(table=self.table, cards=52))["coup"])

    def play(self, goes_on: Callable[[], bool]) -> int:
        """Returns the bets and deals that were answered. Shuffles take time, but do not count."""
        commands, do = 0, self.dealer.do
        while goes_on():
            for customer, spot in self.places:
                do(c.PlaceBet(coup=self.coup, customer=customer, spot=spot, amount="100.00"))
            self.coup = do(c.Deal(coup=self.coup))["coup"] or self._new_shoe()
            commands += len(self.places) + 1
        return commands


@contextmanager
def throwaway(settings: Settings) -> Iterator[Floor]:
    """In a database of its own where the login may make one, so that no real venue notices."""
    url, name = settings.url(), f"bench_{secrets.token_hex(4)}"
    with connect(url) as connection, tempfile.TemporaryDirectory(prefix="croupier-") as home:
        database = sql.Identifier(name)
        with suppress(psycopg.errors.InsufficientPrivilege):
            connection.execute(sql.SQL("CREATE DATABASE {}").format(database))
            url = make_conninfo(url, dbname=name)
        try:
            casino, token = Casino.create(
                name, currency="EUR", time_zone="UTC", simulation=True, home=home, database_url=url
            )
            with casino:
                yield Floor(casino, token)
        finally:
            venues.drop_simulation(Settings(home=Path(home), database_url=url), name)
            connection.execute(sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(database))


def play_together(callers: Sequence[Caller], goes_on: Callable[[], bool]) -> int:
    with ThreadPoolExecutor(len(callers)) as pool:
        return sum(pool.map(lambda caller: caller.play(goes_on), callers))


def _rate(callers: Sequence[Caller], seconds: float, then: Callable[[], object] = tuple) -> int:
    began = perf_counter()
    commands = play_together(callers, lambda: perf_counter() < began + seconds)
    then()
    return round(commands / (perf_counter() - began))


def _followed_rate(casino: Casino, callers: Sequence[Caller], seconds: float) -> int:
    """The time runs until the projections and the seal have caught up with the last command."""
    done = Event()

    def repeat(step: Callable[[], object], pause: float) -> None:
        while not done.wait(pause):
            step()
        step()

    with ThreadPoolExecutor() as pool:
        followers = [
            pool.submit(repeat, casino._context.follower.catch_up, _FOLLOW_SECONDS),
            pool.submit(repeat, casino.checkpoint, _SEAL_SECONDS),
        ]

        def finish() -> None:
            done.set()
            for follower in followers:
                follower.result()

        try:
            return _rate(callers, seconds, finish)
        finally:
            done.set()


def bench(settings: Settings, seconds: float, tell: Callable[[str], None]) -> View:
    with throwaway(settings) as floor:
        tell(f"Opening {max(CALLERS)} tables")
        casino = floor.casino
        callers = [Caller(floor, f"T{number + 1}") for number in range(max(CALLERS))]
        rates = {}
        for count in CALLERS:
            tell(f"Playing at {count}")
            rates[str(count)] = _rate(callers[:count], seconds)
        casino._context.follower.catch_up()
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
        "followed_commands_per_second": {str(max(CALLERS)): followed},
        "verify_events_per_second": round(result["events"] / (verified - rebuilt)),
        "rebuild_events_per_second": round(result["events"] / (rebuilt - began)),
        "events": result["events"],
    }
