"""`croupier evidence checker` writes the browser's page."""

from hashlib import sha256

from croupier.application.proof.evidence.checker import checker_page
from support.cli import croupier, croupier_process


def test_the_page_is_written_with_no_database_and_no_home_and_its_hash_is_printed(tmp_path):
    file, nowhere = tmp_path / "checker.html", tmp_path / "nowhere"

    ran = croupier_process({"HOME": str(nowhere)}, "evidence", "checker", "--output", file)

    assert file.read_bytes() == checker_page()
    assert ran.out == f"{sha256(file.read_bytes()).hexdigest()}  {file}\n"
    assert not nowhere.exists()


def test_a_folder_that_does_not_exist_is_named(tmp_path):
    ran = croupier({}, "evidence", "checker", "-o", tmp_path / "no" / "a.html", expect=2)
    assert "there is no folder" in ran.err
