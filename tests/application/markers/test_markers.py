"""Credit lines and markers. Every test ends with a clean verify."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest

from croupier.application import BadInput, Denied, Refusal
from croupier.application import commands as c
from croupier.application.writing.unit_of_work import UnitOfWork
from croupier.domain.markers import credit
from support.credit import WHY, agree, balances, borrower, issue, repay, set_line
from support.house import House


@pytest.fixture
def house(controlled):
    yield controlled
    assert controlled.casino.verify()["findings"] == []


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as raised:
        yield
    assert raised.value.code == code


def owed(house, customer="C1"):
    return {one["marker"]: one["owed"] for one in house.casino.credit(customer)["outstanding"]}


def test_a_credit_line_takes_two_people_even_without_controls(database_url, home):
    with House(database_url, home) as house:
        customer = house.customer()
        asked = house.supervisor.do(c.SetCreditLine(customer=customer, amount="500", **WHY))
        with refused("no_credit_line"):
            issue(house, customer, "1")
        with refused("own_request"):
            house.supervisor.do(c.Approve(correction=asked["correction"]))
        assert house.casino.correction(asked["correction"])["differences"] == [
            {"what": "Credit line of C1", "before": "none", "after": "500.00"}
        ]
        house.agreed(asked)
        assert issue(house, customer, "500")["available"] == "0.00"


def test_markers_stay_within_the_line_and_a_refusal_uses_no_number(house):
    customer = borrower(house)
    assert issue(house, customer, "600")["marker"] == "M1"
    with refused("above_credit_line"):
        issue(house, customer, "400.01")
    house.open_table()
    with refused("not_at_table"):
        issue(house, customer, "1", "T1")
    assert issue(house, customer, "400", proceeds="account")["marker"] == "M2"
    assert house.casino.account(customer)["balance"] == "500.00"
    assert (balances(house)["marker:C1"], balances(house)["chips:outstanding"]) == (
        "-1000.00",
        "600.00",
    )
    set_line(house, customer, "0")
    assert house.casino.credit(customer)["available"] == "0.00"


def test_a_customer_has_a_limited_number_of_markers(house, monkeypatch):
    monkeypatch.setattr(credit, "MOST_OUTSTANDING", 1)
    issue(house, borrower(house), "1")
    with refused("too_many_markers"):
        issue(house, "C1", "1")


def test_a_marker_at_a_table_goes_to_the_stack_and_is_replayed(house):
    house.open_table()
    house.new_shoe()
    customer = house.seat(customer=borrower(house), stack="100")
    other = house.seat()
    house.bet(customer, "player", "100")
    issue(house, customer, "300", "T1")
    assert house.stack(customer) == "300.00"
    house.bet(other, "player", "100")
    coup = house.deal()
    assert "C1 signs marker M1 for 300.00." in str(house.casino.replay(coup))
    assert "M1" not in str(house.as_customer(other).replay(coup))


def test_at_a_table_that_tracks_no_bets_a_marker_buys_loose_chips(house):
    house.open_table(shoe="physical", tracks_bets=False)
    issue(house, borrower(house), "300", "T1")
    assert balances(house)["chips:outstanding"] == "300.00"
    agree(house, c.ReverseMarker, customer="C1", marker="M1")
    assert balances(house)["chips:outstanding"] == "0.00"


def test_no_marker_goes_to_a_guest_or_to_someone_held_excluded_or_a_likely_match(house):
    customer, who = borrower(house), {"customer": "C1", **WHY}
    issue(house, customer, "10")
    with pytest.raises(BadInput):
        issue(house, "G1", "1")
    house.compliance.do(c.PlaceHold(**who))
    with refused("account_on_hold"):
        issue(house, customer, "1")
    with refused("account_on_hold"):
        repay(house, customer, "M1", tender="account")
    house.compliance.do(c.ReleaseHold(**who))
    listed = {"full_name": "Simulated customer", "birth_date": "1970-01-01"}
    house.compliance.do(c.AddExclusion(**listed, **WHY))
    with refused("likely_match"):
        issue(house, customer, "1")
    house.compliance.do(c.Exclude(**who))
    with refused("customer_excluded"):
        issue(house, customer, "1")
    with refused("customer_excluded"):
        set_line(house, customer, "2000")
    assert repay(house, customer, "M1")["owed"] == "0.00"


def test_a_customer_cannot_give_themselves_a_marker(house):
    customer = borrower(house)
    with pytest.raises(Denied):
        house.as_customer(customer).do(c.IssueMarker(customer=customer, amount="1"))


def test_a_part_payment_makes_a_new_marker_that_names_the_old(house):
    customer, other = borrower(house), borrower(house)
    issue(house, customer, "500")
    with refused("above_marker"):
        repay(house, customer, "M1", "500.01")
    with refused("unknown_marker"):
        repay(house, other, "M1")
    assert repay(house, customer, "M1", "200", "chips")["replaced_by"] == "M2"
    [rest] = house.casino.credit(customer)["outstanding"]
    assert (rest["marker"], rest["owed"], rest["replaces"]) == ("M2", "300.00", "M1")
    with refused("marker_not_outstanding"):
        repay(house, customer, "M1")
    with refused("insufficient_funds"):
        repay(house, customer, "M2", tender="account")
    repay(house, customer, "M2", "100", "account")
    assert repay(house, customer, "M3", tender="cheque")["available"] == "1000.00"
    names = "marker:C1", "chips:outstanding", "account:C1", "cage:cheque"
    assert [balances(house)[name] for name in names] == ["0.00", "300.00", "0.00", "-200.00"]


def test_a_miskeyed_marker_is_voided_once_and_keeps_its_number(house):
    house.open_table()
    customer = house.seat(customer=borrower(house), stack="100")
    transfer = issue(house, customer, "500", "T1")["transfer"]
    with refused("marker_transfer"):
        agree(house, c.RequestReversal, transfer=transfer)
    agree(house, c.ReverseMarker, customer=customer, marker="M1")
    assert (house.stack(customer), owed(house)) == ("100.00", {})
    with refused("marker_not_outstanding"):
        agree(house, c.ReverseMarker, customer=customer, marker="M1")
    assert issue(house, customer, "50", "T1")["marker"] == "M2"
    house.dealer.do(c.Stand(table="T1", customer=customer))
    with refused("insufficient_stack"):
        agree(house, c.ReverseMarker, customer=customer, marker="M2")
    agree(house, c.ReverseMarker, customer=customer, marker="M2", take_from="account")
    assert house.casino.account(customer)["balance"] == "100.00"


def test_a_miskeyed_payment_is_reversed_and_its_reference_can_be_keyed_again(house):
    customer, first = borrower(house), {"customer": "C1", "marker": "M1"}
    issue(house, customer, "500")
    repay(house, customer, "M1", "100", reference="P-1")
    with refused("marker_from_payment"):
        agree(house, c.ReverseMarker, customer=customer, marker="M2")
    with refused("duplicate_reference"):
        repay(house, customer, "M2", reference="P-1")
    repay(house, customer, "M2")
    with refused("marker_paid"):
        agree(house, c.ReverseMarkerPayment, **first)
    agree(house, c.ReverseMarkerPayment, customer=customer, marker="M2")
    agree(house, c.ReverseMarkerPayment, **first)
    assert owed(house) == {"M1": "500.00"}
    with refused("marker_not_paid"):
        agree(house, c.ReverseMarkerPayment, **first)
    assert repay(house, customer, "M1", "10", reference="P-1")["replaced_by"] == "M3"


def test_a_marker_is_written_off_by_the_usual_correction_which_can_be_undone(house):
    customer, first = borrower(house), {"customer": "C1", "marker": "M1"}
    issue(house, customer, "500")
    with refused("above_marker"):
        agree(house, c.RequestWriteOff, **first, amount="501")
    part = agree(house, c.RequestWriteOff, **first, amount="100")
    rest = agree(house, c.RequestWriteOff, **first)
    assert (owed(house), balances(house)["house:write_offs"]) == ({}, "-500.00")
    agree(house, c.RequestUndo, correction=rest)
    assert owed(house) == {"M1": "400.00"}
    repay(house, customer, "M1")
    with refused("marker_paid"):
        agree(house, c.RequestUndo, correction=part)


def test_a_write_off_is_refused_if_the_marker_was_paid_while_it_waited(house):
    issue(house, borrower(house), "500")
    asked = house.supervisor.do(c.RequestWriteOff(customer="C1", marker="M1", **WHY))
    repay(house, "C1", "M1")
    with refused("marker_not_outstanding"):
        house.agreed(asked)


def test_an_account_with_a_marker_is_neither_closed_nor_erased(house):
    customer = borrower(house, deposit=None)
    issue(house, customer, "500")
    with refused("markers_outstanding"):
        house.cashier.do(c.CloseAccount(customer=customer))
    written_off = agree(house, c.RequestWriteOff, customer=customer, marker="M1")
    house.cashier.do(c.CloseAccount(customer=customer))
    agree(house, c.RequestUndo, correction=written_off)
    house.clock.advance(days=4000)
    with refused("markers_outstanding"):
        house.compliance.do(c.Erase(customer=customer))
    repay(house, customer, "M1")
    house.compliance.do(c.Erase(customer=customer))
    with refused("account_erased"):
        agree(house, c.ReverseMarkerPayment, customer=customer, marker="M1")


def test_cash_paid_on_a_marker_is_cash_in(house):
    issue(house, borrower(house, line="20000"), "15000")
    repay(house, "C1", "M1", "11000")
    [row] = house.casino.report("cash-log")
    assert (row["customer"], row["cash_in"], row["cash_out"]) == ("C1", "11000.00", "0.00")
    agree(house, c.ReverseMarkerPayment, customer="C1", marker="M1")
    assert [row["reversed_in"] for row in house.casino.report("cash-log")] == ["11000.00"]


@pytest.mark.parametrize(
    ("customers", "outcomes"),
    [(("C1", "C2"), ["M1", "M2"]), (("C1", "C1"), ["M1", "above_credit_line"])],
)
def test_two_processes_share_neither_a_number_nor_a_line(house, monkeypatch, customers, outcomes):
    borrower(house), borrower(house)
    both_decided, record, waited = Barrier(2, timeout=20), UnitOfWork.record, set()

    def wait_once(work, aggregate, event):
        record(work, aggregate, event)
        if event.topic == "marker.written" and work.command_id not in waited:
            waited.add(work.command_id)
            both_decided.wait()

    def borrow(casino, customer):
        try:
            cashier = casino.sign_in(house.tokens["cashier"])
            return cashier.do(c.IssueMarker(customer=customer, amount="600"))["marker"]
        except Refusal as refusal:
            return refusal.code

    monkeypatch.setattr(UnitOfWork, "record", wait_once)
    with house.reopen() as other, ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(borrow, (house.casino, other), customers)) == outcomes
