"""PostgreSQL takes the gate from a process that stops while holding it."""

import pytest

from croupier.application import commands as c
from croupier.application.writing.batch import Batch

IDLE_LIMIT = "SHOW idle_in_transaction_session_timeout"


@pytest.mark.parametrize(
    "command",
    [c.OpenAccount(full_name="Simulated"), c.AmendIdentity(customer="C1", full_name="Simulated")],
)
def test_a_transaction_that_stays_open_after_its_insert_has_an_idle_limit(
    house, monkeypatch, command
):
    house.customer()
    recorder, limits = house.context.store.recorder, []
    insert = recorder.insert_events

    def watch(events, *, connection, **given):
        positions = insert(events, connection=connection, **given)
        limits.extend(connection.execute(IDLE_LIMIT))
        return positions

    monkeypatch.setattr(recorder, "insert_events", watch)
    house.cashier.do(command)
    assert limits == [("30s",)]


def test_so_has_one_that_takes_the_gate_before_it_decides(house, monkeypatch):
    customer, limits, find = house.customer(), [], Batch.find_receipts
    with house.reopen() as other:
        other.sign_in(house.tokens["supervisor"]).do(c.PlaceHold(customer=customer, reason="A"))

    def watch(batch, connection, jobs):
        limits.extend(connection.execute(IDLE_LIMIT))
        find(batch, connection, jobs)

    monkeypatch.setattr(Batch, "find_receipts", watch)
    house.cashier.do(c.Deposit(customer=customer, amount="1", tender="cash", reference="r"))
    assert set(limits) == {("30s",)}
