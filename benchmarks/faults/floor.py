"""Plays the tables and the cage concurrently, all on the same customers' accounts."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial
from itertools import count, cycle
from typing import Any, Literal

from croupier.application.commands import Command
from croupier.application.queries.views import View
from croupier.application.simulation.banked_crowd import BankedCrowd
from croupier.application.simulation.crowd import Crowd

from .errands import Errands
from .journal import Client, Entry
from .tables import BORN, OPENER, TABLES, TRACKED, UNTRACKED, is_guest, is_physical
from .venue import Venue
from .waiting import Failure, require

Operation = Literal["bet", "settlement", "correction", "cash"]

CAGE = "cage"
_CUSTOMERS = 4
_TABLES_A_ROUND = 3
_MOST_TURNS = 500
#: The commands in which a fault aimed at "cash" can be injected.
_CASH = ("table.drop-cash", "chips.", "marker.", "mispay.")
#: The commands of the errands that play may rightly get refused.
_MAY_BE_REFUSED = ("table.take-chips", "mispay.record")


@dataclass
class Aim:
    """A fault that waits for a command of the right kind, at a table or the cage."""

    place: str
    operation: Operation
    strike: Callable[[Entry], None]
    landed: bool = False

    def note(self, entry: Entry) -> None:
        """Count the fault as injected only if the command was accepted, and of the right kind."""
        settled = entry.answer.get("ended", {}).get("status") == "settled"
        self.landed = entry.accepted and (settled or self.operation != "settlement")


def _operation_of(command: Command, view: View) -> Operation | None:
    if command.name == "coup.bet":
        return "bet"
    if is_physical(view["table"]):
        return "settlement" if command.name == "coup.settle" else None
    deals_all = command.name == "coup.deal" and view["game"] == "punto_banco"
    draws_last = view["turn"]["action"] == "draw" and view["turn"]["hand"] == "banker"
    return "settlement" if deals_all or draws_last or command.name == "coup.settle" else None


class Floor:
    def __init__(self, venue: Venue, threads: Executor) -> None:
        self._venue, self._threads = venue, threads
        self.office = office = venue.client("office")
        self._clients = {place: venue.client(place) for place in (*TABLES, CAGE)}
        self.supervisor, self.cashier, self.compliance, self._dealer, *self.auditors = (
            office.do(
                venue.administrator, "staff.add", full_name=f"Simulated {role}", grant=[role]
            )["token"]
            for role in ("supervisor", "cashier", "compliance", "dealer", "auditor", "auditor")
        )
        office.do(self.auditors[0], "day.start-signing", day=str(venue.calendar.day))
        self.customers = dict(self._register(number) for number in range(1, _CUSTOMERS + 1))
        self._crowds = {table: self._open(table) for table in TABLES}
        self._errands = Errands(self._clients[CAGE].chance, list(self.customers), venue.journal)
        self._others, self._rounds = cycle(list(TABLES)[1:]), count()
        #: The last round's coups, of which the cage corrects one now and then.
        self.recent: list[str] = []
        self._cards: dict[str, list[dict[str, Any]]] = {}

    def _register(self, number: int) -> tuple[str, str]:
        do = partial(self.office.do, self.cashier)
        person = {"full_name": f"Simulated customer {number}", "birth_date": BORN}
        customer = do("account.open", **person)["customer"]
        do("account.deposit", customer=customer, amount="5000000", tender="wire", reference="SIM")
        line = do("marker.set-line", customer=customer, amount="500000", reason="Simulated line")
        self.office.do(self.supervisor, "correction.approve", correction=line["correction"])
        return customer, do("account.issue-token", customer=customer, days=30)["token"]

    def _open(self, table: str) -> Crowd:
        (game, rules), do = TABLES[table], partial(self.office.do, self.supervisor)
        opener = {"opener": OPENER, "reference": "SIM"} if game == "punto_banco" else {}
        opened = do("table.open", table=table, game=game, rules=rules, **opener)
        if opener:
            self.office.do(self.compliance, "correction.approve", correction=opened["correction"])
        do("table.assign", table=table, post="dealer", staff=self._dealer.partition(".")[0])
        for customer in self.customers if table in TRACKED else ():
            do("table.sit", table=table, customer=customer)
            do("table.buy-in", table=table, customer=customer, amount="3000")
        if table in TRACKED and is_physical(table):
            guest = do("table.seat-guest", table=table)["guest"]
            do("table.drop-cash", table=table, customer=guest, amount="2000")
            do("table.bring-chips", table=table, customer=guest, amount="500")
        chance = self._clients[table].chance
        return Crowd(chance) if opener else BankedCrowd(chance, partial(self._look, table))

    def _look(self, table: str, customer: str) -> View:
        seen: View = self._clients[table].get(self.customers[customer], f"tables/{table}/hand")
        self._venue.journal.looks += [(seen["coup"], *hand) for hand in seen["hands"].items()]
        return seen

    def play_round(
        self, aim: Aim | None = None, meanwhile: Callable[[], None] | None = None
    ) -> None:
        """Play a coup at T1 and two other tables. A fault's table plays on until it is injected."""
        aims = {aim.place: aim} if aim else {}
        playing = sorted({"T1", next(self._others), *(aims.keys() - {CAGE})})
        if len(playing) < _TABLES_A_ROUND:
            playing = sorted({*playing, next(self._others)})
        cage = self._threads.submit(self._work_cage, aims.get(CAGE))
        tables = [self._threads.submit(self._play, table, aims.get(table)) for table in playing]
        if meanwhile:
            meanwhile()
        running: dict[str, Future[Any]] = dict(zip(playing, tables, strict=True)) | {CAGE: cage}
        if aim:
            running[aim.place].result()
        cage.result()
        self.recent = [table.result() for table in tables]

    def play_table(self, table: str) -> None:
        """Play one coup there, while no round is playing at that table."""
        self._play(table, None)

    def _send(
        self, client: Client, entry: Entry, operation: Operation | None, aim: Aim | None
    ) -> Entry:
        if aim is None or aim.landed or aim.operation != operation:
            return client.deliver(entry)
        aim.strike(entry)
        aim.note(client.deliver(entry))
        return entry

    def _play(self, table: str, aim: Aim | None) -> str:
        client = self._clients[table]
        if table in ("T2", UNTRACKED):
            self._draw_a_card_too_many(table)
        for _ in range(_MOST_TURNS):
            view = client.get(self._dealer, f"tables/{table}")
            for command in self._crowds[table].moves(view):
                fields = command.model_dump(mode="json", exclude_defaults=True)
                name = command.name
                if table == UNTRACKED and "customer" in fields:
                    continue
                if name == "table.buy-in" and is_guest(fields["customer"]):
                    name = "table.drop-cash"
                entry = client.write(self._dealer, name, fields)
                ended = self._send(client, entry, _operation_of(command, view), aim).answer.get(
                    "ended"
                )
                if ended and ended["status"] == "settled" and (aim is None or aim.landed):
                    self._cards[ended["coup"]] = ended["cards"]
                    return str(ended["coup"])
        raise Failure(f"table {table} is stuck at {view['turn']}")

    def _draw_a_card_too_many(self, table: str) -> None:
        """Now and then. It is refused if no shoe is loaded."""
        client = self._clients[table]
        if client.chance.random() < 0.6:
            client.deliver(client.write(self._dealer, "shoe.overdraw", {"table": table}))

    def _run_errands(self, aim: Aim | None) -> None:
        client = self._clients[CAGE]
        tokens = {
            "supervisor": self.supervisor,
            "cashier": self.cashier,
            "compliance": self.compliance,
            "dealer": self._dealer,
        }

        def send(role: str, name: str, **fields: Any) -> Any:
            entry = client.write(tokens[role], name, fields)
            self._send(client, entry, "cash" if name.startswith(_CASH) else None, aim)
            said = f"{name} {fields} would be accepted: {entry.answer}"
            require(entry.accepted or name in _MAY_BE_REFUSED, said)
            return entry.answer if entry.accepted else None

        self._errands.run_next(send, self.recent)
        while aim and aim.operation == "cash" and not aim.landed:
            self._errands.run_next(send, self.recent)

    def _work_cage(self, aim: Aim | None) -> None:
        client = self._clients[CAGE]
        chance, customers = client.chance, list(self.customers)

        self._run_errands(aim)

        def some_money() -> dict[str, str]:
            amount = f"{chance.randrange(1, 200)}.{chance.randrange(100):02d}"
            return {"customer": chance.choice(customers), "amount": amount}

        for name in ("account.deposit", "account.withdraw"):
            client.do(self.cashier, name, tender="cash", reference="SIM", **some_money())
        for name in ("table.buy-in", "table.cash-out"):
            fields = {"table": chance.choice(TRACKED), **some_money()}
            client.deliver(client.write(self.supervisor, name, fields))
        asked = None
        number = next(self._rounds)
        if self.recent and number % 2:
            asked = self._resettle(client)
        if self.recent and not asked and chance.random() < 0.7:
            fields = {"coup": chance.choice(self.recent), "reason": "Simulated misdeal"}
            void = client.deliver(client.write(self.supervisor, "correction.void", fields))
            asked = void.answer if void.accepted else None
        asked = asked or client.do(
            self.supervisor, "correction.adjust", reason="Simulated goodwill", **some_money()
        )
        fields = {"correction": asked["correction"]}
        approval = client.write(self.compliance, "correction.approve", fields)
        if not self._send(client, approval, "correction", aim).accepted:
            raise Failure(f"an approval was refused: {approval.answer}")
        if number % 3 == 1:
            undo = client.do(self.supervisor, "correction.undo", reason="Simulated slip", **fields)
            client.do(self.compliance, "correction.approve", correction=undo["correction"])

    def _resettle(self, client: Client) -> Any:
        """Ask to correct a card of a physical coup of the last round. The rules may refuse."""
        for coup in self.recent:
            if (table := coup.partition("-")[0]) in TRACKED and is_physical(table):
                dealt = self._cards[coup]
                card, *drawn = (rank + "s" for rank in client.chance.sample("A23456789", 3))
                fields = {"coup": coup, "position": dealt[-1]["position"], "card": card}
                fields |= {"next_cards": drawn, "reason": "Simulated miskeying"}
                entry = client.deliver(client.write(self.supervisor, "correction.resettle", fields))
                if entry.accepted:
                    return entry.answer
        return None

    def leave_a_stake(self, table: str) -> str:
        """Bets on the table's next coup, which it names, and leaves that coup open."""
        while (view := self.office.get(self._dealer, f"tables/{table}"))["turn"]["action"] != "bet":
            for command in self._crowds[table].moves(view):
                self.office.do(self._dealer, command.name, **command.model_dump(mode="json"))
        self.office.do(self._dealer, "table.buy-in", table=table, customer="C1", amount="50")
        bet = {"coup": view["coup"], "customer": "C1", "spot": "player", "amount": "50"}
        self.office.do(self._dealer, "coup.bet", **bet)
        return str(view["coup"])

    def administer(self, name: str, **fields: Any) -> Any:
        """Give a command on the command line, then send it again by HTTP to learn its answer."""
        token = self._venue.administrator
        entry = self.office.write(token, name, fields)
        options = [f"--{field}={value}" for field, value in fields.items()]
        options.append(f"--idempotency-key={entry.key}")
        self._venue.hosts[0].run(*name.split("."), *options, token=token)
        return self.office.deliver(entry).answer

    def close(self) -> None:
        for table in TABLES:
            self.office.do(self.supervisor, "table.close", table=table)
