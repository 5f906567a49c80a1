"""Both imports in a browser."""

from pathlib import Path

from playwright.sync_api import expect

from support.console import signed_in
from support.serving import serving

SAMPLES = Path(__file__).parents[1] / "imports" / "samples"
UNCLEAR = b"Name,Born,Balance\n<b>Sim</b>,01/02/1980,5.00\nSim Two,01/02/2020,1.00\n"


def upload(page, address, file, control_total=None):
    page.goto(address)
    page.get_by_label("File").set_input_files(file)
    if control_total:
        page.get_by_label("Control total").fill(control_total)
    page.get_by_role("button", name="Check it").click()


def test_a_cashier_settles_the_dates_sees_the_bad_rows_and_asks(controlled, page_as):
    with serving(controlled.reopen()) as served:
        page = page_as(controlled.tokens["cashier"], served)
        unclear = {"name": "old.csv", "mimeType": "text/csv", "buffer": UNCLEAR}
        upload(page, "/imports/customers", unclear, "6")
        expect(page.get_by_role("alert")).to_contain_text("choose the order of dates")
        page.get_by_label("Order of dates").select_option("dmy")
        page.get_by_role("button", name="Check it again").click()
        expect(page.get_by_role("row").last).to_contain_text("3a customer must be at least 18")
        expect(page.get_by_role("button", name="Ask for approval")).to_have_count(0)

        upload(page, "/imports/customers", SAMPLES / "customers.csv", "13,025.75")
        page.get_by_role("button", name="Ask for approval").click()
        expect(page.get_by_role("status")).to_contain_text("IMPORT.1")

        second = page_as(controlled.tokens["supervisor"], served)
        second.goto("/corrections/IMPORT.1")
        second.get_by_role("button", name="Approve").click()
        expect(second.get_by_role("heading", level=1)).to_contain_text("Approved")
    assert controlled.casino.account("C2")["debt"] == "300.00"


def test_compliance_sees_whom_a_list_adds_before_loading_it(controlled, page_as):
    with serving(controlled.reopen()) as served:
        page = page_as(controlled.tokens["compliance"], served)
        upload(page, "/imports/exclusions", SAMPLES / "exclusions.csv")
        expect(page.get_by_role("row").last).to_contain_text("Pretend Núñez, or Mock Nunez")
        assert controlled.casino.exclusions() == []
        page.get_by_role("button", name="Import the list").click()
        expect(page.get_by_role("heading", name="The list is imported")).to_be_visible()
    assert len(controlled.casino.exclusions()) == 3


def test_only_a_cashier_reaches_the_import_of_customers(house):
    with serving(house.reopen()) as served:
        pages = {role: signed_in(served, house.tokens[role]) for role in ("cashier", "compliance")}
        statuses = [client.get("/imports/customers").status_code for client in pages.values()]
    assert statuses == [200, 403]
