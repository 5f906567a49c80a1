"""Gaming days end in order and once, and only when they are told to."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from hashlib import sha256
from threading import Barrier

import pytest

from croupier.application import DamagedLog, Denied, NotFound
from croupier.application import commands as c
from croupier.application.commands.day_ends import RecordClosing
from croupier.application.days import ending
from support.cli import croupier
from support.tamper import forge, rewrite


def closings(house):
    with ending.closings_of(house.context) as found:
        return [closing.ended for closing in found.between()]


def codes(result):
    return {finding["code"] for finding in result["findings"]}


@pytest.fixture
def house(house):
    """Play on 14 and 16 March, and a clock at the 18th."""
    house.open_table()
    house.new_shoe()
    house.seat()
    for days in (2, 2):
        house.bet("C1", "banker", "20.00")
        house.deal()
        house.clock.advance(days=days)
    return house


def test_every_past_day_ends_once_and_so_does_a_quiet_one(house):
    house.casino.end_days()
    head = house.sql("SELECT max(event) FROM records")
    house.casino.end_days()

    ended = closings(house)
    counts = dict(house.sql("SELECT gaming_day, count(*) FROM records GROUP BY 1"))
    assert [(one.day.day, one.leaves) for one in ended] == [
        (day, counts.get(date(2026, 3, day), 0)) for day in (14, 15, 16, 17)
    ]
    assert [one.previous for one in ended] == [None, *(one.digest for one in ended[:-1])]
    assert [one.first_leaf for one in ended] == [0, *(one.size for one in ended[:-1])]
    assert house.sql("SELECT max(event) FROM records") == head
    assert house.sql("SELECT DISTINCT gaming_day FROM records WHERE name = 'day.ended'") == [
        (date(2026, 3, 18),)
    ]
    assert house.casino.verify()["findings"] == []


def test_opening_reading_and_checking_end_no_day(house):
    with house.reopen() as casino:
        list(casino.report("daily"))
        casino.rebuild()
        assert casino.verify(day="2026-03-16")["ok"]
    assert closings(house) == []


def test_nobody_but_croupier_records_a_closing(house):
    house.casino.end_days()
    with pytest.raises(Denied):
        house.administrator.do(RecordClosing(closing=closings(house)[-1]))


def test_two_processes_that_end_days_together_record_each_once(house, monkeypatch):
    both, close = Barrier(2), ending._close

    def close_together(context, day, before, *others):
        ended = close(context, day, before, *others)
        if before is None:
            both.wait(30)
        return ended

    monkeypatch.setattr(ending, "_close", close_together)
    with house.reopen() as other, ThreadPoolExecutor() as pool:
        list(pool.map(lambda casino: casino.end_days(), (house.casino, other)))

    assert [one.day.day for one in closings(house)] == [14, 15, 16, 17]
    assert house.casino.verify()["findings"] == []


def test_an_ended_day_takes_no_more_events_though_the_clock_goes_back(house):
    house.casino.end_days()
    house.clock.advance(days=-1)
    house.customer()
    assert house.events("account:C2")[0].day == date(2026, 3, 18)


def test_the_closing_state_holds_the_ledger_and_proves_itself(house):
    house.casino.end_days()
    last = closings(house)[-1]
    [(stored,)] = house.sql("SELECT state FROM closing_states WHERE hash = %s", (last.state,))

    state = json.loads(stored)
    assert sha256(stored).hexdigest() == last.state
    assert json.dumps(state, sort_keys=True, separators=(",", ":")).encode() == stored
    assert sum(map(int, state["balances"].values())) == 0
    assert state["balances"]["account:C1"] == "900000"
    assert state["streams"]["table:T1"]["version"] == house.casino.table("T1")["version"]
    assert not [stream for stream in state["streams"] if stream.startswith("receipt:")]


def test_an_altered_closing_state_is_reported_and_a_rebuild_restores_it(house):
    house.casino.end_days()
    house.sql("UPDATE closing_state_copies SET state = state || ' '::bytea")

    assert codes(house.casino.verify()) == {"closing_state_lost"}
    assert codes(house.casino.verify(day="2026-03-16")) == {"closing_state_lost"}
    house.clock.advance(days=1)
    with pytest.raises(DamagedLog, match="rebuild"):
        house.casino.end_days()

    house.casino.rebuild()
    house.casino.end_days()
    assert house.casino.verify()["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes", [{"leaves": 3}, {"root": "00" * 32}, {"previous": None}, {"state": "00" * 32}]
)
def test_a_closing_that_is_not_the_days_is_found(house, changes):
    house.casino.end_days()
    event = rewrite(house, "day.ended", nth=2, **changes)
    for result in (house.casino.verify(), house.casino.verify(day="2026-03-16")):
        assert (event, "wrong_closing") in [(f["event"], f["code"]) for f in result["findings"]]


def test_a_quarantined_row_belongs_to_the_day_in_which_it_lies(house):
    event = forge(house, "account.deposited", "account:C1", key=None, day="2099-01-01")
    house.administrator.do(c.QuarantineRow(event=event, reason="Inserted by hand"))
    house.casino.end_days()

    assert closings(house)[2].last_event == event
    result = house.casino.verify(day="2026-03-16")
    assert (result["findings"], result["notes"][0]["code"]) == ([], "quarantined")
    assert house.casino.verify(since="2026-03-17")["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("is_ended", [False, True])
def test_a_result_says_which_days_it_read_and_counts_their_events(house, is_ended):
    if is_ended:
        house.casino.end_days()
    counts = dict(house.sql("SELECT gaming_day::text, count(*) FROM records GROUP BY 1"))

    for day in ("2026-03-14", "2026-03-15", "2026-03-16"):
        result = house.casino.verify(day=day)
        assert (result["ok"], result["events"]) == (True, counts.get(day, 0))
        assert result["last_day"] == day
        # With no closing to go on from, it has to read the days before as well.
        assert result["first_day"] == (day if is_ended else "2026-03-14")
    since = house.casino.verify(since="2026-03-15")
    assert since["events"] == sum(counts.values()) - counts["2026-03-14"]
    for day in ("2026-03-13", "2027-01-01"):
        with pytest.raises(NotFound, match="no gaming day"):
            house.casino.verify(day=day)


def test_one_day_is_verified_on_the_command_line(house):
    house.casino.end_days()
    told = croupier(house.environment(), "verify", "--day", "2026-03-16", "--format", "json")
    assert json.loads(told.out)["events"] == closings(house)[2].leaves
    assert "2026-03-16" in croupier(house.environment(), "verify", "--day", "2026-03-16").out
