"""Reading a settled physical coup again with a face corrected. The decisions stay as made."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...events import Event
from ...refusal import Refusal
from ...table.coup_events import Wager
from ...table.game import Hands
from . import breaches
from .coup_events import DrawDecided
from .rules import BankedRules

if TYPE_CHECKING:
    from .game import CustomerBanked

_FAULTS = {
    "against_rule": "was played against the rules",
    "dealer_against_custom": "was played by the dealer against custom",
    "natural_not_shown": "had a natural that was not shown",
}


def check(
    game: "CustomerBanked",
    rules: BankedRules,
    hands: Hands,
    wagers: Sequence[Wager],
    events: Iterable[Event],
) -> list[str]:
    """What the rules forbade, by these faces. Refuse if the coup cannot stand with them."""
    draws = [event for event in events if isinstance(event, DrawDecided)]
    play = breaches.Play(
        hands,
        decisions={draw.hand: draw.draws for draw in draws},
        by_dealer=[draw.hand for draw in draws if draw.by_dealer],
        stakes=[(wager.spot, wager.stake) for wager in wagers],
    )
    if hand := breaches.undecided(hands, play.decisions):
        raise Refusal(
            "decision_needed",
            f"with that card {hand.title()} had a decision to make, and made none; "
            "void the coup instead",
        )
    found = breaches.faults(game, rules, play)
    faults = [f"{hand.title()} {_FAULTS[fault]}" for hand, fault in found.items()]
    if faults and rules.forbidden_draw == "void":
        raise Refusal(
            "forbidden_draw",
            f"with that card {faults[0]}, which voids a coup at this table; void it instead",
        )
    return [f"By these cards {fault}. The house rule lets the coup stand." for fault in faults]
