"""High card: a fourth game, which no file of the product mentions.

The challenger and the banker get one card each, and the higher wins. A tie pushes. The log notes
the largest stake of each coup, and the table remembers it until the coup ends.
"""

from dataclasses import dataclass
from typing import Literal

from croupier.domain.events import Event
from croupier.domain.table.game import Game, Outcome
from croupier.domain.table.game_state import GameState
from croupier.domain.table.rules import CommonRules, Odds


class HighCardRules(CommonRules):
    game: Literal["high_card"] = "high_card"
    pays: Odds = 1

    def best_odds(self, spot):
        return self.pays


@dataclass(slots=True)
class HighCardState(GameState):
    largest: int = 0

    def on_coup_ended(self):
        self.largest = 0


class LargestStakeNoted(Event):
    """The dealer announced the largest stake."""

    topic = "table.largest_stake_noted"

    coup: str
    stake: int

    def apply(self, table):
        table.game_state.largest = self.stake


class HighCard(Game):
    name = "high_card"
    rules = HighCardRules
    presets = {"plain": HighCardRules(preset="plain", decks=1, cut_card=10, seats=3)}
    hands = ("challenger", "banker")
    spots = ("challenger",)
    state = HighCardState
    events = (LargestStakeNoted,)

    def next_hand(self, hands):
        return next((hand for hand in self.hands if not hands[hand]), None)

    def outcomes(self, rules, hands, spot, stake):
        result = self.results(hands)["challenger"]
        yield Outcome(stake, {"win": stake * rules.pays, "lose": -stake, "tie": 0}[result])

    def after_close(self, session):
        table = session.table
        largest = max((sum(one.stakes.values()) for one in table.patrons.values()), default=0)
        session.record(LargestStakeNoted(coup=table.live_coup.id, stake=largest))
