"""What the asker and the approver of a correction are shown."""

import pytest

from croupier.application import NotFound, Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.export import export
from support.cli import croupier
from support.coup_packs import files_of
from support.misread import WHY, correct, deal_two_coups, resettle, retire, withdraw


@pytest.fixture
def pit(house):
    return deal_two_coups(house)


def checked_page(house, coup="T1-1-1"):
    pack = export(house.context, coup)
    assert check_pack(pack, house.casino.public_key())["findings"] == []
    return files_of(pack)["coup.html"].decode()


def test_a_preview_compares_with_the_coup_as_it_stood_when_asked(pit):
    correct(pit, resettle(5, "8h"))
    correct(pit, resettle(1, "Qh"))
    asked = pit.supervisor.do(resettle(5, "3h"))

    assert asked["changed_cards"] == [
        {"position": 5, "hand": "banker", "before": "8h", "after": "3h"}
    ]
    before, after = asked["before"], asked["after"]
    assert (before["totals"]["banker"], before["results"]) == (3, {"player": "win"})
    assert (after["totals"]["banker"], after["results"]) == (8, {"player": "lose"})
    assert (before["supplied"], after["supplied"]) == ([1, 5], [1])

    pit.compliance.do(c.Approve(correction="T1-1-1.3"))
    correct(pit, c.RequestVoid(coup="T1-1-1", **WHY))
    file = pit.casino.correction("T1-1-1.3")
    assert (file["before"], file["after"]) == (before, after)
    shown = croupier(pit.environment(), "correction", "show", "T1-1-1.3").out
    assert "Position 5 (Banker): from 8h to 3h." in shown
    assert "After:  Player Qh* 6d (6), Banker 2c 3s 3h (8). Banker wins." in shown


def test_an_unwinding_counts_the_coups_that_it_voids_and_lists_only_its_own_transfers(pit):
    correct(pit, resettle(5, "8h"))
    correct(pit, c.RequestVoid(coup="T1-1-2", **WHY))
    retire(pit)
    done = correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))

    file = pit.casino.correction("T1-1.1")
    assert (done["coups_voided"], file["coups_voided"], file["coups"]) == (1, 1, ["T1-1-1"])
    moved = {(one["debit"], one["credit"], one["amount"]) for one in file["transfers"]}
    assert moved == {
        ("house:corrections", "account:C1", "100.00"),
        ("account:C2", "house:corrections", "40.00"),
    }


def test_a_next_card_is_offered_from_the_record_and_another_is_warned_of_and_marked(pit):
    # With a king for the six, Player draws the three at position 5, and Banker on 5 stands.
    # With a king for Banker's three as well, Banker must draw.
    correct(pit, resettle(3, "Kd"))
    with pytest.raises(Refusal, match="card_needed.* recorded 9h at position 6 and 8c at"):
        pit.supervisor.do(resettle(4, "Ks"))
    agreeing = pit.supervisor.do(resettle(4, "Ks", next_cards=["9h", "8c"]))
    pit.supervisor.do(c.Reject(correction=agreeing["correction"], **WHY))
    done = correct(pit, resettle(4, "Ks", next_cards=["5s"]))

    assert agreeing["warnings"] == []
    assert pit.casino.correction(agreeing["correction"])["cards"][-2:] == ["3h", "9h"]
    assert done["warnings"] == ["Position 6 is given as 5s, but the table recorded 9h there."]
    assert pit.casino.correction(done["correction"])["warnings"] == done["warnings"]
    assert pit.casino.replay("T1-1-1")["corrections"][-1]["supplied"] == [3, 4, 6]
    assert "The 5 of spades at position 6 was supplied by staff" in checked_page(pit)


def test_no_card_is_offered_before_it_is_dealt_or_from_the_next_shoe(pit):
    draws = c.RequestResettlement(coup="T1-1-2", position=6, card="2h", **WHY)
    correct(pit, draws.model_copy(update={"position": 7, "card": "7c"}))
    for _ in range(2):
        with pytest.raises(Refusal, match=r"card_needed: .* or void T1-1-2$"):
            pit.supervisor.do(draws)
        retire(pit)
        pit.new_shoe()
        for _ in range(3):
            pit.deal(cards="9h 8c Kd Ks")


