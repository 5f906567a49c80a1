"""Commands that wait together share one transaction, and none suffers for its neighbours."""

import pytest

from croupier.application import DamagedLog, Refusal, Unavailable
from croupier.application import commands as c
from croupier.domain.refusal import PrivateRefusal
from support.house import House


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


def together(house, *commands, key=None):
    """Each command's balance, or its error, after one batch."""
    with house.casino.writer._changed:
        futures = [house.cashier.submit(command, key) for command in commands]
    return [future.exception(20) or future.result()["balance"] for future in futures]


def deposit(customer, amount, kind=c.Deposit):
    return kind(customer=customer, amount=amount, tender="cash", reference="r")


def failing_late(error):
    class FailsLate(c.Deposit):
        def decide(self, work):
            super().decide(work)
            work.keep("note", self.customer, "Never to be stored")
            raise error

    return FailsLate


def transactions(house, customer):
    counted = "SELECT count(DISTINCT xmin::text) FROM events WHERE originator_id = %s"
    return house.sql(f"{counted} AND originator_version > 1", (f"account:{customer}",))[0][0]


def test_waiting_commands_share_a_transaction_and_see_each_other(house):
    customer = house.customer(deposit=None)
    first, refused, last = together(
        house,
        deposit(customer, "10"),
        deposit(customer, "11", c.Withdraw),
        deposit(customer, "4", c.Withdraw),
    )
    assert (first, refused.code, last) == ("10.00", "insufficient_funds", "6.00")
    assert transactions(house, customer) == 1


@pytest.mark.parametrize(
    ("error", "receipts"),
    [(Refusal("late", "no"), 3), (PrivateRefusal("hidden", "no"), 2), (KeyError("Ah"), 2)],
)
def test_a_failure_after_recording_events_keeps_its_neighbours(house, caplog, error, receipts):
    customer = house.customer(deposit=None)
    head = house.context.store.recorder.head()
    first, failed, last = together(
        house,
        deposit(customer, "10"),
        deposit(customer, "500", failing_late(error)),
        deposit(customer, "1"),
    )

    assert (first, type(failed), last) == ("10.00", type(error), "11.00")
    assert house.casino.account(customer)["balance"] == "11.00"
    assert house.sql("SELECT count(*) FROM records WHERE event > %s", (head,)) == [(2 + receipts,)]
    assert house.sql("SELECT hash FROM texts WHERE kind = 'note'") == []
    assert "'Ah'" not in caplog.text


def test_one_key_twice_in_one_batch_acts_once(house):
    customer = house.customer(deposit=None)
    command = deposit(customer, "10")
    assert together(house, command, command, key="twice") == ["10.00", "10.00"]
    assert house.casino.account(customer)["balance"] == "10.00"


def test_nobody_is_answered_before_the_commit(house, monkeypatch):
    customer, recorder = house.customer(deposit=None), house.context.store.recorder
    insert, futures, answered = recorder.insert_events, [], []

    def watch(*arguments, **given):
        insert(*arguments, **given)
        answered.extend(future.done() for future in futures)

    monkeypatch.setattr(recorder, "insert_events", watch)
    with house.casino.writer._changed:
        futures += [house.cashier.submit(deposit(customer, "1", c.Withdraw))]
        futures += [house.cashier.submit(deposit(customer, "1"))]
    futures[1].result(20)
    assert answered == [False, False]


def test_a_batch_that_cannot_be_put_back_together_stores_nothing(house):
    customer, other = house.customer(), house.customer(deposit=None)
    house.sql("UPDATE events SET tag = '' WHERE originator_id = %s", (f"account:{customer}",))
    late = deposit(customer, "1", failing_late(Refusal("late", "no")))
    head = house.context.store.recorder.head()

    outcomes = together(house, deposit(customer, "1"), late)

    assert [type(outcome) for outcome in outcomes] == [DamagedLog, DamagedLog]
    assert house.context.store.recorder.head() == head
    damaged, sound = together(house, deposit(customer, "1"), deposit(other, "1"))
    assert (type(damaged), sound) == (DamagedLog, "1.00")


def test_closing_answers_those_who_wait_and_takes_no_more(house):
    customer = house.customer(deposit=None)
    with house.reopen() as casino:
        cashier = casino.sign_in(house.tokens["cashier"])
        futures = [cashier.submit(deposit(customer, "1")) for _ in range(20)]
    assert futures[-1].result(0)["balance"] == "20.00"
    with pytest.raises(Unavailable, match="shutting_down"):
        cashier.do(deposit(customer, "1"))
