"""What people read in a report: totals that foot, words, and the facts of the run."""

import io
import re
from decimal import Decimal

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from croupier.application import commands as c
from croupier.interfaces.exports.formats import FORMATS
from support.evening import full_size, garage_and_raise
from support.house import House

DAY = "2026-03-14"
FOR_PEOPLE = ("table", "xlsx", "pdf")


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    """The house banks at P on two days, and customers bank at G on the first."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        full_size(house)
        garage_and_raise(house)
        house.clock.advance(days=1)
        house.supervisor.do(c.Fill(table="P", amount="300", reference="F/7"))
        house.cashier.do(c.Deposit(customer="C1", amount="50", tender="cash", reference="D1"))
        yield house


def written(house, name, form, **filters):
    out = io.BytesIO()
    FORMATS[form].write(house.casino.report(name, **filters), out)
    out.seek(0)
    return out


def text_of(house, name, form, **filters):
    """With single spaces, so that it does not matter where a cell wraps."""
    out = written(house, name, form, **filters)
    if form == "pdf":
        text = " ".join(page.extract_text() for page in PdfReader(out).pages)
    elif form == "xlsx":
        lines = [line for sheet in load_workbook(out) for line in sheet.values]
        text = " ".join(str(cell) for line in lines for cell in line if cell is not None)
    else:
        text = out.read().decode()
    return " ".join(text.split())


def foot_of(house, name, **filters):
    """The lines below the gap in a workbook: by label, their figures by heading."""
    headings, *lines = load_workbook(written(house, name, "xlsx", **filters)).active.values
    return {
        label: {
            heading: Decimal(str(cell))
            for heading, cell in zip(headings[1:], cells, strict=True)
            if cell is not None
        }
        for label, *cells in lines[lines.index((None,) * len(headings)) + 1 :]
    }


def win_by_formula(line):
    return line["Closer"] + line["Credits"] + line["Drop"] - line["Opener"] - line["Fills"]


def test_no_total_of_the_tables_mixes_trays_with_tables_where_customers_bank(house):
    foot = foot_of(house, "tables", day=DAY)

    banked, customers, total = foot["House banks"], foot["Customers bank"], foot["Total"]
    assert win_by_formula(banked) == banked["Win"] != 0
    assert banked["Win"] - banked["Theoretical win"] == banked["Difference"]
    assert customers["Win"] == foot_of(house, "levies", day=DAY)["Total"]["Cagnotte"] > 0
    drop = {"Drop", "Buy-ins", "Cash drop", "Markers"}
    assert set(total) == set(customers) == drop | {"Turnover", "Win", "Mispays", "Corrections"}
    assert total == {name: banked[name] + customers[name] for name in total}


def test_the_total_of_one_days_house_banks_foots(house):
    [(label, total)] = foot_of(house, "tables", day=DAY, game="punto_banco").items()
    assert (label, win_by_formula(total)) == ("Total", total["Win"])


def test_openers_and_closers_are_not_added_up_over_several_days(house):
    total = foot_of(house, "tables", table="P")["Total"]
    assert total["Fills"] == 800
    assert not {"Opener", "Closer"} & set(total)


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_every_format_for_people_has_the_subtotals_and_an_accounts_net(house, form):
    assert all(label in text_of(house, "tables", form) for label in ("House banks", "Customers b"))
    fills = text_of(house, "ledger", form, account="house:vault", kind="fill,credit")
    assert re.search(r"Net 600\.0+ -600\.0+\b", fills)


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_people_read_words(house, form):
    tables = text_of(house, "tables", form, game="punto_banco")
    cash_log = text_of(house, "cash-log", form)
    changes = text_of(house, "changes", form)

    assert "Punto banco" in tables
    assert "Birth date, address, ID document" in cash_log
    assert "maximum bank from none to 200.00" in changes
    assert "_" not in tables + cash_log + changes


@pytest.mark.parametrize("form", ["csv", "json"])
def test_programs_read_codes(house, form):
    assert "punto_banco" in text_of(house, "tables", form)
    assert "birth_date address document" in text_of(house, "cash-log", form)


@pytest.mark.parametrize("form", ["pdf", "xlsx"])
def test_a_report_that_looks_for_large_sums_states_its_threshold(house, form):
    assert "Threshold 10,000.00" in text_of(house, "cash-log", form)
    assert "Threshold 2,500.00" in text_of(house, "cash-log", form, threshold="2500")
    assert "Threshold 5,000.00" in text_of(house, "alerts", form)
    assert "Threshold" not in text_of(house, "tables", form)


@pytest.mark.parametrize("form", FORMATS)
def test_the_ledger_has_the_slip_and_the_actor(house, form):
    text = text_of(house, "ledger", form, kind="fill", day="2026-03-15")
    assert "F/7" in text
    assert house.supervisor.name in text
