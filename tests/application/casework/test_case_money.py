"""A case shows how its people's money came in, what was risked, and how it left."""

import pytest

from croupier.application import BadInput
from croupier.application import commands as c
from croupier.application.casework.case_commands import OpenCase
from croupier.application.casework.case_money import case_money
from support.cases import cash_and_leave
from support.casework import officer_of
from support.physical_banked import all_stand, open_physical

BANKER_WINS = "2h 9s 3d Kc"


def money_of(house, *people, **period):
    officer = officer_of(house)
    return case_money(officer, officer.do(OpenCase(people=people, note="Look"))["case"], **period)


def lines(found):
    return {line["label"]: line["amount"] for line in found}


def test_money_in_risked_and_out_with_a_guests_counted_for_the_customer(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    customer = house.seat(customer=cash_and_leave(house, house.customer("2000.00")))
    stranger = house.seat()
    guest = house.dealer.do(c.SeatGuest(table="T1"))["guest"]
    house.dealer.do(c.DropCash(table="T1", customer=guest, amount="2000"))
    for who, spot, amount in (
        (customer, "player", "300"),
        (customer, "banker", "200"),
        (guest, "player", "400"),
        (stranger, "player", "50"),
    ):
        house.bet(who, spot, amount)
    house.deal(cards=BANKER_WINS)
    house.cashier.do(c.IdentifyGuest(guest=guest, customer=customer))

    money = money_of(house, customer)

    assert lines(money["money_in"]) == {
        "Deposits, by wire": "2000.00",
        "Deposits, in cash": "6000.00",
        "Chips bought at a table, in cash": "2000.00",
    }
    assert money["play"] == {"coups": 2, "staked": "900.00", "at_risk": "500.00", "net": "-510.00"}
    assert (money["total_in"], money["risked_percent"]) == ("10000.00", 5)
    assert lines(money["money_out"]) == {"Withdrawals, by cheque": "6000.00"}
    (person,) = money["people"]
    assert (person["guests"], person["total_in"]) == ([guest], "10000.00")


def test_a_banker_risks_what_is_staked_against_them(house):
    open_physical(house)
    all_stand(house, "9h 2c Kd 3s")

    play = money_of(house, "C1", "C2")["play_by_day"]

    assert [(one["person"], one["role"], one["at_risk"], one["net"]) for one in play] == [
        ("C1", "banker", "100.00", "-100.00"),
        ("C2", "bettor", "100.00", "100.00"),
    ]


def test_an_adjustment_is_shown_apart_from_money_paid_in(house):
    customer = house.customer("700.00")
    taken = c.RequestAdjustment(customer=customer, amount="-50.00", reason="Credited twice")
    house.agreed(house.supervisor.do(taken))

    money = money_of(house, customer)

    assert (money["total_in"], lines(money["other"])) == ("700.00", {"Adjustments": "-50.00"})


def test_a_transfer_that_was_reversed_later_is_listed_and_not_counted(house):
    customer = house.customer("700.00")
    house.clock.advance(days=2)
    house.agreed(house.cashier.do(c.RequestReversal(transfer="cage.C1.2", reason="In error")))

    money = money_of(house, customer, until="2026-03-14")

    assert (money["total_in"], money["risked_percent"]) == ("0.00", None)
    assert [(one["amount"], one["reversed"]) for one in money["movements"]] == [("700.00", True)]


def test_the_period_starts_30_days_before_detection_unless_another_is_asked_for(house):
    customer = house.customer("700.00")
    house.clock.advance(days=31)

    assert money_of(house, customer)["total_in"] == "0.00"
    assert money_of(house, customer, since="2026-03-14")["total_in"] == "700.00"
    with pytest.raises(BadInput, match="before it starts"):
        money_of(house, customer, since="2027-01-01")
