"""Simulated customers at a table where one of them banks."""

import random
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import cast

from ...domain.cards import Card, is_natural, total
from ...domain.games.banked import custom
from ...domain.games.banked.game import CustomerBanked
from ...domain.games.banque.sides import side_of
from ...domain.games.punto_banco.draws import third_card
from ...domain.table.catalogue import GAMES
from ...domain.table.precedence import CallKind
from ...domain.table.rules import Spot
from .. import commands as c
from ..commands import Command
from ..queries.views import View
from .crowd import Crowd

#: A customer's look at the cards that they hold.
Look = Callable[[str], View]

_SHARES = ("0.05", "0.1", "0.1", "0.15", "0.2", "0.25", "0.4", "0.6")
_BANKS = ("100.00", "150.00", "200.00", "300.00", "500.00", "800.00")


class BankedCrowd(Crowd):
    def __init__(self, chance: random.Random, look: Look, *, is_lawful: bool = False) -> None:
        """Unless ``is_lawful``, a holder of physical cards now and then makes a forbidden draw."""
        super().__init__(chance)
        self._look, self._is_lawful = look, is_lawful

    def _now_and_then(self, share: float) -> bool:
        return self.chance.random() < share

    def _offer_bank(self, view: View) -> Iterator[Command]:
        for place in _present(view):
            yield from self._top_up(view, place, Decimal(1000))
        yield c.OfferBank(table=view["table"])

    def _take_bank(self, view: View) -> Iterator[Command]:
        table, customer, offer = view["table"], view["turn"]["customer"], view["offer"]
        if self._now_and_then(0.05):
            yield c.SkipOffer(table=table, customer=customer)
        elif self._now_and_then(0.6 if offer["amount"] else 0.15):
            yield c.DeclineBank(table=table, customer=customer)
        else:
            amount = offer["amount"] or self.chance.choice(_BANKS)
            yield from self._top_up(view, _place(view, customer), Decimal(amount))
            yield c.TakeBank(table=table, customer=customer, amount=amount)

    def _bid(self, view: View) -> Iterator[Command]:
        table, amount, present = view["table"], Decimal(0), _present(view)
        for place in self.chance.sample(present, min(3, len(present))):
            amount += (
                Decimal(self.chance.choice(_BANKS)) if not amount or self._now_and_then(0.8) else 0
            )
            customer, is_open = place["customer"], self._now_and_then(0.1)
            yield from self._top_up(view, place, amount)
            yield c.Bid(table=table, customer=customer, amount=str(amount), open_bank=is_open)
            if self._now_and_then(0.06):
                yield c.CashOut(table=table, customer=customer)
        yield c.CloseAuction(table=table)

    def _close_bets(self, view: View) -> Iterator[Command]:
        coup = view["coup"]
        yield c.CloseBets(coup=coup) if _is_physical(view) else c.Deal(coup=coup)

    def _bet(self, view: View) -> Iterator[Command]:
        table, banker = view["table"], view["bank"]["banker"]
        if self._now_and_then(0.06 if _two_sided(view) else 0.12):
            yield c.PassBank(table=table, customer=banker)
        else:
            if not _two_sided(view) and self._now_and_then(0.06):
                yield c.AddToBank(table=table, customer=banker, amount="50.00")
            eager = self._now_and_then(0.25)
            for place in _present(view):
                if place["customer"] != banker:
                    yield from self._stake(view, place, eager=eager)
            yield from self._close_bets(view)

    def _stake(self, view: View, place: View, *, eager: bool) -> Iterator[Command]:
        coup, customer, bank = view["coup"], place["customer"], Decimal(view["bank"]["balance"])
        has_suivi = customer in view["suivi"]
        calls = self._calls(view, place)
        if calls and self._now_and_then(0.7 if has_suivi else 0.35 if eager else 0):
            yield from self._top_up(view, place, bank)
            call = "banco" if has_suivi else self.chance.choice(calls)
            yield c.CallBanco(coup=coup, customer=customer, call=call)
        elif self._now_and_then(0.7):
            least, most = (
                Decimal(view["rules"]["minimum"]),
                Decimal(view["rules"]["maximum"] or bank),
            )
            amount = min(most, max(least, round(bank * Decimal(self.chance.choice(_SHARES)), 2)))
            yield from self._top_up(view, place, amount)
            yield c.PlaceBet(
                coup=coup, customer=customer, spot=self._spot(view, place), amount=str(amount)
            )

    def _calls(self, view: View, place: View) -> list[CallKind]:
        rules = view["rules"]
        if view["bank"]["open_bank"] or (
            place["seat"] is None and not rules.get("bystander_banco")
        ):
            return []
        if _two_sided(view):
            return ["banco", "banco", "cheval"]
        return ["banco", "avec_la_table"] if rules["avec_la_table"] else ["banco"]

    def _spot(self, view: View, place: View) -> Spot:
        if not _two_sided(view):
            return "punter"
        if self._now_and_then(0.25):
            return "cheval"
        return side_of(place["seat"]) or ("right" if self._now_and_then(0.5) else "left")

    def _cover(self, view: View) -> Iterator[Command]:
        coup, banker = view["coup"], view["turn"]["customer"]
        if self._now_and_then(0.1):
            yield c.PlayForAbsent(coup=coup, customer=banker)
        else:
            able = Decimal(_place(view, banker)["stack"]) > 0
            share = 0.15 if _two_sided(view) else 0.5
            yield c.Cover(coup=coup, customer=banker, accept=able and self._now_and_then(share))

    def _draw(self, view: View) -> Iterator[Command]:
        coup, customer, hand = view["coup"], view["turn"]["customer"], view["turn"]["hand"]
        if _is_physical(view):
            yield self._play_physical(view)
            return
        if self._now_and_then(0.04):
            yield c.PlayForAbsent(coup=coup, customer=customer)
            return
        count = total(self._look(customer)["hands"][hand])
        choices = custom.punter_choices(count)
        if hand == "banker":
            facing = [
                dealt["card"] for dealt in view["cards"] if dealt["hand"] in ("punter", "right")
            ]
            choices = custom.banker_choices(count, third_card(facing))
        if view["rules"]["draws"] == "free" and self._now_and_then(0.08):
            choices = custom.EITHER
        yield c.Decide(coup=coup, customer=customer, draw=self.chance.choice(sorted(choices)))

    def _load(self, view: View) -> Iterator[Command]:
        # A bank that was bid open may have more decks.
        rules, is_open = view["rules"], view["bank"] and view["bank"]["open_bank"]
        decks = (is_open and rules["open_bank_decks"]) or rules["decks"]
        return super()._load({**view, "rules": {"decks": decks}})

    def _deal_down(self, view: View) -> Iterator[Command]:
        yield c.DealDown(coup=view["coup"])

    def _decide_for(self, view: View) -> Iterator[Command]:
        yield self._play_physical(view)

    def _turn_hand(self, view: View) -> Iterator[Command]:
        yield self._turning(view, view["turn"]["hand"])

    def _settle(self, view: View) -> Iterator[Command]:
        shoe = view["shoe"]
        is_out = shoe["remaining"] <= view["rules"]["cut_card"]
        if _is_physical(view) and is_out and shoe["last_coup"] is None:
            yield c.ReportCutCard(table=view["table"])
        yield from super()._settle(view)

    def _faces(self, view: View, hand: str) -> list[Card]:
        """A hand's physical cards, as whoever holds them sees them."""
        return [self._pack[one["position"] - 1] for one in view["cards"] if one["hand"] == hand]

    def _turning(self, view: View, hand: str) -> Command:
        first, second, *_ = self._faces(view, hand)
        return c.TurnHand(coup=view["coup"], hand=hand, first=first, second=second, entry="scanned")

    def _play_physical(self, view: View) -> Command:
        """Show a natural, or else decide. Now and then a holder decides as they should not."""
        for dealt in view["cards"]:
            if dealt["card"] is None and is_natural(self._faces(view, dealt["hand"])):
                return self._turning(view, dealt["hand"])
        coup, customer, hand = view["coup"], view["turn"]["customer"], view["turn"]["hand"]
        game = cast("CustomerBanked", GAMES[view["game"]])
        staked = [
            (spot, int(stake.replace(".", "")))
            for place in view["customers"]
            for spot, stake in place["stakes"].items()
        ]
        draw = game.by_custom(partial(self._faces, view), hand, staked)
        if customer is None or self._now_and_then(0.04):
            return c.DecideFor(coup=coup, hand=hand, draw=draw)
        errs = not self._is_lawful and self._now_and_then(0.02)
        return c.Decide(coup=coup, customer=customer, draw=draw != errs)


def _is_physical(view: View) -> bool:
    return bool(view["rules"].get("shoe") == "physical")


def _two_sided(view: View) -> bool:
    """The punters have a hand on each side of the banker."""
    return "cheval" in GAMES[view["game"]].spots


def _present(view: View) -> list[View]:
    return [place for place in view["customers"] if not place["leaving"]]


def _place(view: View, customer: str) -> View:
    places: list[View] = view["customers"]
    return next(place for place in places if place["customer"] == customer)
