"""Simulated customers and a dealer at one table. They see only the table's public view."""

import random
from collections.abc import Callable, Iterator
from decimal import Decimal

from ...domain.cards import DECK, Card
from ...domain.ledger import is_guest
from ...domain.table.rules import Spot
from .. import commands as c
from ..commands import Command
from ..queries.views import View

_SIDE_STAKES = ("5.00", "5.00", "10.00")
_STAKES = ("10.00", "20.00", "25.00", "35.50", "50.00", "75.00", "100.00", "137.00", "250.00")


class Crowd:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self._pack: list[Card] = []

    def moves(self, view: View) -> Iterator[Command]:
        """Commands for the dealer to send, which take the table past its present turn."""
        move: Callable[[View], Iterator[Command]] = getattr(self, f"_{view['turn']['action']}")
        return move(view)

    def _shuffle(self, view: View) -> Iterator[Command]:
        yield c.Shuffle(table=view["table"])

    def _cut(self, view: View) -> Iterator[Command]:
        present = [place["customer"] for place in view["customers"] if not place["leaving"]]
        cards = self.chance.randrange(10, view["shoe"]["remaining"] - 10)
        yield c.Cut(table=view["table"], cards=cards, customer=self.chance.choice([None, *present]))

    def _load(self, view: View) -> Iterator[Command]:
        self._pack = self.chance.sample(DECK * view["rules"]["decks"], 52 * view["rules"]["decks"])
        serial = f"SIM-{self.chance.randrange(10**6):06d}"
        yield c.LoadShoe(table=view["table"], serial=serial, shuffled_by="machine")

    def _card(self, view: View) -> Iterator[Command]:
        shoe = view["shoe"]
        if shoe["remaining"] == view["rules"]["cut_card"] and shoe["last_coup"] is None:
            yield c.ReportCutCard(table=view["table"])
        yield c.SubmitCard(
            coup=view["coup"], card=self._pack[shoe["next_position"] - 1], entry="scanned"
        )

    def _bet(self, view: View) -> Iterator[Command]:
        coup, holder = view["coup"], view["shoe"]["holder"]
        for place in view["customers"]:
            if place["leaving"] or self.chance.random() < 0.15:
                continue
            yield from self._top_up(view, place, Decimal(300))
            yield from self._punt(view, place["customer"], holds_shoe=place["customer"] == holder)
        if holder and self.chance.random() < 0.1:
            yield c.PassShoe(coup=coup, customer=holder)
        physical = view["shoe"]["kind"] == "physical"
        yield c.CloseBets(coup=coup) if physical else c.Deal(coup=coup)

    def _punt(self, view: View, customer: str, *, holds_shoe: bool) -> Iterator[Command]:
        coup, chance = view["coup"], self.chance
        spot: Spot = "banker" if holds_shoe or chance.random() < 0.55 else "player"
        yield c.PlaceBet(coup=coup, customer=customer, spot=spot, amount=chance.choice(_STAKES))
        if chance.random() < 0.25:
            side: Spot = chance.choice(["tie", *view["rules"]["side_bets"]])
            yield c.PlaceBet(
                coup=coup, customer=customer, spot=side, amount=chance.choice(_SIDE_STAKES)
            )
            if chance.random() < 0.05:
                yield c.TakeBack(coup=coup, customer=customer, spot=side)

    def _top_up(self, view: View, place: View, least: Decimal) -> Iterator[Command]:
        if Decimal(place["stack"]) < least:
            amount = f"{(least // 500 + 2) * 500}"
            buy = c.DropCash if is_guest(place["customer"]) else c.BuyIn
            yield buy(table=view["table"], customer=place["customer"], amount=amount)

    def _deal(self, view: View) -> Iterator[Command]:
        yield c.Deal(coup=view["coup"])

    def _show(self, view: View) -> Iterator[Command]:
        yield c.ShowCards(coup=view["coup"])

    def _settle(self, view: View) -> Iterator[Command]:
        yield c.Settle(coup=view["coup"])
