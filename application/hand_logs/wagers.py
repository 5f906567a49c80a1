"""Judging a wager's payout by the engine's own pay table."""

from decimal import Decimal
from typing import NamedTuple

from ...domain.cards import RANKS
from ...domain.games.punto_banco.payouts import payout
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.money import Currency
from .coups import playable, totals
from .entries import PLACES, Entry, Hand, Wager

#: House rules give their amounts in this currency, whatever the log's is.
RULES_MONEY = Currency("XXX", 2)

_MONEY = Currency("XXX", PLACES)
_CENT: int = 10 ** (PLACES - RULES_MONEY.digits)


class Due(NamedTuple):
    net: int
    commission: int
    was_paid: bool


class PayTable:
    def __init__(self, rules: PuntoBancoRules) -> None:
        self._ordinary = _Odds(rules)
        self._no_commission = _Odds(
            rules.model_copy(update={"banker_pays": "half_on_6", "commission_percent": Decimal(0)})
        )

    def due(self, wager: Wager, coup: Entry) -> Due | None:
        """None where the log says too little of the cards to settle this spot."""
        odds = self._no_commission if wager.no_commission else self._ordinary
        if not wager.beside:
            return odds.due(wager, coup)
        further = [odds.due(Wager(spot, stake, 0), coup) for spot, stake in wager.beside]
        rest = sum(due.net for due in further if due)
        first = odds.due(wager._replace(net=wager.net - rest), coup)
        if first is None or None in further:
            return None
        commission = first.commission + sum(due.commission for due in further if due)
        return Due(first.net + rest, commission, first.was_paid)


class _Odds:
    def __init__(self, rules: PuntoBancoRules) -> None:
        self._unrounded = rules.model_copy(update={"commission_step": 1})
        self._rules = rules.model_copy(update={"commission_step": rules.commission_step * _CENT})

    def due(self, wager: Wager, coup: Entry) -> Due | None:
        hands = self._hands(wager, coup)
        if hands is None:
            return None
        gain, commission = payout(self._rules, wager.spot, wager.stake, *hands)
        was_paid = wager.net == gain - commission
        if not was_paid and gain > 0 and (self._rules.commission_step == _CENT or not commission):
            # Systems differ in which way they round a fraction of a cent.
            exact = payout(self._unrounded, wager.spot, wager.stake, *hands)[1]
            was_paid = abs(wager.net - (gain - exact)) < _CENT
        return Due(gain - commission, commission, was_paid)

    def _hands(self, wager: Wager, coup: Entry) -> tuple[Hand, Hand] | None:
        if coup.player:
            paired = {"player_pair": coup.player, "banker_pair": coup.banker}.get(wager.spot, ())
            if "0" in paired[:2] and all(card[0] in "0TJQK" for card in paired[:2]):
                return None
            return playable(coup.player), playable(coup.banker)
        counts = totals(coup)
        if counts is None or wager.spot not in ("player", "banker", "tie"):
            return None
        may_push = wager.spot == "banker" and self._rules.banker_pays == "push_on_three_card_7"
        if may_push and counts[0] < counts[1] == 7:
            return None
        return (RANKS[counts[0] - 1], "K"), (RANKS[counts[1] - 1], "K")


def settlement(wager: Wager, due: Due) -> str:
    stakes = ((wager.spot, wager.stake), *wager.beside)
    bet = " and ".join(f"{_amount(n)} on {spot.replace('_', ' ').title()}" for spot, n in stakes)
    if wager.beside:
        return f"{bet} come to a net of {_amount(due.net)}"
    if due.net < 0:
        return f"{bet} loses, for a net of {_amount(due.net)}"
    if due.commission:
        return f"{bet} wins {_amount(due.net)} after {_amount(due.commission)} commission"
    return f"{bet} wins {_amount(due.net)}" if due.net else f"{bet} pushes, for a net of 0.00"


def mispayment(wager: Wager, due: Due) -> str:
    way = "overpaid" if wager.net > due.net else "underpaid"
    return (
        f"{settlement(wager, due)}, but the log's net is {_amount(wager.net)}: "
        f"{way} by {_amount(abs(wager.net - due.net))}"
    )


def plain_amount(amount: int) -> str:
    """Without grouping, for a program to read."""
    return _amount(amount).replace(",", "")


def _amount(amount: int) -> str:
    return _MONEY.show(amount).removesuffix("00")
