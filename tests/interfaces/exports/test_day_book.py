"""A gaming day's book, read back from the PDF."""

import io
import re

import pytest
from pypdf import PdfReader

from croupier.application import BadInput, Denied
from croupier.application import commands as c
from croupier.interfaces.exports.day_book import export_day_book
from croupier.interfaces.exports.day_book_pdf import book_pdf
from support.audited import DAY, NEXT, THIRD, amend, count, exceptions, morning, play_worked_day
from support.cli import croupier
from support.console import signed_in
from support.house import House
from support.serving import serving

NOTE = "Simulated: a chip fell. Недостача подтверждена."


def count_the_worked_day(house):
    """T1 computes a win of 25,100, and is counted 100 short. T2 opens and stays idle."""
    play_worked_day(house)
    house.open_table("T2", game="chemin_de_fer")
    count(house)
    morning(house)
    house.clock.advance(days=1)
    house.casino.end_days()


def sign(house):
    house.auditor.do(c.PrepareDay(day=DAY))
    house.auditor.do(c.ExplainExceptions(day=DAY, exceptions=list(exceptions(house)), note=NOTE))
    house.signer.do(c.SignDay(day=DAY))


def pages_of(content):
    return [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]


def text_of(house, day=DAY):
    return "\n".join(pages_of(export_day_book(house.casino, day).content))


def exports(house):
    return [row for row in house.casino.report("access") if row["activity"] == "export"]


@pytest.fixture(scope="module")
def signed(new_database, tmp_path_factory):
    """The worked day is signed, and the quiet day after it is only ended."""
    with House(new_database(), tmp_path_factory.mktemp("home"), controls="standard") as house:
        count_the_worked_day(house)
        sign(house)
        yield house


def test_the_worked_day_wins_25000_holds_31_25_percent_and_is_100_short(signed):
    text = text_of(signed)

    figures = "200,000.00 50,000.00 10,000.00 185,000.00 80,000.00 25,000.00 31.25% 25,100.00"
    assert f"T1 {figures} -100.00" in text
    assert f"Total {figures} -100.00" in text
    to_date = "80,000.00 25,000.00 31.25% 0.00 25,000.00 -100.00"
    for period in ("This gaming day", f"Month to date, from {DAY}", f"Year to date, from {DAY}"):
        assert f"{period} {to_date}" in text
    assert "T1 Agreed count 185,100.00 80,000.00 185,000.00 80,000.00" in text
    assert "T1 Fill F-1 50,000.00" in text
    assert "Total 50,000.00 10,000.00" in text
    assert "C1 0.00 80,000.00 0.00 -25,100.00 0.00 54,900.00" in text
    assert "account:C1 0.00 80,000.00 80,000.00 0.00" in text
    assert "T2 No activity" in text


def test_it_holds_the_explanations_the_signatures_and_the_checkpoint(signed):
    book, text = signed.casino.day_book(DAY), text_of(signed)

    assert all(one["message"] in " ".join(text.split()) for one in book["exceptions"])
    assert text.count(NOTE) == 1 < len(book["exceptions"])
    assert f"Prepared by Simulated auditor ({signed.auditor.name})" in text
    assert f"Signed by Simulated auditor ({signed.signer.name})" in text
    assert text.count(book["figures"]["hash"]) == 3
    assert book["closing"] in text
    assert all(line in text for line in book["checkpoint"]["note"].splitlines())
    assert "draft" not in text.lower()


def test_every_page_says_what_it_is_and_the_contents_lead_to_the_sections(signed):
    pages = pages_of(export_day_book(signed.casino, DAY).content)

    for number, page in enumerate(pages, 1):
        assert f"{DAY} · test (a simulation: no real money) · generated 2026-03-16 20:00" in page
        assert "by Croupier 1." in page
        assert f"page {number} of {len(pages)}" in page
    contents = re.findall(r"^(\d\. .+) (\d+)$", pages[0], re.MULTILINE)
    assert len(contents) == 8
    assert all(title in pages[int(number) - 1] for title, number in contents)


def test_an_unsigned_day_is_a_draft_on_every_page_and_an_empty_section_says_so(signed):
    file = export_day_book(signed.casino, NEXT)
    pages = pages_of(file.content)

    assert file.name == f"test-{NEXT}-book-draft.pdf"
    assert all("DRAFT: NOT SIGNED" in page for page in pages)
    text = "\n".join(pages)
    assert "a credit takes them back.\nNo activity" in text
    assert "Signed by Nobody yet" in text
    assert "T1 265,100.00 265,100.00 No activity" in text


