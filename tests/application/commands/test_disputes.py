"""A dispute from the complaint to the letter."""

from io import BytesIO

import pytest
from pypdf import PdfReader

from croupier.application import BadInput, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.writing.unit_of_work import UnitOfWork
from croupier.domain.corrections.dispute import Dispute
from croupier.domain.venue.controls import Controls, loosened
from croupier.interfaces.exports.disputes import export_dispute, export_notices
from support.disputes import WHY, approve, misread_coup
from support.house import House

NOTE = {"note": "Simulated note"}


def decide(dispute="D1", **fields):
    return c.DecideDispute(dispute=dispute, outcome="upheld", **NOTE | fields)


def text_of(file):
    pages = PdfReader(BytesIO(file.content)).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def test_a_dispute_opens_with_no_coup_and_is_tied_and_untied_later(house):
    customer, other = misread_coup(house)
    house.deal(cards="9s 2d Kh 3c")
    do, casino = house.supervisor.do, house.casino
    assert do(c.OpenDispute(table="T1", claimed="195", **NOTE))["coup"] == ""
    with pytest.raises(Refusal, match="no coup yet"):
        do(c.RequestVoid(coup="T1-1-1", dispute="D1", **WHY))

    warned = do(c.TieDispute(dispute="D1", coup="T1-1-2", customer=other))
    assert warned["warnings"] == [f"{other} had no part in T1-1-2"]
    do(c.TieDispute(dispute="D1", coup="T1-1-1"))
    assert casino.dispute("D1")["coups"] == ["T1-1-2", "T1-1-1"]
    for wrong, code in (
        (c.TieDispute(dispute="D1", coup="T1-1-1"), "already_tied"),
        (c.TieDispute(dispute="D1", customer=customer), "already_tied"),
        (c.TieDispute(dispute="D1", coup="T1-9-9"), "unknown_coup"),
        (c.UntieDispute(dispute="D1", customer=customer), "not_tied"),
        (c.UntieDispute(dispute="D1"), "bad_request"),
    ):
        with pytest.raises((Refusal, BadInput), match=code):
            do(wrong)
    do(c.UntieDispute(dispute="D1", coup="T1-1-2", customer=other))
    assert "warnings" not in do(c.TieDispute(dispute="D1", customer=customer))

    [found] = casino.disputes(coup="T1-1-1", customer=customer)
    assert (found["coup"], found["table"], found["claimed"]) == ("T1-1-1", "T1", "195.00")
    assert casino.disputes(coup="T1-1-2") == casino.disputes(customer=other) == []
    assert casino.verify()["findings"] == []


def test_a_time_with_no_date_is_the_last_one_past(house):
    now = house.casino.context.calendar.local(house.clock())
    house.clock.set(now.replace(year=2027, month=1, day=10, hour=0, minute=30).isoformat())
    house.supervisor.do(c.OpenDispute(at="11:40 pm", **NOTE))
    assert house.casino.dispute("D1")["at"].startswith("2027-01-09T23:40")
    with pytest.raises(BadInput, match="has not come yet"):
        house.supervisor.do(c.OpenDispute(at="2027-01-10 23:40", **NOTE))


def test_the_deadline_and_the_threshold_are_those_of_the_opening(controlled):
    house, do = controlled, controlled.supervisor.do
    do(c.OpenDispute(claimed="499.99", **NOTE))
    assert "regulator" in do(c.OpenDispute(claimed="500", **NOTE))["warnings"][0]
    tighter = {"dispute_reply_days": 1, "report_disputes_from": "1"}
    house.administrator.do(c.SetControls(controls=tighter))
    house.clock.advance(days=14)
    assert house.casino.disputes(overdue=True) == []
    house.clock.advance(days=1)
    do(decide("D1"))
    assert [one["dispute"] for one in house.casino.disputes(overdue=True)] == ["D2"]

    with pytest.raises(Refusal, match="regulator_not_told"):
        do(decide("D2"))
    do(c.RecordRegulatorTold(dispute="D2", **NOTE))
    do(decide("D2"))
    assert house.casino.dispute("D2")["regulator_told"]
    assert house.casino.verify()["findings"] == []


@pytest.mark.parametrize("name", ["dispute_reply_days", "report_disputes_from"])
def test_a_later_deadline_or_a_higher_threshold_is_a_loosening(name):
    low, high, off = Controls(**{name: 14}), Controls(**{name: 15}), Controls()
    assert loosened(low, high) == loosened(low, off) == [name]
    assert loosened(high, low) == loosened(off, low) == []


def test_verify_finds_a_writer_that_ignored_the_controls_of_disputes(controlled, monkeypatch):
    do = controlled.supervisor.do
    do(c.OpenDispute(claimed="500", **NOTE))
    with monkeypatch.context() as patch:
        patch.setattr(Dispute, "awaits_report", False)
        patch.setattr(UnitOfWork, "controls", Controls())
        do(decide())
        do(c.OpenDispute(**NOTE))
    untold, deadline, threshold = (f["message"] for f in controlled.casino.verify()["findings"])
    assert "had to be told" in untold
    assert "deadline" in deadline
    assert "threshold" in threshold


