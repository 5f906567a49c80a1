import random
import re
import zipfile
from datetime import datetime
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from croupier.interfaces.exports import xlsx
from support.house import House
from support.made_up_report import row, written


def book(venue, rows, **filters):
    return load_workbook(written(venue, "xlsx", rows, **filters))


def test_cells_are_real_numbers_dates_and_flags_and_ids_are_text(venue):
    sheet = book(venue, [row(), row(amount=-56)]).active
    headings, first, _, gap, totals = sheet.values

    assert headings[:3] == ("Reference", "Name", "Amount")
    time, day = datetime.fromisoformat("2026-03-14 23:40:05"), datetime.fromisoformat("2026-03-14")
    assert first == ("007", "Simulated", 1234.56, 2, 0.3125, time, day, True)
    assert not any(gap)
    assert totals[:4] == ("Total", None, 1234, 4)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:H3")
    assert sheet.column_dimensions["F"].width > len("2026-03-14 23:40:05")


def test_it_says_what_it_is(venue):
    about = book(venue, [row()], since="2026-03-01", until="2026-03-31", table="t3")["About"]
    facts = dict(about.values)

    assert about["A1"].value == "Made up"
    assert facts["Venue"] == "test (a simulation: no real money)"
    assert facts["Period"] == "Gaming days 2026-03-01 to 2026-03-31"
    assert facts["Filters"] == "table T3"
    assert facts["Generated"] == "2026-03-14 20:00:00+01:00"
    assert re.fullmatch(r"Croupier \d+\.\d+\.\d+", facts["Software"])
    assert int(facts["Log position"]) == venue.context.follower.catch_up().position
    assert "provisional" in facts["Notice"]


def test_the_file_holds_each_amounts_own_digits(venue):
    chance = random.Random(1)
    amounts = [10**15 - 1, 1, *(chance.randrange(-(10**15), 10**15) for _ in range(300))]
    file = zipfile.ZipFile(written(venue, "xlsx", [row(amount=amount) for amount in amounts]))

    stored = re.findall(r'r="C\d+"[^>]*><v>([^<]+)', file.read("xl/worksheets/sheet1.xml").decode())
    assert [Decimal(text) * 100 for text in stored[: len(amounts)]] == amounts


def test_a_figure_past_fifteen_digits_is_exact_text_with_a_notice(venue):
    made = book(venue, [row(amount=10**15 - 1), row(amount=2)])

    assert made.active["C2"].data_type == "n"
    assert made.active["C5"].value == "10,000,000,000,000.01"
    assert any("15 digits" in (fact or "") for _, fact in made["About"].values)


@pytest.mark.parametrize(
    ("currency", "value", "picture"), [("JPY", 123456, "#,##0"), ("KWD", 123.456, "#,##0.000")]
)
def test_money_has_its_currencys_decimals(database_url, home, currency, value, picture):
    with House(database_url, home, currency=currency) as house:
        cell = book(house, [row()]).active["C2"]
    assert (cell.value, cell.number_format) == (value, picture)


def test_text_is_never_a_formula_a_link_or_markup(venue):
    texts = ["=1+1", "{=A1}", "@A1", "https://example.com", "1e5", "<r><t>x</t></r>", "王小明"]
    cells = book(venue, [row(name=text) for text in texts]).active["B"][1 : len(texts) + 1]

    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(t, "s", None) for t in texts]


@pytest.mark.parametrize("count", [6, 7])
def test_rows_past_a_sheets_limit_go_on_in_the_next(venue, monkeypatch, count):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 3)
    made = book(venue, (row(coups=number) for number in range(count)))
    sheets = [list(sheet.values) for sheet in made.worksheets[:-1]]

    assert made.sheetnames == [*["Made up", "Made up 2", "Made up 3"][: count - 4], "About"]
    assert all(sheet[0][0] == "Reference" for sheet in sheets)
    assert [line[3] for sheet in sheets for line in sheet if line[0] == "007"] == [*range(count)]
    assert sheets[-1][-1][:4:3] == ("Total, all sheets", sum(range(count)))


def test_an_empty_period_says_so(venue):
    assert book(venue, []).active["A2"].value == "No activity"
