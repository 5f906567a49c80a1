"""Credit, from the line to a write-off, in a real browser."""

import pytest
from playwright.sync_api import expect

from support.serving import serving

pytestmark = pytest.mark.slow


def send(page, link, button, **boxes):
    page.goto("/customers/C1")
    page.get_by_role("link", name=link, exact=True).click()
    for name, value in boxes.items():
        box = page.locator(f"main [name={name}]")
        box.select_option(value) if name in ("tender", "proceeds") else box.fill(value)
    page.get_by_role("main").get_by_role("button", name=button).click()


def approve(page, correction, shown):
    page.goto(f"/corrections/{correction}")
    expect(page.get_by_role("main")).to_contain_text(shown)
    page.get_by_role("button", name="Approve").click()


def test_a_marker_is_issued_paid_voided_and_written_off(controlled, page_as):
    controlled.open_table()
    controlled.seat()
    why = {"reason": "Simulated reason"}
    with serving(controlled.reopen()) as served:
        cashier, supervisor, compliance = (
            page_as(controlled.tokens[role], served)
            for role in ("cashier", "supervisor", "compliance")
        )
        send(cashier, "Set the credit line", "Ask", amount="5,000", **why)
        approve(compliance, "C1.1", "5,000.00")
        send(supervisor, "Issue a marker at a table", "Issue", table="T1", amount="700")
        send(supervisor, "Void", "Ask", **why)
        approve(compliance, "C1.2", "Marker M1")
        send(cashier, "Issue a marker at the cage", "Issue", amount="900", proceeds="chips")
        send(cashier, "Take a payment", "Take", amount="400", tender="cash")
        expect(cashier.locator("#credit")).to_contain_text("Marker M3 · 500.00 owed")
        send(supervisor, "Write off", "Ask", amount="100", **why)
        approve(compliance, "C1.3", "400.00 owed")
        compliance.goto("/customers/C1")
        expect(compliance.locator("#credit")).to_contain_text("Marker M3 · 400.00 owed")
        compliance.get_by_role("link", name="Marker register").click()
        expect(compliance.get_by_role("row", name="M1").first).to_contain_text("Void")
