"""Signing in, in Chromium, at npm's oidc-provider."""

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from croupier.interfaces.console import visits
from support.identity import configure, real_provider, via_provider
from support.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture
def console(house, monkeypatch):
    with real_provider() as (issuer, register):
        configure(monkeypatch, issuer)
        with serving(house.reopen()) as served:
            register(served.url)
            served.issuer = issuer
            yield served


def sign_in_as(page, name):
    page.get_by_role("link", name="Sign in with your work account").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Go").click()


def link(page, staff, subject):
    page.get_by_label("Member of staff").select_option(staff)
    page.get_by_label("Their id at the provider").fill(subject)
    page.get_by_role("button", name="Link", exact=True).click()


def test_staff_are_linked_and_a_second_person_approves(house, console, page_as):
    house.compliance.do(c.SetControls(controls={"provider_approvals": True}))
    asked = c.RequestAdjustment(customer=house.customer(), amount="5.00", reason="Simulated")
    correction = house.supervisor.do(asked)["correction"]
    office, officer = page_as(house.tokens["administrator"], console), page_as(None, console)
    officer.goto(f"/corrections/{correction}")
    sign_in_as(officer, "simulated-officer")
    expect(officer.locator("#subject")).to_have_text("simulated-officer")

    office.goto("/identities")
    link(office, "S1", "simulated-administrator")
    office.goto("/sign-in?next=/identities")
    sign_in_as(office, "simulated-administrator")
    office.get_by_role("button", name="Yes, sign in").click()
    link(office, house.compliance.name, "simulated-administrator")
    expect(office.get_by_role("alert").first).to_contain_text("identity_taken")
    link(office, house.compliance.name, "simulated-officer")
    expect(office.get_by_text("Awaits first sign-in")).to_be_visible()

    sign_in_as(officer, "simulated-officer")
    expect(officer.get_by_role("heading")).to_have_text("Are you Simulated compliance?")
    officer.get_by_role("button", name="Yes, sign in").click()
    officer.get_by_role("button", name="Approve").click()
    expect(officer.locator("h1 .badge")).to_have_text("Approved")
    assert house.casino.verify()["ok"]


def test_a_download_and_a_half_written_form_survive_signing_in(
    house, console, page_as, monkeypatch
):
    subject = f"id-of-{via_provider(house, house.compliance, console.issuer).name}"
    page = page_as(None, console)
    page.goto("/reports/ledger/file?format=csv")
    with page.expect_download() as download:
        sign_in_as(page, subject)
    assert download.value.suggested_filename == "ledger-all-days.csv"
    expect(page).to_have_url("/reports/ledger")

    page.goto("/disputes/new?coup=T1-1-1")
    complaint = "A simulated complaint, déjà vu.\n" * 200 + "The end."
    page.get_by_label("What is the complaint?").fill(complaint)
    with monkeypatch.context() as patch:
        patch.setattr(visits, "IDLE_SECONDS", -1)
        page.get_by_role("button", name="Open the dispute").click()
        expect(page.get_by_role("heading")).to_have_text("Sign in")
    sign_in_as(page, subject)

    expect(page.get_by_role("alert")).to_contain_text("this form was not sent")
    expect(page.get_by_label("What is the complaint?")).to_have_value(complaint)