def test_erasure_waits_for_a_dispute_tied_later_and_reaches_its_earlier_notes(database_url, home):
    with House(database_url, home, retention_years=1) as house:
        wrong, right = house.customer(deposit=None), house.customer(deposit=None)
        do = house.supervisor.do
        do(c.OpenDispute(customer=wrong, note="Under the wrong customer"))
        do(c.UntieDispute(dispute="D1", customer=wrong))
        do(c.AddNote(dispute="D1", note="Under nobody"))
        do(c.TieDispute(dispute="D1", customer=right))
        for customer in (wrong, right):
            house.cashier.do(c.CloseAccount(customer=customer))
        house.clock.advance(days=367)

        house.compliance.do(c.Erase(customer=wrong))
        assert house.casino.dispute("D1")["note"] == "Under the wrong customer"
        with pytest.raises(Refusal, match="dispute_open"):
            house.compliance.do(c.Erase(customer=right))
        do(decide(explanation="For the customer"))
        house.compliance.do(c.Erase(customer=right))

        assert house.sql("SELECT content FROM texts WHERE kind = 'note'") == []
        assert house.casino.dispute("D1")["explanation"] == "(erased)"
        assert house.casino.verify()["findings"] == []


def put_right(house):
    customer, other = misread_coup(house)
    do = house.supervisor.do
    do(c.OpenDispute(coup="T1-1-1", customer=customer, claimed="195", note="Secret complaint"))
    fields = {"coup": "T1-1-1", "position": house.casino.replay("T1-1-1")["cards"][0]["position"]}
    approve(house, c.RequestResettlement(**fields, card="2s", dispute="D1", reason="Secret reason"))
    approve(house, c.RequestAdjustment(customer=other, amount="7.77", dispute="D1", **WHY))
    words = f"{other} and {house.dealer.name} agree with {customer}."
    do(decide(note="Secret grounds", explanation=words))
    return customer, other


def test_the_statement_gives_claimed_owed_paid_and_the_money_before_and_after(house):
    put_right(house)
    statement = house.casino.dispute_statement("D1")
    assert statement["money"] == {"owed": "95.00", "paid": "-100.00", "difference": "195.00"}
    assert statement["claimed"] == statement["corrected"] == "195.00"
    [coup], [notice] = statement["played"], statement["notices"]
    assert (coup["results"], coup["same_result"]) == ({"player": "lose"}, True)
    assert (notice["balance_before"], notice["balance_after"]) == ("9000.00", "9195.00")
    text = " ".join(text_of(export_dispute(house.casino, "D1")))
    for part in ("Owed +95.00", "Paid -100.00", "natural", "Secret reason", "Secret grounds"):
        assert part in text


def test_the_customers_copy_names_nobody_else_and_has_no_internal_note(house):
    customer, other = put_right(house)
    text = " ".join(text_of(export_dispute(house.supervisor, "D1", for_customer=True)))
    assert f"another customer and a member of staff agree with {customer}" in text
    assert "Difference +195.00" in text
    staff = [value for one in house.casino.staff() for value in (one["staff"], one["full_name"])]
    data = str(house.casino.dispute_statement("D1", for_customer=True))
    for hidden in (other, "Secret", "7.77", "333.00", *staff):
        assert hidden not in text + data


def test_the_statement_follows_an_undo(house):
    customer, _ = misread_coup(house)
    house.supervisor.do(c.OpenDispute(coup="T1-1-1", customer=customer, **NOTE))
    approve(house, c.RequestVoid(coup="T1-1-1", dispute="D1", **WHY))
    assert house.casino.dispute_statement("D1")["played"][0]["status"] == "void"
    approve(house, c.RequestUndo(correction="T1-1-1.1", **WHY))

    statement = house.casino.dispute_statement("D1")
    assert statement["money"]["difference"] == statement["corrected"] == "0.00"
    assert [notice["change"] for notice in statement["notices"]] == ["100.00", "-100.00"]
    assert statement["played"][0]["results"] == {"player": "win"}
    approve(house, c.RequestAdjustment(customer=customer, amount="5", dispute="D1", **WHY))
    assert house.casino.dispute_statement("D1")["corrected"] == "5.00"
    approve(house, c.RequestUndo(correction=f"{customer}.1", **WHY))
    assert house.casino.dispute_statement("D1")["corrected"] == "0.00"


def test_each_customer_whose_money_moved_gets_a_notice_with_any_debt(house):
    customer, other = misread_coup(house)
    house.cashier.do(
        c.Withdraw(customer=other, amount="8900", tender="cash", reference=house.slip())
    )
    asked = house.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))["correction"]
    with pytest.raises(NotFound, match="no_notice"):
        export_notices(house.casino, asked)
    house.compliance.do(c.Approve(correction=asked))
    approve(house, c.RequestWriteOff(customer=other, amount="33", **WHY))

    first, second = text_of(export_notices(house.casino, asked))
    assert f"({customer})" in first
    assert "+100.00" in first
    assert other not in first
    assert "Debt 0.00 before, 233.00 after" in second
    void, write_off = house.casino.customer_file(other)["notices"]
    assert (void["correction"], void["balance_after"]) == (asked, "0.00")
    assert (write_off["debt_before"], write_off["debt_after"]) == ("233.00", "200.00")
    assert house.as_customer(other).customer_file(other)["notices"] is None
