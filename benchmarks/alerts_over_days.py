"""A simulated club's regulars over many days, for the rates of the alerts that look back.

benchmarks/alerts.py runs it. The club has two tables of punto banco and one where customers bank.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from alerts_play import LARGE, MONEY, OTHER, RULES, SEATS, Punter, deal, shuffled, winner

from croupier.application.alerts.alert import Alert, Coup
from croupier.application.alerts.both_sides import covering_both_sides
from croupier.application.alerts.late_bets import late_bets
from croupier.application.alerts.little_play import Visit, little_play
from croupier.application.alerts.over_days import patterns_over_days
from croupier.application.alerts.paytable import paytable_of
from croupier.application.alerts.window import Window, first_day_of
from croupier.application.alerts.wins import unlikely_wins
from croupier.domain.games.punto_banco.payouts import payout
from croupier.projections.patterns.stakes import Stake

REGULARS, DEALERS, COUPS = 80, 6, 150
FIRST_DAY = date(2026, 1, 1)
#: Hours after the cut-off at which play begins and ends. So some sit through the next cut-off.
OPENS, CLOSES = 16, 25


class Club:
    """The record of a simulated venue. It is also the History that the detectors read."""

    def __init__(self, chance: random.Random) -> None:
        self.chance, self.day = chance, FIRST_DAY
        self.played, self.refused = defaultdict(list), defaultdict(lambda: defaultdict(list))
        self.paid, self.mispaid = defaultdict(list), defaultdict(list)
        self._sums, self._pairs, self._coups = {}, {}, {}

    def when(self, hours: float) -> datetime:
        """So many hours after today's cut-off, which is at midnight."""
        return datetime.combine(self.day, time(), UTC) + timedelta(hours=hours)

    def pay(self, customer: str, amount: int, hours: float = OPENS, *, cash: bool = True) -> None:
        """A deposit, or with a minus a withdrawal."""
        when = self.when(hours)
        self.paid[when.date()].append(
            {
                "transfer": f"{customer} {when} {amount}",
                "time": when,
                "gaming_day": when.date(),
                "kind": "deposit" if amount > 0 else "withdrawal",
                "amount": abs(amount),
                "customer": customer,
                "keyed_as": customer,
                "is_inward": amount > 0,
                "is_cash": cash,
                "table_name": None,
                "game": None,
            }
        )

    def settle(
        self, table, hands, bets, dealer, hours=OPENS, rules=RULES[0], banker="house"
    ) -> Coup:
        stakes, when = [], self.when(hours)
        for customer, spot, amount in bets:
            gain, commission = payout(rules, spot, amount, hands["player"], hands["banker"])
            stakes.append(
                Stake(customer, spot if banker == "house" else "punter", amount, gain - commission)
            )
        odds = PAYTABLES[id(rules)] if banker == "house" else None
        coup = Coup(
            f"{table}-{len(self._coups)}",
            table,
            "",
            when,
            banker,
            stakes,
            odds,
            dealer,
            when.date(),
        )
        self._coups[coup.id] = coup
        self.played[coup.day].append(coup)
        return coup

    def mispay(self, coup: Coup, customer: str, excess: int) -> None:
        row = {"time": coup.time, "gaming_day": coup.day, "coup": coup.id, "dealer": coup.dealer}
        row |= {"customer": customer, "owed": 0, "paid": excess, "status": "open"}
        self.mispaid[coup.day].append(row)

    def end_day(self) -> list[Alert]:
        """Today's alerts of patterns over days."""
        self.paid[self.day].sort(key=lambda payment: payment["time"])
        window = Window(self.day, self.when(0), self.played[self.day], self)
        found = list(patterns_over_days(window, MONEY, LARGE))
        self._sums[self.day], self._pairs[self.day] = window.today, window.today.pairs()
        self.day += timedelta(days=1)
        return found

    def _earlier(self, by_day):
        return [(day, one) for day, one in by_day.items() if day >= first_day_of(self.day)]

    def _since(self, first, by_day):
        days = (first + timedelta(days=n) for n in range((self.day - first).days + 1))
        return [one for day in days for one in by_day[day]]

    def play(self, customers):
        return [
            {"gaming_day": day, "at_risk": sums.at_risk[one], "coups": sums.coups[one]}
            for day, sums in self._earlier(self._sums)
            for one in customers
            if one in sums.coups
        ]

    def results(self, customers):
        days = (sums.results.items() for _, sums in self._earlier(self._sums))
        return [(key, result) for day in days for key, result in day if key[0] in customers]

    def pairs(self, customers):
        return sum((pairs for _, pairs in self._earlier(self._pairs)), Counter())

    def coups(self, ids):
        return sorted((self._coups[one] for one in ids), key=lambda coup: coup.time)

    def payments(self, first, customers):
        found = self._since(first, self.paid)
        return [one for one in found if customers is None or one["customer"] in customers]

    def mispays(self, first):
        return self._since(first, self.mispaid)


