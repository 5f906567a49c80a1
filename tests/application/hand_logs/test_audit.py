"""What the audit finds in draws, payouts and shoes."""

from itertools import product

import pytest

from croupier.domain.cards import DECK
from support.hand_logs import audited, dealt, found, shuffled

WAGERS = "player,banker,spot,stake,net\n"


def shoe_rows(name, cards, after=""):
    return [f"{name},{' '.join(p)},{' '.join(b)}{after}" for p, b in dealt(cards)]


def shoe_log(*rows, more=""):
    return "\n".join([f"shoe,player,banker{more}", *rows])


def test_every_deal_has_exactly_one_lawful_ending():
    lawful = 0
    for player, banker, third in product(range(10), range(10), (0, 6, 8)):
        endings = [("", ""), (third, ""), ("", 4), (third, 4)]
        rows = [f"0 {player} {p},0 {banker} {b}" for p, b in endings]
        faulty = {row for row, _ in found("\n".join(["player,banker", *rows]))}
        lawful += len(faulty) == 3
    assert lawful == 300


def test_bankers_draw_is_judged_against_players_hand_as_recorded():
    assert found("player,banker\n3 4 8,K 3") == [(2, "player_extra_draw")]
    assert found("player,banker\nK 2,K 3") == [(2, "player_missed_draw"), (2, "banker_missed_draw")]


def test_a_row_of_totals_has_its_winner_and_payout_checked():
    log = "player total,banker total,winner,spot,stake,net\n6,8,B,B,100,95\n7,7,P,T,10,-10\n12,3,P"
    assert found(log) == [(3, "wrong_winner"), (3, "wrong_payout"), (4, "wrong_total")]
    assert (audited(log)["coups"], audited(log)["totals_only"]) == (0, 2)


def test_a_void_coup_is_not_judged_and_is_listed():
    told = audited("player,banker,winner\nK 2,K,Misdeal\n9 K,K 3,P")
    assert (told["findings"], told["notes"]) == ([], ["Marked void, and not judged: row 2."])


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ("9 9,K 3,Player Pair,10,110", {}),
        ("J Q,K 8,PP,10,-10", {}),
        ("4 4,K 8,Tie,10,90", {"rules": {"tie_pays": 9}}),
        ("K 6,K 2 5,Banker,100,0", {"preset": "ez"}),
        ("K 6,K 2 5,Dragon 7,10,400", {"preset": "ez"}),
        ("K 2 K,K 6,Banker,100,50", {"preset": "no_commission"}),
        ("K 6,K 8,Banker,12,11.25", {"rules": {"commission_step": "0.25"}}),
        ("K 6,K 8,Banker,10.05,9.54", {}),
        ("K 6,K 8,Banker,10.05,9.55", {}),
    ],
)
def test_a_payout_follows_the_house_rules_to_the_cent(row, options):
    told = audited(WAGERS + row, **options)
    assert (told["wagers"], told["findings"]) == (1, [])
    assert found(WAGERS + row.rpartition(",")[0] + ",9.56", **options) == [(2, "wrong_payout")]


def test_a_cent_short_is_a_finding():
    (finding,) = audited(WAGERS + "K 6,K 8,Banker,100,94.99")["findings"]
    assert finding["message"].endswith("underpaid by 0.01")


def test_a_payout_that_cannot_be_checked_is_listed_and_not_blamed():
    told = audited(WAGERS + "0 0,0 8,Player Pair,10,110\n0 0,0 8,Big,10,5")
    assert (told["wagers"], told["findings"]) == (0, [])
    assert [note[-6:] for note in told["notes"][-2:]] == ["row 3.", "row 2."]


def test_further_wagers_belong_to_the_coup_above():
    assert found(WAGERS + "K 6,K 8,B,100,95\n,,P,50,-50\n,,T,10,80") == [(4, "wrong_payout")]


def test_honest_shoes_are_clean_even_when_their_numbers_come_round_again():
    rows = [row for seed in range(6) for row in shoe_rows(seed % 2, shuffled(seed))]
    told = audited(shoe_log(*rows))
    assert (told["shoes"], told["findings"]) == (6, [])


def test_each_table_has_its_own_shoe():
    tables = [shoe_rows(1, shuffled(table), f",T{table}") for table in (1, 2)]
    told = audited(
        shoe_log(*(r for both in zip(*tables, strict=False) for r in both), more=",table")
    )
    assert (told["shoes"], told["findings"]) == (2, [])


def test_cards_repeated_for_each_wager_left_the_shoe_once():
    rows = [row for row in shoe_rows(1, shuffled(1), ",,,") for _ in range(3)]
    assert found(shoe_log(*rows, more=",spot,stake,net")) == []


def test_a_ninth_nine_of_hearts_is_a_finding_about_the_shoe():
    log = shoe_log(*shoe_rows("A", ["9h", "Kd", "Kd", "2c"] + ["9h", "Qd", "Js", "3c"] * 9))
    assert found(log) == [(None, "composition")]
    assert "9 copies of 9h (at most 8)" in audited(log)["findings"][0]["message"]
    assert found(log, decks=12) == []


@pytest.mark.parametrize("way", [1, -1])
def test_an_unshuffled_deck_is_found_oldest_or_newest_first(way):
    rows = shoe_rows("A", shuffled(1, 2) + list(DECK) + shuffled(2, 2))
    assert found(shoe_log(*rows[::way])) == [(None, "ordered_run")]


def test_marker_rows_tell_shoes_apart():
    shoes = ["\n".join(row[1:] for row in shoe_rows("", shuffled(seed))) for seed in range(3)]
    log = "player,banker\n" + "\n--- New shoe ---\n".join(shoes)
    assert (audited(log)["shoes"], found(log)) == (3, [])
    assert found(log, decks=6) == [(None, "composition")] * 3
