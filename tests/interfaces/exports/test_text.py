import csv
import io
from datetime import UTC, datetime

import pytest

from support.made_up_report import row, written


def in_csv(venue, **given):
    return next(csv.DictReader(io.StringIO(written(venue, "csv", [row(**given)]).read().decode())))


@pytest.mark.parametrize("text", ["=1+1", "+33 1", "-2+3", "@SUM(A1)", "  =1", "＝1", "\ufeff=1"])
def test_csv_marks_what_would_be_a_formula_as_text(venue, text):
    cells = in_csv(venue, name=text, reference=text)
    assert cells["name"] == cells["reference"] == f"'{text}"


def test_csv_holds_no_formula_for_a_spreadsheet_that_splits_at_semicolons(venue):
    assert in_csv(venue, name="a;=1+1\n@b")["name"] == "a;'=1+1\n'@b"


def test_csv_leaves_minus_amounts_and_ordinary_text_alone(venue):
    cells = in_csv(venue, amount=-5, name="Jean-Luc; a=b")
    assert (cells["amount"], cells["name"]) == ("-0.05", "Jean-Luc; a=b")


def test_a_time_that_the_clocks_showed_twice_has_its_offset(venue):
    rows = [row(time=datetime(2026, 10, 25, hour, 30, tzinfo=UTC)) for hour in (0, 1, 2)]
    table = written(venue, "table", rows).read().decode()
    assert "02:30:00 +02:00" in table
    assert "02:30:00 +01:00" in table
    assert "03:30:00  " in table


def test_a_column_with_no_figures_has_no_total(venue):
    table = written(venue, "table", [row(amount=None), row(amount=None)]).read().decode()
    assert table.splitlines()[-1].split() == ["Total", "4"]
