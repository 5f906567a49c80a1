"""``croupier audit --output``."""

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from support.cli import croupier

LOG = "Player,Banker,Customer,Spot,Stake,Net\nKh 9d,2c 3s,Ann,player,100,900\n"


def test_the_findings_are_written_beside_the_usual_output_and_exit_code(tmp_path):
    (log := tmp_path / "night.csv").write_text(LOG)
    book, paper = tmp_path / "found.XLSX", tmp_path / "found.pdf"

    done = croupier({}, "audit", log, "--output", book, "--format", "json", expect=1)
    croupier({}, "audit", log, "--output", paper, "--rule", "tie_pays=9", expect=1)

    assert done.json["coups"] == 1
    sums = CalamineWorkbook.from_filelike(book.open("rb")).get_sheet_by_name("By customer")
    assert sums.to_python()[1] == ["Ann", "Not stated", 1, 800, 0]
    assert "Tie pays: 9" in PdfReader(paper).pages[0].extract_text()


@pytest.mark.parametrize(
    ("name", "more", "said"),
    [
        ("found.txt", (), "must end in .xlsx or .pdf"),
        ("found.pdf", ("--explain", "2"), "not both"),
        ("night.pdf", (), "would replace the log"),
    ],
)
def test_a_wrong_output_is_refused_and_nothing_is_written(tmp_path, name, more, said):
    (log := tmp_path / "night.pdf").write_text(LOG)

    done = croupier({}, "audit", log, "--output", tmp_path / name, *more, expect=2)

    assert said in done.err
    assert [file.read_text() for file in tmp_path.iterdir()] == [LOG]
