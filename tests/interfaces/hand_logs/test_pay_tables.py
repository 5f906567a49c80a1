"""An honest log of another game is not blamed on the dealer."""

import pytest

from croupier.domain.cards import RANKS, total
from croupier.domain.games.punto_banco.payouts import payout
from croupier.domain.games.punto_banco.rules import PRESETS
from croupier.interfaces.hand_logs.profiles.loading import load_profile
from support.hand_logs import audited, dealt, found, refusal, shuffled
from support.histories import records, saved

COUPS = dealt(shuffled(7)) + dealt(shuffled(8))
MINI, NO_COMMISSION = PRESETS["mini"], PRESETS["no_commission"]


def net(rules, spot, coup):
    gain, commission = payout(rules, spot, 100, *coup)
    return gain - commission


def sheet(rules, spot="banker", coups=COUPS):
    rows = [f"{' '.join(p)},{' '.join(b)},{spot},100,{net(rules, spot, (p, b))}" for p, b in coups]
    return "\n".join(["player,banker,spot,stake,net", *rows])


def allbet(**tables):
    def hand(cards):
        codes = [f"{'shcd'.index(suit) + 1}{RANKS.index(rank) + 1:02}" for rank, suit in cards]
        return "{" + ",".join([*codes, "-1"][:3]) + "}"

    bet = records("allbet")[0] | {"betType": 1001, "betAmount": 100}
    return saved(
        [
            bet
            | {"betNum": f"{table}{at}", "gameRoundId": at + 1, "tableName": table}
            | {"gameResult": ",".join(map(hand, coup)), "winOrLoss": net(rules, "banker", coup)}
            for table, rules in tables.items()
            for at, coup in enumerate(COUPS)
        ]
    )


@pytest.mark.parametrize("preset", ["no_commission", "ez"])
@pytest.mark.parametrize("write", [sheet, lambda rules: allbet(A=rules)])
def test_another_preset_is_offered_in_place_of_its_findings(preset, write):
    log = write(PRESETS[preset])

    assert f"but none with the preset {preset}; give --preset {preset} if" in refusal(log)
    assert found(log, preset=preset) == []
    told = audited(log, preset="mini")
    assert len(told["findings"]) > 50 and f"give --preset {preset}" in told["notes"][0]


def test_other_odds_are_offered_in_place_of_their_findings():
    log = sheet(MINI.model_copy(update={"tie_pays": 9}), "tie")

    assert "give --rule tie_pays=9 if" in refusal(log)
    assert found(log, rules={"tie_pays": 9}) == []


def test_a_few_payouts_without_commission_stay_findings():
    wins = [coup for coup in COUPS if 6 != total(coup[1]) > total(coup[0])]
    among_sound = sheet(MINI) + "\n" + sheet(NO_COMMISSION, coups=wins[:15]).partition("\n")[2]

    assert len(found(among_sound)) == 15
    assert len(found(sheet(NO_COMMISSION, coups=wins[:5]))) == 5


def test_one_table_without_commission_is_named_and_can_be_marked_in_a_profile():
    log = allbet(A=MINI, B=NO_COMMISSION, C=MINI)
    own = b'based_on = "allbet"\nbets.no_commission = { field = "tableName", is = "B" }'

    assert "at table 'B' are wrong, but none with the preset no_commission" in refusal(log)
    assert found(log, profile=load_profile(own)) == []


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("bets.paid_includes_stake = true", "0 if payouts leave out the stake"),
        ('coup.layout = "{<banker>},{<player>}"', "0 if the two hands are the other way round"),
    ],
)
def test_a_profiles_mistake_is_named_in_place_of_its_findings(mistake, said):
    log, own = allbet(A=MINI), load_profile(f'based_on = "allbet"\n{mistake}'.encode())

    assert said in refusal(log, profile=own)
    assert len(found(log, profile=own, preset="mini")) > 100
