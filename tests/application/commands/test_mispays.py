"""What the dealer really paid, and what is done about the difference."""

import pytest

from croupier.application import commands as c
from croupier.domain.refusal import CroupierError, Refusal

PLAYER_WINS = "9h 2c Kd 3s"
COUP = "T1-1-1"
WHY = {"reason": "Simulated reason"}


@pytest.fixture
def winner(house):
    """A customer who was owed 100.00 on the first coup, and has 1,100.00."""
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    customer = house.seat()
    house.bet(customer, "player", "100")
    house.deal(cards=PLAYER_WINS)
    return customer


def do(house, command, customer, **fields):
    return house.supervisor.do(command(coup=COUP, customer=customer, **fields))


def balance(house, account):
    rows = [row for row in house.casino.report("ledger") if row["account"] == account]
    return rows[-1]["balance"]


def standing(house):
    story = house.casino.replay(COUP)
    assert story["same_result"] is True
    assert house.casino.verify()["findings"] == []
    return [(one["owed"], one["paid"], one["status"]) for one in story["mispays"]]


def test_an_overpayment_moves_the_stack_and_the_bank_until_it_is_put_right(house, winner):
    house.bet(winner, "banker", "10")

    reply = house.dealer.do(c.RecordMispay(coup=COUP, customer=winner, paid="125"))

    assert (reply["owed"], reply["difference"], reply["status"]) == ("100.00", "-25.00", "open")
    assert (house.stack(winner), balance(house, "bank:T1:1")) == ("1115.00", "99875.00")
    assert house.casino.replay(house.deal(cards=PLAYER_WINS))["same_result"] is True
    do(house, c.PutMispayRight, winner)
    assert (house.stack(winner), balance(house, "bank:T1:1")) == ("1090.00", "99910.00")
    with pytest.raises(Refusal, match="mispay_not_open"):
        do(house, c.PutMispayRight, winner)
    assert standing(house) == [("100.00", "125.00", "put_right")]


def test_one_recorded_in_error_is_taken_back_and_recorded_again(house, winner):
    with pytest.raises(Refusal, match="paid_as_owed"):
        do(house, c.RecordMispay, winner, paid="100")
    with pytest.raises(Refusal, match="no_such_bet"):
        do(house, c.RecordMispay, house.seat(), paid="100")
    with pytest.raises(CroupierError, match="unknown_mispay"):
        do(house, c.TakeBackMispay, winner, **WHY)
    do(house, c.RecordMispay, winner, paid="9")
    with pytest.raises(Refusal, match="mispay_recorded"):
        do(house, c.RecordMispay, winner, paid="90")

    do(house, c.TakeBackMispay, winner, **WHY)
    do(house, c.RecordMispay, winner, paid="90")

    assert house.stack(winner) == "1090.00"
    assert standing(house) == [("100.00", "9.00", "taken_back"), ("100.00", "90.00", "open")]


def test_a_write_off_takes_two_people_moves_nothing_and_can_be_reopened(house, winner):
    do(house, c.RecordMispay, winner, paid="125")

    asked = do(house, c.WriteOffMispay, winner, **WHY)
    with pytest.raises(Refusal, match="own_request"):
        house.supervisor.do(c.Approve(correction=asked["correction"]))
    house.agreed(asked)

    assert standing(house) == [("100.00", "125.00", "written_off")]
    assert do(house, c.ReopenMispay, winner, **WHY)["status"] == "open"
    assert house.stack(winner) == "1125.00"


def test_money_in_an_account_moves_only_with_a_second_person(house, winner):
    house.supervisor.do(c.CloseTable(table="T1"))

    asked = do(house, c.RecordMispay, winner, paid="-100")
    assert (asked["status"], balance(house, f"account:{winner}")) == ("pending", "10100.00")
    house.agreed(asked)
    assert balance(house, f"account:{winner}") == "9900.00"
    house.agreed(do(house, c.PutMispayRight, winner))

    assert balance(house, f"account:{winner}") == "10100.00"
    assert standing(house) == [("100.00", "-100.00", "put_right")]


def test_a_coup_is_not_corrected_while_that_could_pay_somebody_twice(house, winner):
    asked = house.supervisor.do(c.RequestVoid(coup=COUP, **WHY))
    do(house, c.RecordMispay, winner, paid="0")

    with pytest.raises(Refusal, match="mispay_stands"):
        house.agreed(asked)
    do(house, c.PutMispayRight, winner)
    house.agreed(asked)

    assert (house.stack(winner), balance(house, f"account:{winner}")) == ("1100.00", "8900.00")
    assert standing(house) == [("100.00", "0.00", "put_right")]
