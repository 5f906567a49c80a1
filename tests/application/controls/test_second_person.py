"""Under the standard controls, some commands wait for a second person and a slip posts once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from croupier.application import BadInput, Denied, Refusal
from croupier.application import commands as c
from croupier.application.writing.unit_of_work import UnitOfWork
from croupier.domain.venue.controls import NAMES, Controls
from support.tamper import forge

WHY = {"reason": "Simulated reason"}


@pytest.fixture
def house(controlled):
    yield controlled
    assert controlled.casino.verify()["findings"] == []


def approve(session, reply):
    return session.do(c.Approve(correction=reply["correction"]))


def bank(house):
    return house.casino.bank("T1")["balance"]


def test_an_opening_balance_cannot_be_withdrawn_until_a_second_person_agrees(house):
    customer = house.customer(deposit=None)
    asked = house.cashier.do(c.BringForward(customer=customer, amount="900000", reference="old"))
    assert (asked["status"], asked["balance"]) == ("pending", "0.00")
    with pytest.raises(Refusal, match="insufficient_funds"):
        house.cashier.do(c.Withdraw(customer=customer, amount="1", tender="cash", reference="w"))

    file = house.casino.correction(asked["correction"])
    assert (file["action"], file["status"]) == ("account.bring-forward", "pending")
    assert {change["party"]: change["amount"] for change in file["changes"]} == {
        customer: "900000.00",
        "house:opening_balances": "-900000.00",
    }
    with pytest.raises(Denied):
        approve(house.cashier, asked)
    approve(house.supervisor, asked)
    assert house.casino.account(customer)["balance"] == "900000.00"
    with pytest.raises(Refusal, match="not_pending"):
        approve(house.compliance, asked)
    assert list(house.casino.report("voids")) == []


def test_a_large_opener_opens_the_table_only_once_it_is_approved(house):
    asked = house.supervisor.do(c.OpenTable(table="T1", opener="25000.01", rules={"tie_pays": 9}))
    assert house.casino.tables() == []
    shown = house.casino.correction(asked["correction"])["differences"]
    assert {"what": "Rule: tie pays", "before": "8", "after": "9"} in shown
    with pytest.raises(Refusal, match="own_request"):
        approve(house.supervisor, asked)
    approve(house.compliance, asked)
    assert (house.casino.table("T1")["rules"]["tie_pays"], bank(house)) == (9, "25000.01")


@pytest.mark.parametrize(("command", "after"), [(c.Fill, "150000.01"), (c.Credit, "49999.99")])
def test_a_fill_or_credit_waits_only_above_the_amount(house, command, after):
    house.open_table()
    assert "status" not in house.supervisor.do(command(table="T1", amount="25000", reference="a"))
    before = bank(house)
    asked = house.supervisor.do(command(table="T1", amount="25000.01", reference="b"))
    assert asked["bank"] == bank(house) == before
    approve(house.compliance, asked)
    assert bank(house) == after


def test_a_request_that_could_only_be_refused_is_refused_at_once(house):
    house.open_table()
    with pytest.raises(Refusal, match="bank_cannot_cover"):
        house.supervisor.do(c.Credit(table="T1", amount="5000000", reference="a"))
    assert house.casino.corrections(status="pending") == []


def test_a_rejected_request_moves_nothing_and_its_slip_is_free(house):
    house.open_table()
    fill = c.Fill(table="T1", amount="5000000", reference="F-1")
    house.compliance.do(c.Reject(correction=house.supervisor.do(fill)["correction"], **WHY))
    house.supervisor.do(c.Fill(table="T1", amount="5000", reference="F-1"))
    assert bank(house) == "105000.00"


def test_an_approval_is_refused_once_the_preview_or_the_requester_is_out_of_date(house):
    house.open_table()
    asked = house.supervisor.do(c.Fill(table="T1", amount="30000", reference="F-1"))
    house.supervisor.do(c.CloseTable(table="T1"))
    house.open_table(opener="1000.00")
    with pytest.raises(Refusal, match="preview_outdated"):
        approve(house.compliance, asked)
    house.administrator.do(c.RevokeRole(staff=house.supervisor.name, role="supervisor"))
    with pytest.raises(Refusal, match="requester_gone"):
        approve(house.compliance, asked)
    assert bank(house) == "1000.00"


def test_the_identity_of_a_held_account_changes_only_with_a_second_person(house):
    customer = house.customer(full_name="Simulated Ada")
    amend = {"customer": customer, "birth_date": "1970-01-01"}
    assert "status" not in house.cashier.do(c.AmendIdentity(**amend, full_name="Simulated Bea"))
    house.compliance.do(c.PlaceHold(customer=customer, **WHY))
    asked = house.cashier.do(c.AmendIdentity(**amend, full_name="Simulated Cy"))

    assert house.compliance.correction(asked["correction"])["differences"] == [
        {"what": "Full name", "before": "Simulated Bea", "after": "Simulated Cy"}
    ]
    assert house.auditor.correction(asked["correction"])["differences"] == []
    assert house.sql("SELECT 1 FROM notes WHERE content LIKE '%%Simulated Cy%%'") == []
    assert house.sql("SELECT 1 FROM records WHERE body LIKE '%%Simulated Cy%%'") == []
    assert house.casino.customers(customer)[0]["full_name"] == "Simulated Bea"
    approve(house.compliance, asked)
    assert house.casino.customers(customer)[0]["full_name"] == "Simulated Cy"


def test_tightening_takes_one_person_and_loosening_two(house):
    tighter = house.administrator.do(c.SetControls(controls={"approve_bank_above": "100"}))
    assert (tighter.get("status"), tighter["controls"]["approve_bank_above"]) == (None, "100.00")
    for looser in ({"minimum_age": 16}, {"approve_bank_above": None}, {"approve_loosening": False}):
        asked = house.administrator.do(c.SetControls(controls=looser))
        assert house.casino.venue()["controls"] == tighter["controls"] == asked["controls"]
        house.compliance.do(c.Reject(correction=asked["correction"], **WHY))

    asked = house.administrator.do(c.SetControls(preset="none"))
    with pytest.raises(Refusal, match="wrong_approver"):
        approve(house.supervisor, asked)
    approve(house.compliance, asked)
    assert len(house.casino.venue()["left_open"]) == len(NAMES)


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"preset": "lax"}, "unknown_preset"),
        ({"controls": {"minimum_height": 2}}, "unknown_control"),
        ({"controls": {"minimum_age": True}}, "bad_control: minimum_age"),
        ({"controls": {"approve_bank_above": "1.001"}}, "bad_control: approve_bank_above"),
    ],
)
def test_a_bad_control_is_named(house, given, code):
    with pytest.raises(BadInput, match=code):
        house.administrator.do(c.SetControls(**given))


def test_a_quarantine_takes_two_people(house):
    house.customer()
    event = forge(house, "account.deposited", "account:C1")
    asked = house.administrator.do(c.QuarantineRow(event=event, **WHY))
    assert house.compliance.correction(asked["correction"])["differences"][0]["before"] == "bad tag"
    assert not house.casino.verify()["ok"]
    approve(house.compliance, asked)


def test_a_slip_posts_once_for_its_kind_and_the_refusal_names_the_transfer(house):
    customer = house.customer(deposit=None)
    cash = {"customer": customer, "amount": "10", "tender": "cash"}
    first = house.cashier.do(c.Deposit(**cash, reference="a-1"))["transfer"]
    with pytest.raises(Refusal, match=f"duplicate_reference: deposit A1 .* {first}"):
        house.cashier.do(c.Deposit(**cash | {"tender": "wire"}, reference="A-1"))
    assert house.cashier.do(c.Withdraw(**cash, reference="a-1"))["balance"] == "0.00"


def test_a_slip_is_the_same_in_any_case_and_punctuation_but_numbers_stay_apart(house):
    cash = {"customer": house.customer(deposit=None), "amount": "10", "tender": "cash"}
    for different in ("F-1-23", "F-12-3", "F-123"):
        house.cashier.do(c.Deposit(**cash, reference=different))
    for again in ("f123", "F#123", "F-123.", "F1/23", "f.12--3"):
        with pytest.raises(Refusal, match="duplicate_reference"):
            house.cashier.do(c.Deposit(**cash, reference=again))
    assert house.casino.verify()["findings"] == []


def test_a_reversal_frees_its_slip_to_be_keyed_again(house):
    cash = {"customer": house.customer(deposit=None), "tender": "cash", "reference": "a-1"}
    wrong = house.cashier.do(c.Deposit(**cash, amount="1000"))["transfer"]
    approve(house.supervisor, house.cashier.do(c.RequestReversal(transfer=wrong, **WHY)))
    assert house.cashier.do(c.Deposit(**cash, amount="100"))["balance"] == "100.00"
    with pytest.raises(Refusal, match="duplicate_reference"):
        house.cashier.do(c.Deposit(**cash, amount="100"))


def test_two_processes_cannot_both_post_one_slip(house, monkeypatch):
    for table in ("T1", "T2"):
        house.open_table(table)
    both_decided, record = Barrier(2, timeout=20), UnitOfWork.record
    waited = set()

    def wait_once(work, aggregate, event):
        record(work, aggregate, event)
        if event.topic == "table.bank_filled" and work.command_id not in waited:
            waited.add(work.command_id)
            both_decided.wait()

    def fill(casino, table):
        try:
            session = casino.sign_in(house.tokens["supervisor"])
            return session.do(c.Fill(table=table, amount="100", reference="F-1"))["bank"]
        except Refusal as refusal:
            return refusal.code

    monkeypatch.setattr(UnitOfWork, "record", wait_once)
    with house.reopen() as other, ThreadPoolExecutor(2) as pool:
        outcomes = sorted(pool.map(fill, (house.casino, other), ("T1", "T2")))
    assert outcomes == ["100100.00", "duplicate_reference"]


def test_verify_judges_each_command_by_the_controls_of_its_time(controlled, monkeypatch):
    house, customer = controlled, controlled.customer(deposit=None)
    with monkeypatch.context() as patch:
        # A writer that has the keys, and ignores the controls.
        patch.setattr(UnitOfWork, "controls", Controls())
        house.cashier.do(c.BringForward(customer=customer, amount="5", reference="old"))
        house.open_table()
        house.administrator.do(c.SetControls(controls={"minimum_age": 1}))
    house.supervisor.do(c.Fill(table="T1", amount="5000000", reference="F-1"))

    findings = house.casino.verify()["findings"]
    assert {finding["code"] for finding in findings} == {"against_controls"}
    assert [finding["message"].split("(")[1].split(",")[0] for finding in findings] == [
        "account.balance_brought_forward",
        "account.balance_brought_forward",
        "table.bank_staked",
        "controls.set",
    ]


def test_an_opening_balance_that_was_reversed_can_be_entered_again_once(house):
    customer = house.customer(deposit=None)

    def bring_forward(amount):
        command = c.BringForward(customer=customer, amount=amount, reference="old")
        approve(house.supervisor, house.cashier.do(command))

    bring_forward("9000")
    house.cashier.do(c.Deposit(customer=customer, amount="1", tender="cash", reference="d"))
    approve(house.supervisor, house.cashier.do(c.RequestReversal(transfer="cage.C1.2", **WHY)))
    bring_forward("900")
    assert house.casino.account(customer)["balance"] == "901.00"
    with pytest.raises(Refusal, match="account_in_use"):
        bring_forward("900")
