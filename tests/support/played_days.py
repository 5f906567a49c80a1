"""A venue that has played all three games for any number of days, each much like the last."""

import random

from croupier.application import commands as c
from croupier.application.simulation.banked_crowd import BankedCrowd
from croupier.application.simulation.crowd import Crowd
from croupier.domain.refusal import Refusal

#: Each table's game, preset and number of customers.
TABLES = {
    "T1": ("punto_banco", "full", 2),
    "T2": ("chemin_de_fer", "club", 3),
    "T3": ("banque", "club", 3),
}
_BANKED_LIMITS = {"minimum": "5.00", "maximum": "500.00", "minimum_bank": "100.00"}
_MOST_TURNS = 100


class _SteadyCrowd(BankedCrowd):
    """Always does what is likely and never what is not, so that days are of one size."""

    def _now_and_then(self, share):
        return share >= 0.5


class PlayedDays:
    """Opens three tables in a House, and never closes them. ``play`` adds days.

    ``days`` lists the gaming days so far, and ``coups[day, table]`` the ids of the coups.
    """

    def __init__(self, house, coups_a_day=2):
        self.house, self.coups_a_day = house, coups_a_day
        self.days, self.coups, self.customers = [], {}, {}
        self._chance, self._sessions = random.Random(), {}
        for table, (game, preset, seated) in TABLES.items():
            house.open_table(table, game, preset, **({} if table == "T1" else _BANKED_LIMITS))
            self.customers[table] = [house.customer("1000000.00") for _ in range(seated)]
            for customer in self.customers[table]:
                self._sessions[customer] = house.as_customer(customer)

    def play(self, days, *, end_days=False):
        """The clock is left in the day after the last, so that every day played can be ended."""
        for _ in range(days):
            self._play_day()
            self.idle(end_days=end_days)
        return self

    def idle(self, *, end_days=False):
        """Let the present gaming day pass."""
        clock = self.house.clock
        self.days.append(self._today())
        clock.advance(days=1)
        if end_days:
            self.house.casino.end_days()
            self.house.casino.checkpoint()

    def _today(self):
        return self.house.context.charter.calendar.day_of(self.house.clock.now)

    def _play_day(self):
        house = self.house
        house.supervisor.do(c.Fill(table="T1", amount="500.00", reference=house.slip()))
        for table, customers in self.customers.items():
            self._chance.seed(table)
            cash = {"customer": customers[0], "amount": "100.00", "tender": "cash"}
            house.cashier.do(c.Deposit(**cash, reference=house.slip()))
            for customer in customers:
                house.seat(table, "20000.00", customer)
            coups = []
            for _ in range(self.coups_a_day):
                coups.append(self.play_coup(table))
                house.casino.checkpoint()
            self.coups[self._today(), table] = coups
            while house.casino.table(table)["riding"]:
                self.play_coup(table)
            # The banker goes last, or the bank would be offered to each of the others.
            banker = (house.casino.table(table)["bank"] or {}).get("banker")
            for customer in sorted(customers, key=lambda customer: customer == banker):
                house.dealer.do(c.Stand(table=table, customer=customer))
            # A real shoe lasts about an hour. One that lasted many small days would be history.
            if house.casino.table(table)["shoe"]:
                house.supervisor.do(c.RetireShoe(table=table, reason="Simulated end of day"))
            house.casino.checkpoint()

    def play_coup(self, table):
        crowd = (
            Crowd(self._chance)
            if table == "T1"
            else _SteadyCrowd(self._chance, lambda customer: self._sessions[customer].look(table))
        )
        for _ in range(_MOST_TURNS):
            for command in crowd.moves(self.house.casino.table(table)):
                try:
                    ended = self.house.dealer.do(command).get("ended", {})
                except Refusal:
                    continue  # The crowd asks for too much now and then, as customers do.
                if ended.get("status") == "settled":
                    return ended["coup"]
        raise RuntimeError(f"the table {table} is stuck")
