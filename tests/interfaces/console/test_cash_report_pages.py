"""An officer finds a report that is due, records its filing, and takes that back."""

from playwright.sync_api import expect

from croupier.application import commands as c
from support.guests import at_cage
from support.serving import serving


def test_an_officer_records_a_filing_from_the_worksheet(house, page_as):
    at_cage(house, c.Deposit, house.customer(full_name="<b>Simulated</b>"), "10100")
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["compliance"], served)
        page.goto("/reports")
        page.get_by_role("link", name="Currency transaction reports").click()
        page.get_by_role("link", name="Sat 14 Mar 2026").click()
        expect(page.get_by_text("<b>Simulated</b>")).to_be_visible()
        expect(page.get_by_text("It lacks: Last name")).to_be_visible()
        page.locator("[name=number]").fill("31000000000001")
        page.get_by_role("button", name="Record the filing").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Filed")
        page.get_by_label("Reason").fill("Keyed in error")
        page.get_by_role("button", name="Take back").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Due")
