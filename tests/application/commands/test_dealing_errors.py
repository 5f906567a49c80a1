"""A card too many, and a result that an electronic shoe disputes."""

import pytest

from croupier.application import commands as c
from croupier.application.commands import correcting
from croupier.domain.refusal import Refusal
from support.tamper import rewrite

PLAYER_WINS = "9h 2c Kd 3s"
KEPT = {"card_too_many": "opens_next_coup"}


def table(house, **rules):
    house.open_table(shoe="physical", burn=False, **rules)
    house.new_shoe()
    return house.seat()


def deal_without_settling(house, cards=PLAYER_WINS):
    coup = house.coup()
    house.dealer.do(c.CloseBets(coup=coup))
    for card in cards.split():
        house.dealer.do(c.SubmitCard(coup=coup, card=card))
    return coup


def overdraw(house, **fields):
    return house.dealer.do(c.RecordOverdraw(table="T1", **fields))


def positions(house, coup):
    return [card["position"] for card in house.casino.replay(coup)["cards"]]


def story(house, coup):
    replay = house.casino.replay(coup)
    assert replay["same_result"] is True
    assert house.casino.verify()["findings"] == []
    return " ".join(" ".join([step["text"], *step["because"]]) for step in replay["steps"])


def test_a_card_too_many_is_burned_unless_the_house_says_otherwise(house):
    table(house)
    first = deal_without_settling(house)

    reply = overdraw(house)
    house.dealer.do(c.Settle(coup=first))

    assert (reply["position"], reply["outcome"], reply["no_bets"]) == (5, "burned", False)
    assert positions(house, house.deal(cards=PLAYER_WINS)) == [6, 7, 8, 9]
    assert "a card too many is drawn, face down" in story(house, first)


def test_a_card_kept_face_down_opens_the_next_coup_which_takes_bets(house):
    customer = table(house, **KEPT, no_bets_after_exposed_card=True)
    first = deal_without_settling(house)
    overdraw(house)
    house.dealer.do(c.Settle(coup=first))

    house.bet(customer, "player", "10")
    second = house.deal(cards=PLAYER_WINS)

    assert positions(house, second) == [5, 6, 7, 8]
    assert house.stack(customer) == "1010.00"
    assert "opens the next coup" in story(house, first)
    story(house, second)


@pytest.mark.parametrize("fate", ["burned", "opens_next_coup"])
def test_one_coup_with_no_bets_follows_an_exposed_card(house, fate):
    customer = table(house, card_too_many=fate, no_bets_after_exposed_card=True)
    first = deal_without_settling(house)
    assert overdraw(house, card="9h")["no_bets"]
    house.dealer.do(c.Settle(coup=first))

    with pytest.raises(Refusal, match="no_bets_this_coup"):
        house.bet(customer, "player", "10")
    second = house.deal(cards=PLAYER_WINS)

    assert house.bet(customer, "player", "10")["stack"] == "990.00"
    story(house, second)


def test_stakes_return_when_a_card_is_exposed_during_the_betting(house):
    customer = table(house, **KEPT, no_bets_after_exposed_card=True)
    house.bet(customer, "banker", "10")

    overdraw(house, card="9h")

    assert house.stack(customer) == "1000.00"
    assert "because a card was exposed" in story(house, house.deal(cards=PLAYER_WINS))


def test_an_exposed_card_is_submitted_as_it_was_seen_unless_that_is_taken_back(house):
    table(house, **KEPT)
    overdraw(house, card="Ac")
    house.dealer.do(c.CloseBets(coup="T1-1-1"))

    with pytest.raises(Refusal, match="card_differs"):
        house.dealer.do(c.SubmitCard(coup="T1-1-1", card="9h"))
    take_back = c.TakeBackOverdraw(table="T1", reason="Simulated miskey")
    house.supervisor.do(take_back)

    assert house.dealer.do(c.SubmitCard(coup="T1-1-1", card="9h"))["position"] == 1
    with pytest.raises(Refusal, match="no_card_waits"):
        house.supervisor.do(take_back)
    assert "recorded in error" in story(house, "T1-1-1")


def test_burning_takes_the_card_that_waits(house):
    table(house, **KEPT)
    overdraw(house, card="Ac")

    house.dealer.do(c.BurnCard(table="T1", reason="Simulated ruling"))

    coup = house.deal(cards=PLAYER_WINS)
    assert positions(house, coup) == [2, 3, 4, 5]
    assert "Ac is burned" in story(house, coup)


def test_a_card_that_is_due_or_one_from_a_committed_shoe_is_no_overdraw(house):
    table(house, **KEPT)
    for _ in range(4):
        overdraw(house)
    with pytest.raises(Refusal, match="too_many_cards"):
        overdraw(house)
    deal_without_settling(house, "9h")
    with pytest.raises(Refusal, match="card_is_due"):
        overdraw(house)
    house.new_shoe(house.open_table("T2"))
    with pytest.raises(Refusal, match="wrong_kind_of_shoe"):
        house.dealer.do(c.RecordOverdraw(table="T2"))


def test_a_result_that_the_shoe_disputes_is_flagged_and_paid_by_the_cards(house):
    customer = table(house)
    house.bet(customer, "player", "10")
    coup = deal_without_settling(house)

    with pytest.raises(Refusal, match="results_agree"):
        house.dealer.do(c.FlagShoeResult(coup=coup, winner="player", banker_pair=False))
    house.dealer.do(c.FlagShoeResult(coup=coup, winner="banker"))
    house.dealer.do(c.Settle(coup=coup))

    assert house.stack(customer) == "1010.00"
    assert "differs: Banker wins" in story(house, coup)


def test_a_result_can_be_disputed_after_later_coups_and_is_an_exception_of_the_day(house):
    table(house)
    coup = house.deal(cards=PLAYER_WINS)
    house.deal(cards=PLAYER_WINS)

    house.dealer.do(c.FlagShoeResult(coup=coup, winner="player", player_pair=True))

    assert "differs: Player wins, Player pair" in story(house, coup)
    assert f"shoe_result_differs.{coup}" in str(house.casino.day("2026-03-14")["exceptions"])
    forged = rewrite(house, "table.shoe_result_differed", by_cards={"winner": "tie"})
    assert forged in [finding["event"] for finding in house.casino.verify()["findings"]]


def test_listing_what_a_dealer_may_do_searches_for_no_earlier_coup(house, monkeypatch):
    table(house)
    deal_without_settling(house)
    monkeypatch.delattr(correcting, "coups_of")

    assert {"command": "coup.flag-result"} in house.dealer.allowed("T1")
