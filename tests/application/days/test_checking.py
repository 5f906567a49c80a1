"""An ended day is verified, and what was found is recorded once."""

from datetime import date

import pytest

from croupier.application.commands.day_ends import RecordCheck
from croupier.application.days.checking import check_day
from croupier.domain.days.day import MOST_FINDINGS, Finding, GamingDay
from croupier.domain.refusal import Refusal
from support.tamper import rewrite


@pytest.fixture
def day(house):
    house.customer()
    house.clock.advance(days=1)
    [ended] = house.casino.end_days()
    return date.fromisoformat(ended)


def recorded(house, day):
    return house.context.aggregates.load(GamingDay, str(day))


def checks(house):
    return house.sql("SELECT count(*) FROM events WHERE topic = 'day.checked'")[0][0]


def test_a_clean_day_is_recorded_as_checked_once(house, day):
    assert not recorded(house, day).checked
    assert check_day(house.casino.system, day)["ok"]
    head = house.context.store.recorder.head()
    assert check_day(house.casino.system, day)["ok"]
    with pytest.raises(Refusal, match="recorded already"):
        house.casino.system.do(RecordCheck(day=day, found=0, findings=()))
    assert house.context.store.recorder.head() == head
    assert (recorded(house, day).checked, recorded(house, day).findings) == (True, ())
    assert house.auditor.verify()["ok"]


def test_a_day_that_has_not_ended_is_not_checked(house, day):
    with pytest.raises(Refusal, match="has not been ended"):
        check_day(house.casino.system, date.fromordinal(day.toordinal() + 1))


def test_a_finding_is_recorded_once_and_stays_after_the_damage_is_undone(house, day):
    system = house.casino.system
    check_day(system, day)
    rewrite(house, "account.deposited", amount=1)
    found = check_day(system, day)["findings"]
    check_day(system, day)
    rewrite(house, "account.deposited", amount=1_000_000)
    assert check_day(system, day)["ok"]
    kept = recorded(house, day).findings
    assert {(one.code, one.event) for one in kept} == {(f["code"], f["event"]) for f in found}
    assert "not_as_sealed" in {one.code for one in kept}
    assert not any("in place of" in one.message for one in kept)
    assert checks(house) == 2


def test_a_lost_closing_state_leaves_the_day_unchecked_until_a_rebuild(house, day):
    house.sql("DELETE FROM closing_states")
    assert not check_day(house.casino.system, day)["ok"]
    assert not recorded(house, day).checked
    house.casino.rebuild()
    check_day(house.casino.system, day)
    assert (recorded(house, day).checked, recorded(house, day).findings) == (True, ())


def test_a_day_keeps_a_bounded_number_of_findings(house, day):
    findings = tuple(Finding(code="bad_tag", event=n, message="") for n in range(100))
    house.casino.system.do(RecordCheck(day=day, found=100, findings=findings))
    with pytest.raises(Refusal, match="recorded already"):
        house.casino.system.do(RecordCheck(day=day, found=100, findings=findings))
    assert recorded(house, day).findings == findings[:MOST_FINDINGS]
