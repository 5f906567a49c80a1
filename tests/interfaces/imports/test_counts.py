"""Count sheets: how they are read, and what importing one records."""

import io
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from croupier.application import BadInput, Denied, Refusal
from croupier.application import commands as c
from croupier.interfaces.imports.counts import import_counts
from support.cli import croupier
from support.house import House

SAMPLE = Path(__file__).parent / "samples" / "counts.csv"
DAY = "2026-03-14"
HEADERS = "Table,Shift,Box,Closer,Drop\n"


def with_tables(house):
    for name in ("T1", "T2", "T3"):
        house.open_table(name)
    return house


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    """Shared by the tests that make only dry runs."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield with_tables(house)


def tried(house, text, day=DAY):
    data = text if isinstance(text, bytes) else text.encode()
    return import_counts(house.cashier, data, day, dry_run=True)


def figures(told):
    assert told["bad_rows"] == []
    return [(one["table"], one["closer"], one["drop"]) for one in told["counts"]]


def statuses(told):
    return [one["status"] for one in told["counts"]]


@pytest.mark.parametrize(
    "text",
    [
        "Table,Closer,Drop\nt1,185000,80000\n",
        "Count room\n\nTable No.;Closing inventory;Drop (EUR)\nT1;185.000,00;80.000,00\n",
        'Table,Opener,Closer,Drop\nT1,1.00,"185,000.00",80000\nTotal,1.00,185000.00,80000.00\n',
        HEADERS + "T1,,1,185000,40000\nT1,,2,185000,40000\n",
        HEADERS + "T1,Day,,,30000\nT1,Swing,,,0\nT1,Grave,,185000,50000\n",
        HEADERS + "T1,Day,1,,30000\nT1,Swing,1,,50000\nT1,Total,,185000,80000\n",
        HEADERS + "T1,,,185000,\nT1,,,,80000\n",
        HEADERS + "T1,All,,185000,80000\n",
    ],
)
def test_a_table_has_one_closer_and_the_drop_of_all_its_boxes(venue, text):
    assert figures(tried(venue, text)) == [("T1", "185000.00", "80000.00")]


def test_a_workbook_is_read_with_its_own_dates_and_numbers(venue):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Count sheet"])
        sheet.write_row(2, 0, ["Date", "Table", "Closer", "Drop"])
        sheet.write_row(3, 0, [date(2026, 3, 4), "T2", 99250.25, 1250])
    told = tried(venue, file.getvalue(), day=None)
    assert figures(told) == [("T2", "99250.25", "1250.00")]
    assert told["counts"][0]["day"] == "2026-03-04"


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("T1,,,5,1\nT1,,,5,1", "rows 2 and 3, which could be one box counted twice"),
        ("T1,Day,7,5,1\nT1,day,7,5,2", "could be one box counted twice"),
        ("T1,Day,1,5,1\nT1,Day,2,5,1\nT1,Day,,5,2", "could be one box counted twice"),
        ("T1,Day,,5,1\nT1,Swing,,6,1", "different closers in rows 2 and 3"),
        ("T1,Day,,,1\nT1,Swing,,,1\nT1,Total,,5,3", "its other rows come to 2.00"),
        ("T1,,,5,", "T1 has no drop"),
        ("T1,,,,5", "T1 has no closer"),
        ("T1,,1,5,9\nT1,,2,5,(1)", "below zero, in row 3"),
        ("T1,,,5,lots", "is not an amount"),
        ("T9,,,5,1", "there is no table T9"),
        ("Pit 1,,,5,1", "is not a table's name"),
        ("T1,,,5,1\nTotal,,,5,2", "it has only a total"),
    ],
)
def test_what_is_unclear_is_a_bad_row_that_says_why(venue, rows, problem):
    [bad] = tried(venue, HEADERS + rows)["bad_rows"]
    assert problem in bad["problem"]


def test_the_day_given_settles_the_order_of_dates_and_must_be_the_sheets_own(venue):
    sheet = "Date,Table,Closer,Drop\n02/03/2026,T1,5,1\n"
    for day in ("2026-03-02", "2026-02-03"):
        assert tried(venue, sheet, day)["counts"][0]["day"] == day
    assert "the gaming day given is" in tried(venue, sheet)["bad_rows"][0]["problem"]
    future = tried(venue, "Table,Closer,Drop\nT1,5,1\n", "2026-03-15")
    assert "has not begun" in future["bad_rows"][0]["problem"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Date,Table,Closer,Drop\n02/03/2026,T1,5,1\n", "ambiguous_dates"),
        ("Table,Closer,Drop\nT1,5,1\n", "no_day"),
        ("Table,Drop\nT1,1\n", "missing_column"),
        ("Table,Closer,Drop,Drop 2\nT1,5,1,1\n", "unread_column"),
        ("Table,Closer,Drop,Markers\nT1,5,1,1\n", "unread_column"),
    ],
)
def test_a_file_that_is_unclear_as_a_whole_is_refused(venue, text, code):
    with pytest.raises(BadInput) as refused:
        tried(venue, text, day=None)
    assert refused.value.code == code


def test_a_sheet_stands_when_a_second_person_sends_the_same_and_may_be_sent_twice(house):
    sheet = SAMPLE.read_bytes()
    miscounted = sheet.replace(b"1250.00", b"1200.00")
    assert statuses(import_counts(with_tables(house).cashier, sheet)) == ["waiting"] * 3
    assert import_counts(house.cashier, sheet)["status"] == "unchanged"

    dry_runs = [import_counts(house.supervisor, one, dry_run=True) for one in (sheet, miscounted)]
    assert [statuses(told) for told in dry_runs] == [["new"] * 3] * 2
    second = import_counts(house.supervisor, miscounted)
    assert statuses(second) == ["agreed", "differs", "agreed"]
    assert "1250" not in str(second)
    assert statuses(import_counts(house.supervisor, sheet)) == ["agreed"] * 3

    assert import_counts(house.dealer, sheet)["status"] == "unchanged"
    assert (
        "agreed other figures" in import_counts(house.dealer, miscounted)["bad_rows"][0]["problem"]
    )
    assert [len(house.events(f"count:T{n}:{DAY}")) for n in (1, 2, 3)] == [2, 3, 2]
    assert house.casino.verify()["ok"]


def test_a_sheet_is_compared_with_an_amended_count_as_it_stands(house):
    sheet = SAMPLE.read_bytes()
    for counter in (with_tables(house).cashier, house.supervisor):
        import_counts(counter, sheet)
    right = {"table": "T2", "day": DAY, "closer": "99250.25", "drop": "1200"}
    house.agreed(house.cashier.do(c.AmendCount(**right, reason="Simulated reason")))

    assert [bad["row"] for bad in import_counts(house.cashier, sheet)["bad_rows"]] == [4]
    corrected = sheet.replace(b"1250.00", b"1200.00")
    assert import_counts(house.cashier, corrected)["status"] == "unchanged"


def test_one_bad_row_records_no_count(house):
    with_tables(house)
    good = {"table": "T1", "day": DAY, "closer": "5", "drop": "1"}
    for bad in (good, good | {"table": "T9"}, good | {"table": "T2", "drop": "0.001"}):
        with pytest.raises(Refusal, match="1 bad row, so no count was recorded; row 2"):
            house.cashier.do(c.ImportCounts(counts=[good, bad]))
    told = import_counts(house.cashier, b"Table,Closer,Drop\nT1,5,1\nT2,x,1\nT9,5,1\n", DAY)
    assert (told["status"], [bad["row"] for bad in told["bad_rows"]]) == ("dry_run", [3, 4])
    assert house.events(f"count:T1:{DAY}") == []
    with pytest.raises(Denied):
        house.auditor.do(c.ImportCounts(counts=[good]))


def test_two_people_import_a_sheet_on_the_command_line(house):
    first, second = (with_tables(house).environment("cashier"), house.environment("supervisor"))
    sending = ("count", "import", SAMPLE, "--day")
    assert "80000.00  Not recorded yet" in croupier(first, *sending, DAY, "--dry-run").out
    assert "4 bad rows" in croupier(first, *sending, "2026-03-13", expect=2).err
    assert "3 waiting for a second person" in croupier(first, *sending, DAY).err
    assert statuses(croupier(second, *sending, DAY, "--format", "json").json) == ["agreed"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Table,Closer,Cash,Markers\nT1,5,100,20\n",
        "Table,Closer,Cash,Markers,Drop\nT1,5,100,20,120\n",
        "Table,Box,Closer,Cash drop,Markers\nT1,1,5,60,20\nT1,2,,40,\n",
    ],
)
def test_markers_count_in_the_drop(venue, text):
    told = tried(venue, text)
    assert ([one["drop"] for one in told["counts"]], told["bad_rows"]) == (["120.00"], [])


def test_cash_and_markers_must_come_to_the_drop_beside_them(venue):
    [bad] = tried(venue, "Table,Closer,Cash,Markers,Drop\nT1,5,100,20,100\n")["bad_rows"]
    assert "come to 120.00" in bad["problem"]
