"""The demo: a simulation venue, played over the gaming days before today."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

from ...domain.ledger import Tender
from ...domain.refusal import BadInput, Refusal
from ...domain.table.catalogue import GAMES
from ...domain.venue.gaming_days import Calendar
from ...domain.venue.staff import Role
from ...infrastructure import private_files
from ...infrastructure.settings import Settings
from ...projections.follower import Progress
from .. import commands as c
from .. import venues
from ..casino import Casino
from ..commands.command import Answer
from ..context import Context, wall_clock
from ..session import Session
from .audit_office import AuditOffice
from .banked_crowd import BankedCrowd
from .crowd import Crowd
from .incidents import bet_too_late, correct_a_card, guard_accounts
from .land import LandPlay
from .plans import PLANS, Plan

VENUE = "demo"
DAYS, MOST_DAYS = 3, 1000

_CALENDAR = Calendar(ZoneInfo("Europe/Paris"), time(6))
_ROLES: tuple[Role, ...] = ("supervisor", "cashier", "compliance", "auditor")
_TENDERS: tuple[Tender, ...] = ("cash", "cash", "wire", "card", "cheque")
_COMMANDS_A_COUP = 8
_OFFICE_STEP, _AUDIT_TIME = timedelta(seconds=20), time(9)
#: No coup needs as many turns as this.
_MOST_TURNS = 500


def tokens_file(context: Context) -> Path:
    """The simulated staff's tokens by role, with which a newcomer can act. Only a demo has one."""
    return context.folder / "demo-tokens.json"


class _Clock:
    def __init__(self, now: datetime) -> None:
        self.now = now

    def __call__(self) -> datetime:
        return self.now


@dataclass
class _Pit:
    plan: Plan
    dealer: Session
    crowd: Crowd
    customers: list[str]
    #: This evening's.
    guests: list[str] = field(default_factory=list)


def play_demo(
    settings: Settings, coups: int, seed: int, progress: Progress, days: int = DAYS
) -> Casino:
    """Replace the venue ``demo``, play about ``coups`` coups in it, and return it open.

    Each table plays at least one coup on each of the ``days``. All days but the last are signed.
    """
    if not 1 <= days <= MOST_DAYS:
        raise BadInput("bad_request", f"the demo plays from 1 to {MOST_DAYS:,} days")
    venues.drop_simulation(settings, VENUE)
    first_day = _CALENDAR.day_of(wall_clock()) - timedelta(days=days)
    clock = _Clock(_CALENDAR.start_of(first_day))
    casino, token = Casino.create(
        VENUE,
        currency="EUR",
        time_zone=_CALENDAR.zone.key,
        cutoff=_CALENDAR.cutoff,
        administrator="Simulated administrator",
        simulation=True,
        home=settings.home,
        database_url=settings.database_url,
        clock=clock,
        seed=seed,
        controls="standard",
    )
    try:
        rounds = max(days, round(coups / len(PLANS)))
        demo = _Demo(casino, token, clock, random.Random(f"crowd {seed}"), rounds, days)
        for played in demo.play():
            progress(played, rounds * len(PLANS))
        casino.checkpoint()
    except BaseException:
        casino.close()
        raise
    return casino


