"""A log that was not checked is never passed, and a misreading is never blamed on the dealer."""

import csv
import io
import json
import random
import re
from pathlib import Path

import pytest

from croupier.domain.cards import RANKS, total
from support.cli import croupier
from support.hand_logs import audited, dealt, found, refusal, shuffled, workbook

HISTORIES = Path(__file__).parents[2] / "cases" / "histories"
COUPS = dealt(shuffled(5))[:60]


def winner(player, banker):
    lead = total(player) - total(banker)
    return "Tie" if lead == 0 else "Player" if lead > 0 else "Banker"


def log(headers, cells, coups=COUPS, separator=","):
    out = io.StringIO()
    rows = [headers.split(","), *(cells(*coup) for coup in coups)]
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def hands(player, banker):
    return [" ".join(player), " ".join(banker), winner(player, banker)]


def as_advised(message):
    """The columns that a refusal offers first, and those that keep the first reading."""
    return [re.findall(r"--column (\w+)=([#\d,]*)", part) for part in message.split(", or ")]


@pytest.mark.parametrize(
    "name",
    [
        *("prefixed-wager.csv", "history-beside-state.json", "suit-in-rank.json"),
        *("padded-ranks.csv", "flat-by-hand.csv", "slots-by-hand.csv", "labelled-card.csv"),
    ],
)
def test_an_awkward_log_gives_its_true_findings(name):
    case = json.loads((HISTORIES / "expected.json").read_text())[name]
    told = audited((HISTORIES / name).read_bytes())
    assert (told["coups"], told["wagers"]) == (case["coups"], case["wagers"])
    assert sorted(each["rule"] for each in told["findings"]) == case["rules"]


def test_padded_codes_wait_for_their_scheme():
    data = (HISTORIES / "padded-codes.csv").read_bytes()
    assert "--card-codes" in refusal(data)
    assert audited(data, card_codes="1-52-by-suit")["checked"]["cards"]["checked"] == 6


def three_places(hand):
    return [*hand, ""][:3]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("cards", lambda p, b: [" ".join(p + b)]),
        ("Result,Cartes", lambda p, b: [winner(p, b), "|".join(p + b)]),
        ("cards", lambda p, b: [",".join(three_places(p) + three_places(b))]),
        ("C1,C2,C3,C4,C5,C6", lambda p, b: three_places(p) + three_places(b)),
    ],
)
def test_cards_listed_hand_by_hand_are_read_so_with_a_note(headers, cells, separator):
    told = audited(log(headers, cells, separator=separator))
    assert (told["checked"]["cards"]["checked"], told["findings"]) == (60, [])
    assert any("hand by hand" in note for note in told["notes"])


def test_a_file_that_fits_two_orders_stops_and_names_the_choice():
    short = "cards,winner\n9 K 2 3,P\n8 K 2 3,P"
    other, same = as_advised(refusal(short))
    assert found(short, columns=other) == []
    assert {row for row, _ in found(short, columns=same)} == {2, 3}


NETS = {"Player": 10, "Tie": 0, "Banker": -10}


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("banker,player,winner", hands),
        ("cards,winner", lambda p, b: [",".join(three_places(b) + three_places(p)), winner(p, b)]),
        ("player,banker,winner,player total", lambda p, b: [*hands(p, b), 100 + total(b)]),
        ("player,banker,result", lambda p, b: [*hands(p, b)[:2], "Banker"]),
        (
            "player,banker,winner,spot,stake,net",
            lambda p, b: [*hands(p, b), "P", 10, 10 + NETS[winner(p, b)]],
        ),
    ],
)
def test_a_reading_that_makes_most_rows_faulty_is_named_in_place_of_its_findings(headers, cells):
    text = log(headers, cells)
    assert refusal(text).startswith("ambiguous_reading")
    other, same = as_advised(refusal(text))
    assert found(text, columns=other) == []
    assert len(found(text, columns=same)) > 20


def test_a_count_of_people_is_not_players_total():
    dice = random.Random(1)
    told = audited(
        log("player,banker,winner,Player Count", lambda *c: [*hands(*c), dice.randint(1, 9)])
    )
    assert (told["findings"], told["ignored_columns"]) == ([], ["Player Count"])
    true = log("player,banker,winner,Player Count", lambda p, b: [*hands(p, b), total(p)])
    assert audited(true)["columns"]["player_total"] == ["Player Count"]


@pytest.mark.parametrize("hand", ["K (King), 9", "K♥ (King of Hearts) 9♦", "King (K); Nine (9)"])
def test_a_label_after_a_card_is_not_another_card(hand):
    assert found(f'player,banker,winner\n"{hand}",K 3,P') == []


def test_a_third_card_in_brackets_is_still_a_card():
    assert found("player,banker\n2 K (K),K 7") == []


def coded(card, first=1, digits=2):
    return str(13 * "cdhs".index(card[1]) + RANKS.index(card[0]) + first).zfill(digits)


@pytest.mark.parametrize(
    ("scheme", "between", "digits"),
    [("1-52-by-suit", "", 2), ("1-52-by-suit", "-", 2), ("0-51-by-suit", " ", 1)],
)
def test_double_zero_is_no_card_among_codes(scheme, between, digits):
    def cells(*both):
        codes = [[coded(card, int(scheme[0]), digits) for card in hand] for hand in both]
        return [*(between.join([*hand, "00"][:3]) for hand in codes), winner(*both)]

    assert found(log("player cards,banker cards,winner", cells), card_codes=scheme) == []


