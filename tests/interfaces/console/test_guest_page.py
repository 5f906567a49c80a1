"""A cashier pays a stranger for chips, and then finds out who they are."""

from playwright.sync_api import expect

from support.serving import serving


def test_a_cashier_redeems_a_strangers_chips_and_identifies_them(house, page_as):
    customer = house.customer()
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["cashier"], served)
        page.goto("/customers")
        page.get_by_role("link", name="Redeem chips").click()
        page.get_by_label("Description").fill("<b>Green</b> scarf")
        page.get_by_label("Amount").fill("12000")
        page.get_by_label("Tender").select_option("cash")
        page.get_by_label("Slip or reference").fill("R-1")
        page.get_by_role("button", name="Redeem chips").click()
        expect(page.get_by_text("<b>Green</b> scarf")).to_be_visible()
        page.get_by_role("link", name="Identify as a customer").click()
        page.locator("[name=customer]").fill(customer)
        page.get_by_role("button", name="Identify the guest").click()
        expect(page.get_by_text("in whose cash log their cash counts")).to_be_visible()
        page.get_by_role("link", name="Cash", exact=True).click()
        expect(page.get_by_role("row").filter(has_text="cage.G1.2")).to_contain_text(customer)
