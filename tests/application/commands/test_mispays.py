"""What the dealer really paid, and what is done about the difference."""

import pytest

from croupier.application import commands as c
from croupier.application.queries.dispute_statement import owed_and_paid
from croupier.application.replay.dossier import gather
from croupier.domain.refusal import CroupierError, Refusal
from support.cli import croupier
from support.tamper import rewrite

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


def test_the_report_the_dispute_and_the_day_show_owed_paid_and_the_difference(house, winner):
    other = house.seat()
    do(house, c.RecordMispay, winner, paid="9")
    do(house, c.TakeBackMispay, winner, **WHY)
    do(house, c.RecordMispay, winner, paid="90")
    house.bet(other, "banker", "10")
    second = house.deal(cards=PLAYER_WINS)
    house.dealer.do(c.RecordMispay(coup=second, customer=other, paid="0"))

    rows = list(house.auditor.report("mispays"))
    assert [(row["status"], row["difference"], row["still_open"]) for row in rows] == [
        ("open", "10.00", "10.00"),
        ("open", "-10.00", "-10.00"),
        ("taken_back", "91.00", "0.00"),
    ]
    assert {row["dealer"] for row in rows} == {house.dealer.name}
    assert owed_and_paid(gather(house.context, COUP), winner) == (10000, 9000)
    assert house.as_customer(winner).replay(COUP)["mispays"][-1]["history"] == []
    [tenure] = house.casino.report("rotation")
    assert (tenure["won"], tenure["lost"], tenure["closing"]) == ("111.00", "201.00", "99910.00")

    house.clock.advance(days=1)
    do(house, c.PutMispayRight, winner)
    house.clock.advance(days=1)
    house.casino.end_days()
    told = str(house.casino.day("2026-03-14")["exceptions"])
    assert "C1 was owed 100.00 and paid 90.00: 10.00 too little" in told
    assert "was put right" in str(house.casino.day("2026-03-15")["exceptions"])
    for day in ("2026-03-14", "2026-03-15"):
        assert house.casino.verify(day=day)["findings"] == []


def test_a_guest_who_has_left_holds_the_difference_in_chips(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    guest = house.dealer.do(c.SeatGuest(table="T1"))["guest"]
    house.dealer.do(c.DropCash(table="T1", customer=guest, amount="100"))
    house.bet(guest, "player", "100")
    house.deal(cards=PLAYER_WINS)
    house.dealer.do(c.Stand(table="T1", customer=guest))

    do(house, c.RecordMispay, guest, paid="150")
    house.agreed(do(house, c.WriteOffMispay, guest, **WHY))

    assert (balance(house, "chips:outstanding"), balance(house, "bank:T1:1")) == (
        "250.00",
        "99850.00",
    )
    assert standing(house) == [("100.00", "150.00", "written_off")]


def test_where_a_customer_banks_the_difference_is_theirs(house):
    house.open_table(game="chemin_de_fer", preset="casino", seats_by_lot=False)
    banker, punter = house.seat(), house.seat()
    house.new_shoe()
    house.dealer.do(c.OfferBank(table="T1"))
    house.dealer.do(c.TakeBank(table="T1", customer=banker, amount="100.00"))
    house.bet(punter, "punter", "20")
    answer = house.dealer.do(c.Deal(coup=COUP))
    while "ended" not in answer:
        waited = answer["turn"]["customer"]
        step = c.PlayForAbsent(coup=COUP, customer=waited) if waited else c.Deal(coup=COUP)
        answer = house.dealer.do(step)
    before = owed_and_paid(gather(house.context, COUP), banker)

    reply = do(house, c.RecordMispay, punter, paid="25")

    after = owed_and_paid(gather(house.context, COUP), banker)
    assert after.paid - before.paid == int(reply["difference"].replace(".", "")) < 0
    assert house.stack(punter) == "1025.00"
    assert standing(house) == [(reply["owed"], "25.00", "open")]


@pytest.mark.parametrize(
    ("topic", "forged", "message"),
    [
        ("mispays.recorded", {"owed": 5000, "paid": 7500}, "amount owed"),
        ("mispays.recorded", {"paid": 11000}, "do not move the difference"),
        ("mispays.status_changed", {"status": "written_off"}, "needed a second person"),
    ],
)
def test_verify_finds_a_forged_mispay(house, winner, topic, forged, message):
    do(house, c.RecordMispay, winner, paid="125")
    do(house, c.PutMispayRight, winner)

    rewrite(house, topic, **forged)

    assert message in str(house.casino.verify()["findings"])


def test_what_a_departed_customers_account_cannot_give_back_is_a_debt(house, winner):
    house.dealer.do(c.Stand(table="T1", customer=winner))
    house.cashier.do(c.Withdraw(customer=winner, amount="10070", tender="wire", reference="out"))

    house.agreed(do(house, c.RecordMispay, winner, paid="0"))

    assert balance(house, f"debt:{winner}") == "-70.00"
    assert balance(house, "bank:T1:1") == "100000.00"
    assert standing(house) == [("100.00", "0.00", "open")]


def test_a_customer_who_left_with_chips_is_paid_the_rest_into_their_account(house, winner):
    house.dealer.do(c.TakeChips(table="T1", customer=winner))
    house.dealer.do(c.Stand(table="T1", customer=winner))

    assert do(house, c.RecordMispay, winner, paid="60")["status"] == "open"
    house.agreed(do(house, c.PutMispayRight, winner))

    assert balance(house, "chips:outstanding") == "1060.00"
    assert balance(house, f"account:{winner}") == "9040.00"
    assert standing(house) == [("100.00", "60.00", "put_right")]


def test_day_packs_replay_a_mispay_and_what_was_done_about_it(house, winner, tmp_path):
    do(house, c.RecordMispay, winner, paid="125")
    house.clock.advance(days=1)
    do(house, c.PutMispayRight, winner)
    house.clock.advance(days=1)
    house.casino.end_days()
    (key := tmp_path / "venue.key").write_text(house.casino.public_key())
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"

    for day, pack in (("2026-03-14", first), ("2026-03-15", second)):
        croupier(house.environment(), "evidence", "export", "--day", day, "-o", pack)

    replay = ("replay", COUP, "--key", key, "--format", "json", "--pack", first)
    assert croupier({}, *replay).json["mispays"][0]["paid"] == "125.00"
    assert croupier({}, *replay, "--pack", second).json["mispays"][0]["status"] == "put_right"
    assert croupier({}, "evidence", "verify", second, "--key", key, "--format", "json").json["ok"]
