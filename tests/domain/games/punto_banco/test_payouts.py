import json
from pathlib import Path

import pytest

from croupier.domain.table.coup_events import CommissionCharged, WinningsPaid
from support.felt import BANKER_WINS, EUR, PLAYER_WINS, TIE, refused

CASES = Path(__file__).parents[3] / "cases" / "coups.jsonl"
WORKED = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    "case", [case for case in WORKED if case["game"] == "punto_banco"], ids=lambda c: c["note"]
)
def test_a_worked_coup_plays_as_written(punto_banco, case):
    table = punto_banco(case["preset"], bank=case["bank_before"], ready=False)
    table.new_shoe("7")
    for wager in case["wagers"]:
        table.stake(wager["customer"], wager["stake"], wager["spot"])

    table.play(" ".join(card["card"] for card in case["cards"]))

    coup = table.last()
    assert [played.model_dump() for played in coup.cards] == case["cards"]
    assert (coup.totals, coup.results) == (case["totals"], case["results"])
    assert table.nets() == {(w["customer"], w["spot"]): w["net"] for w in case["wagers"]}
    assert (EUR.plain(coup.levy), table.bank()) == (case["levy"], case["bank_after"])


@pytest.mark.parametrize(
    ("preset", "spot", "player", "banker", "net"),
    [
        ("mini", "player", "9 K", "2 3", "10.00"),
        ("mini", "player", "2 3", "9 K", "-10.00"),
        ("mini", "player", "7 K", "7 K", "0.00"),
        ("mini", "banker", "2 3", "9 K", "9.50"),
        ("mini", "banker", "9 K", "2 3", "-10.00"),
        ("mini", "tie", "2 3 A", "6 K", "80.00"),
        ("mini", "tie", "9 K", "8 K", "-10.00"),
        ("mini", "player_pair", "Jh Js 2", "7 K", "110.00"),
        ("mini", "player_pair", "J Q", "4 4", "-10.00"),
        ("mini", "banker_pair", "J Q", "4 4", "110.00"),
        ("mini", "banker_pair", "6 6 2", "A 2 2", "-10.00"),
        ("ez", "banker", "6 K", "2 3 2", "0.00"),
        ("ez", "banker", "6 K", "7 K", "10.00"),
        ("ez", "banker", "2 2 4", "A A 5", "-10.00"),
        ("ez", "player", "6 K", "2 3 2", "-10.00"),
        ("ez", "dragon_7", "6 K", "2 3 2", "400.00"),
        ("ez", "dragon_7", "6 K", "7 K", "-10.00"),
        ("ez", "dragon_7", "7 K", "2 3 2", "-10.00"),
        ("ez", "panda_8", "2 2 4", "7 K", "250.00"),
        ("ez", "panda_8", "8 K", "7 K", "-10.00"),
        ("ez", "panda_8", "2 2 4", "A A 6", "-10.00"),
        ("no_commission", "banker", "2 3 K", "6 K", "5.00"),
        ("no_commission", "banker", "2 3 K", "A A 4", "5.00"),
        ("no_commission", "banker", "6 K", "7 K", "10.00"),
        ("no_commission", "banker", "6 K", "6 K", "0.00"),
        ("no_commission", "lucky_6", "2 3 K", "6 K", "120.00"),
        ("no_commission", "lucky_6", "2 3 K", "A A 4", "200.00"),
        ("no_commission", "lucky_6", "6 K", "6 K", "-10.00"),
        ("mini", "dragon_bonus_player", "9 K", "8 K", "10.00"),
        ("mini", "dragon_bonus_player", "9 K", "K K", "10.00"),
        ("mini", "dragon_bonus_player", "8 K", "9 K", "-10.00"),
        ("mini", "dragon_bonus_player", "8 K", "8 K", "0.00"),
        ("mini", "dragon_bonus_player", "7 K", "7 K", "-10.00"),
        ("mini", "dragon_bonus_player", "K K 9", "K K K", "300.00"),
        ("mini", "dragon_bonus_banker", "K K 6", "K K 9", "-10.00"),
        ("mini", "dragon_bonus_banker", "K K 5", "K K 9", "10.00"),
        ("mini", "dragon_bonus_banker", "K K 4", "K K 9", "20.00"),
        ("mini", "dragon_bonus_banker", "K K 3", "K K 9", "40.00"),
        ("mini", "dragon_bonus_banker", "K K K", "7 K", "60.00"),
        ("mini", "dragon_bonus_banker", "K K A", "K K 9", "100.00"),
        ("mini", "dragon_bonus_banker", "K K K", "K K 9", "300.00"),
    ],
)
def test_each_spot_pays_as_the_rulebook_says(punto_banco, preset, spot, player, banker, net):
    table = punto_banco(preset, seated=(1,))
    table.stake(seat=1, amount="10.00", spot=spot)
    p, b = player.split(), banker.split()

    table.play(" ".join([p[0], b[0], p[1], b[1], *p[2:], *b[2:]]))

    assert len(table.last().cards) == len(p + b)
    assert table.nets() == {("C1", spot): net}
    assert table.stack(1) == EUR.plain(100_000 + table.last().wagers[0].net)


