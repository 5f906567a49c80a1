"""Customers who are excluded while at a table, and the forfeiture of what they won there."""

from decimal import Decimal

import pytest

from croupier.application import Refusal
from croupier.application import commands as c

WHY = {"reason": "Simulated reason"}
COUP = "T1-1-1"


@pytest.fixture
def chemin(controlled):
    """C1 banks 100.00 against C2 and C3. Each has 10,000.00 in all."""
    house = controlled
    house.open_table(game="chemin_de_fer", preset="casino", seats_by_lot=False)
    for seat in (1, 2, 3):
        house.seat(customer=house.customer(birth_date=f"197{seat}-01-01"), seat=seat)
    house.new_shoe()
    house.dealer.do(c.OfferBank(table="T1"))
    house.dealer.do(c.TakeBank(table="T1", customer="C1", amount="100.00"))
    return house


def exclude(house, customer, **term):
    return house.compliance.do(c.Exclude(customer=customer, **term, **WHY))


def finish(house):
    answer = house.dealer.do(c.Deal(coup=COUP))
    while "ended" not in answer:
        holder = answer["turn"]["customer"]
        step = c.PlayForAbsent(coup=COUP, customer=holder) if holder else c.Deal(coup=COUP)
        answer = house.dealer.do(step)


def test_an_excluded_callers_banco_goes_with_them_and_the_table_does_not_say_why(chemin):
    call = c.CallBanco(coup=COUP, customer="C2")
    chemin.dealer.do(call)
    account = exclude(chemin, "C2")
    assert (account["tables"], account["balance"]) == ([], "10000.00")
    for again in (call, c.PlaceBet(coup=COUP, customer="C2", spot="punter", amount="50")):
        with pytest.raises(Refusal, match="not_at_table|customer_excluded"):
            chemin.dealer.do(again)
    chemin.bet("C3", "punter", "50")
    finish(chemin)

    assert chemin.casino.account("C2")["balance"] == "10000.00"
    told = str([one.event for one in chemin.events("table:T1")])
    assert "C2" in told and "exclu" not in told.lower()
    assert chemin.casino.verify()["findings"] == []


def test_an_excluded_banker_gives_up_the_bank_and_cannot_take_it_again(chemin):
    chemin.bet("C2", "punter", "50")
    account = exclude(chemin, "C1")

    assert (account["tables"], account["balance"]) == ([], "10000.00")
    assert chemin.stack("C2") == "1000.00"
    with pytest.raises(Refusal, match="not_at_table"):
        chemin.dealer.do(c.TakeBank(table="T1", customer="C1", amount="100.00"))


def test_a_banker_excluded_after_the_close_cannot_cover_more(chemin):
    chemin.bet("C2", "punter", "80")
    chemin.bet("C3", "punter", "80")
    chemin.dealer.do(c.CloseBets(coup=COUP))
    assert chemin.casino.table("T1")["turn"]["action"] == "cover"
    exclude(chemin, "C1")
    with pytest.raises(Refusal, match="not_your_turn"):
        chemin.dealer.do(c.Cover(coup=COUP, customer="C1", accept=True))


def test_a_banker_excluded_in_mid_coup_forfeits_what_the_bank_won(chemin):
    chemin.bet("C2", "punter", "100")
    chemin.dealer.do(c.CloseBets(coup=COUP))
    assert exclude(chemin, "C1")["tables"] == ["T1"]
    finish(chemin)
    won = Decimal(chemin.casino.account("C1")["balance"]) - 10_000
    assert won > 0

    asked = chemin.supervisor.do(c.Forfeit(customer="C1", **WHY))
    chemin.agreed(asked)
    assert Decimal(asked["amount"]) == won
    assert chemin.casino.account("C1")["balance"] == "10000.00"
    assert chemin.casino.verify()["findings"] == []


def test_winnings_are_forfeited_as_they_stand_after_corrections(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    customer, coups = house.seat(), []
    for stake, cards in (("100", "9s 2h Kd 3c"), ("70", "9s 2h Kd 3c"), ("20", "6s 4h Kd 3c")):
        house.bet(customer, "player", stake)
        coups.append(house.deal(cards=cards))
    house.clock.advance(days=1)
    exclude(house, customer, start="2026-03-14")
    first = house.supervisor.do(c.Forfeit(customer=customer, **WHY))
    assert first["amount"] == "150.00"

    house.agreed(house.supervisor.do(c.RequestVoid(coup=coups[1], **WHY)))
    resettle = c.RequestResettlement(coup=coups[2], position=9, card="8s", **WHY)
    house.agreed(house.supervisor.do(resettle))
    with pytest.raises(Refusal, match="preview_outdated"):
        house.agreed(first)
    house.compliance.do(c.Reject(correction=first["correction"], **WHY))
    second = house.supervisor.do(c.Forfeit(customer=customer, **WHY))
    house.agreed(second)

    assert second["amount"] == "120.00"
    assert house.casino.account(customer)["balance"] == "10000.00"
    assert house.casino.verify()["findings"] == []
