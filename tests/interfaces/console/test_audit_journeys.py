"""Checking another system's log, in a real browser."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from croupier.interfaces.console import audit_pages
from support.console import signed_in

pytestmark = pytest.mark.slow

PHONE = {"width": 390, "height": 800}
MISPAID = "Player,Banker,Winner,Customer,Spot,Stake,Net\n" + "".join(
    f"Kh 9d,2c {low}s,{winner},Ann,player,100,{net}\n"
    for low, winner, net in [(2, "banker", 100), (3, "player", 900), (4, "player", 60)] * 2
)
#: "Result" is wrongly taken for the winner, and "Zusatz" is not known for a third card.
AWKWARD = "P1,P2,Zusatz,B1,B2,Result\n2h,3d,4c,Kc,7s,banker\n"


def evolution_page(round_id, payout, currency="EUR", code="BAC_Player"):
    """Player wins, so 100 on Player is due a payout of 200."""
    bets = [{"code": code, "stake": 100, "payout": payout, "transactionId": f"bet-{round_id}"}]
    game = {
        **{"id": round_id, "status": "Resolved", "gameType": "baccarat", "table": {"id": "t1"}},
        "participants": [{"playerId": "ann", "currency": currency, "bets": bets}],
        "result": {
            "outcome": "Player",
            "player": {"score": 9, "cards": ["KH", "9D"]},
            "banker": {"score": 5, "cards": ["2C", "3S"]},
        },
    }
    return json.dumps({"data": [{"date": "2026-03-14", "games": [game]}]})


def chosen(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def check(page, files, profile=None):
    page.goto("/audit")
    page.get_by_label("Files").set_input_files([chosen(*file) for file in files.items()])
    if profile:
        page.get_by_label("Your own format").set_input_files(chosen("mine.toml", profile))
    press(page, "Check it")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()


def downloaded(page, role, name):
    with page.expect_download() as download:
        page.get_by_role(role, name=name, exact=True).click()
    return download.value.path().read_bytes()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_filter_and_a_page_are_kept_on_the_way_back_from_an_explanation(page_as, monkeypatch):
    monkeypatch.setattr(audit_pages, "PAGE_FINDINGS", 2)
    page = page_as("auditor", viewport=PHONE)
    check(page, {"night.csv": MISPAID})
    rows = region(page, "Findings").locator("tbody a")

    follow(page, "Wrong payout 4")
    expect(rows).to_have_text(["Row 3", "Row 4"])
    follow(page, "Next page")
    assert fits(page)
    follow(page, "Row 7")
    expect(page.get_by_role("main")).to_contain_text("underpaid by 40.00")
    assert fits(page)
    follow(page, "Back to the findings")
    expect(rows).to_have_text(["Row 6", "Row 7"])
    page.get_by_label("Any row").fill("99")
    press(page, "Explain it")
    expect(page.get_by_role("alert")).to_contain_text("Row 99 holds no coup")
    follow(page, "Back to the findings")
    follow(page, "Previous page")
    expect(rows).to_have_text(["Row 3", "Row 4"])
    follow(page, "All 6")
    expect(rows).to_have_text(["Row 2", "Row 3"])


def test_the_downloads_follow_the_choices_and_hold_every_rule(page_as):
    page = page_as("auditor")
    check(page, {"night.csv": MISPAID})
    page.get_by_label("House rules").fill("tie_pays=9")
    press(page, "Check again")
    follow(page, "Wrong winner 2")

    book = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(page, "link", "Excel")))
    paper = PdfReader(io.BytesIO(downloaded(page, "link", "PDF"))).pages[0].extract_text()

    assert book.get_sheet_by_name("By customer").to_python()[1][2:] == [4, 1600, 80]
    assert "6 findings" in paper and "Tie pays: 9" in paper
    expect(region(page, "Overpaid and underpaid")).to_contain_text("1,600.00")


@pytest.mark.parametrize("third", ["Player's cards", "Player's third card"])
def test_choices_of_columns_are_saved_as_a_profile_that_reads_the_next_log(page_as, third):
    page = page_as("auditor")
    check(page, {"monday.csv": AWKWARD})
    expect(region(page, "Findings")).to_contain_text("Player missed draw")

    page.get_by_label("Zusatz").select_option(label=third)
    page.get_by_label("Result").select_option(label="Not used")
    press(page, "Check again")
    expect(page.get_by_role("status")).to_contain_text("No findings")
    page.get_by_label("Profile's name").fill('The "pit" sheet')
    profile = downloaded(page, "button", "Save as a profile")

    moved = "Result,B1,B2,P1,P2,Zusatz\nbanker,Kc,7s,2h,3d,4c\n"
    check(page, {"tuesday.csv": moved}, profile)
    expect(page.get_by_role("status")).to_contain_text("No findings")
    expect(region(page, "How it was read")).to_contain_text('The "pit" sheet')
    page.get_by_label("Result").select_option("winner")
    press(page, "Check again")
    expect(page.get_by_role("status")).to_contain_text("1 finding.")


def test_a_wrong_profile_is_refused_on_the_upload_page_with_its_line(page_as):
    page = page_as("auditor")

    check(page, {"night.csv": MISPAID}, 'name = "Mine"\ndeks = 6\n')

    expect(page.get_by_role("alert")).to_contain_text("line 2")
    expect(page.get_by_label("Files")).to_be_visible()


@pytest.mark.parametrize("zipped", [False, True])
def test_a_vendors_pages_are_one_history_with_its_own_ids(page_as, zipped):
    files = {
        "1.json": evolution_page("round-a", 250),
        "2.json": evolution_page("round-b" + "0" * 60, 100, "USD"),
        "again.json": evolution_page("round-a", 250),
    }
    if zipped:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        files = {"pages.zip": packed.getvalue()}
    page = page_as("auditor", viewport=PHONE)

    check(page, files)

    expect(region(page, "What was checked")).to_contain_text("2 coups checked")
    expect(region(page, "How it was read")).to_contain_text("Evolution")
    expect(region(page, "How it was read")).to_contain_text("Unconfirmed")
    expect(region(page, "Overpaid and underpaid").locator("tfoot tr")).to_have_count(2)
    expect(region(page, "Findings")).to_contain_text("Bet bet-round-a")
    assert fits(page)
    region(page, "Findings").locator("tbody a").last.click()
    expect(page.get_by_role("main")).to_contain_text("underpaid by 100.00")
    expect(page.get_by_role("main")).to_contain_text("Round round-b")


@pytest.mark.parametrize(
    ("log", "is_green"),
    [
        (evolution_page("a", 200), True),
        (evolution_page("a", 900, code="BAC_Unheard"), False),
        ("Player total,Banker total,Winner\n9,5,player\n", False),
        ("Player,Banker,Stake\nKh 9d,2c 3s,100\n", False),
        ("Player,Banker\n", False),
    ],
)
def test_only_a_log_that_was_checked_is_green(demo, log, is_green):
    client = signed_in(demo, demo.tokens["auditor"])

    answer = client.post(
        "/audit", data={"csrf": client.csrf}, files={"file": ("log", log)}, follow_redirects=True
    )

    assert answer.status_code < 500
    assert ("notice good" in answer.text) == is_green
