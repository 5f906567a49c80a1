"""However the log is read, the projections come to the same rows."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from eventsourcing.persistence import IntegrityError

from croupier.application import DamagedLog
from croupier.application import commands as c
from croupier.projections import follower
from croupier.projections.catalogue import TABLES
from support.house import House


def rows(house):
    return {
        table.view: house.sql(f"SELECT t::text FROM {table.view} AS t ORDER BY {table.order}")
        for table in TABLES
    }


@pytest.fixture(scope="module")
def played(new_database, tmp_path_factory):
    """A table that was followed while it was played, and the rows that gave."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table()
        house.new_shoe()
        customers = [house.seat(), house.seat()]
        for _ in range(4):
            for customer, spot in zip(customers, ("banker", "player"), strict=True):
                house.bet(customer, spot, "35.00")
                house.context.follower.catch_up()
            house.deal()
        house.bet(customers[0], "tie", "10.00")
        house.supervisor.do(c.VoidCoup(coup=house.coup(), reason="Simulated misdeal"))
        house.supervisor.do(c.CloseTable(table="T1"))
        house.context.follower.catch_up()
        yield house, rows(house)


def empty(house, tables=TABLES, projection="%"):
    house.sql(f"TRUNCATE {', '.join(table.name for table in tables)}")
    house.sql("DELETE FROM tracking WHERE application_name LIKE %s", (projection,))


@pytest.mark.parametrize("batch", [3, 4000])
def test_a_rebuild_gives_the_same_rows_as_following_in_small_steps(played, monkeypatch, batch):
    house, followed = played
    monkeypatch.setattr(follower, "_BATCH", batch)
    assert house.casino.rebuild() == house.context.store.recorder.head()
    assert rows(house) == followed
    assert all(followed[view] for view in ("transfers", "coup_endings", "wagers", "shoe_starts"))


@pytest.mark.parametrize("batch", [3, 4000])
def test_a_rebuild_whose_rows_are_refused_fails_and_changes_nothing(played, monkeypatch, batch):
    house, followed = played
    monkeypatch.setattr(follower, "_BATCH", batch)
    house.sql("ALTER TABLE transfer_rows ADD CONSTRAINT odd CHECK (kind <> 'deposit') NOT VALID")
    try:
        with pytest.raises(IntegrityError, match="odd"):
            house.casino.rebuild()
    finally:
        house.sql("ALTER TABLE transfer_rows DROP CONSTRAINT odd")
    assert rows(house) == followed
    assert not house.context.follower.reach().is_behind


def test_each_balance_is_the_accounts_credits_less_its_debits(played):
    house, _ = played
    house.context.follower.catch_up()
    wrong = house.sql(
        "SELECT * FROM (SELECT balance, sum(credit - debit) OVER"
        " (PARTITION BY account ORDER BY event, side) AS summed FROM ledger) AS t"
        " WHERE balance <> summed"
    )
    assert wrong == []
    [(held,)] = house.sql("SELECT sum(credit - debit) FROM ledger WHERE account = 'account:C1'")
    assert house.context.money.plain(int(held)) == house.casino.account("C1")["balance"]


def test_rows_commit_with_their_position_or_not_at_all(played, monkeypatch):
    house, followed = played
    empty(house)
    advance = follower._Positions.advance

    def die_halfway(self, connection, name, position):
        if position > 80:
            raise KeyboardInterrupt
        advance(self, connection, name, position)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(follower, "_BATCH", 30)
        patch.setattr(follower._Positions, "advance", die_halfway)
        house.context.follower.catch_up()

    assert house.context.follower.reach().position == 60
    house.context.follower.catch_up()
    assert rows(house) == followed


def test_two_followers_at_once_apply_each_event_once(played, monkeypatch):
    house, followed = played
    empty(house)
    monkeypatch.setattr(follower, "_BATCH", 15)
    start = Barrier(2, timeout=20)

    def follow(casino):
        start.wait()
        return casino.context.follower.catch_up().is_behind

    with house.reopen() as other, ThreadPoolExecutor(2) as pool:
        assert list(pool.map(follow, (house.casino, other))) == [False, False]
    assert rows(house) == followed


def test_a_new_projection_catches_up_without_repeating_the_others(played):
    house, followed = played
    house.context.follower.catch_up()
    empty(house, [table for table in TABLES if table.view == "transfers"], "ledger")
    house.context.follower.catch_up()
    assert rows(house) == followed


def test_a_transfer_removed_before_it_was_read_stops_the_follower(house):
    customer = house.customer()
    before = house.context.follower.catch_up().position
    for _ in range(2):
        house.cashier.do(c.Withdraw(customer=customer, amount="1", tender="cash", reference="r"))
    house.sql("DELETE FROM events WHERE originator_id = 'account:C1' AND originator_version = 3")

    with pytest.raises(DamagedLog, match="version 3 of account:C1 is missing"):
        house.context.follower.catch_up()
    assert house.context.follower.reach().position == before


def test_a_head_that_a_failover_has_lost_makes_the_follower_skip_nothing(house, monkeypatch):
    house.open_table()
    recorder = house.context.store.recorder
    lost_head = recorder.head() + 5
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "head", lambda: lost_head)
        house.context.follower.catch_up()
    house.seat()
    house.context.follower.catch_up()
    assert house.casino.verify()["findings"] == []
