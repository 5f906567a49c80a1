"""Two Casino objects stand for two processes, each with a cache that the other makes stale."""

import itertools
from threading import Barrier

import pytest

from croupier.application import BadToken, Denied, Refusal
from croupier.application import commands as c
from support.house import House

_tables = (f"T{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


@pytest.fixture(scope="module")
def other(house):
    with house.reopen() as casino:
        yield casino


@pytest.fixture
def table(house):
    name = house.open_table(next(_tables))
    house.new_shoe(name)
    return name


@pytest.fixture
def race(house, other, monkeypatch):
    """Both processes decide before either stores. The winner's insert goes first."""

    def run(role, winner, loser, key=None):
        decided, futures = Barrier(2, timeout=20), []

        def hold(casino, wins):
            recorder = casino.context.store.recorder

            def insert(*arguments, **given):
                patch.delattr(recorder, "insert_events")
                decided.wait()
                if not wins:
                    futures[0].exception(20)
                return recorder.insert_events(*arguments, **given)

            patch.setattr(recorder, "insert_events", insert)

        with monkeypatch.context() as patch:
            hold(house.casino, wins=True)
            hold(other, wins=False)
            futures.append(getattr(house, role).submit(winner, key))
            futures.append(other.sign_in(house.tokens[role]).submit(loser, key))
            return [future.exception(20) or future.result() for future in futures]

    return run


def cage(kind, customer, amount):
    return kind(customer=customer, amount=amount, tender="cash", reference="r")


def bet(house, table, customer, amount="100.00"):
    return c.PlaceBet(coup=house.coup(table), customer=customer, spot="banker", amount=amount)


def test_two_withdrawals_of_one_balance_pay_once(house, race):
    customer = house.customer("100.00")
    won, lost = race("cashier", *[cage(c.Withdraw, customer, "100.00")] * 2)
    assert (won["balance"], lost.code) == ("0.00", "insufficient_funds")


def test_one_key_sent_to_two_processes_at_once_acts_once(house, race):
    customer = house.customer(deposit=None)
    won, lost = race("cashier", *[cage(c.Deposit, customer, "5.00")] * 2, key="once")
    assert won == lost
    assert house.casino.account(customer)["balance"] == "5.00"


def test_a_refusal_on_a_stale_balance_is_decided_again(house, other):
    customer = house.customer("1.00")
    other.sign_in(house.tokens["cashier"]).do(cage(c.Deposit, customer, "99.00"))
    assert house.cashier.do(cage(c.Withdraw, customer, "100.00"))["balance"] == "0.00"


def test_a_role_or_token_changed_elsewhere_counts_at_once(house, other):
    customer, cashier = house.customer(deposit=None), house.casino.sign_in(house.hire("cashier"))
    administrator = other.sign_in(house.tokens["administrator"])
    deposit = cage(c.Deposit, customer, "1.00")
    cashier.do(deposit)

    administrator.do(c.RevokeRole(staff=cashier.name, role="cashier"))
    with pytest.raises(Denied):
        cashier.do(deposit)
    administrator.do(c.GrantRole(staff=cashier.name, role="cashier"))
    assert cashier.do(deposit)["balance"] == "2.00"
    administrator.do(c.RevokeStaffToken(staff=cashier.name))
    with pytest.raises(BadToken):
        cashier.do(deposit)


def test_an_exclusion_elsewhere_counts_at_once_and_so_does_its_end(house, other, table):
    customer, compliance = house.customer(), other.sign_in(house.tokens["compliance"])
    compliance.do(c.Exclude(customer=customer, reason="Simulated request"))
    with pytest.raises(Refusal, match="customer_excluded"):
        house.dealer.do(c.Sit(table=table, customer=customer))
    compliance.do(c.Reinstate(customer=customer, reason="Simulated request"))
    assert house.dealer.do(c.Sit(table=table, customer=customer))["seat"]


def test_a_bet_that_loses_to_the_close_is_refused_recorded_and_not_debited(house, race, table):
    customer = house.seat(table)
    _, lost = race("dealer", c.CloseBets(coup=house.coup(table)), bet(house, table, customer))

    closed, refused = house.events(f"table:{table}")[-2:]
    assert (lost.code, house.stack(customer, table)) == ("betting_closed", "1000.00")
    assert (refused.event.topic, refused.event.code) == ("table.bet_refused", "betting_closed")
    assert refused.event.received < refused.time and closed.time <= refused.time


def test_a_bet_that_beats_the_close_is_in_play(house, race, table):
    customer = house.seat(table)
    won, closed = race("dealer", bet(house, table, customer), c.CloseBets(coup=house.coup(table)))
    assert won["stack"] == "900.00" and closed["version"] > won["version"]
    assert house.casino.table(table)["customers"][0]["stakes"] == {"banker": "100.00"}


def test_two_voids_of_one_coup_refund_once(house, race, table):
    customer = house.seat(table)
    house.dealer.do(bet(house, table, customer))
    won, lost = race("supervisor", *[c.VoidCoup(coup=house.coup(table), reason="Simulated")] * 2)
    assert (won["ended"]["status"], lost.code) == ("void", "wrong_coup")
    assert house.stack(customer, table) == "1000.00"


@pytest.mark.parametrize("field", ["patron_number", "document"])
def test_two_accounts_for_one_person_at_once_make_one(house, race, field):
    won, lost = race("cashier", *[c.OpenAccount(full_name="Simulated", **{field: field})] * 2)
    assert lost.code == "duplicate_customer" and won["customer"] in lost.message


def test_an_amendment_cannot_race_a_new_account_to_one_number(house, race):
    details = {"full_name": "Simulated", "patron_number": "raced"}
    amendment = c.AmendIdentity(customer=house.customer(deposit=None), **details)
    _, lost = race("cashier", amendment, c.OpenAccount(**details))
    assert lost.code == "duplicate_customer"


def test_a_rival_who_writes_at_every_chance_cannot_starve_a_command(house, other, monkeypatch):
    customer, rival = house.customer(deposit=None), other.sign_in(house.tokens["administrator"])
    cashier = house.casino.sign_in(house.hire("cashier"))
    cashier.do(cage(c.Deposit, customer, "1.00"))
    changes = itertools.cycle(
        [
            lambda: rival.do(c.IssueStaffToken(staff=cashier.name)),
            lambda: other.sign_in(house.tokens["cashier"]).do(cage(c.Deposit, customer, "1.00")),
        ]
    )
    recorder, turns = house.context.store.recorder, []
    lock = recorder.lock

    def write_first(connection):
        turns.append(next(changes)())
        lock(connection)

    other.sign_in(house.tokens["cashier"]).do(cage(c.Deposit, customer, "1.00"))
    monkeypatch.setattr(recorder, "lock", write_first)
    assert cashier.do(cage(c.Deposit, customer, "1.00"))["balance"] == "3.00"
    assert len(turns) == 1
