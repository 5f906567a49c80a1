"""A morning's audit on the command line."""

from datetime import UTC, datetime

import pytest

from support import audited
from support.cli import croupier
from support.house import House

DAY = "2020-03-14"


@pytest.mark.slow
def test_a_day_is_shown_amended_explained_prepared_and_signed(database_url, home):
    start = datetime(2020, 3, 14, 19, tzinfo=UTC)
    with House(database_url, home, start=start, controls="standard") as house:
        audited.play_worked_day(house)
        audited.count(house, "184000.00", day=DAY)
        house.tokens["signer"] = house.hire("auditor")
        house.clock.advance(days=1)
        house.casino.end_days()

        def run(role, *arguments, **options):
            return croupier(house.environment(role), *arguments, **options)

        listed = run(None, "day", "list", "--format", "jsonl").rows
        assert (listed[0]["day"], listed[0]["status"]) == (DAY, "ended")
        assert "Nothing is wrong" in run(None, "day", "check", DAY).out
        amendment = ("--day", DAY, "--closer", "185000", "--drop", "80000", "--reason", "Missed")
        assert "COUNT_T1.1 waits" in run("cashier", "count", "amend", "T1", *amendment).err
        run("supervisor", "correction", "approve", "COUNT_T1.1")
        run("auditor", "day", "start-signing", DAY)
        run("auditor", "day", "prepare", DAY)
        text = run(None, "day", "show", DAY).out
        for words in ("31.25", "100.00 short", "NOT EXPLAINED", "were 184000.00", "must sign it"):
            assert words in text
        assert "unexplained_exceptions" in run("signer", "day", "sign", DAY, expect=2).err
        exceptions = run(None, "day", "show", DAY, "--format", "json").json["exceptions"]
        ids = [one["id"] for one in exceptions if not one["explained"]]
        run("auditor", "day", "explain", DAY, *ids, "--note", "Looked into")
        assert run("signer", "day", "sign", DAY, "--format", "json").json["status"] == "signed"
        assert "valid date" in run(None, "day", "show", "yesterday", expect=2).err


def test_a_day_that_is_still_running_is_not_ended(database_url, home):
    with House(database_url, home, start=datetime.now(UTC)) as house:
        assert croupier(house.environment(), "day", "end", "--format", "json").json == {"ended": []}
