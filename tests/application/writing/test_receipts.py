"""A command sent again acts once, and gets the answer it got before."""

import itertools
from datetime import UTC, datetime, timedelta

import pytest

from croupier.application import BadInput, BadToken, Denied, Overloaded, Refusal
from croupier.application import commands as c
from croupier.application.auth import tokens
from support.house import House

_keys = (f"key-{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


def events(house):
    return house.sql("SELECT count(*) FROM events WHERE topic <> 'access.recorded'")[0][0]


def transfers(house):
    house.context.follower.catch_up()
    return house.sql("SELECT count(*) FROM transfers")[0][0]


def deposit(customer, amount="5.00"):
    return c.Deposit(customer=customer, amount=amount, tender="cash", reference="r")


@pytest.mark.slow
def test_every_money_command_sent_twice_moves_money_once(house):
    customer, others = house.customer(deposit=None), [house.customer(), house.customer()]
    cage = {"customer": customer, "tender": "cash", "reference": "r"}
    seat = {"table": "T1", "customer": customer}

    def twice(role, command):
        key, before = next(_keys), transfers(house)
        first = getattr(house, role).do(command, key)
        stored = events(house)
        assert transfers(house) > before, command.name
        assert getattr(house, role).do(command, key) == first
        assert restarted.sign_in(house.tokens[role]).do(command, key) == first
        assert events(house) == stored, command.name

    def bet(spot):
        return c.PlaceBet(coup=house.coup(), customer=customer, spot=spot, amount="10.00")

    with house.reopen() as restarted:
        twice("cashier", c.BringForward(customer=customer, amount="500.00", reference="r"))
        twice("cashier", c.Deposit(**cage, amount="2556.72"))
        twice("cashier", c.Withdraw(**cage, amount="56.72"))
        twice("supervisor", c.OpenTable(table="T1", opener="100000.00"))
        twice("supervisor", c.Fill(table="T1", amount="10.00", reference="r"))
        twice("supervisor", c.Credit(table="T1", amount="10.00", reference="r"))
        house.supervisor.do(c.Assign(table="T1", post="dealer", staff=house.dealer.name))
        house.new_shoe()
        house.dealer.do(c.Sit(**seat))
        twice("dealer", c.BuyIn(**seat, amount="500.00"))
        twice("dealer", bet("banker"))
        twice("dealer", c.TakeBack(coup=house.coup(), customer=customer, spot="banker"))
        twice("dealer", bet("banker"))
        twice("dealer", c.Deal(coup=house.coup()))
        twice("dealer", bet("player"))
        house.dealer.do(c.Deal(coup=house.coup(), settle=False))
        twice("dealer", c.Settle(coup=house.coup()))
        twice("dealer", bet("tie"))
        twice("supervisor", c.VoidCoup(coup=house.coup(), reason="Simulated misdeal"))
        twice("dealer", c.CashOut(**seat, amount="20.00"))
        for other in others:
            house.seat(customer=other)
        twice("dealer", c.Stand(table="T1", customer=others[0]))
        twice("supervisor", c.Exclude(customer=others[1], reason="Simulated request"))
        twice("dealer", bet("tie"))
        twice("supervisor", c.Suspend(table="T1", reason="Simulated alarm"))
        twice("supervisor", c.CloseTable(table="T1"))


def test_a_refusal_repeats_even_once_the_command_would_succeed(house):
    customer, key = house.customer(deposit=None), next(_keys)
    withdrawal = c.Withdraw(customer=customer, amount="5.00", tender="cash", reference="r")
    with pytest.raises(Refusal, match="insufficient_funds") as first:
        house.cashier.do(withdrawal, key)
    house.cashier.do(deposit(customer))

    with pytest.raises(Refusal) as second:
        house.cashier.do(withdrawal, key)
    assert str(second.value) == str(first.value)
    assert house.cashier.do(withdrawal)["balance"] == "0.00"


def test_a_key_serves_one_request_of_one_actor(house):
    customer, key = house.customer(deposit=None), next(_keys)
    house.cashier.do(deposit(customer), key)
    same_fields = c.Withdraw(**deposit(customer).model_dump())
    for other in (deposit(customer, "6.00"), same_fields):
        with pytest.raises(BadInput, match="key_reused"):
            house.cashier.do(other, key)

    colleague = house.casino.sign_in(house.hire("cashier"))
    assert colleague.do(deposit(customer), key)["balance"] == "10.00"


def test_bad_syntax_leaves_no_receipt(house):
    customer, key = house.customer(deposit=None), next(_keys)
    before = events(house)
    with pytest.raises(BadInput):
        house.cashier.do(deposit(customer, "5.001"), key)
    for bad_key in ("", "x" * 256, "a\nb"):
        with pytest.raises(BadInput, match="bad_key"):
            house.cashier.do(deposit(customer), bad_key)

    assert events(house) == before
    assert house.cashier.do(deposit(customer), key)["balance"] == "5.00"


def test_a_bad_token_or_a_missing_role_leaves_no_receipt_and_reads_none(house, monkeypatch):
    customer, key = house.customer(deposit=None), next(_keys)
    house.cashier.do(deposit(customer), key)
    before = events(house)
    with pytest.raises(Denied):
        house.dealer.do(deposit(customer), key)
    with pytest.raises(BadToken):
        house.casino.sign_in(house.tokens["cashier"][:-4] + "AAAA")

    monkeypatch.setattr(tokens, "wall_clock", lambda: datetime.now(UTC) + timedelta(days=366))
    for sent in (key, next(_keys)):
        with pytest.raises(BadToken):
            house.cashier.do(deposit(customer), sent)
    assert events(house) == before


def test_overload_leaves_no_receipt(house, monkeypatch):
    customer, key, writer = house.customer(deposit=None), next(_keys), house.casino.writer
    monkeypatch.setattr(writer, "max_waiting", 1)
    with writer._changed:
        waiting = house.cashier.submit(deposit(customer))
        with pytest.raises(Overloaded):
            house.cashier.submit(deposit(customer, "1.00"), key)

    assert waiting.result()["balance"] == "5.00"
    assert house.cashier.do(deposit(customer, "2.00"), key)["balance"] == "7.00"


@pytest.mark.parametrize("committed", [True, False])
def test_a_connection_dropped_around_the_commit_opens_one_account(house, monkeypatch, committed):
    writer, opened = house.casino.writer, []
    attempt = writer._attempt

    def drop_first(connection, jobs, **how):
        if opened:
            return attempt(connection, jobs, **how)
        opened.append(jobs)
        transaction = connection.transaction
        monkeypatch.setattr(connection, "transaction", lambda: Dropped(connection, transaction()))
        return attempt(connection, jobs, **how)

    class Dropped:
        def __init__(self, connection, transaction):
            self.pid, self.connection = connection.info.backend_pid, connection
            self.transaction = transaction

        def __enter__(self):
            self.transaction.__enter__()

        def __exit__(self, *exception):
            if committed:
                self.transaction.__exit__(*exception)
            house.sql("SELECT pg_terminate_backend(%s, 5000)", (self.pid,))
            if committed:
                self.connection.execute("SELECT 1")
            self.transaction.__exit__(*exception)

    monkeypatch.setattr(writer, "_attempt", drop_first)
    number = next(_keys)
    customer = house.customer(deposit=None, patron_number=number)

    assert [found for found, _ in house.context.texts.search(number)] == [customer]
    assert len(house.events(f"account:{customer}")) == 1


def test_the_request_hash_omits_defaults_so_a_later_release_knows_an_old_request(house):
    class LaterDeposit(c.Deposit):
        window: int = 1

    customer, key = house.customer(deposit=None), next(_keys)
    first = house.cashier.do(deposit(customer), key)
    fields = deposit(customer).model_dump()

    assert house.cashier.do(LaterDeposit(**fields), key) == first
    assert house.cashier.do(LaterDeposit(**fields, window=1), key) == first
    with pytest.raises(BadInput, match="key_reused"):
        house.cashier.do(LaterDeposit(**fields, window=2), key)