PAYTABLES = {id(rules): paytable_of(rules) for rules in RULES}


def dealt(chance: random.Random) -> Iterator[dict[str, list[str]]]:
    while True:
        yield from deal(shuffled(chance))[1]


def honest_table(club: Club, table: str, regulars: list[Punter], shoes: Iterator[dict]) -> None:
    """One night. At T3 the customers bank in turn, and the punters hold the Player's hand."""
    chance, is_banked = club.chance, table == "T3"
    rules, last_winner = RULES[0] if is_banked else chance.choice(RULES), "banker"
    dealers, nets, turn = chance.sample(range(1, DEALERS + 1), 2), Counter(), 0
    for punter in regulars:
        punter.arrive(rules.spots)
    hours = [OPENS + (CLOSES - OPENS) * number / COUPS for number in range(COUPS + 1)]
    for number, hands in zip(range(COUPS), shoes, strict=False):
        present = [punter for punter in regulars if number in punter.stay]
        banker = present.pop(turn % len(present)).name if is_banked and present else "house"
        bets, late, won = [], [], winner(hands)
        for punter in (punter for punter in present if chance.random() >= 0.1):
            if chance.random() < 0.005:
                late.append(punter.name)
                continue
            own = list(punter.bets(last_winner))
            own = [("player", own[0][1])] if is_banked else own
            punter.losses = 0 if own[0][0] == won else punter.losses + bool(won)
            bets += [(punter.name, *bet) for bet in own]
        dealer = f"S{dealers[2 * number // COUPS]}"
        coup = club.settle(table, hands, bets, dealer, hours[number], rules, banker)
        for name in late:
            club.refused[coup.day][name].append(coup)
        for stake in coup.stakes:
            nets.update({stake.customer: stake.net, banker: -stake.net})
            if chance.random() < 0.002:
                club.mispay(coup, stake.customer, chance.choice((-5_00, 5_00)))
        last_winner, turn = won or last_winner, turn + (won == "player")
    for punter in regulars:
        brought, cash = punter.unit * chance.randint(10, 50), chance.random() < 0.8
        club.pay(punter.name, brought, hours[punter.stay.start], cash=cash)
        if (left := brought + nets[punter.name]) > 0:
            club.pay(punter.name, -left, hours[punter.stay.stop], cash=cash)
        elif left:
            club.pay(punter.name, -left, hours[chance.choice(punter.stay)], cash=cash)


def one_day_kinds(club: Club, day: date) -> Iterator[Alert]:
    """As the report judges them, once the next day's play is known."""
    coups, cash_in, taken_out = club.played[day], Counter(), Counter()
    for one in club.paid[day]:
        if one["is_cash"] or not one["is_inward"]:
            (cash_in if one["is_inward"] else taken_out)[one["customer"]] += one["amount"]
    visits = [Visit(name, club.when(0), cash, taken_out[name]) for name, cash in cash_in.items()]
    both_days = coups + club.played[day + timedelta(days=1)]
    yield from little_play([v for v in visits if not v.left_money_in], coups, MONEY, LARGE)
    yield from little_play([v for v in visits if v.left_money_in], both_days, MONEY, LARGE)
    yield from covering_both_sides(coups, MONEY, LARGE)
    yield from unlikely_wins(coups, MONEY)
    yield from late_bets(club.refused[day], coups)


