"""Any table can be read, not only a hand log."""

import gzip

import pytest

from croupier.domain.refusal import BadInput
from croupier.interfaces.spreadsheets.files import read_sheets
from croupier.interfaces.spreadsheets.header_row import (
    Candidate,
    HeaderRow,
    best_header_row,
    named_columns,
    top_rows,
)
from support.hand_logs import workbook


def with_a_name_column(sheet):
    for number, row in top_rows(sheet):
        yield Candidate(HeaderRow(sheet, number, row), bool(named_columns(row, "name")))


@pytest.mark.parametrize(
    "data",
    [
        *(
            "Guests, March\r\nNAME;Seat\r\nJosé Muñoz;4\r\n".encode(encoding)
            for encoding in ("utf-8-sig", "utf-16", "cp1252")
        ),
        workbook(Guests=[["Guests, March"], ["NAME", "Seat"], ["José Muñoz", 4]]),
    ],
    ids=["utf-8", "utf-16", "cp1252", "xlsx"],
)
def test_a_table_is_found_under_its_title(data):
    found = best_header_row(read_sheets(data), with_a_name_column)
    assert (found.number, found.headers) == (2, ["NAME", "Seat"])
    assert list(found.sheet.rows())[-1] == (3, ["José Muñoz", "4"])


@pytest.mark.parametrize("header", ["P1", "BM", "MZ", "ID3"])
def test_a_header_that_starts_like_another_kind_of_file_is_still_text(header):
    by_commas, *_ = read_sheets(f"{header},x\n1,2".encode())
    assert next(by_commas.rows()) == (1, [header, "x"])


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "an .xls workbook"),
        (gzip.compress(b"a,b", mtime=0), "gzip"),
        (b"SQLite format 3\0", "SQLite"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (b"\xff\xd8\xff\xe0", "a picture"),
        (b"<table><tr>", "HTML"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_another_kind_of_file_is_named(data, kind):
    with pytest.raises(BadInput, match=f"unknown_format.*{kind}"):
        read_sheets(data)
