"""A snapshot is only a cache: with it or without it, the state is the same."""

import pytest

from croupier.application import commands as c
from croupier.application.writing import cache
from croupier.domain.accounts.account import Account
from croupier.domain.events import AGGREGATE_KINDS
from support.house import House


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


@pytest.fixture
def customer(house):
    """An account of six events, holding 5.00."""
    customer = house.customer(deposit=None)
    for _ in range(5):
        house.cashier.do(c.Deposit(customer=customer, amount="1", tender="cash", reference="r"))
    return customer


def snapshot(house, customer, version):
    aggregates = house.context.aggregates
    aggregates.snapshots.put([aggregates.advance(Account(name=customer), version)])
    assert aggregates.start(Account, customer).version == version


@pytest.mark.parametrize("version", [4, 6])
def test_a_snapshot_gives_the_same_state_as_a_full_fold(house, customer, version):
    aggregates = house.context.aggregates
    snapshot(house, customer, version)

    loaded = aggregates.load(Account, customer)
    assert loaded == aggregates.advance(Account(name=customer))
    assert (loaded.version, loaded.balance) == (6, 500)


def test_the_past_can_be_loaded_behind_a_snapshot(house, customer):
    snapshot(house, customer, 6)
    third = house.events(f"account:{customer}")[2]
    assert house.context.aggregates.load(Account, customer, 3).balance == 200
    assert house.context.aggregates.load_as_of(Account, customer, third.time).balance == 200


@pytest.mark.parametrize(
    "change",
    [
        "state = convert_to(replace(convert_from(state, 'UTF8'), ':500', ':900'), 'UTF8')",
        "version = 5",
        "key_id = 7",
        "layout = 'another release'",
    ],
)
def test_an_altered_snapshot_is_ignored(house, customer, change):
    snapshot(house, customer, 6)
    house.sql(f"UPDATE snapshots SET {change} WHERE stream = %s", (f"account:{customer}",))
    assert house.context.aggregates.start(Account, customer).version == 0
    assert house.casino.account(customer)["balance"] == "5.00"


def test_a_snapshot_ahead_of_the_log_is_ignored(house, customer):
    snapshot(house, customer, 6)
    lost = "DELETE FROM events WHERE originator_id = %s AND originator_version = 6"
    house.sql(lost, (f"account:{customer}",))
    assert house.casino.account(customer)["balance"] == "4.00"


def test_every_kind_of_aggregate_comes_back_whole_from_its_snapshot(house):
    house.open_table("T1", preset="full", commission_percent="2.5", maximum="750.00")
    house.open_table("T2", shoe="physical", burn=False)
    for table in ("T1", "T2"):
        house.new_shoe(table)
        house.bet(house.seat(table), "banker", "100.00", table)
    house.dealer.do(c.Deal(coup="T1-1-1"))
    house.deal("T2", "9h 2c Kd 3s")

    aggregates = house.context.aggregates
    streams = house.sql("SELECT min(stream) FROM records GROUP BY split_part(stream, ':', 1)")
    for (stream,) in [*streams, ("table:T2",)]:
        kind, _, name = stream.partition(":")
        folded = aggregates.advance(AGGREGATE_KINDS[kind](name=name))
        aggregates.snapshots.put([folded])
        assert aggregates.start(AGGREGATE_KINDS[kind], name) == folded


def test_a_long_stream_loads_from_near_its_end(house, customer):
    deposit = c.Deposit(customer=customer, amount="1", tender="cash", reference="r")
    for future in [house.cashier.submit(deposit) for _ in range(2 * cache.SNAPSHOT_INTERVAL)]:
        future.result()
    house.cashier.do(deposit)

    start = house.context.aggregates.start(Account, customer).version
    assert house.casino.account(customer)["version"] - start <= cache.SNAPSHOT_INTERVAL
