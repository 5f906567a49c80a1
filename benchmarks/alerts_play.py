"""Shoes and honest customers for the benchmarks of alerts."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime

from croupier.application.alerts.alert import Coup
from croupier.application.alerts.record import DEFAULT_THRESHOLD
from croupier.application.alerts.shoes import Seen, Shoe
from croupier.domain.cards import DECK, burn_count, total
from croupier.domain.games.presets import PRESETS
from croupier.domain.games.punto_banco.draws import next_hand
from croupier.domain.money import Currency

MONEY = Currency("EUR", 2)
LARGE = MONEY.parse(DEFAULT_THRESHOLD)
NOW = datetime(2026, 1, 1, tzinfo=UTC)
RULES = list(PRESETS["punto_banco"].values())
DECKS, CUT_CARD, SHOES_A_DAY, SEATS = 8, 16, 2, 7
UNITS = (1000, 2500, 2500, 5000, 10000, 10000, 50000)
STYLES = ("flat", "varied", "varied", "loyal", "follower", "doubler", "long_shot")
OTHER = {"player": "banker", "banker": "player"}


def shuffled(chance: random.Random) -> list[str]:
    return chance.sample(DECK * DECKS, len(DECK) * DECKS)


def deal(pack: list[str]) -> tuple[Shoe, list[dict[str, list[str]]]]:
    """Burn, and deal to the cut card. Returns what was seen, and each coup's hands."""
    cards = [Seen(pack[0], None, Coup("T1-1-1", "T1", "punto_banco", NOW))]
    cards += [None] * burn_count(pack[0])
    coups = []
    while len(pack) - len(cards) > CUT_CARD:
        coup = Coup(f"T1-1-{len(coups) + 1}", "T1", "punto_banco", NOW)
        hands = {"player": [], "banker": []}
        while hand := next_hand(hands["player"], hands["banker"]):
            hands[hand].append(pack[len(cards)])
            cards.append(Seen(pack[len(cards)], hand, coup))
        coups.append(hands)
    return Shoe("T1-1", DECKS, cards), coups


def winner(hands: dict[str, list[str]]) -> str | None:
    lead = total(hands["banker"]) - total(hands["player"])
    return "banker" if lead > 0 else "player" if lead < 0 else None


class Punter:
    """A simulated customer who sits for 20 to 150 coups, and knows nothing of the cards."""

    def __init__(self, name: str, chance: random.Random, spots: tuple[str, ...]) -> None:
        self.name, self.chance = name, chance
        self.style, self.unit = chance.choice(STYLES), chance.choice(UNITS)
        self.side = "banker" if chance.random() < 0.6 else "player"
        self.arrive(spots)

    def arrive(self, spots: tuple[str, ...]) -> None:
        """Begin a visit, with the same habits as on any other."""
        self.side_bets = spots[2:]
        length = self.chance.randint(20, 150)
        start = self.chance.randint(0, 150 - length)
        self.stay, self.losses = range(start, start + length), 0

    def bets(self, last_winner: str) -> Iterator[tuple[str, int]]:
        chance, unit = self.chance, self.unit
        if self.style == "long_shot":
            yield self.side_bets[-1], unit
            return
        side = "banker" if chance.random() < 0.55 else "player"
        side = {"loyal": self.side, "follower": last_winner}.get(self.style, side)
        times = {"varied": chance.choice((1, 1, 2, 3, 4, 8)), "doubler": 2 ** min(self.losses, 6)}
        stake = unit * times.get(self.style, 1)
        yield side, stake
        if chance.random() < 0.002:
            yield OTHER[side], stake
        if chance.random() < 0.2:
            yield chance.choice(self.side_bets), unit // 5
