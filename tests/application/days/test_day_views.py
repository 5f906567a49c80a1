"""A day's figures agree with the reports, and each kind of exception is raised."""

from decimal import Decimal

import pytest

from croupier.application import NotFound
from croupier.application import commands as c
from croupier.application.days.checking import check_day
from support import audited
from support.audited import DAY, NEXT, PLAYER_WINS, THIRD, count, exceptions, sign
from support.played_days import PlayedDays
from support.row_counts import plan_as_if_large, rows_read_afresh
from support.tamper import forge, rewrite


@pytest.mark.slow
def test_the_figures_of_all_three_games_agree_with_the_reports(house):
    PlayedDays(house).play(2)
    for ended in (False, True):
        if ended:
            house.casino.end_days()
        for day in (DAY, NEXT):
            figures = house.casino.day(day)["figures"]
            reported = list(house.casino.report("tables", day=day))
            assert len(reported) == 3
            for row, report in zip(figures["tables"], reported, strict=True):
                for name in ("table", "opener", "fills", "credits", "closer", "turnover", "win"):
                    assert row[name] == report[name]
            balances = [dict(row) for row in house.casino.report("trial-balance", day=day)]
            assert figures["trial_balance"] == sorted(balances, key=lambda row: row["account"])
            [daily] = house.casino.report("daily", day=day)
            assert figures["customers_total"].items() <= dict(daily).items()
            assert Decimal(figures["revenue"]) == sum(Decimal(row["win"]) for row in reported)
    banked = figures["tables"][1]
    count(house, banked["closer"], banked["drop"], NEXT, "T2")
    banked = house.casino.day(NEXT)["figures"]["tables"][1]
    assert (banked["house_banked"], banked["over_short"], banked["hold"]) == (False, "0.00", None)


def test_days_are_listed_and_shown_with_no_write_though_none_was_ended(house):
    house.clock.advance(days=2)
    house.customer()
    head = house.context.store.recorder.head()
    days = house.casino.days()
    assert [(day["day"], day["status"]) for day in days] == [
        (day, "open") for day in (DAY, NEXT, THIRD)
    ]
    assert (days[1]["events"], sum(day["events"] for day in days)) == (0, head)
    assert [house.casino.day(day["day"])["events"] for day in days] == [d["events"] for d in days]
    assert house.context.store.recorder.head() == head
    with pytest.raises(NotFound, match="from 2026-03-14 to 2026-03-16"):
        house.casino.day("2026-03-13")


def test_an_opener_is_compared_with_the_counted_closer_however_long_ago(house):
    for table in ("T1", "T2"):
        house.open_table(table, opener="1000.00")
        house.supervisor.do(c.CloseTable(table=table))
        count(house, "990.00", "0", table=table)
    audited.morning(house)
    house.open_table("T2", opener="990.00")
    house.clock.advance(days=1)
    house.open_table("T1", opener="1000.00", maximum="777.00")
    assert not exceptions(house, NEXT, "opener_differs")
    sign(house)
    [differs] = exceptions(house, THIRD, "opener_differs").values()
    assert differs["message"] == (
        "Table T1 opened with 1,000.00, but closed with 990.00 on 2026-03-14."
    )
    leads_to = differs["leads_to"]
    assert len(list(house.casino.report(leads_to["report"], **leads_to["filters"]))) == 2


def test_what_happened_on_the_day_is_raised_and_leads_to_its_rows(house):
    audited.open_physical(house)
    customer = house.seat()
    house.bet(customer, "player", "10.00")
    house.deal(cards=PLAYER_WINS)
    audited.morning(house)
    for _ in range(10):
        house.bet(customer, "player", "10.00")
        house.deal(cards=PLAYER_WINS)
    house.agreed(house.supervisor.do(c.RequestVoid(coup="T1-1-1", reason="Misdealt")))
    house.bet(customer, "player", "10.00")
    house.supervisor.do(c.VoidCoup(coup=house.coup(), reason="A card fell"))
    house.bet(customer, "player", "10.00")
    for slip in ("F-1", "F-1", "F-3"):
        house.supervisor.do(c.Fill(table="T1", amount="5.00", reference=slip))
    house.open_table("T2")
    house.supervisor.do(c.CloseTable(table="T2"))
    house.open_table("T2", maximum="777.00")
    house.compliance.do(c.SetControls(controls={"screening": True}))
    row = forge(house, "account.deposited", "account:C1")
    house.administrator.do(c.QuarantineRow(event=row, reason="Forged"))
    house.clock.advance(days=1)
    found = exceptions(house, NEXT)
    assert {one["kind"] for one in found.values()} == {
        *("not_counted", "missing_slip", "repeated_slip", "void", "correction", "coup_left_open"),
        *("rules_changed", "controls_changed", "access_changed", "unusual_hold", "quarantine"),
    }
    assert not exceptions(house, DAY, "unusual_hold")
    for one in found.values():
        rows = one["leads_to"]
        if rows["report"]:
            assert list(house.casino.report(rows["report"], **rows["filters"])), one
        elif rows["correction"]:
            assert house.casino.correction(rows["correction"])["status"] == "approved"
        else:
            assert rows["event"]
    sign(house)
    sign(house, NEXT)
    assert exceptions(house, NEXT).keys() == found.keys()
    assert house.casino.verify()["findings"] == []


def test_what_verify_finds_is_an_exception_until_signing_and_shown_apart_after(house):
    house.customer()
    audited.morning(house)
    house.casino.end_days()
    rewrite(house, "account.deposited", reference="other")
    sign(house)
    assert exceptions(house, DAY, "verify_finding")
    book = house.casino.day_book(DAY)
    rewrite(house, "account.deposited", amount=1)
    check_day(
        house.casino.system, house.context.calendar.day_of(house.events("venue:main")[0].time)
    )
    assert house.casino.day(DAY)["later_findings"]
    assert house.casino.day_book(DAY) == book


@pytest.mark.slow
def test_reading_or_verifying_a_day_reads_no_more_rows_as_history_grows(house):
    played = PlayedDays(house, coups_a_day=1)
    house.signer = house.casino.sign_in(house.hire("auditor"))
    house.auditor.do(c.StartSigning(day=DAY))

    def rows_after(more_days):
        for _ in range(more_days):
            sign(house, played.play(1).days[-1].isoformat())
        day, unsigned = played.days[-1], played.play(1, end_days=True).days[-1]
        house.context.follower.catch_up()
        plan_as_if_large(house.database_url)
        readings = (
            lambda casino: casino.day_book(day),
            lambda casino: casino.day(unsigned),
            lambda casino: casino.verify(day=day),
        )
        rows = [rows_read_afresh(house, reading).total() for reading in readings]
        sign(house, unsigned.isoformat())
        return rows

    for small, large in zip(rows_after(2), rows_after(9), strict=True):
        assert large <= 1.5 * small
