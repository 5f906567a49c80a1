"""The register of markers, and its ageing."""

import pytest

from croupier.application import commands as c
from croupier.application.reports.catalogue import REPORTS
from support.audited import count, morning, sign
from support.credit import agree, balances, borrower, issue, repay
from support.row_counts import plan_as_if_large, rows_read_afresh


def register(house, columns, **filters):
    rows = house.auditor.report("markers", **filters)
    return [" ".join(str(row[name]) for name in columns.split()) for row in rows]


def test_the_register_accounts_for_every_number(house):
    customer = borrower(house)
    for _ in range(4):
        issue(house, customer, "100")
    repay(house, customer, "M1")
    repay(house, customer, "M2", "30")
    agree(house, c.ReverseMarker, customer=customer, marker="M3")
    agree(house, c.RequestWriteOff, customer=customer, marker="M4")
    agree(house, c.RequestWriteOff, customer=customer, marker="M5", amount="5")
    assert register(house, "marker status replaces replaced_by amount paid written_off owed") == [
        "M1 paid None None 100.00 100.00 0.00 0.00",
        "M2 replaced None M5 100.00 30.00 0.00 0.00",
        "M3 void None None 100.00 0.00 0.00 0.00",
        "M4 written_off None None 100.00 0.00 100.00 0.00",
        "M5 outstanding M2 None 70.00 0.00 5.00 65.00",
    ]
    assert balances(house)["marker:C1"] == "-65.00"
    agree(house, c.ReverseMarkerPayment, customer=customer, marker="M1")
    assert register(house, "status paid owed")[0] == "outstanding 0.00 100.00"
    assert register(house, "marker", customer="C2") == []


def test_a_day_shows_markers_as_they_stood_and_a_part_payment_keeps_the_age(house):
    customer = borrower(house)
    issue(house, customer, "100")
    issue(house, customer, "200")
    repay(house, customer, "M2")
    house.clock.advance(days=31)
    repay(house, customer, "M1", "40")
    house.clock.advance(days=60)
    columns = "marker status age up_to_30_days up_to_60_days over_90_days"
    assert register(house, columns, day="2026-03-13") == []
    assert register(house, columns, day="2026-04-13") == ["M1 outstanding 30 100.00 0.00 0.00"]
    assert register(house, columns, day="2026-04-14") == [
        "M1 replaced None 0.00 0.00 0.00",
        "M3 outstanding 31 0.00 60.00 0.00",
    ]
    house.customer()
    assert register(house, columns, since="2026-06-13") == ["M3 outstanding 91 0.00 0.00 60.00"]


@pytest.mark.slow
def test_a_days_register_reads_no_more_after_many_paid_markers(house):
    customer, counts = borrower(house), []
    issue(house, customer, "1")
    for paid in (3, 40):
        for _ in range(paid):
            repay(house, customer, issue(house, customer, "10")["marker"])
        house.clock.advance(days=1)
        repay(house, customer, issue(house, customer, "10")["marker"])
        day = house.context.calendar.day_of(house.clock.now)
        assert register(house, "status", day=day) == ["outstanding", "paid"]
        plan_as_if_large(house.database_url)
        read = rows_read_afresh(house, lambda one, day=day: list(one.report("markers", day=day)))
        counts.append(read["marker_change_rows"] + read["marker_list_rows"])
    assert 0 < counts[1] <= 1.5 * counts[0]


def test_markers_count_in_the_drop_and_their_day_is_signed(controlled):
    house = controlled
    house.open_table()
    customer = house.seat(customer=borrower(house), stack="100")
    issue(house, customer, "300", "T1")
    issue(house, customer, "50", "T1")
    agree(house, c.ReverseMarker, customer=customer, marker="M2")
    repay(house, customer, "M1", "20")
    agree(house, c.RequestWriteOff, customer=customer, marker="M3", amount="30")
    morning(house)
    count(house, closer="100400.00", drop="400.00")
    reports = {name: list(house.casino.report(name)) for name in REPORTS}
    assert [(row["drop"], row["markers"]) for row in reports["tables"]] == [("400.00", "300.00")]
    assert {row["reference"] for row in reports["ledger"] if row["kind"] == "marker"} == {
        "M1",
        "M2",
    }
    assert house.casino.customer_file(customer)["debt"] == "0.00"
    assert sign(house)["status"] == "signed"
    assert house.casino.verify()["findings"] == []


def test_a_marker_voided_a_day_later_comes_off_that_later_days_drop(house):
    house.open_table()
    issue(house, house.seat(customer=borrower(house), stack="100"), "300", "T1")
    house.supervisor.do(c.CloseTable(table="T1"))
    house.clock.advance(days=1)
    agree(house, c.ReverseMarker, customer="C1", marker="M1", take_from="account")
    assert [row["markers"] for row in house.casino.report("tables")] == ["300.00", "-300.00"]
    house.clock.advance(days=1)
    house.casino.end_days()
    [table] = house.casino.day("2026-03-15")["figures"]["tables"]
    assert (table["markers"], house.casino.verify()["findings"]) == ("-300.00", [])
