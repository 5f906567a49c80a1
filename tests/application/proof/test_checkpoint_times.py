"""A checkpoint's unsigned time must fit the events and checkpoints before it."""

import pytest

from croupier.application import Casino


def backdate(casino, by):
    with casino.context.database.connect() as connection:
        connection.execute("SET session_replication_role = replica")
        connection.execute(
            "UPDATE seal_checkpoints SET time = time - %s::interval"
            " WHERE size = (SELECT max(size) FROM seal_checkpoints)",
            (by,),
        )


def codes(casino, listing="findings"):
    return [finding["code"] for finding in casino.verify()[listing]]


@pytest.fixture
def real(database_url, home):
    casino, _ = Casino.create(
        "test", currency="EUR", time_zone="UTC", home=home, database_url=database_url
    )
    with casino:
        casino.checkpoint()
        yield casino


def test_a_checkpoint_is_not_dated_before_an_event_that_it_covers(real):
    backdate(real, "4 minutes")
    assert codes(real) == []
    backdate(real, "2 minutes")
    assert codes(real) == ["checkpoint_time"]


def test_an_event_from_before_clocks_were_compared_is_only_noted(real):
    backdate(real, "1 hour")
    real.context.database.rows(b"UPDATE migrations SET applied = now() RETURNING 1")
    assert (codes(real), codes(real, "notes")) == ([], ["checkpoint_time"])


def test_a_simulations_checkpoints_are_held_only_against_each_other(house):
    house.clock.set("2090-01-01T12:00:00Z")
    for _ in range(2):
        house.customer()
        house.casino.checkpoint()
    assert codes(house.casino) == []
    backdate(house.casino, "1 hour")
    assert codes(house.casino) == ["checkpoint_time"]
