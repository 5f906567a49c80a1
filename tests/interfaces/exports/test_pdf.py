import pytest
from pypdf import PdfReader

from croupier.application import BadInput
from croupier.application.reports.report import summed
from croupier.interfaces.exports import pdf, typesetter
from support.made_up_report import row, written


def pages(venue, rows, **options):
    return [page.extract_text() for page in PdfReader(written(venue, "pdf", rows, **options)).pages]


def test_it_says_what_it_is_and_every_page_has_headings_and_its_number(venue):
    rows = [row(reference=f"R{number}x") for number in range(150)]
    texts = pages(venue, rows, day="2026-03-14", table="T3")

    facts = ("Made up", "table T3", "2026-03-14 20:00:00+01:00", "Croupier 1.", "Log position")
    assert all(fact in texts[0] for fact in (*facts, "provisional", "31.25%", "23:40:05"))
    assert len(texts) > 1
    for number, text in enumerate(texts, 1):
        assert "Reference Name Amount" in text
        assert "test (a simulation: no real money) · Gaming day 2026-03-14" in text
        assert f"page {number} of {len(texts)}" in text
    assert all("".join(texts).count(each["reference"]) == 1 for each in rows)
    assert "Total 185,184.00 300" in texts[-1]


def test_twenty_columns_of_the_largest_amounts_are_whole_and_on_the_paper(venue):
    names = [f"amount_{number}" for number in range(20)]
    rows = [dict.fromkeys(names, -(10**14))] * 2
    (page,) = PdfReader(written(venue, "pdf", rows, columns=tuple(summed(*names)))).pages

    assert page.extract_text().count("-1,000,000,000,000.00") == 40
    assert page.extract_text().count("-2,000,000,000,000.00") == 20
    places = [args for args, operator in page.get_contents().operations if operator == b"Td"]
    starts = [x for x, y in places if y == places[-3][1]]
    figure = starts[-1] - starts[-2]
    assert figure > 6 * 10, "ten ems of the smallest type"
    assert starts[-1] + figure < page.mediabox.width


def test_names_in_other_scripts_are_shown_and_no_character_is_dropped(venue, caplog):
    names = ["Αλέξης Ψαρρός", "Пётр Щукин", "王小明", "陳大文", "김민준", "Nguyễn Łukasz"]
    (text,) = pages(venue, [row(name=name) for name in [*names, "م"]])

    # pypdf reads the CJK font's two-byte codes a byte at a time, and so finds a NUL in each.
    assert all(name in text.replace("\0", "") for name in names)
    assert "[U+0645]" in text
    assert "Unicode number" in text
    assert not caplog.records


def test_without_the_systems_cjk_font_a_name_is_shown_by_numbers_with_a_notice(venue, monkeypatch):
    monkeypatch.setattr(typesetter, "CJK_FONT", ":family=No Such Font")
    (text,) = pages(venue, [row(name="王 Пётр")])

    assert "[U+738B] Пётр" in text
    assert "Noto Sans CJK" in " ".join(text.split())


def test_every_font_is_embedded(venue):
    (page,) = PdfReader(written(venue, "pdf", [row(name="山田たろう")])).pages
    fonts = [font["/DescendantFonts"][0] for font in page["/Resources"]["/Font"].values()]

    assert len(fonts) == 3
    assert all({"/FontFile2", "/FontFile3"} & set(font["/FontDescriptor"]) for font in fonts)


def test_a_text_longer_than_a_page_goes_on_to_the_next(venue):
    words = [f"w{number}" for number in range(1800)]
    texts = pages(venue, [row(name=" ".join(words)), row(name="q" * 500)])

    assert len(texts) > 1
    assert set(words) <= set(" ".join(texts).split())
    assert "".join(texts).count("q") == 500


def test_a_report_past_the_limit_is_refused_without_being_read_to_its_end(venue, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_ROWS", 3)
    assert "Total" in pages(venue, [row()] * 3)[0]
    for rows in ([row()] * 4, iter(row, None)):
        with pytest.raises(BadInput, match="too_many_rows: a PDF holds at most 3 rows"):
            written(venue, "pdf", rows)


def test_an_empty_period_says_so(venue):
    (text,) = pages(venue, [])
    assert "No activity" in text
    assert "page 1 of 1" in text
