"""A case on paper, from the command line."""

from pypdf import PdfReader

from croupier.application.casework.case_commands import NoteCase, OpenCase
from support.casework import officer_of
from support.cli import croupier


def test_every_page_of_a_printed_case_is_marked_and_only_compliance_prints_it(house, tmp_path):
    officer, file = officer_of(house), tmp_path / "case.pdf"
    officer.do(OpenCase(people=[house.customer()], note="A simulated tip"))
    officer.do(NoteCase(case="K1", note="A long note. " * 700 + "Its end."))

    croupier(house.environment("supervisor"), "case", "print", "K1", "-o", file, expect=2)
    assert not file.exists()
    croupier(house.environment("compliance"), "case", "print", "k1", "-o", file)

    sheets = [sheet.extract_text() for sheet in PdfReader(file).pages]
    assert len(sheets) > 1 and all("SECRET: COMPLIANCE ONLY" in sheet for sheet in sheets)
    assert "Its end." in " ".join("".join(sheets).split())
