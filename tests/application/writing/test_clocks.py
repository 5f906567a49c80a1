"""In a real venue, no event is dated by a clock that the database's contradicts."""

from datetime import UTC, datetime, timedelta

import pytest

from croupier.application import Casino, Unavailable
from croupier.application import commands as c
from croupier.application.writing import clocks, writer


class Venue:
    def __init__(self, casino, token):
        self.casino, self.error = casino, timedelta()
        casino.context.clock = lambda: datetime.now(UTC) + self.error
        self.administrator = casino.sign_in(token)

    def hire(self):
        return self.administrator.do(c.AddStaff(full_name="Simulated"))["staff"]


@pytest.fixture
def venue(database_url, home):
    # Twelve hours either way stay inside the gaming day.
    cutoff = f"{datetime.now(UTC) - timedelta(hours=11):%H:%M}"
    place = {"home": home, "database_url": database_url}
    casino, token = Casino.create("test", currency="EUR", time_zone="UTC", cutoff=cutoff, **place)
    with casino:
        yield Venue(casino, token)


@pytest.mark.parametrize(("hours", "code"), [(12, "clock_ahead"), (-10, "clock_behind")])
def test_every_batch_is_held_against_the_databases_clock(venue, hours, code):
    assert venue.hire() == "S2"
    venue.error = timedelta(hours=hours)
    with pytest.raises(Unavailable, match=code):
        venue.hire()
    venue.error = timedelta(minutes=4)
    assert venue.hire() == "S3"


def test_a_clock_that_is_wrong_only_while_the_command_is_decided_is_caught(venue, monkeypatch):
    decide = c.AddStaff.decide

    def put_right(command, work):
        venue.error = timedelta()
        return decide(command, work)

    monkeypatch.setattr(c.AddStaff, "decide", put_right)
    venue.error = timedelta(hours=12)
    with pytest.raises(Unavailable, match="clock_ahead"):
        venue.hire()


def test_when_both_clocks_jump_by_days_no_gaming_day_is_started(venue, monkeypatch):
    monkeypatch.setattr(writer, "TOLERANCE", timedelta(days=30))  # The database has jumped too.
    venue.error = timedelta(days=3)
    with pytest.raises(Unavailable, match="clock_jumped.*restart"):
        venue.hire()

    # The same three days, really spent waiting, are no jump.
    ticks = clocks.monotonic
    monkeypatch.setattr(clocks, "monotonic", lambda: ticks() + 3 * 86_400)
    assert venue.hire() == "S2"


def test_verify_lists_a_wrong_clock_that_an_earlier_release_let_in(venue, monkeypatch):
    monkeypatch.setattr(writer, "TOLERANCE", timedelta(days=30))
    venue.error = timedelta(hours=12)
    venue.hire()
    assert venue.casino.verify()["notes"] == []
    venue.error = timedelta()
    venue.administrator.do(c.IssueStaffToken(staff="S1"))
    result = venue.casino.verify()
    assert (result["ok"], [note["code"] for note in result["notes"]]) == (True, ["wrong_clock"])
