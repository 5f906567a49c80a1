import re
from pathlib import Path

import pytest

from croupier.domain.games.presets import PRESETS, override, preset
from support.felt import EUR, refused

MINI = preset("punto_banco", None)
PAIRS = ("player_pair", "banker_pair")


@pytest.mark.parametrize(
    ("name", "holder", "commission", "side_bets"),
    [
        ("mini", False, 5, ("dragon_bonus_player", "dragon_bonus_banker")),
        ("full", True, 5, ()),
        ("ez", False, 0, ("dragon_7", "panda_8")),
        ("no_commission", False, 0, ("lucky_6",)),
    ],
)
def test_the_presets_are_the_rulebooks(name, holder, commission, side_bets):
    rules = preset("punto_banco", name)

    assert (rules.preset, rules.decks, rules.cut_card) == (name, 8, 16)
    assert (rules.customer_holds_shoe, rules.commission_percent) == (holder, commission)
    assert rules.spots == ("player", "banker", "tie", *PAIRS, *side_bets)


def test_by_default_the_minimum_is_one_unit_and_there_is_no_maximum():
    assert (MINI.preset, MINI.minimum, MINI.maximum) == ("mini", 1, None)


def test_an_unknown_game_or_preset_is_answered_with_the_known_ones():
    with refused("unknown_preset", "mini, full, ez, no_commission"):
        preset("punto_banco", "midi")
    with refused("unknown_game", "punto_banco"):
        preset("faro", None)


def test_overrides_replace_what_they_name_and_keep_the_rest():
    first = override(MINI, {"minimum": "25", "spot_limits": {"tie": {"maximum": "50.50"}}}, EUR)
    second = override(first, {"decks": 6}, EUR)

    assert (second.decks, second.minimum, second.limits_on("tie").maximum) == (6, 2500, 5050)
    assert second.side_bets == MINI.side_bets


@pytest.mark.parametrize("rules", [rules for game in PRESETS.values() for rules in game.values()])
def test_no_overrides_change_nothing(rules):
    assert override(rules, {}, EUR) == rules


@pytest.mark.parametrize("name", ["deks", "game", "preset", "edition"])
def test_only_a_house_rule_can_be_overridden(name):
    with refused("unknown_rule", "decks"):
        override(MINI, {name: 1}, EUR)


@pytest.mark.parametrize(
    ("overrides", "saying"),
    [
        ({"decks": 0}, "decks"),
        ({"decks": 13}, "decks"),
        ({"seats": 21}, "seats"),
        ({"decks": True}, "decks: write a number"),
        ({"tie_pays": True}, "tie_pays: write a number"),
        ({"tie_pays": 0}, "tie_pays"),
        ({"lucky_6_pays": [12]}, "lucky_6_pays"),
        ({"cut_card": 10}, "from 11"),
        ({"cut_card": 5, "extra_coup": False}, "from 6"),
        ({"cut_card": 27, "decks": 1}, "to 26"),
        ({"minimum": 2.5}, "minimum: write an amount as a decimal string"),
        ({"minimum": "0.001"}, "minimum: 0.001 is finer"),
        ({"commission_step": "0"}, "commission_step"),
        ({"minimum": "10", "maximum": "5"}, "the maximum is below the minimum"),
        ({"commission_percent": "101"}, "commission_percent"),
        ({"commission_percent": "NaN"}, "commission_percent"),
        ({"side_bets": ["lucky_6", "lucky_6"]}, "twice"),
        ({"side_bets": ["lucky_7"]}, "side_bets"),
        ({"spot_limits": {"cheval": {}}}, "spot_limits"),
        ({"shoe": "velvet"}, "shoe"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(overrides, saying):
    with refused("bad_rule", saying):
        override(MINI, overrides, EUR)


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[3] / "docs/rules/punto-banco.md").read_text(encoding="utf-8")
    section = page.partition("## House rules")[2].partition("\n## ")[0]

    listed = set(re.findall(r"^\| `(\w+)` \|", section, re.M))
    assert listed == set(type(MINI).model_fields) - {"game", "preset", "edition"}
