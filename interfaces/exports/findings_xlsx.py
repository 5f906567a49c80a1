"""An audit as a workbook: the verdict, the sums for each customer, and the findings."""

from decimal import Decimal
from typing import Any, BinaryIO

from rich.cells import cell_len

from ...application import BadInput
from .findings import TITLE, Result, Table, findings_table, shown, sums_mispaid, sums_table
from .xlsx import DIGITS, SHEET_ROWS, WIDEST, add_sheet_of_rows, new_workbook


def write_findings_xlsx(result: Result, facts: list[tuple[str, str]], out: BinaryIO) -> None:
    if len(result["findings"]) > SHEET_ROWS:
        raise BadInput(
            "too_many_rows", f"a workbook holds at most {SHEET_ROWS:,} findings; use --format json"
        )
    sums = sums_mispaid(result["findings"])
    with new_workbook(out) as workbook:
        book = _Book(workbook)
        book.write_verdict([("Verdict", result["verdict"]), *facts, ("Sums", sums.note)])
        book.write_table(sums_table(sums))
        book.write_table(findings_table(result["findings"]))


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        kinds: dict[str, dict[str, Any]] = {
            "text": {"num_format": "@", "text_wrap": True},
            "count": {"num_format": "0"},
            "money": {"num_format": "#,##0.00##"},
        }
        #: By kind of cell, and whether it is bold.
        self._styles = {
            (kind, bold): workbook.add_format({"valign": "top", "bold": bold, **style})
            for kind, style in kinds.items()
            for bold in (False, True)
        }

    def write_verdict(self, facts: list[tuple[str, str]]) -> None:
        self._workbook.set_properties({"title": TITLE})
        sheet = self._workbook.add_worksheet("Verdict")
        sheet.write_string(0, 0, TITLE, self._workbook.add_format({"bold": True, "font_size": 14}))
        for line, (name, fact) in enumerate(facts, 2):
            self._write_cell(sheet, (line, 0), name, bold=True)
            self._write_cell(sheet, (line, 1), fact, bold=name == "Verdict")
        sheet.set_column(0, 0, 16)
        sheet.set_column(1, 1, 100)
        sheet.fit_to_pages(1, 0)

    def write_table(self, table: Table) -> None:
        sheet = add_sheet_of_rows(self._workbook, table.title, table.columns)
        widths = [len(column.heading) + 2 for column in table.columns]
        # The gap keeps the totals out of sorting and filtering.
        for line, row in enumerate([*table.rows, [], *table.totals], 1):
            for number, value in enumerate(row):
                if value is not None:
                    self._write_cell(sheet, (line, number), value, bold=line > len(table.rows))
                    widths[number] = max(widths[number], cell_len(shown(value)))
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
        for number, width in enumerate(widths):
            sheet.set_column(number, number, min(width, WIDEST) + 2)

    def _write_cell(self, sheet: Any, at: tuple[int, int], value: object, bold: bool) -> None:
        if isinstance(value, int):
            sheet.write_number(*at, value, self._styles["count", bold])
        elif isinstance(value, Decimal) and len(value.as_tuple().digits) <= DIGITS:
            sheet.write_number(*at, value, self._styles["money", bold])
        else:
            sheet.write_string(*at, shown(value), self._styles["text", bold])
