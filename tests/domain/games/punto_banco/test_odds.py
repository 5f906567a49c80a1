from fractions import Fraction
from math import perm

import pytest

from croupier.domain.games.presets import override, preset
from croupier.domain.games.punto_banco.odds import exact_odds
from croupier.domain.money import Currency

COMMON = {"player": "1.2351", "tie": "14.3596", "player_pair": "10.3614", "banker_pair": "10.3614"}


def odds(name="mini", **overrides):
    return exact_odds(override(preset("punto_banco", name), overrides, Currency("EUR", 2)))


@pytest.mark.parametrize(
    ("decks", "banker", "player", "tie"),
    [
        (8, 2292252566437888, 2230518282592256, 475627426473216),
        (6, 403095751234560, 392220492728832, 83552962932288),
        (1, 6737232640, 6548674432, 1372227328),
    ],
)
def test_the_counts_are_the_published_ones(decks, banker, player, tie):
    assert odds(decks=decks).counts == {"banker": banker, "player": player, "tie": tie}
    assert banker + player + tie == perm(52 * decks, 6)


@pytest.mark.parametrize(
    ("name", "own"),
    [
        (
            "mini",
            {"banker": "1.0579", "dragon_bonus_player": "2.6517", "dragon_bonus_banker": "9.3731"},
        ),
        ("full", {"banker": "1.0579"}),
        ("ez", {"banker": "1.0183", "dragon_7": "7.6113", "panda_8": "10.1876"}),
        ("no_commission", {"banker": "1.4581", "lucky_6": "16.6836"}),
    ],
)
def test_every_spot_has_its_published_edge(name, own):
    edges = {spot: round(100 * edge, 4) for spot, edge in odds(name).house_edge.items()}

    assert edges == {spot: Fraction(percent) for spot, percent in (COMMON | own).items()}


def test_a_tie_at_nine_to_one_has_its_published_edge():
    assert round(100 * odds(tie_pays=9).house_edge["tie"], 4) == Fraction("4.8440")


@pytest.mark.parametrize("decks", [1, 6, 8])
def test_a_pair_needs_the_second_card_to_match_the_first_in_rank(decks):
    chance = Fraction(4 * decks - 1, 52 * decks - 1)

    assert odds(decks=decks).house_edge["banker_pair"] == 1 - 12 * chance


def test_the_banker_edge_follows_the_commission_unrounded():
    result = odds(commission_percent="2.75", commission_step="0.25")
    banker, player, tie = result.counts.values()

    lost = player - banker * Fraction("0.9725")
    assert result.house_edge["banker"] == lost / (banker + player + tie)
