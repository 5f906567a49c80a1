"""Carried balances and running totals change what a report reads, and never what it says."""

from datetime import timedelta
from importlib.resources import files

import pytest

from croupier.application import commands as c
from croupier.projections import follower
from support.house import House
from support.played_days import PlayedDays

TABLES = ("carried_balance_rows", "tenure_total_rows")


def stored(house):
    return [house.sql(f"SELECT * FROM {table} ORDER BY 1, 2, 3") for table in TABLES]


@pytest.fixture(scope="module")
def played(new_database, tmp_path_factory):
    """Three days and an idle one, followed a day at a time. A customer's bank stays overnight."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        played = PlayedDays(house)
        for day in range(3):
            played.play(1, end_days=True)
            house.context.follower.catch_up()
            if day == 0:
                played.idle()
        for customer in played.customers["T2"]:
            house.seat("T2", "20000.00", customer)
        while not house.casino.table("T2")["bank"]:
            played.play_coup("T2")
        played.idle()
        played.play_coup("T2")
        house.supervisor.do(c.Credit(table="T1", amount="70.00", reference=house.slip()))
        played.idle()
        house.context.follower.catch_up()
        yield played


def test_each_day_reads_the_same_from_carried_balances_as_from_every_transfer(played):
    house, one_day = played.house, timedelta(days=1)
    days = [played.days[0] - one_day, *played.days, played.days[-1] + one_day]
    asked = [("trial-balance", {}), ("trial-balance", {"table": "T2"})]
    for customer in (None, *played.customers["T2"]):
        asked += [("daily", {"customer": customer}), ("statement", {"customer": customer})]

    def reports():
        return [
            list(house.casino.report(name, day=day, **by)) for day in days for name, by in asked
        ]

    carried = reports()
    assert house.sql("SELECT * FROM carried_balances WHERE account LIKE 'bank:T2:%'")
    house.sql("DELETE FROM carried_balance_rows")
    summed = reports()
    house.casino.rebuild()

    assert carried == summed


def test_a_days_rotation_has_each_tenure_that_touches_it_with_the_sums_of_all_its_rows(played):
    house = played.house
    sums = ("coups", "opening", "added", "won", "lost", "levy", "withdrawn", "closing")
    for day in played.days:
        expected = house.sql(
            f"SELECT table_name, tenure, {', '.join(sums)} FROM tenures"
            " WHERE %s BETWEEN first_day AND coalesce(last_day, 'infinity') ORDER BY first_event",
            (day,),
        )
        rows = house.casino.report("rotation", day=day).raw()
        assert [(r["table"], r["tenure"], *(r[name] for name in sums)) for r in rows] == expected
        assert expected


def test_the_rows_are_the_same_however_the_log_is_read(played, monkeypatch):
    house, followed = played.house, stored(played.house)
    house.casino.rebuild()
    assert stored(house) == followed

    house.sql(f"TRUNCATE transfer_rows, {TABLES[0]}")
    house.sql("DELETE FROM tracking WHERE application_name = 'ledger'")
    monkeypatch.setattr(follower, "_BATCH", 37)
    house.context.follower.catch_up()
    assert stored(house) == followed


def test_the_migration_fills_them_as_the_follower_does(played):
    house, followed = played.house, stored(played.house)
    folder = files("croupier.infrastructure.postgres") / "migrations"
    [migration] = [one for one in folder.iterdir() if one.name.endswith("_carried_forward.sql")]
    house.sql(f"TRUNCATE {', '.join(TABLES)}")
    for statement in migration.read_text().split(";\n"):
        if "INSERT INTO" in statement:
            house.sql(statement)

    assert stored(house) == followed
    assert all(followed)


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE carried_balance_rows SET balance = balance + 1 WHERE event {within}",
        "DELETE FROM carried_balance_rows WHERE account = 'account:C1' AND event {within}",
        "UPDATE tenure_total_rows SET won = won + 1 WHERE event {within}",
    ],
)
def test_verifying_a_day_finds_an_altered_row_of_it(played, edit):
    house, day = played.house, played.days[2]
    assert house.casino.verify(day=day)["ok"]
    house.sql(edit.format(within=f"IN (SELECT event FROM records WHERE gaming_day = '{day}')"))

    findings = house.casino.verify(day=day)["findings"]
    house.casino.rebuild()

    assert {finding["code"] for finding in findings} == {"wrong_projection"}
