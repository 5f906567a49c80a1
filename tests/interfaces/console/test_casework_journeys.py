"""From an alert to a confirmed decision, in a real browser."""

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from croupier.application import commands as c
from support.alerts import cage, naturals, physical
from support.serving import serving

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def in_and_out(house):
    customer = house.customer(deposit=None)
    cage(house, c.Deposit, customer, "20000.00")
    cage(house, c.Withdraw, customer, "19000.00", "cheque")
    return customer


def both_sides(house, customer, coups):
    return naturals(house, coups, [(customer, "player", "50.00"), (customer, "banker", "50.00")])


def test_an_alert_becomes_a_case_that_a_second_officer_confirms(house, page_as):
    customer, second = in_and_out(house), house.hire("compliance")
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["compliance"], served)
        page.goto("/reports/alerts")
        page.get_by_role("link", name="Little play", exact=True).click()
        expect(page.get_by_role("region", name="Transfers (2)")).to_contain_text("19,000.00")
        page.get_by_label("Reason").fill("Cash in, <b>cheque</b> out")
        press(page, "Open a case")

        expect(page.get_by_label("How it came in")).to_contain_text("Deposits, in cash20,000.00")
        expect(page.get_by_label("How it left")).to_contain_text("Withdrawals, by cheque19,000.00")
        page.get_by_label("Reasons").fill("No play explains it")
        page.get_by_text("Add people, coups").click()
        page.get_by_placeholder("C12 G7").fill("C999")
        press(page, "Add them")
        expect(page.get_by_role("alert")).to_contain_text("no customer or guest C999")
        expect(page.get_by_placeholder("C12 G7")).to_have_value("C999")
        page.get_by_placeholder("C12 G7").fill("")
        page.get_by_label("A new note").fill("Asked the cage")
        press(page, "Add the note")
        expect(page.get_by_label("Reasons")).to_have_value("No play explains it")
        page.get_by_label("Outcome").select_option("report")
        press(page, "Send for confirmation")
        expect(page.get_by_role("button", name="Confirm the decision")).to_have_count(0)

        other = page_as(second, served)
        other.goto("/casework")
        other.get_by_role("link", name="K1").click()
        expect(other.locator(".facts").first).to_contain_text("No play explains it")
        press(other, "Confirm the decision")
        other.get_by_label("The report's number").fill("SIM-1")
        other.get_by_label("Filed on").fill("2026-03-14")
        press(other, "Record the filing")
        expect(other.locator("h1")).to_contain_text("Closed")
        with other.expect_download() as download:
            other.get_by_role("link", name="Print as a PDF").click()
        sheets = [sheet.extract_text() for sheet in PdfReader(download.value.path()).pages]

    assert all("SECRET" in sheet for sheet in sheets)
    for wanted in ("Cash in, <b>cheque</b> out", "Asked the cage", "SIM-1", "19,000.00", customer):
        assert wanted in "".join(sheets)


def test_patterns_are_dismissed_together_and_one_that_grows_comes_back(house, page_as):
    physical(house)
    in_and_out(house)
    player = house.seat()
    both_sides(house, player, "PBPBP")
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["compliance"], served)
        page.goto("/")
        page.get_by_role("link", name="Casework").click()
        page.get_by_label("Little play").check()
        page.get_by_label("Both sides").check()
        press(page, "Dismiss")
        expect(page.get_by_role("alert")).to_contain_text("Say why")
        page.get_by_label("Reason").fill("Known to the cage")
        press(page, "Dismiss")
        expect(page.get_by_text("No alert waits")).to_be_visible()

        both_sides(house, player, "BPBPBP")
        page.reload()
        entry = page.locator(".ticked")
        expect(entry).to_contain_text("Came back after a dismissal")
        expect(entry).to_contain_text("Known to the cage")

        page.get_by_role("link", name="Past reviews").click()
        page.get_by_role("link", name="Little play").click()
        page.get_by_label("Reason").fill("Ticked in error")
        press(page, "Put back in the queue")
        page.goto("/casework")
        page.get_by_label("Little play").check()
        page.get_by_label("Reason").fill("Worth a look")
        press(page, "Open a case")
        page.goto("/casework")
        page.get_by_label("Both sides").check()
        page.get_by_label("Or an open case").select_option("K1")
        press(page, "Add to the case")
        expect(page.get_by_role("region", name="Alerts").locator("tbody tr")).to_have_count(2)


def test_whatever_leaves_casework_says_that_it_is_recorded(house, page_as):
    def mark(role, name):
        found = page.get_by_role("main").get_by_role(role, name=name).first
        return found.evaluate("one => getComputedStyle(one, '::after').content")

    customer = in_and_out(house)
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["compliance"], served)
        page.goto(f"/customers/{customer}")
        assert mark("link", "Statement") == "none"
        page.goto(f"/casework/people/{customer}")
        expect(page.get_by_text("the venue's log records what you do there")).to_be_visible()
        assert mark("link", "Statement") == mark("button", "hold") == '"recorded"'
        assert mark("link", "casework log") == "none"
        page.get_by_role("link", name="casework log").click()
        expect(page.get_by_role("heading", name="Nothing is wrong")).to_be_visible()
