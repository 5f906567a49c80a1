"""The table as it stood at each step, worked out from what the steps show."""

from collections import Counter, defaultdict
from decimal import Decimal

from ...application.queries.views import View


class TableState:
    def __init__(self, story: View) -> None:
        self.story = story
        self.seats: dict[int, str | None] = {}
        self.bank = "0"
        #: By position in the shoe.
        self.cards: dict[int, View] = {}
        self.holders: dict[str, str | None] = {}
        #: By spot and customer. Those that stood at the result stay, to show what became of them.
        self.stakes: dict[str, dict[str, Decimal]] = defaultdict(dict)
        #: Each customer and spot whose stake has gone since the result.
        self.cleared: set[tuple[str, str]] = set()
        #: ``betting``, ``closed``, ``decided`` or ``void``.
        self.phase = "betting"
        self.ended = False
        self.nets = {(w["customer"], w["spot"]): Decimal(w["net"]) for w in story["wagers"]}
        self._unposted = Counter(step["customer"] for step in story["steps"] if _pays(step))
        self._show(next(step for step in story["steps"] if step["part"] == "coup")["shows"])

    def take(self, step: View) -> None:
        if step["part"] != "coup":
            return
        self._show(step["shows"])
        self._unposted[step["customer"]] -= _pays(step)
        self.phase = _PHASES.get(step["name"], self.phase)
        self.ended = step["name"] in ("table.coup_settled", "table.coup_voided")

    def is_paid(self, customer: str) -> bool:
        """Their last transfer is made, so their net is what the steps so far add up to."""
        return self.phase == "decided" and not self._unposted[customer]

    def _show(self, shows: View) -> None:
        if "seats" in shows:
            self.seats = {seat["seat"]: seat["customer"] for seat in shows["seats"]}
        self.bank = shows.get("bank", self.bank)
        if card := shows.get("card"):
            self.cards[card["position"]] = card
        if holder := shows.get("holder"):
            self.holders[holder["hand"]] = holder["customer"]
        for stake in shows.get("stakes", ()):
            customer, spot, amount = stake["customer"], stake["spot"], Decimal(stake["stake"])
            if self.phase in ("decided", "void"):
                if not amount:
                    self.cleared.add((customer, spot))
            elif amount:
                self.stakes[spot][customer] = amount
            else:
                self.stakes[spot].pop(customer, None)


_PHASES = {
    "table.bets_closed": "closed",
    "table.coup_decided": "decided",
    "table.void_declared": "void",
}


def _pays(step: View) -> bool:
    return step["part"] == "coup" and bool(step["transfer"])