class _Demo:
    def __init__(
        self,
        casino: Casino,
        token: str,
        clock: _Clock,
        chance: random.Random,
        rounds: int,
        days: int,
    ) -> None:
        self.casino, self.clock, self.chance, self.rounds = casino, clock, chance, rounds
        self.first_day, self.days = _CALENDAR.day_of(clock.now), days
        # An evening lasts about three hours around 23:40, however many coups it has.
        commands = max(1, rounds * len(PLANS) * _COMMANDS_A_COUP // days)
        self.tick = min(timedelta(seconds=2), timedelta(hours=3) / commands)
        self.lead = self.tick * commands / 2
        self.slips = (f"SIM-{number:05d}" for number in count(1))
        # The audit accounts for every number of these two, so each is an unbroken series.
        self.fills = (f"SIM-F-{number:05d}" for number in count(1))
        self.credits = (f"SIM-C-{number:05d}" for number in count(1))
        self.tokens = {"administrator": token}
        self.administrator = casino.sign_in(token)
        self.staff = {role: self.hire(role, role) for role in _ROLES}
        self.land = LandPlay(self.do, self.staff, self.slips)
        self.pits = [self.furnish(plan) for plan in PLANS]
        self.office = self.staff_the_office()
        private_files.write(tokens_file(casino.context), json.dumps(self.tokens).encode())

    def do(self, session: Session, command: c.Command) -> Answer:
        self.clock.now += self.tick * self.chance.uniform(0.5, 1.5)
        return session.do(command)

    def do_in_office(self, session: Session, command: c.Command) -> Answer:
        """It draws no random number, so a seed's play is the same whatever the audit does."""
        self.clock.now += _OFFICE_STEP
        return session.do(command)

    def staff_the_office(self) -> AuditOffice:
        def hire(role: Role, title: str) -> str:
            added = c.AddStaff(full_name=f"Simulated {title}", grant=(role,))
            return str(self.do_in_office(self.administrator, added)["token"])

        sign_in = self.casino.sign_in
        counters = [sign_in(hire("cashier", f"count clerk {number}")) for number in (1, 2)]
        self.tokens["second_auditor"] = hire("auditor", "second auditor")
        preparer, signer = self.staff["auditor"], sign_in(self.tokens["second_auditor"])
        return AuditOffice(self.casino, self.do_in_office, counters, preparer, signer)

    def hire(self, role: Role, title: str) -> Session:
        added = c.AddStaff(full_name=f"Simulated {title}", grant=(role,))
        token = self.do(self.administrator, added)["token"]
        self.tokens.setdefault(role, token)
        return self.casino.sign_in(token)

    def furnish(self, plan: Plan) -> _Pit:
        dealer = self.hire("dealer", f"dealer of {plan.table}")
        customers = [self.register(plan, n + 1) for n in range(plan.seated + plan.bystanders)]
        if GAMES[plan.game].house_banks:
            return _Pit(plan, dealer, Crowd(self.chance), customers)
        cashier = self.staff["cashier"]
        tokens = [self.do(cashier, c.IssueCustomerToken(customer=one)) for one in customers]
        own = {token["holder"]: self.casino.sign_in(token["token"]) for token in tokens}
        crowd = BankedCrowd(
            self.chance, lambda customer: own[customer].look(plan.table), is_lawful=True
        )
        return _Pit(plan, dealer, crowd, customers)

    def register(self, plan: Plan, number: int) -> str:
        label = f"{plan.table}-{number}"
        opened = c.OpenAccount(
            full_name=f"Simulated customer {label}",
            birth_date=self.first_day - timedelta(days=self.chance.randrange(9000, 25000)),
            address=f"{number} Simulation Street" if number % 4 else None,
            document=f"SIMULATED {label}",
            patron_number=f"SIM-{label}",
        )
        customer: str = self.do(self.staff["cashier"], opened)["customer"]
        return customer

    def play(self) -> Iterator[int]:
        """Yields the number of coups played so far."""
        played = count(1)
        last = self.days - 1
        self.office.sign_from(self.first_day)
        for day in range(self.days):
            today = self.first_day + timedelta(days=day)
            if day:
                self.clock.now = _CALENDAR.instants_in(today, _AUDIT_TIME)[0]
                self.office.close(today - timedelta(days=1), with_shortage=day == last)
            evening = _CALENDAR.instants_in(today, time(23, 40))[0]
            self.clock.now = evening - self.lead - self.tick * 25 * len(PLANS)
            for pit in self.pits:
                self.start_evening(pit, first=day == 0)
            rounds = range(day, self.rounds, self.days)
            for number in rounds:
                for pit in self.pits:
                    coup = self.play_coup(pit)
                    if (day, number, pit.plan.table) == (last, rounds[len(rounds) // 2], "T3"):
                        supervisor = self.staff["supervisor"]
                        bet_too_late(self.do, pit.dealer, supervisor, coup, pit.customers[0])
                    if pit.plan.table == "T5" and not self.land.has_mispaid:
                        self.land.mispay(self.casino.replay(coup))
                    yield next(played)
            if day == last:
                physical = self.casino.coups(table="T5", newest_first=True, limit=30)
                correct_a_card(self.do, self.staff, list(physical))
            for pit in self.pits:
                self.end_evening(pit, last=day == last)
        guard_accounts(self.do, self.staff, today, held=self.pits[-1].customers[-1])
        # Ending this day would record an event of the next, so that is left to whoever tries it.
        self.office.count_all_but_one(today)

    def start_evening(self, pit: _Pit, *, first: bool) -> None:
        plan, table, supervisor = pit.plan, pit.plan.table, self.staff["supervisor"]
        house_banks = GAMES[plan.game].house_banks
        if first:
            opening = c.OpenTable(
                table=table,
                game=plan.game,
                preset=plan.preset,
                rules=plan.rules,
                opener="200000.00" if house_banks else None,
                reference=next(self.slips) if house_banks else None,
            )
            if request := self.do(supervisor, opening).get("correction"):
                self.do(self.staff["compliance"], c.Approve(correction=request))
            self.do(supervisor, c.Assign(table=table, post="dealer", staff=pit.dealer.name))
            self.do(supervisor, c.Assign(table=table, post="supervisor", staff=supervisor.name))
        elif house_banks:
            self.do(supervisor, c.Fill(table=table, amount="5000.00", reference=next(self.fills)))
        for number, customer in enumerate(pit.customers):
            self.cage(c.Deposit, customer, f"{self.chance.randrange(40, 110) * 100}")
            self.do(
                pit.dealer, c.Sit(table=table, customer=customer, bystander=number >= plan.seated)
            )
            self.do(pit.dealer, c.BuyIn(table=table, customer=customer, amount="3000.00"))
        pit.guests = [self.land.seat_guest(pit.dealer, table) for _ in range(plan.guests)]
        if first and table == "T5":
            self.land.lend(table, pit.customers[0])

    def cage(self, kind: type[c.Deposit | c.Withdraw], customer: str, amount: str) -> None:
        tender, slip = self.chance.choice(_TENDERS), next(self.slips)
        self.do(
            self.staff["cashier"],
            kind(customer=customer, amount=amount, tender=tender, reference=slip),
        )

    def play_coup(self, pit: _Pit) -> str:
        for _ in range(_MOST_TURNS):
            for command in pit.crowd.moves(self.casino.table(pit.plan.table)):
                ended = self.attempt(pit, command).get("ended", {})
                if ended.get("status") == "settled":
                    return str(ended["coup"])
        raise RuntimeError(f"the simulated table {pit.plan.table} is stuck")

    def attempt(self, pit: _Pit, command: c.Command) -> Answer:
        """Customers are refused now and then, as real ones are. One who runs dry goes for more."""
        try:
            return self.do(pit.dealer, command)
        except Refusal as refusal:
            if refusal.code == "insufficient_funds" and isinstance(command, c.BuyIn):
                self.cage(c.Deposit, command.customer, command.amount)
                return self.do(pit.dealer, command)
            return {}

    def end_evening(self, pit: _Pit, *, last: bool) -> None:
        table, supervisor = pit.plan.table, self.staff["supervisor"]
        while not last and self.casino.table(table)["riding"]:
            self.play_coup(pit)
        view = self.casino.table(table)
        if last:
            self.do(supervisor, c.CloseTable(table=table, reference=next(self.slips)))
        else:
            # The banker goes last, or the bank would be offered to each of the others as they go.
            banker = view["bank"]["banker"] if view["bank"] else None
            for person in sorted(pit.customers + pit.guests, key=lambda person: person == banker):
                self.do(pit.dealer, c.Stand(table=table, customer=person))
        self.land.redeem_chips(view["customers"])
        if not last and GAMES[pit.plan.game].house_banks:
            self.do(
                supervisor, c.Credit(table=table, amount="2000.00", reference=next(self.credits))
            )
        for customer in pit.customers:
            account = self.casino.account(customer)
            balance = account["balance"]
            if balance != "0.00" == account["debt"] and self.chance.random() < 0.5:
                self.cage(c.Withdraw, customer, balance)
