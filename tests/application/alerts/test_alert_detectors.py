"""The detectors alone: their edges, their statistics, and a short run of their benchmark."""

import random
import runpy
from collections import Counter
from datetime import UTC, datetime
from fractions import Fraction

import pytest

from croupier.application.alerts.alert import Coup
from croupier.application.alerts.both_sides import covering_both_sides
from croupier.application.alerts.chance import as_far_as, at_least
from croupier.application.alerts.little_play import Visit, little_play
from croupier.application.alerts.paytable import paytable_of
from croupier.application.alerts.repeats import repeated_runs
from croupier.application.alerts.shoes import shoe_alerts
from croupier.application.alerts.wins import unlikely_wins
from croupier.domain.cards import DECK
from croupier.domain.games.presets import PRESETS
from croupier.domain.games.punto_banco.odds import exact_odds
from croupier.domain.money import Currency
from croupier.projections.patterns.stakes import Stake
from support.outside import REPOSITORY

MONEY, NOW = Currency("EUR", 2), datetime(2026, 3, 14, tzinfo=UTC)
EZ, MINI = PRESETS["punto_banco"]["ez"], PRESETS["punto_banco"]["mini"]


@pytest.fixture(scope="module")
def benchmark():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(REPOSITORY / "benchmarks")
        return runpy.run_path(str(REPOSITORY / "benchmarks/alerts.py")) | runpy.run_path(
            str(REPOSITORY / "benchmarks/alerts_play.py")
        )


def coup(*stakes, banker="house"):
    stakes = [Stake(*stake) for stake in stakes]
    return Coup("T1-1-1", "T1", "punto_banco", NOW, banker, stakes, paytable_of(EZ))


@pytest.mark.parametrize("rules", PRESETS["punto_banco"].values(), ids=PRESETS["punto_banco"])
def test_a_stake_is_expected_to_lose_the_house_edge(rules):
    for spot, edge in exact_odds(rules).house_edge.items():
        prospect = paytable_of(rules).prospect(((spot, 10000),))
        assert Fraction(prospect.total, prospect.deals) == -10000 * edge


def test_stakes_on_one_coup_win_and_lose_together_and_commission_is_rounded():
    paytable = paytable_of(MINI.model_copy(update={"commission_step": 100}))
    prospect = paytable.prospect((("banker", 500), ("player", 500)))
    assert {gain for gain, _ in prospect.gains} == {0, -100}


def test_a_long_shot_that_comes_in_twice_is_no_alert_but_five_times_is():
    hit, miss = coup(("C1", "dragon_7", 100, 4000)), coup(("C1", "dragon_7", 100, -100))
    # Twice in five is 5.7 standard deviations out, and happens once in 200 times.
    assert list(unlikely_wins([hit] * 2 + [miss] * 3, MONEY)) == []
    assert len(list(unlikely_wins([hit] * 5 + [miss] * 3, MONEY))) == 2


def test_a_loss_far_outside_expectation_alerts_too():
    table, customer = unlikely_wins([coup(("C1", "player", 100, -100))] * 20, MONEY)
    assert table.explanation.startswith("Table T1 won 20.00")
    assert customer.explanation.startswith("C1 lost 20.00")


@pytest.mark.parametrize("hits", [8, 12, 20])
def test_the_bound_is_above_the_true_chance_and_near_it(hits):
    prospect = paytable_of(EZ).prospect((("dragon_7", 1),))
    true = at_least(hits, 100, dict(prospect.gains)[40] / prospect.deals)
    bound = as_far_as(41 * hits - 100, {prospect: 100}, (100 * prospect.variance) ** 0.5)
    assert true < bound < 12 * true


def test_eight_cards_repeat_either_way_round_and_unseen_cards_match_nothing():
    before = random.Random(1).sample(DECK, len(DECK))
    assert list(repeated_runs([None, *before[5:13]], [before])) == [range(1, 9)]
    assert list(repeated_runs(before[5:15][::-1], [before])) == [range(10)]
    assert list(repeated_runs(before[5:12], [before])) == []
    assert list(repeated_runs([None] * 10, [[None] * 10])) == []


def test_discards_picked_up_hand_by_hand_and_never_shuffled_are_a_repeat(benchmark):
    before, coups = benchmark["deal"](benchmark["shuffled"](random.Random(1)))
    discards = [card for hands in coups for card in hands["banker"] + hands["player"]]
    shoe, _ = benchmark["deal"](discards[::-1])
    assert [alert.kind for alert in shoe_alerts(shoe, [before])] == ["repeated_run"]


def test_small_stakes_on_opposite_sides_alert_only_if_they_change_sides_together():
    this = coup(("C1", "player", 2500, 0), ("C2", "banker", 2500, 0))
    that = coup(("C1", "banker", 2500, 0), ("C2", "player", 2500, 0))
    assert list(covering_both_sides([this] * 30, MONEY, 500000)) == []
    [alert] = covering_both_sides([this, that] * 15, MONEY, 500000)
    assert alert.customers == ("C1", "C2")


def test_holding_the_bank_is_play_and_covering_both_sides_is_not():
    visits = [Visit("C1", NOW, 1000), Visit("C2", NOW, 1000)]
    coups = [
        coup(("C3", "punter", 200, 200), banker="C1"),
        coup(("C2", "player", 500, 0), ("C2", "banker", 500, 0)),
    ]
    assert [alert.customers for alert in little_play(visits, coups, MONEY, 1000)] == [("C2",)]


@pytest.mark.slow
def test_the_benchmark_catches_each_kind_and_passes_honest_shoes(benchmark):
    caught = Counter()
    for kind, _, found in benchmark["catch_rates"](2, seed=1):
        caught[kind] += found
    assert len(caught) == 15
    assert min(caught.values()) >= 2
    assert not benchmark["honest_shoes"](100, seed=1)
