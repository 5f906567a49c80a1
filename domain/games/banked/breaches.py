"""Judging the decisions of a coup once every face is known."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...cards import is_natural
from ...table.game import Hands
from ...table.rules import Spot
from ...table.state import Hand
from .physical_events import Fault
from .rules import BankedRules

if TYPE_CHECKING:
    from .game import CustomerBanked


@dataclass(frozen=True)
class Play:
    """How a coup was played."""

    hands: Hands
    #: Whether each hand that decided drew.
    decisions: Mapping[Hand, bool]
    #: The hands for which the dealer decided.
    by_dealer: Collection[Hand]
    stakes: Sequence[tuple[Spot, int]]


def undecided(hands: Hands, decided: Collection[Hand]) -> Hand | None:
    """The next hand to draw or stand, given the cards that are face up, in the order dealt."""
    naturals = [hand for hand in hands if is_natural(hands[hand]) and hand not in decided]
    if "banker" in naturals or len(naturals) == len(hands) - 1:
        return None
    return next((hand for hand in hands if hand not in naturals and hand not in decided), None)


def faults(game: "CustomerBanked", rules: BankedRules, play: Play) -> dict[Hand, Fault]:
    """The hands that were played as the rules forbid."""
    found: dict[Hand, Fault] = {}
    for hand, cards in play.hands.items():
        drew = play.decisions.get(hand)
        if is_natural(cards[:2]):
            # The banker's natural ends the coup, so nobody should have decided anything.
            if drew is not None or (hand == "banker" and play.decisions):
                found[hand] = "natural_not_shown"
        elif drew is None:
            continue
        elif hand in play.by_dealer:
            if drew != game.by_custom(play.hands.__getitem__, hand, play.stakes):
                found[hand] = "dealer_against_custom"
        elif drew not in game.lawful_choices(rules, play.hands.__getitem__, hand):
            found[hand] = "against_rule"
    return found
