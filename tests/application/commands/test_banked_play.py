"""The games that customers bank, through commands, views and replay."""

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.domain.cards import total
from croupier.domain.games.banked.custom import punter_choices


@pytest.fixture
def chemin(house):
    """C1 banks 100.00 from seat 1 of a casino table, against C2, C3 and C4."""
    house.open_table(game="chemin_de_fer", preset="casino", seats_by_lot=False, seats=5)
    for seat in (1, 3, 4, 5):
        house.seat(seat=seat)
    house.new_shoe()
    house.dealer.do(c.OfferBank(table="T1"))
    house.dealer.do(c.TakeBank(table="T1", customer="C1", amount="100.00"))
    return house


def finish(house, coup):
    answer = house.dealer.do(c.Deal(coup=coup))
    while "ended" not in answer:
        turn = answer["turn"]
        waited = c.PlayForAbsent(coup=coup, customer=turn["customer"]) if turn["customer"] else None
        answer = house.dealer.do(waited or c.Deal(coup=coup))
    story = house.casino.replay(coup)
    assert story["same_result"] is True
    return [line for step in story["steps"] for line in (step["text"], *step["because"])]


def names(options):
    return {option["command"] for option in options}


def test_replay_says_why_a_caller_had_priority(chemin):
    for customer in ("C4", "C2"):
        chemin.dealer.do(c.CallBanco(coup="T1-1-1", customer=customer))

    told = finish(chemin, "T1-1-1")
    granted = told.index("The banco of C2 (seat 3) is granted.")
    assert told[granted + 1].startswith("Seated callers come in order of play from the banker")
    assert told[granted + 2] == "The banco of C4 (seat 5) gives way to a call with priority."


def test_replay_says_why_a_stake_was_cut(chemin):
    chemin.bet("C3", "punter", "60.00")
    chemin.bet("C2", "punter", "60.00")

    told = finish(chemin, "T1-1-1")
    cut = told.index("C3's 20.00 on Punter comes off, because the bank does not cover it.")
    assert told[cut + 1].endswith("comes off in reverse: 40.00 of their 60.00 plays")


def test_replay_says_why_the_bank_went_to_a_seat(chemin):
    chemin.dealer.do(c.PassBank(table="T1", customer="C1"))
    chemin.dealer.do(c.DeclineBank(table="T1", customer="C2"))
    chemin.dealer.do(c.TakeBank(table="T1", customer="C3"))
    chemin.bet("C1", "punter", "10.00")

    told = finish(chemin, "T1-1-1")
    story = [
        "Seat 2 is empty.",
        "C2 (seat 3) declines.",
        "C3, in seat 4, takes the bank.",
        "La suite: they are the first in order to stake the same amount",
        "When it falls, the rotation goes on after seat 1",
    ]
    assert [line for line in told if line in story][-5:] == story


def test_a_table_says_what_each_person_may_do_and_changes_nothing(chemin):
    head = chemin.context.store.recorder.head()

    assert names(chemin.casino.allowed("T1", "C1")) == {
        "table.buy-in",
        "table.cash-out",
        "table.stand",
        "bank.add",
        "bank.pass",
    }
    punter = chemin.casino.allowed("T1", "C2")
    assert {"command": "coup.bet", "spot": "punter"} in punter
    assert {"command": "coup.banco", "call": "avec_la_table"} in punter
    assert {"command": "coup.banco", "call": "cheval"} not in punter
    assert chemin.dealer.allowed("T1") == []  # No coup is dealt without a stake.
    assert names(chemin.supervisor.allowed("T1")) == {"table.close", "table.suspend", "shoe.retire"}
    assert chemin.casino.allowed("T1", chemin.cashier.name) == []
    assert chemin.context.store.recorder.head() == head


def test_only_the_holder_is_told_their_options_and_a_refused_draw_leaves_no_trace(chemin):
    while True:
        view = chemin.casino.table("T1")
        if view["offer"]:
            banker = view["turn"]["customer"]
            chemin.dealer.do(c.TakeBank(table="T1", customer=banker, amount="100.00"))
            continue
        punter = view["customers"][0]["customer"]
        holder, coup = chemin.as_customer(punter), chemin.bet(punter, "punter", "10.00")["coup"]
        if "ended" not in chemin.dealer.do(c.Deal(coup=coup)):
            break
    [lawful] = punter_choices(total(holder.look("T1")["hands"]["punter"]))

    def draws(options):
        return {option["draw"] for option in options if option["command"] == "coup.decide"}

    assert draws(holder.allowed("T1")) == {lawful}
    assert draws(chemin.casino.allowed("T1", punter)) == {True, False}
    assert [card["card"] for card in chemin.casino.table("T1")["cards"]] == [None] * 4
    head = chemin.context.store.recorder.head()
    with pytest.raises(Refusal, match="breach_of_rule"):
        holder.do(c.Decide(coup=coup, customer=punter, draw=not lawful), key="mine")
    assert chemin.context.store.recorder.head() == head
    answer = holder.do(c.Decide(coup=coup, customer=punter, draw=lawful), key="mine")
    assert answer["turn"]["hand"] == "banker"
