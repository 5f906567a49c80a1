"""How often each alert catches a planted case, and how often honest play raises it.

python benchmarks/alerts.py [--shoes 20000] [--days 2000] [--clubs 10] [--planted 200] [--seed 1]
    [--demo]
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import alerts_over_days
from alerts_play import (
    DECKS,
    LARGE,
    MONEY,
    NOW,
    OTHER,
    RULES,
    SEATS,
    SHOES_A_DAY,
    Punter,
    deal,
    shuffled,
    winner,
)

from croupier.application.alerts.alert import Alert, Coup
from croupier.application.alerts.both_sides import covering_both_sides
from croupier.application.alerts.late_bets import late_bets
from croupier.application.alerts.little_play import Visit, little_play
from croupier.application.alerts.paytable import paytable_of
from croupier.application.alerts.shoes import shoe_alerts
from croupier.application.alerts.wins import unlikely_wins
from croupier.application.simulation.demo import play_demo
from croupier.domain.cards import DECK
from croupier.domain.games.punto_banco.payouts import payout
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.infrastructure.settings import Settings
from croupier.projections.patterns.stakes import Stake

#: Given a coup's number and its winner, the bets that a cheat adds: customer, spot and stake.
Cheat = Callable[[int, str | None], Iterable[tuple[str, str, int]]]


def table_day(chance: random.Random, cheat: Cheat = lambda *_: (), late: float = 0) -> list[Alert]:
    """Two shoes at a table of seven. ``late`` is the share of coups that C1 is late for."""
    rules = chance.choice(RULES)
    paytable = paytable_of(rules)
    punters = [Punter(f"C{seat + 1}", chance, rules.spots) for seat in range(SEATS)]
    dealt = [hands for _ in range(SHOES_A_DAY) for hands in deal(shuffled(chance))[1]]
    coups, refused, last_winner = [], {}, "banker"
    for number, hands in enumerate(dealt):
        coup = Coup(f"T1-1-{number + 1}", "T1", "punto_banco", NOW, paytable=paytable)
        bets, won = [], winner(hands)
        for punter in punters:
            if number not in punter.stay or chance.random() < 0.1:
                continue
            if chance.random() < (late if late and punter.name == "C1" else 0.005):
                refused.setdefault(punter.name, []).append(coup)
                continue
            own = [(punter.name, *bet) for bet in punter.bets(last_winner)]
            punter.losses = 0 if own[0][1] == won else punter.losses + bool(won)
            bets += own
        stakes = []
        for customer, spot, stake in (*bets, *cheat(number, won)):
            gain, commission = payout(rules, spot, stake, hands["player"], hands["banker"])
            stakes.append(Stake(customer, spot, stake, gain - commission))
        coups.append(coup._replace(stakes=stakes))
        last_winner = won or last_winner
    visits = [Visit(p.name, NOW, p.unit * chance.randint(10, 50)) for p in punters]
    visits.append(Visit("C9", NOW, 9000_00 * any(s.customer == "C9" for s in coups[0].stakes)))
    return [
        *covering_both_sides(coups, MONEY, LARGE),
        *little_play(visits, coups, MONEY, LARGE),
        *unlikely_wins(coups, MONEY),
        *late_bets(refused, coups),
    ]


def ordered(cards: int, chance: random.Random) -> Iterable[Alert]:
    start = chance.randrange(len(DECK))
    slug = list(DECK * (DECKS + 1))[start : start + cards]
    return shoe_alerts(deal(with_slug(slug, chance))[0], [])


def repeated(cards: int, chance: random.Random) -> Iterable[Alert]:
    before, start = shuffled(chance), chance.randrange(11, 390 - cards)
    pack = with_slug(before[start : start + cards], chance)
    return shoe_alerts(deal(pack)[0], [deal(before)[0]])


def with_slug(slug: list[str], chance: random.Random) -> list[str]:
    """A full shoe, shuffled but for these cards, which lie together where they will be dealt."""
    rest = list((Counter(DECK * DECKS) - Counter(slug)).elements())
    chance.shuffle(rest)
    at = chance.randrange(11, 390 - len(slug)) if rest else 0
    return rest[:at] + slug + rest[at:]


def swapped(cards: int, chance: random.Random) -> Iterable[Alert]:
    pack = shuffled(chance)
    for at in chance.sample(range(len(pack)), cards):
        pack[at] = chance.choice([card for card in DECK if card != pack[at]])
    return shoe_alerts(deal(pack)[0], [])


def hedged(coups: int, partner: str, stake: int, swap: bool, chance: random.Random) -> list[Alert]:
    def cheat(number: int, _: str | None) -> Iterator[tuple[str, str, int]]:
        if number < coups:
            side = chance.choice(list(OTHER)) if swap else "player"
            yield "C8", side, stake
            yield partner, OTHER[side], stake

    return table_day(chance, cheat)


def informed(coups: int, known: float, customers: int, chance: random.Random) -> list[Alert]:
    """They stake 5,000 in turn, and know the winner of a share of the coups."""

    def cheat(number: int, won: str | None) -> Iterator[tuple[str, str, int]]:
        if number < coups:
            side = won if won and chance.random() < known else chance.choice(list(OTHER))
            yield f"C{10 + number % customers}", side, 5000_00

    return table_day(chance, cheat)


def idle(chance: random.Random) -> list[Alert]:
    coups = chance.randint(1, 10)
    return table_day(chance, lambda number, _: [("C9", "banker", 100_00)] * (number < coups))


#: The kind, the case, the customer whom the alert must name, and one trial.
PLANTED = (
    ("factory_order", "the whole shoe", None, partial(ordered, 416)),
    ("factory_order", "a slug of 13 cards", None, partial(ordered, 13)),
    ("repeated_run", "a slug of 30 cards", None, partial(repeated, 30)),
    ("repeated_run", "a slug of 8 cards", None, partial(repeated, 8)),
    ("excess_copies", "5 cards swapped", None, partial(swapped, 5)),
    ("excess_copies", "1 card swapped", None, partial(swapped, 1)),
    ("both_sides", "5 coups at 100", "C8", partial(hedged, 5, "C8", 100_00, False)),
    ("both_sides_pair", "10 coups at 500", "C8", partial(hedged, 10, "C20", 500_00, False)),
    ("both_sides_pair", "30 at 25, changing sides", "C8", partial(hedged, 30, "C20", 2500, True)),
    ("little_play", "9,000 in cash, 1 to 10 bets of 100", "C9", idle),
    ("customer_win", "knows all of 25 coups", "C10", partial(informed, 25, 1, 1)),
    ("customer_win", "knows half of 140 coups", "C10", partial(informed, 140, 0.5, 1)),
    ("customer_win", "knows a fifth of 140 coups", "C10", partial(informed, 140, 0.2, 1)),
    ("table_win", "5 customers share 40 known coups", None, partial(informed, 40, 1, 5)),
    ("late_bets", "late for a quarter of their coups", "C1", partial(table_day, late=0.25)),
    ("late_bets", "late for a tenth of their coups", "C1", partial(table_day, late=0.1)),
    *alerts_over_days.PLANTED,
)


def catch_rates(trials: int, seed: int) -> Iterator[tuple[str, str, int]]:
    for kind, case, customer, trial in PLANTED:
        chance = random.Random(f"{seed} {kind} {case}")
        caught = sum(
            any(a.kind == kind and customer in (None, *a.customers) for a in trial(chance))
            for _ in range(trials)
        )
        yield kind, case, caught


def honest_shoes(shoes: int, seed: int) -> Counter[str]:
    """Each is compared with the three before it, the most that the report compares."""
    chance, raised = random.Random(f"{seed} shoes"), Counter[str]()
    earlier = [deal(shuffled(chance))[0] for _ in range(3)]
    for _ in range(shoes):
        shoe = deal(shuffled(chance))[0]
        raised.update(alert.kind for alert in shoe_alerts(shoe, earlier))
        earlier = [*earlier[1:], shoe]
    return raised


def honest_days(days: int, seed: int) -> Counter[str]:
    chance = random.Random(f"{seed} days")
    return Counter(alert.kind for _ in range(days) for alert in table_day(chance))


def demo_alerts(seed: int) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        cluster = PrivateCluster(Path(folder))
        try:
            settings = Settings(home=Path(folder), database_url=cluster.start())
            with play_demo(settings, 720, seed, lambda *_: None) as casino:
                return list(casino.report("alerts"))
        finally:
            cluster.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = {"shoes": 20_000, "days": 2000, "clubs": 10, "planted": 200, "seed": 1}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument(
        "--demo", action="store_true", help="Also play the demo, and count its own."
    )
    given = parser.parse_args()
    for kind, case, caught in catch_rates(given.planted, given.seed):
        print(f"{kind:<18} {case:<36} {caught} of {given.planted} caught")
    print(f"{given.shoes:,} honest shoes raised {dict(honest_shoes(given.shoes, given.seed))}")
    raised = dict(honest_days(given.days, given.seed))
    print(f"{given.days:,} honest table days, of {SEATS} customers each, raised {raised}")
    visits, alerts, patterns = alerts_over_days.honest_clubs(given.clubs, 90, given.seed)
    print(f"{visits:,} customer days in honest clubs raised {dict(alerts)}")
    print(f"  which belong to the patterns {dict(patterns)}")
    if given.demo:
        alerts = demo_alerts(given.seed)
        print(f"The demo raised {len(alerts)}", *(a["explanation"] for a in alerts), sep="\n  ")


if __name__ == "__main__":
    main()
