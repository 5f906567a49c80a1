"""A dispute from the complaint to the letter, in a real browser."""

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from support.disputes import WHY, approve, misread_coup
from support.serving import serving

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_complaint_with_no_coup_is_tied_and_closed_and_nothing_typed_is_lost(controlled, page_as):
    customer, _ = misread_coup(controlled)
    with serving(controlled.reopen()) as served:
        page = page_as(controlled.tokens["supervisor"], served)
        page.goto("/disputes/new")
        page.get_by_label("Table").select_option("T1")
        page.get_by_label("About what time").fill("11:40 pm")
        page.get_by_label("Amount claimed").fill("1,000")
        page.get_by_label("What is the complaint?").fill("Says that Banker won")
        press(page, "Open the dispute")

        page.get_by_label("Grounds").fill("The video agrees with the record")
        page.get_by_label("Tie to a coup").fill("T1-1-1")
        page.get_by_label("Tie to a customer").fill(customer)
        press(page, "Save")
        expect(page.locator(".figures")).to_contain_text("Claimed1,000.00Owed-100.00Paid-100.00")
        page.get_by_label("Add to the file").fill("Typed before closing")
        page.get_by_label("Outcome").select_option("rejected")
        press(page, "Close the dispute")
        expect(page.get_by_role("alert")).to_contain_text("regulator must be told")
        expect(page.get_by_label("Grounds")).to_have_value("The video agrees with the record")
        page.get_by_label("Who was told").fill("The duty agent, by telephone")
        press(page, "Close the dispute")

        expect(page.locator("h1")).to_contain_text("Rejected")
        expect(page.get_by_text("Typed before closing")).to_have_count(1)
        with page.expect_download() as download:
            page.get_by_role("link", name="The customer's copy").click()
        assert download.value.suggested_filename == "dispute-D1-customer-copy.pdf"


def test_the_console_warns_of_a_bystander_and_shows_debts_and_what_is_overdue(controlled, page_as):
    house = controlled
    _, winner = misread_coup(house)
    bystander = house.customer()
    everything = {"amount": "9000", "tender": "wire", "reference": house.slip()}
    house.cashier.do(c.Withdraw(customer=winner, **everything))
    house.supervisor.do(c.OpenDispute(coup="T1-1-1", customer=winner, note="Simulated complaint"))
    approve(house, c.RequestVoid(coup="T1-1-1", **WHY))
    house.clock.advance(days=15)
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["supervisor"], served)
        page.goto(f"/coups?customer={winner}")
        page.get_by_role("link", name="T1-1-1", exact=True).click()
        page.get_by_role("link", name="Open a dispute").click()
        expect(page.get_by_placeholder("C12")).to_have_value(winner)
        page.get_by_placeholder("C12").fill(bystander)
        page.get_by_label("What is the complaint?").fill("Says that they had a bet")
        press(page, "Open the dispute")
        expect(page.get_by_role("alert")).to_contain_text(f"{bystander} had no part in T1-1-1")
        press(page, "Open the dispute")
        expect(page.locator("h1")).to_contain_text("Dispute D2")

        page.goto("/disputes?status=overdue")
        expect(page.locator("tbody tr")).to_have_count(1)
        page.get_by_role("link", name=winner, exact=True).click()
        expect(page.get_by_role("link", name="D1", exact=True)).to_be_visible()
        page.locator(".figures").get_by_role("link", name="T1-1-1.1").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Print the notices").click()
        assert download.value.suggested_filename == "notice-T1-1-1.1.pdf"


def test_the_deadline_is_set_in_days_and_the_threshold_as_an_amount(house, page_as):
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["administrator"], served)
        page.goto("/controls")
        page.get_by_text("Change the controls").click()
        page.get_by_label("A dispute is overdue").fill("7")
        page.get_by_label("The regulator is told").fill("1,000")
        press(page, "Change them")
        controls = served.service.casino.venue()["controls"]
    assert (controls["dispute_reply_days"], controls["report_disputes_from"]) == (7, "1000.00")