def test_the_wrong_card_codes_are_named_in_place_of_their_findings():
    text = log("player,banker", lambda *both: [" ".join(map(coded, hand)) for hand in both])
    assert "give --card-codes 1-52-by-suit " in refusal(text, card_codes="1-52-by-rank")


def test_a_stake_column_for_each_spot_is_checked():
    rows = ["K 9,K 3,100,,,900", "K 9,K 3,100,0,10,200", "K 3,K 9,,100,,195", "K 8,K 8,5,5,5,55"]
    told = audited("\n".join(["player,banker,Player Bet,Banker Bet,Tie Bet,Payout", *rows]))
    assert told["wagers"] == 7
    assert [(each["row"], each["owed"], each["paid"]) for each in told["findings"]] == [
        (2, "100.00", "800.00")
    ]


COUP = {"player": "K 9", "banker": "K 3", "winner": "P"}
BET = {"code": "X1", "stake": 100, "payout": 900}
UNREAD_MONEY = {
    "no spot": "player,banker,winner,total_staked,paid_out\nK 9,K 3,P,100,900",
    "unknown headers": "player,banker,winner,Einsatz,Auszahlung\nK 9,K 3,P,100.00,900.00",
    "unknown spots": "player,banker,spot,stake,net\nK 9,K 3,P,,\nK 9,K 3,B,,\nK 9,K 3,17,5,900",
    "a payout for each spot": "player,banker,Player Bet,Banker Bet,Player Payout,Banker Payout\n"
    "K 9,K 3,100,0,900,0",
    "one unknown spot": "player,banker,spot,stake,net\nK 9,K 3,P,5,5\nK 9,K 3,Big,5,900",
    "a second wager": "player,banker,spot,stake,net,side bet,side payout\nK 9,K 3,P,5,5,20,900",
    "nested": json.dumps([COUP | {"seats": [{"who": "a", "placed": [BET]}]}]),
    "like a card": json.dumps([COUP | {"placed": [BET]}]),
    "another list": json.dumps({"rounds": [COUP], "tickets": [BET]}),
    "another sheet": workbook(Log=[COUP, COUP.values()], Money=[BET, BET.values()]),
    "below zeros": "player,banker,side bet\n" + "K 9,K 3,0\n" * 2100 + "K 9,K 3,100",
    "far down": "player,banker,side bet\n" + "K 9,K 3,\n" * 2100 + "K 9,K 3,100",
}


@pytest.mark.parametrize("kind", UNREAD_MONEY)
def test_money_that_was_not_checked_is_not_a_pass(kind):
    told = audited(UNREAD_MONEY[kind])
    assert (told["findings"], told["outcome"], told["passed"]) == ([], "incomplete", False)
    assert "money that was not checked" in told["verdict"]


def test_money_that_is_left_out_on_purpose_passes_and_is_still_named():
    told = audited(UNREAD_MONEY["no spot"], columns=[("stake", "")])
    assert (told["outcome"], told["passed"]) == ("incomplete", True)
    assert "'paid_out'" in told["checked"]["payouts"]["text"]


def test_a_spot_may_be_left_out_on_purpose():
    assert audited(UNREAD_MONEY["one unknown spot"], words={"big": "unchecked"})["passed"]


def test_columns_that_only_restate_a_checked_wager_are_not_unread_money():
    rows = ["P,100,100,200,100,600.00", "B,20,-20,0,20,580.00", "P,5,5,10,5,585.00"]
    headers = "player,banker,spot,stake,net,paid out,valid bet,chips"

    told = audited("\n".join([headers, *(f"K 9,K 3,{row}" for row in rows)]))

    assert (told["wagers"], told["outcome"]) == (3, "clean")


def test_flags_ids_and_counts_are_not_money():
    told = audited(
        "player,banker,player_win,bet_id,win streak,seconds,Loss %,Payout ratio,Note\n"
        "K 9,K 3,1,1234,12,31.27,45.50,8.00,tip of $5"
    )
    assert (told["outcome"], told["passed"]) == ("clean", True)
    assert told["verdict"].endswith("Checked: cards. Not checked: winners, payouts, shoes.")


@pytest.mark.parametrize(
    "text", ["player total,banker total\n0,0", "player,banker,winner\nK 9,K 3,Void"]
)
def test_no_coup_checked_is_never_a_pass(text):
    assert (audited(text)["passed"], audited(text)["verdict"]) == (False, "Nothing was checked.")


def test_the_command_says_what_it_did_not_check_and_does_not_exit_with_0(tmp_path):
    (tmp_path / "log.csv").write_text(UNREAD_MONEY["no spot"])
    out = croupier({}, "audit", tmp_path / "log.csv", expect=1).out
    assert re.search("payouts +not checked: the money in 'total_staked', 'paid_out'", out)
    assert "No findings." not in out


def test_naming_a_third_cards_column_keeps_the_first_two():
    told = audited("P1,P2,P hit,B1,B2,B3,winner\nK,2,5,K,7,,T", columns=[("player", "P hit")])
    assert (told["columns"]["player"], told["findings"]) == (["P1", "P2", "P hit"], [])
