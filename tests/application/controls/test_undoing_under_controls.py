"""Undoing with the standard controls: slips, banks, forfeitures, approvers and closed days."""

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.proof.day_packs.check import check_day_packs
from support.audited import DAY, NEXT

WHY = {"reason": "Simulated error"}


@pytest.fixture
def house(controlled):
    controlled.open_table(opener="1000", shoe="physical", burn=False)
    controlled.new_shoe()
    yield controlled
    assert controlled.casino.verify()["findings"] == []


def correct(house, request):
    asked = house.supervisor.do(request)
    house.agreed(asked)
    return asked["correction"]


def undo(house, correction):
    return correct(house, c.RequestUndo(correction=correction, **WHY))


def reverse(house, transfer):
    return correct(house, c.RequestReversal(transfer=transfer, **WHY))


def win(house, customer):
    house.bet(customer, "player", "100")
    return house.deal(cards="9s 2h Kd 3c")


def next_day(house):
    house.clock.advance(days=1)
    house.customer()


def test_a_slip_keyed_again_must_be_freed_before_its_reversal_is_undone(house):
    deposit = c.Deposit(customer=house.customer("1"), amount="50", tender="cash", reference="D-7")
    first = reverse(house, house.cashier.do(deposit)["transfer"])
    again = house.cashier.do(deposit)["transfer"]
    with pytest.raises(Refusal, match=f"duplicate_reference: .* {again}"):
        house.supervisor.do(c.RequestUndo(correction=first, **WHY))
    reverse(house, again)
    undo(house, first)

    assert house.casino.account("C1")["balance"] == "51.00"
    with pytest.raises(Refusal, match="duplicate_reference"):
        house.cashier.do(deposit)


@pytest.mark.parametrize(("command", "column"), [(c.Fill, "fills"), (c.Credit, "credits")])
def test_undoing_a_reversal_at_a_table_posts_its_slip_again(house, command, column):
    keyed = command(table="T1", amount="900", reference="F-1")
    transfer = house.supervisor.do(keyed)["transfer"]
    bank = house.casino.bank("T1")["balance"]
    reversal = reverse(house, transfer)
    undone = undo(house, reversal)

    assert house.casino.bank("T1")["balance"] == bank
    assert [row[column] for row in house.casino.report("tables")] == ["900.00"]
    with pytest.raises(Refusal, match="duplicate_reference"):
        house.supervisor.do(command(table="T1", amount="1", reference="F-1"))
    with pytest.raises(Refusal, match="already_reversed"):
        reverse(house, transfer)
    raised = {one["id"] for one in house.casino.day(DAY)["exceptions"]}
    assert {f"correction.{reversal}", f"correction.{undone}"} <= raised
    assert not any(name.startswith("repeated_slip") for name in raised)


def test_a_large_fill_is_restored_by_two_people_but_not_once_the_table_has_closed(house):
    house.agreed(house.supervisor.do(c.Fill(table="T1", amount="900000", reference="F-1")))

    def reverse_the_fill():
        return reverse(house, list(house.casino.report("ledger", kind="fill"))[-1]["transfer"])

    with pytest.raises(Refusal, match="cannot_undo"):
        undo(house, "T1.1")
    undo(house, reverse_the_fill())
    reversal = reverse_the_fill()
    house.agreed(house.supervisor.do(c.CloseTable(table="T1")))
    with pytest.raises(Refusal, match="bank_closed"):
        undo(house, reversal)


def test_an_undone_forfeiture_cancels_its_debt_and_can_be_forfeited_again(house):
    customer = house.seat(customer=house.customer("1000"))
    win(house, customer)
    next_day(house)
    house.compliance.do(c.Exclude(customer=customer, source="regulator", start=DAY, **WHY))
    forfeit = c.Forfeit(customer=customer, **WHY)
    asked = house.supervisor.do(forfeit)
    house.cashier.do(c.Withdraw(customer=customer, amount="1060", tender="cash", reference="out"))
    with pytest.raises(Refusal, match="preview_outdated"):
        house.agreed(asked)
    house.compliance.do(c.Approve(correction=asked["correction"], debt="60"))
    undo(house, asked["correction"])

    account = house.casino.account(customer)
    assert (account["balance"], account["debt"]) == ("40.00", "0.00")
    assert house.supervisor.do(forfeit)["amount"] == "100.00"


def test_whoever_supervised_a_coup_does_not_approve_an_undo_of_its_correction(house):
    voided = correct(house, c.RequestVoid(coup=win(house, house.seat()), **WHY))
    asked = house.compliance.do(c.RequestUndo(correction=voided, **WHY))
    with pytest.raises(Refusal, match="own_coup"):
        house.supervisor.do(c.Approve(correction=asked["correction"]))


@pytest.mark.slow
def test_an_undo_on_a_later_day_passes_by_day_and_in_that_days_pack(house, tmp_path):
    customer = house.seat()
    win(house, customer), win(house, customer)
    house.supervisor.do(c.RetireShoe(table="T1", **WHY))
    fill = house.supervisor.do(c.Fill(table="T1", amount="900", reference="F-1"))["transfer"]
    done = [
        correct(house, c.RequestVoid(coup="T1-1-2", **WHY)),
        correct(house, c.RequestUnwinding(shoe="T1-1", **WHY)),
        correct(house, c.RequestAdjustment(customer=customer, amount="5", **WHY)),
        reverse(house, fill),
    ]
    next_day(house)
    for correction in reversed(done):
        undo(house, correction)
    next_day(house)

    house.casino.end_days()
    house.casino.checkpoint()
    for day in (DAY, NEXT):
        assert house.casino.verify(day=day)["findings"] == []
        with (tmp_path / "day.zip").open("wb") as out:
            house.auditor.day_pack(day, out)
        checked = check_day_packs([tmp_path / "day.zip"], house.casino.public_key())
        assert checked["findings"] == []