def honest_clubs(clubs: int, days: int, seed: int) -> tuple[int, Counter[str], Counter[str]]:
    """The customer days played, then by kind the alerts, and the patterns that they belong to."""
    chance, alerts, patterns = random.Random(f"{seed} clubs"), Counter[str](), Counter[str]()
    shoes = dealt(chance)
    for _ in range(clubs):
        club, found = Club(chance), []
        regulars = [Punter(f"C{n + 1}", chance, RULES[0].spots) for n in range(REGULARS)]
        for _ in range(days):
            tonight = chance.sample(regulars, 3 * SEATS)
            for n in range(3):
                honest_table(club, f"T{n + 1}", tonight[n::3], shoes)
            found += one_day_kinds(club, club.day)
            found += club.end_day()
        alerts.update(alert.kind for alert in found)
        patterns.update({alert.pattern: alert.kind for alert in found}.values())
    return clubs * days * 3 * SEATS, alerts, patterns


#: Plays a planted case's part of one day, given the day's number and a source of coups.
Plant = Callable[[Club, int, Iterator[dict]], None]


def planted(days: int, plant: Plant, chance: random.Random) -> list[Alert]:
    club, found, shoes = Club(chance), [], dealt(chance)
    for number in range(days):
        plant(club, number, shoes)
        found += club.end_day()
    return found


def daily_cash(least: int, most: int, club: Club, *_: object) -> None:
    club.pay("C1", club.chance.randint(least, most) * 100)


def split_night(club: Club, number: int, _: object) -> None:
    for amount, hours in ((4000_00, 16.2), (3500_00, 19.5), (2600_00, 24.1)) * (number == 0):
        club.pay("C1", amount, hours)


def wired(coups: int, club: Club, number: int, shoes: Iterator[dict]) -> None:
    club.pay("C1", -240_000_00 if number else 250_000_00, cash=False)
    for _ in range(0 if number else coups):
        club.settle("T1", next(shoes), [("C1", "banker", 1000_00)], "S1")


def opposite(share: float, club: Club, _: int, shoes: Iterator[dict]) -> None:
    for _ in range(8):
        side = club.chance.choice(list(OTHER))
        other = OTHER[side] if club.chance.random() < share else side
        club.settle("T1", next(shoes), [("C1", side, 100_00), ("C2", other, 100_00)], "S1")


def known(share: float, banker: str, club: Club, _: int, shoes: Iterator[dict]) -> None:
    """In a share of 20 coups, C1 wins against the house or loses to a banker. The rest are fair."""
    for _ in range(20):
        hands = next(shoes)
        if club.chance.random() < share:
            while winner(hands) != ("player" if banker == "house" else "banker"):
                hands = next(shoes)
        club.settle("T1", hands, [("C1", "player", 100_00)], "S1", banker=banker)


def overpaid(share: float, club: Club, _: int, shoes: Iterator[dict]) -> None:
    for _ in range(40):
        coup = club.settle("T1", next(shoes), [("C1", "player", 100_00)], "S1")
        if club.chance.random() < share:
            club.mispay(coup, "C1", 25_00)


#: The kind, the case, its length in days, and each day's part.
_CASES = (
    ("structuring", "9,900 on each of 10 days", 10, partial(daily_cash, 9900, 9900)),
    ("structuring", "7,000 to 9,900 on each of 10 days", 10, partial(daily_cash, 7000, 9900)),
    ("structuring", "10,100 split by the cut-off", 2, split_night),
    ("pass_through", "250,000 wired, no play", 2, partial(wired, 0)),
    ("pass_through", "250,000 wired, 40 bets of 1,000", 2, partial(wired, 40)),
    ("opposed_pair", "all of 8 coups on 5 days", 5, partial(opposite, 1)),
    ("opposed_pair", "95% of 8 coups on 5 days", 5, partial(opposite, 0.95)),
    ("one_way_losses", "throws half of 20 coups on 5 days", 5, partial(known, 0.5, "C2")),
    ("one_way_losses", "throws a quarter, on 15 days", 15, partial(known, 0.25, "C2")),
    ("dealer_win", "knows half of 20 coups on 5 days", 5, partial(known, 0.5, "house")),
    ("dealer_win", "knows a quarter, on 15 days", 15, partial(known, 0.25, "house")),
    ("favouring_mispays", "a tenth of 40 coups on 5 days", 5, partial(overpaid, 0.1)),
    ("favouring_mispays", "1 in 40 coups on 10 days", 10, partial(overpaid, 0.025)),
)
PLANTED = tuple(
    (kind, case, "C1", partial(planted, days, plant)) for kind, case, days, plant in _CASES
)