def test_a_day_that_has_not_ended_has_no_book_and_a_cashier_gets_none(signed):
    before = exports(signed)

    with pytest.raises(BadInput, match="day_not_ended"):
        export_day_book(signed.casino, THIRD)
    with pytest.raises(Denied):
        export_day_book(signed.cashier, DAY)
    assert exports(signed) == before


def test_a_signed_book_is_the_same_after_a_correction_an_amendment_and_a_rebuild(controlled):
    house = controlled

    def undated():
        return re.sub(r"(?i)generated \S+ \S+", "", text_of(house))

    count_the_worked_day(house)
    amend(house, "185010.00")
    sign(house)
    as_signed = undated()
    house.agreed(house.supervisor.do(c.RequestVoid(coup="T1-1-1", reason="Simulated reason")))
    amend(house, "185100.00")
    house.clock.advance(days=1)
    house.casino.end_days()
    house.casino.rebuild()

    assert house.casino.day(DAY)["counts"][0]["history"][-1]["closer"] == "185100.00"
    assert house.casino.correction("T1-1-1.1")["status"] == "approved"
    assert undated() == as_signed
    assert "T1 Agreed count, replaced 185,100.00 80,000.00 185,000.00" in as_signed
    assert "T1 Amendment 185,100.00 80,000.00 185,010.00" in as_signed
    assert as_signed.count("Miscounted") == 1
    assert "This day also posted 90.00 for amended counts" in text_of(house, THIRD)


def test_many_tables_the_largest_amounts_and_a_long_note_lose_nothing(signed):
    book, large = signed.casino.day_book(DAY), "-1000000000000.00"
    amounts = dict.fromkeys(("opener", "fills", "credits", "closer", "drop", "win"), large)
    first = book["figures"]["tables"][0]
    book["figures"]["tables"] = [first | amounts | {"table": f"N{n}X"} for n in range(200)]
    words = [f"w{number}" for number in range(1800)]
    for exception in book["exceptions"]:
        exception["explanation"]["note"] = " ".join([*words, "م"])

    pages = pages_of(book_pdf(book, signed.context.charter, signed.clock(), {}))

    text = "\n".join(pages)
    assert all(f"N{n}X{' -1,000,000,000,000.00' * 6}" in text for n in range(200))
    assert "Tables that the house banks (continued)\nTable Opener" in pages[2]
    assert {*words, "[U+0645]"} <= set(text.split())
    assert "Unicode number" in pages[0]


def test_the_command_line_names_the_file_and_records_the_export(signed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    environment = signed.environment("auditor")
    monkeypatch.setattr("croupier.application.context.wall_clock", signed.clock)

    croupier(environment, "day", "book", DAY)
    draft = croupier(environment, "day", "book", NEXT, "--output", "quiet.pdf")

    assert "31.25%" in pages_of((tmp_path / f"test-{DAY}-book.pdf").read_bytes())[0]
    assert "draft" in draft.err
    last = exports(signed)[-1]
    assert (last["actor"], last["subject"]) == (signed.auditor.name, f"day-book day={NEXT}")
    assert "bad_request" in croupier(environment, "day", "book", "soon", expect=2).err
    assert "unknown_day" in croupier(environment, "day", "book", "2001-01-01", expect=2).err
    assert {path.name for path in tmp_path.iterdir()} == {"quiet.pdf", f"test-{DAY}-book.pdf"}


def test_the_api_and_the_console_send_it_as_a_download(signed):
    before, token = len(exports(signed)), signed.tokens["auditor"]
    with serving(signed.reopen()) as served:
        answers = [
            served.client(token).get(f"/v1/days/{DAY}/book.pdf"),
            signed_in(served, token).get(f"/days/{DAY}/book.pdf"),
        ]

    for answer in answers:
        assert answer.headers["content-type"] == "application/pdf"
        assert answer.headers["content-disposition"].endswith(f'"test-{DAY}-book.pdf"')
        assert answer.headers["croupier-provisional"] == "false"
        assert "31.25%" in pages_of(answer.content)[0]
    assert len(exports(signed)) == before + 2
