"""An audit's findings as a workbook and on paper."""

from io import BytesIO

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from croupier.application import BadInput
from croupier.interfaces.exports import findings_pdf
from croupier.interfaces.exports.findings_file import write_findings
from croupier.interfaces.hand_logs.hand_log import audit_log

HEADERS = "Player,Banker,Winner,Customer,Currency,Spot,Stake,Net\n"
#: Player wins every coup, so 100 on Player is due a net of 100.
MISPAID = HEADERS + "".join(
    f"Kh 9d,2c 3s,player,{customer},{currency},player,100,{net}\n"
    for customer, currency, net in [
        ("Ann", "EUR", "100.10"),
        ("Ann", "EUR", "100.20"),
        ("Ann", "EUR", "60"),
        ("Ann", "USD", "1900"),
        ("=1+1", "EUR", "-100"),
        ("Right", "EUR", "100"),
        ("Ann", "EUR", "lots"),
    ]
)


def written(log, form):
    write_findings(audit_log(log.encode(), "night.csv"), ["night.csv"], form, out := BytesIO(), {})
    out.seek(0)
    return out


def sheets(log):
    book = CalamineWorkbook.from_filelike(written(log, "xlsx"))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def printed(log):
    pages = PdfReader(written(log, "pdf")).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_sums_are_kept_apart_by_customer_currency_and_direction():
    assert sheets(MISPAID)["By customer"] == [
        ["Customer", "Currency", "Wrong payouts", "Overpaid", "Underpaid"],
        ["=1+1", "EUR", 1, 0, 200],
        ["Ann", "EUR", 3, 0.3, 40],
        ["Ann", "USD", 1, 1800, 0],
        ["", "", "", "", ""],
        ["Total", "EUR", 4, 0.3, 240],
        ["Total", "USD", 1, 1800, 0],
    ]


def test_the_workbook_has_the_verdict_and_every_finding_and_says_what_was_not_summed():
    book = sheets(MISPAID)
    facts, (headings, *findings) = dict(book["Verdict"]), book["Findings"]

    assert facts["Verdict"].startswith("6 findings.") and facts["Log"] == "night.csv"
    assert facts["Shoes"].startswith("Not checked")
    assert "cannot be read: 1 payout" in facts["Sums"]
    assert headings[:6] == ["Row", "Rule", "Customer", "Currency", "Net due", "Net paid"]
    assert findings[0][:6] == [2, "Wrong payout", "Ann", "EUR", 100, 100.1]
    assert [finding[0] for finding in findings] == [2, 3, 4, 5, 6, 8]


def test_an_amount_that_a_spreadsheet_would_round_is_text():
    log = HEADERS + "Kh 9d,2c 3s,player,Ann,IDR,player,100,99999999999999.99\n"

    assert sheets(log)["By customer"][1][3] == "99,999,999,999,899.99"


def test_the_paper_has_the_verdict_the_sums_and_the_findings():
    text = printed(MISPAID)

    for wanted in ("6 findings.", "Ann EUR 3 0.30 40.00", "Total USD 1 1,800.00 0.00", "'lots'"):
        assert wanted in text


def test_a_log_that_was_not_fully_checked_is_stamped_so():
    assert "NOT FULLY CHECKED" not in printed("Player,Banker,Winner\nKh 9d,2c 3s,player\n")
    assert "NOT FULLY CHECKED" in printed("Player total,Banker total,Winner\n9,5,player\n")


def test_too_many_findings_for_paper_are_refused_and_not_cut_short(monkeypatch):
    monkeypatch.setattr(findings_pdf, "MAX_ROWS", 5)

    with pytest.raises(BadInput, match="at most 5 findings; use xlsx"):
        written(MISPAID, "pdf")