@pytest.mark.parametrize(
    ("step", "stake", "net"),
    [
        ("0.01", "11.11", "10.55"),
        ("0.25", "11.00", "10.25"),
        ("0.25", "10.00", "9.50"),
        ("0.25", "0.10", "0.00"),
    ],
)
def test_commission_rounds_up_to_its_step_but_never_above_the_win(punto_banco, step, stake, net):
    table = punto_banco(commission_step=step)
    table.stake(seat=1, amount=stake, spot="banker")
    table.play(BANKER_WINS)

    assert table.nets() == {("C1", "banker"): net}


@pytest.mark.parametrize(("stake", "net"), [("0.03", "0.01"), ("0.01", "0.00")])
def test_winnings_round_down(punto_banco, stake, net):
    table = punto_banco("no_commission")
    table.stake(seat=1, amount=stake, spot="banker")
    table.play("2 6 3 K K")

    assert (table.nets(), table.stakes()) == ({("C1", "banker"): net}, {})


def test_commission_goes_to_the_house_as_its_own_transfer(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="banker")
    table.play(BANKER_WINS)

    paid, charged = table.last(WinningsPaid), table.last(CommissionCharged)
    assert (paid.debit, paid.amount) == ("bank:T1:1", 10000)
    assert (charged.credit, charged.amount) == ("house:commission", 500)


@pytest.mark.parametrize(
    ("preset", "spot", "best"),
    [
        ("mini", "player", 1),
        ("mini", "banker", 1),
        ("mini", "tie", 8),
        ("mini", "banker_pair", 11),
        ("mini", "dragon_bonus_player", 30),
        ("ez", "dragon_7", 40),
        ("ez", "panda_8", 25),
        ("no_commission", "lucky_6", 20),
    ],
)
def test_the_bank_must_cover_a_bet_at_its_best_odds(punto_banco, preset, spot, best):
    table = punto_banco(preset, bank=f"{10 * best}.00")
    table.stake(seat=1, amount="10.00", spot=spot)

    with refused("bank_cannot_cover"):
        table.stake(seat=2, amount="0.01", spot=spot)


def test_no_losing_stake_counts_as_cover_but_a_fill_does(punto_banco):
    table = punto_banco(bank="100.00")
    table.stake(seat=1, amount="100.00", spot="player")
    with refused("bank_cannot_cover"):
        table.stake(seat=2, amount="50.00", spot="banker")

    table.fill("50.00")
    table.stake(seat=2, amount="50.00", spot="banker")
    table.play(PLAYER_WINS)

    assert table.bank() == "100.00"


def test_a_credit_may_not_uncover_a_bet(punto_banco):
    table = punto_banco(bank="100.00")
    table.stake(seat=1, amount="10.00", spot="tie")
    with refused("bank_cannot_cover", "can spare 20.00"):
        table.credit("20.01")

    table.credit("20.00")
    table.play(TIE)

    assert table.bank() == "0.00"


def test_the_bank_stays_as_it_is_while_cards_are_out(punto_banco):
    table = punto_banco()
    table.close_bets()
    table.deal()

    for move in (table.fill, table.credit):
        with refused("coup_in_play"):
            move("1.00")
