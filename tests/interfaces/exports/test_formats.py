import io
import json

import pytest
from openpyxl import load_workbook

from croupier.application import Casino
from croupier.application.reports.catalogue import REPORTS
from croupier.interfaces.exports.code_words import in_words
from croupier.interfaces.exports.formats import FORMATS
from support.cli import croupier


@pytest.fixture(scope="module")
def demo(new_database, tmp_path_factory):
    home, url = tmp_path_factory.mktemp("home"), new_database()
    croupier({"CROUPIER_HOME": str(home), "CROUPIER_DATABASE_URL": url}, "demo", "--coups", 1)
    with Casino.open(home=home, database_url=url) as casino:
        yield casino


@pytest.mark.slow
@pytest.mark.parametrize("name", REPORTS)
def test_every_report_has_the_same_rows_as_a_workbook_and_in_json(demo, name):
    report, files = demo.report(name), {"json": io.BytesIO(), "xlsx": io.BytesIO()}
    for form, out in files.items():
        FORMATS[form].write(report, out)
    rows = json.loads(files["json"].getvalue())
    lines = list(load_workbook(files["xlsx"]).active.values)[1 : len(rows) + 1]

    for number, column in enumerate(report.flat().definition.columns):
        read = {"money": float, "count": int, "id": str, "text": str}.get(column.kind)
        if read:
            expected = [row[column.name] and read(row[column.name]) for row in rows]
            if not column.is_number:
                expected = [text and in_words(column, text) for text in expected]
            assert [line[number] for line in lines] == expected


@pytest.mark.parametrize(
    ("extension", "start"), [("xlsx", b"PK"), ("PDF", b"%PDF"), ("beancount", b"; Venue")]
)
def test_the_outputs_extension_chooses_the_format(venue, tmp_path, extension, start):
    croupier(venue.environment(), "report", "ledger", "-o", tmp_path / f"ledger.{extension}")
    assert (tmp_path / f"ledger.{extension}").read_bytes().startswith(start)


@pytest.mark.parametrize(("form", "lines"), [("csv", 1), ("json", 1), ("jsonl", 0)])
def test_data_formats_say_no_activity_on_standard_error(venue, form, lines):
    ran = croupier(venue.environment(), "report", "ledger", "--format", form)
    assert "No activity" in ran.err
    assert "No activity" not in ran.out
    assert len(ran.out.splitlines()) == lines
