"""A simulation venue on real PostgreSQL, with one member of staff in each role."""

import itertools
import os
from datetime import UTC, datetime, timedelta

import psycopg

from croupier.application import Casino
from croupier.application import commands as c

ROLES = ("dealer", "supervisor", "cashier", "compliance", "auditor")


class Clock:
    """Each reading is a millisecond after the one before."""

    def __init__(self, start):
        self.now = start

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now

    def set(self, time):
        self.now = datetime.fromisoformat(time)

    def advance(self, **span):
        self.now += timedelta(**span)


class House:
    """``house.dealer``, ``house.cashier`` and the rest are sessions."""

    def __init__(self, database_url, home, name="test", start=None, seed=1, **venue):
        self.database_url, self.home, self.name = database_url, home, name
        self.clock = Clock(start or datetime(2026, 3, 14, 19, 0, tzinfo=UTC))
        self.casino, token = Casino.create(
            name,
            **{"currency": "EUR", "time_zone": "Europe/Paris", **venue},
            simulation=True,
            home=home,
            database_url=database_url,
            clock=self.clock,
            seed=seed,
        )
        self.context = self.casino.context
        self.has_controls = "controls" in venue
        self.tokens = {"administrator": token}
        self.administrator = self.casino.sign_in(token)
        for role in ROLES:
            self.tokens[role] = self.hire(role)
            setattr(self, role, self.casino.sign_in(self.tokens[role]))
        self._slips = itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.casino.close()

    def hire(self, *roles):
        """The token of a new member of staff."""
        added = c.AddStaff(full_name=f"Simulated {' and '.join(roles)}", grant=roles)
        return self.administrator.do(added)["token"]

    def reopen(self, **options):
        """The same venue as another process would have it."""
        given = {"home": self.home, "database_url": self.database_url, "clock": self.clock}
        return Casino.open(self.name, **{**given, **options})

    def environment(self, role=None):
        """The variables with which the command line reaches this venue."""
        settings = {"CROUPIER_HOME": str(self.home), "CROUPIER_DATABASE_URL": self.database_url}
        return os.environ | settings | ({"CROUPIER_TOKEN": self.tokens[role]} if role else {})

    def sql(self, statement, parameters=None):
        """Run SQL in the venue's schema as a superuser, with its triggers off."""
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            connection.execute(f"SET search_path = {self.context.database.schema}")
            connection.execute("SET session_replication_role = replica")
            cursor = connection.execute(statement, parameters)
            return cursor.fetchall() if cursor.description else None

    def events(self, stream):
        return list(self.context.aggregates.history(stream))

    def agreed(self, reply):
        """If the command of this reply waits for a second person, compliance approves it."""
        if reply.get("status") == "pending":
            self.compliance.do(c.Approve(correction=reply["correction"]))

    def slip(self):
        return f"slip-{next(self._slips)}"

    def customer(self, deposit="10000.00", **identity):
        adult = {"birth_date": "1970-01-01"} if self.has_controls else {}
        opened = c.OpenAccount(**{"full_name": "Simulated customer", **adult, **identity})
        customer = self.cashier.do(opened)["customer"]
        if deposit:
            self.cashier.do(
                c.Deposit(customer=customer, amount=deposit, tender="wire", reference=self.slip())
            )
        return customer

    def as_customer(self, customer):
        token = self.cashier.do(c.IssueCustomerToken(customer=customer))["token"]
        return self.casino.sign_in(token)

    def open_table(self, name="T1", game="punto_banco", preset=None, opener="100000.00", **rules):
        """An open table with a dealer and a supervisor, and no shoe yet."""
        opener = opener if game == "punto_banco" else None
        opening = c.OpenTable(table=name, game=game, preset=preset, opener=opener, rules=rules)
        self.agreed(self.supervisor.do(opening))
        self.supervisor.do(c.Assign(table=name, post="dealer", staff=self.dealer.name))
        self.supervisor.do(c.Assign(table=name, post="supervisor", staff=self.supervisor.name))
        return name

    def new_shoe(self, table="T1"):
        """A shoe of the table's kind. A physical one needs the rule ``burn=False`` to be ready."""
        if self.casino.table(table)["rules"].get("shoe") == "physical":
            self.dealer.do(c.LoadShoe(table=table, serial=self.slip(), shuffled_by="machine"))
        else:
            self.dealer.do(c.Shuffle(table=table))
            self.dealer.do(c.Cut(table=table, cards=20))

    def seat(self, table="T1", stack="1000.00", customer=None, **place):
        """A customer, new unless one is given, at the table with a stack."""
        customer = customer or self.customer()
        self.dealer.do(c.Sit(table=table, customer=customer, **place))
        self.dealer.do(c.BuyIn(table=table, customer=customer, amount=stack))
        return customer

    def coup(self, table="T1"):
        """The id of the coup in play, or of the next."""
        return self.casino.table(table)["coup"]

    def bet(self, customer, spot, amount, table="T1"):
        bet = c.PlaceBet(coup=self.coup(table), customer=customer, spot=spot, amount=amount)
        return self.dealer.do(bet)

    def deal(self, table="T1", cards=None):
        """Play a punto banco coup to its end, and return its id. A physical shoe needs cards."""
        coup = self.coup(table)
        if cards is None:
            answer = self.dealer.do(c.Deal(coup=coup))
            while "ended" not in answer:
                answer = self.dealer.do(c.ShowCards(coup=coup))
            return coup
        self.dealer.do(c.CloseBets(coup=coup))
        for card in cards.split():
            self.dealer.do(c.SubmitCard(coup=coup, card=card))
        self.dealer.do(c.Settle(coup=coup))
        return coup

    def stack(self, customer, table="T1"):
        places = self.casino.table(table)["customers"]
        return next(place["stack"] for place in places if place["customer"] == customer)
