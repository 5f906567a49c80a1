"""The older and the open kinds of workbook."""

import io
import zipfile

import pytest
import xlwt

from croupier.domain.refusal import BadInput
from croupier.interfaces.spreadsheets.files import read_sheets

ROWS = [["Name", "Stake"], ["José", 12.5]]


def xls(cells):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Log")
    for (row, column), value in cells.items():
        sheet.write(row, column, value)
    book.save(out)
    return out.getvalue()


def ods(rows):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            '<table:table table:name="Log">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def ods_cell(value, times=1):
    kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
    return (
        f'<table:table-cell office:value-type="{kind}" table:number-columns-repeated="{times}">'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def test_xls_and_ods_give_the_same_rows():
    empty = ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 1_000_000)
    books = {
        "xls": xls({(r, c): v for r, row in enumerate(ROWS) for c, v in enumerate(row)}),
        "ods": ods("".join(ods_row("".join(map(ods_cell, row))) for row in ROWS) + empty),
    }
    for kind, data in books.items():
        (sheet,) = read_sheets(data)
        assert sheet.format == f"{kind}, sheet 'Log'"
        assert list(sheet.rows()) == [(1, ["Name", "Stake"]), (2, ["José", "12.5"])]


@pytest.mark.parametrize(
    "data",
    [
        xls({(0, 0): "a", (65_000, 250): "b"}),
        ods(ods_row(ods_cell("a", 900), 400_000)),
        ods(ods_row(ods_cell("a" * 100_000, 100), 100)),
    ],
    ids=["a far cell", "repeated cells", "repeated text"],
)
def test_a_small_workbook_that_would_fill_memory_is_refused(data):
    with pytest.raises(BadInput, match="file_too_large"):
        read_sheets(data)
