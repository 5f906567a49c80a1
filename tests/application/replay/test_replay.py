import pytest

from croupier.application import NotFound, Refusal
from croupier.application import commands as c
from croupier.application.replay.story import SENTENCES
from croupier.domain.registry import EVENTS
from support.tamper import rewrite


@pytest.fixture
def pit(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.seat()
    return house


def lines(story):
    return [line for step in story["steps"] for line in (step["text"], *step["because"])]


def test_every_table_event_has_a_sentence():
    assert {event for name, event in EVENTS.items() if name.startswith("table.")} <= set(SENTENCES)


def test_replay_gives_the_rule_behind_each_draw_and_the_arithmetic_of_each_payout(pit):
    pit.bet("C1", "banker", "11.11")
    story = pit.casino.replay(pit.deal(cards="Kh 2c 6d 3s 3h"))

    told = lines(story)
    assert (
        "No more bets. Dealer: S2 (Simulated dealer). Supervisor: S3 (Simulated supervisor)."
        in told
    )
    assert "Position 5: 3h to Banker (keyed). Banker has 8." in told
    assert "Player has 6, and stands on 6–7" in told
    assert "Banker has 5 and draws: when Player stands, Banker draws on 0–5" in told
    assert "Banker pays 1:1 here: 11.11 × 1 = 11.11" in told
    assert "5% of 11.11 is 0.5555, rounded up to a multiple of 0.01; the net win is 10.55" in told
    assert story["stacks"] == [{"customer": "C1", "before": "1000.00", "after": "1010.55"}]
    assert (story["same_result"], story["shuffle"]) == (True, "physical")


def test_a_late_bet_is_told_with_the_coup_that_it_named(pit):
    coup = pit.deal(cards="9h 2c Kd 3s")
    pit.deal(cards="8h 2d Kc 3d")
    pit.clock.advance(seconds=4)
    with pytest.raises(Refusal, match="betting_closed"):
        pit.dealer.do(c.PlaceBet(coup=coup, customer="C1", spot="player", amount="50"))

    last = pit.casino.replay(coup)["steps"][-1]
    assert last["text"] == "C1's bet of 50.00 on Player is refused: betting closed."
    assert last["because"][0].endswith("s after the close")
    assert [record["coup"] for record in pit.casino.coups(customer="C1")] == [coup]


def test_a_misdeal_and_a_void_are_told_with_their_reasons(pit):
    coup = pit.bet("C1", "player", "50")["coup"]
    pit.dealer.do(c.CloseBets(coup=coup))
    pit.dealer.do(c.SubmitCard(coup=coup, card="9h"))
    pit.dealer.do(c.BurnCard(table="T1", card="2c", reason="Fell off the table"))
    pit.supervisor.do(c.VoidCoup(coup=coup, reason="Order lost"))

    story = pit.casino.replay(coup)
    assert "Position 2: 2c is burned as a misdeal. Reason: “Fell off the table”" in lines(story)
    assert (story["status"], story["same_result"], pit.stack("C1")) == ("void", True, "1000.00")
    assert next(pit.casino.coups()).items() <= story.items()


def test_an_open_coup_shows_no_face_down_card_but_its_holder_may_look(house):
    house.open_table(preset="full")
    house.new_shoe()
    holder, other = house.seat(), house.seat()
    coup = house.bet(holder, "banker", "10")["coup"]
    house.dealer.do(c.Deal(coup=coup))

    story = house.casino.replay(coup)
    assert [card["card"] for card in story["cards"]] == [None] * 4
    assert (story["status"], story["same_result"], story["shuffle"]) == ("open", None, "live")
    assert next(house.casino.coups()).items() <= story.items()
    with pytest.raises(Refusal, match="not_the_holder"):
        house.as_customer(other).look("T1")
    seen = house.as_customer(holder).look("T1")["hands"]

    house.supervisor.do(c.CloseTable(table="T1"))
    story = house.casino.replay(coup)
    assert seen == {"banker": [story["cards"][1]["card"], story["cards"][3]["card"]]}
    assert (story["status"], story["same_result"], story["shuffle"]) == ("settled", True, "proved")


def test_a_well_tagged_wrong_payout_is_a_difference(pit):
    pit.bet("C1", "player", "50")
    coup = pit.deal(cards="9h 2c Kd 3s")
    rewrite(pit, "table.winnings_paid", amount=4000)

    story = pit.casino.replay(coup)
    assert story["same_result"] is False
    assert story["differences"][0].endswith("its amount is 40.00, where the rules give 50.00")


def test_an_unknown_coup_is_a_clear_error(pit):
    with pytest.raises(NotFound, match="unknown_coup"):
        pit.casino.replay("T1-9-9")