def test_an_approved_correction_shows_what_became_debt_even_once_it_is_written_off(pit):
    withdraw(pit, "C1", "1075.00")
    correct(pit, c.RequestVoid(coup="T1-1-1", **WHY))
    correct(pit, c.RequestWriteOff(customer="C1", amount="15.00", **WHY))

    [first, *others] = pit.casino.correction("T1-1-1.1")["changes"]
    assert first == {"party": "C1", "amount": "-95.00", "became_debt": "75.00"}
    assert {change["became_debt"] for change in others} == {"0.00"}
    shown = croupier(pit.environment(), "correction", "show", "C1.1").out
    assert "The debt of C1 falls by 15.00." in shown


def test_an_adjustment_under_a_dispute_shows_that_dispute_and_joins_the_coups_pack(pit):
    pit.supervisor.do(c.OpenDispute(coup="T1-1-1", customer="C2", note="Simulated complaint"))
    correct(pit, c.RequestAdjustment(customer="C2", amount="7.77", **WHY))
    correct(pit, c.RequestAdjustment(customer="C2", amount="12.34", dispute="D1", **WHY))
    pit.supervisor.do(c.RequestAdjustment(customer="C2", amount="8.88", dispute="D1", **WHY))

    file = pit.casino.correction("C2.3")
    assert (file["dispute_status"], file["dispute_coups"]) == ("open", ["T1-1-1"])
    page = checked_page(pit)
    assert "+12.34" in page and "7.77" not in page and "8.88" not in page
    assert "12.34" not in checked_page(pit, "T1-1-2")

    pit.supervisor.do(c.Reject(correction="C2.3", **WHY))
    correct(pit, c.RequestUndo(correction="C2.2", **WHY))
    assert "C2.4, which undoes C2.2" in checked_page(pit) and "−12.34" in checked_page(pit)


def test_an_undo_previews_the_cards_and_debt_that_it_puts_back(pit):
    withdraw(pit, "C1", "1075.00")
    correct(pit, resettle(5, "8h"))
    asked = pit.supervisor.do(c.RequestUndo(correction="T1-1-1.1", **WHY))

    assert [(one["before"], one["after"]) for one in asked["changed_cards"]] == [("8h", "3h")]
    assert (asked["after"]["supplied"], asked["changes"][0]["cancels_debt"]) == ([], "175.00")
    assert pit.casino.correction("T1-1-1.1")["undone_by"] is None
    pit.compliance.do(c.Approve(correction="T1-1-1.2"))
    links = [(one["undoes"], one["undone_by"]) for one in pit.casino.corrections()]
    assert links == [(None, "T1-1-1.2"), ("T1-1-1.1", None)]
    shown = croupier(pit.environment(), "correction", "show", "T1-1-1.2").out
    assert "The debt of C1 falls by 175.00." in shown
    page = checked_page(pit)
    assert "This coup stands as played" in page and "Correction T1-1-1.1 was undone" in page


def test_the_undo_of_an_unwinding_restores_only_the_coups_that_it_voided(pit):
    correct(pit, c.RequestVoid(coup="T1-1-2", **WHY))
    retire(pit)
    correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))
    done = correct(pit, c.RequestUndo(correction="T1-1.1", **WHY))

    file = pit.casino.correction("T1-1.2")
    assert (done["coups_restored"], file["coups"], len(file["transfers"])) == (1, ["T1-1-1"], 3)
    with pytest.raises(NotFound, match="there is no shoe T1-9"):
        pit.supervisor.do(c.RequestUnwinding(shoe="T1-9", **WHY))


def test_an_adjustment_is_in_the_pack_of_each_coup_that_its_dispute_is_tied_to(pit):
    pit.supervisor.do(c.OpenDispute(coup="T1-1-1", customer="C2", note="Simulated complaint"))
    pit.supervisor.do(c.TieDispute(dispute="D1", coup="T1-1-2"))
    correct(pit, c.RequestAdjustment(customer="C2", amount="12.34", dispute="D1", **WHY))

    assert "+12.34" in checked_page(pit, "T1-1-1") and "+12.34" in checked_page(pit, "T1-1-2")
