"""What a compliance officer does, in a real browser."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.application.reports.catalogue import REPORTS
from croupier.interfaces.console import audit_pages
from support.console import field, signed_in

HOSTILE = '<script>alert(1)</script><img src=x> "{{ 7 * 7 }}" </textarea>'

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()


def balance(demo, customer):
    account = demo.casino.account(customer)
    return Decimal(account["balance"]) - Decimal(account["debt"])


def test_from_a_complaint_of_underpayment_to_a_correction_and_a_pack(demo, page_as):
    coup = next(
        one
        for one in demo.casino.coups(table="T3", at="23:40")
        if one["wagers"] and one["status"] == "settled"
    )
    customer = coup["wagers"][0]["customer"]
    before = balance(demo, customer)
    page = page_as(java_script_enabled=False)

    page.goto("/coups")
    page.get_by_role("button", name="Supervisor").click()
    page.get_by_label("Table").select_option("T3")
    page.get_by_label("About what time").fill("23:40")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=coup["coup"], exact=True).click()
    page.locator('a[href^="/disputes/new"]').first.click()
    page.get_by_placeholder("C12").fill(customer)
    page.get_by_label("What is the complaint?").fill("Says they were underpaid")
    press(page, "Open the dispute")
    page.get_by_label("Add to the file").fill("Camera 3, 23:40")
    press(page, "Add as a video reference")
    follow(page, "Ask for a correction")
    follow(page, "Adjust an account")
    page.get_by_label("Amount").fill("1,025.00")
    page.get_by_label("Reason").fill("The video shows a larger stake")
    press(page, "Ask, and see the preview")
    expect(page.get_by_role("row", name=f"Customer {customer}")).to_contain_text("+1,025.00")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    assert balance(demo, customer) == before

    press(page, "Sign out")
    page.get_by_label("Or use your token").fill(demo.tokens["compliance"])
    press(page, "Sign in")
    follow(page, f"{customer}.")
    press(page, "Approve")
    expect(page.locator("h1")).to_contain_text("Approved")
    follow(page, "Go to dispute")
    page.get_by_label("Outcome").select_option("upheld")
    page.get_by_label("Grounds").fill("Made good")
    press(page, "Close the dispute")
    expect(page.locator("h1")).to_contain_text("Upheld")
    with page.expect_download() as download:
        follow(page, "Download the evidence pack")

    assert balance(demo, customer) == before + 1025
    verdict = check_pack(download.value.path().read_bytes(), demo.casino.public_key())
    assert verdict["ok"] and verdict["coup"] == coup["coup"]


def test_a_misread_card_is_chosen_from_the_coups_own_and_a_second_person_may_reject(demo, page_as):
    coup = next(demo.casino.coups(table="T5", status="settled"))
    first = coup["cards"][0]
    same_points = first["card"][0] + ("h" if first["card"][1] == "s" else "s")
    page, second = page_as("supervisor"), page_as("compliance")

    page.goto("/corrections/new?kind=resettle")
    page.get_by_label("Which coup?").fill(coup["coup"].lower())
    press(page, "Show its cards")
    page.get_by_label("The card that was misread").select_option(str(first["position"]))
    page.get_by_label("It was really").select_option(same_points)
    page.get_by_label("Reason").fill("The suit was miskeyed")
    press(page, "Ask, and see the preview")
    second.goto(page.url)
    second.get_by_label("Reason").fill("It changes nothing")
    press(second, "Reject")

    expect(second.locator("h1")).to_contain_text("Rejected")
    assert demo.casino.corrections(subject=coup["coup"])[-1]["cards"][0] == same_points


@pytest.mark.parametrize(
    ("role", "form", "answer"),
    [
        ("supervisor", {"kind": "void", "coup": "T2-1-2"}, "What approving will move"),
        ("supervisor", {"kind": "unwind", "shoe": "T4-1"}, "What approving will move"),
        ("supervisor", {"kind": "write_off", "customer": "C2"}, 'role="alert"'),
        ("cashier", {"kind": "reverse"}, "It is waiting for a supervisor"),
    ],
)
def test_each_other_kind_of_correction_has_its_form(demo, page_as, role, form, answer):
    if form["kind"] == "reverse":
        form = form | {"transfer": next(iter(demo.casino.report("statement")))["transfer"]}
    page = page_as(role)

    page.goto("/corrections/new?" + "&".join(f"{name}={value}" for name, value in form.items()))
    page.get_by_label("Reason").fill("Simulated")
    press(page, "Ask, and see the preview")

    page.wait_for_load_state()
    assert answer in page.content() and "bad_request" not in page.content()


def test_a_form_sent_twice_acts_once(demo):
    client = signed_in(demo, demo.tokens["supervisor"])
    key = field(client.get("/disputes/new"), "key")
    form = {"csrf": client.csrf, "key": key, "coup": "T4-1-3", "note": "Simulated"}

    first, second = (client.post("/disputes/new", data=form) for _ in range(2))

    assert first.headers["location"] == second.headers["location"]
    assert len(demo.casino.disputes(coup="T4-1-3")) == 1


def test_hostile_text_stays_text_and_a_refused_form_keeps_it(demo, page_as):
    opening = c.OpenAccount(full_name=HOSTILE, birth_date="1970-01-01")
    registered = demo.casino.sign_in(demo.tokens["cashier"]).do(opening)
    customer, page = registered["customer"], page_as("compliance")

    def stays_text():
        expect(page.get_by_role("main")).to_contain_text(HOSTILE)
        expect(page.locator("main script, main img")).to_have_count(0)

    page.goto("/disputes/new?coup=T1-99-1")
    page.get_by_label("What is the complaint?").fill(HOSTILE)
    press(page, "Open the dispute")
    expect(page.get_by_role("alert")).to_contain_text("T1-99-1")
    expect(page.get_by_label("What is the complaint?")).to_have_value(HOSTILE)
    page.get_by_label("Coup").fill("T1-1-2")
    press(page, "Open the dispute")
    expect(page.locator("h1")).to_contain_text("Dispute D")
    stays_text()
    page.goto(f"/corrections/new?kind=adjust&customer={customer}&amount=1")
    page.get_by_label("Reason").fill(HOSTILE)
    press(page, "Ask, and see the preview")
    expect(page.locator("h1")).to_contain_text("Pending")
    stays_text()
    for address in ("/", "/disputes", "/corrections", "/coups?customer=script"):
        page.goto(address)
        stays_text()
    page.goto("/customers?customer=script")
    follow(page, "script")
    stays_text()

    page.get_by_label("Reason").fill(HOSTILE)
    press(page, "Place a hold")
    expect(page.locator("h1")).to_contain_text("On hold")
    page.get_by_label("Reason").fill("Cleared")
    press(page, "Release the hold")
    expect(page.get_by_role("button", name="Place a hold")).to_be_visible()


def test_a_coup_is_found_by_a_name_and_an_amount(demo, page_as):
    coup = next(one for one in demo.casino.coups(table="T2") if one["wagers"])
    wager, page = coup["wagers"][0], page_as("compliance")

    page.goto("/coups")
    page.get_by_label("Customer").fill("simulated t2")
    page.get_by_label("Amount").fill(wager["stake"])
    press(page, "Find")
    follow(page, f"{wager['customer']} ·")

    expect(page.get_by_role("link", name=coup["coup"], exact=True)).to_be_visible()


def test_a_figure_leads_to_its_transfers_and_a_transfer_to_its_coup(page_as):
    page = page_as("auditor")
    page.goto("/reports/levies?game=punto_banco")
    figure = page.locator("tbody td.number a").first
    amount = figure.inner_text()

    figure.click()
    expect(page.locator("tfoot td:not(:empty)")).to_have_text([amount, amount])
    with page.expect_download() as download:
        follow(page, "CSV")
    assert all("commission" in line for line in download.value.path().read_text().split("\n")[1:-1])
    page.locator('tbody a[href^="/coups/"]').first.click()
    expect(page.locator("h1")).to_contain_text("Coup T")


def test_an_ambiguous_log_is_settled_by_choosing_a_column_and_a_row_is_explained(demo, page_as):
    log = "Player,Banker,Winner,Winner\nKh 9d,2c 3s,banker,player\n4h 4d,Jc 8s,tie,tie\n"
    page = page_as("auditor")
    page.goto("/audit")
    upload = {"name": "<b>night.csv", "mimeType": "text/csv", "buffer": log.encode()}

    page.get_by_label("File").set_input_files(upload)
    press(page, "Check it")
    expect(page.locator("h1")).to_have_text("<b>night.csv")
    expect(page.get_by_role("alert")).to_contain_text("could each be winner. You can settle this")
    page.get_by_label("Winner", exact=True).first.select_option("winner")
    press(page, "Check again")
    follow(page, "Row 2")

    expect(page.get_by_role("main")).to_contain_text("Player has a natural 9")
    assert signed_in(demo, demo.tokens["auditor"]).get(page.url).status_code == 404


def test_a_log_over_the_limit_is_refused_while_it_arrives(demo, monkeypatch):
    monkeypatch.setattr(audit_pages, "MAX_BYTES", 1000)
    client = signed_in(demo, demo.tokens["auditor"])
    whole = client.build_request(
        "POST", "/audit", data={"csrf": client.csrf}, files={"file": ("log.csv", b"x" * 50_000)}
    )
    kind = {"Content-Type": whole.headers["content-type"]}

    assert client.post("/audit", content=iter([whole.read()]), headers=kind).status_code == 413


def test_verify_now_reports_on_the_overview_and_findings_are_listed(demo, page_as, monkeypatch):
    page = page_as("auditor")
    page.goto("/")

    press(page, "Verify now")
    expect(page.get_by_text("Nothing wrong")).to_be_visible(timeout=120_000)

    finding = {"event": 7, "code": "altered", "message": "event 7 was altered"}
    damaged = demo.service.verifier.last | {"ok": False, "found": 1, "findings": [finding]}
    monkeypatch.setattr(demo.service.verifier, "last", damaged)
    page.goto("/")
    follow(page, "Read the findings")
    expect(page.get_by_text("Event 7 was altered.")).to_be_visible()


def test_every_page_is_free_of_errors_labels_its_fields_and_fits_a_phone(demo, page_as):
    page = page_as("compliance", viewport={"width": 360, "height": 700})
    correction = demo.casino.corrections()[0]["correction"]
    addresses = [
        *("/", "/sign-in", "/proof", "/coups", "/customers", "/customers/C1", "/audit", "/docs"),
        *("/disputes", "/disputes/new?coup=T8-1-1", "/disputes/D1", "/corrections?status=all"),
        *("/corrections/new?kind=resettle&coup=T5-1-1", f"/corrections/{correction}", "/reports"),
        *("/coups/T3-1-1", "/shoes/T3-1", "/rotation", "/controls", "/staff"),
        *("/forms/account.exclude", "/forms/exclusion.add", "/exclusions", "/exclusions/X1"),
        "/matches",
        *(f"/reports/{name}" for name in REPORTS),
    ]
    faults = """() => [
        document.documentElement.scrollWidth > innerWidth,
        [...document.querySelectorAll("input:not([type=hidden], [hidden]), select, textarea")]
            .some(field => !field.labels.length),
    ]"""

    for address in addresses:
        assert page.goto(address).ok, address
        assert page.evaluate(faults) == [False, False], address


def test_alerts_are_on_the_overview_for_compliance_alone(demo):
    for role in ("compliance", "supervisor", "auditor"):
        overview = signed_in(demo, demo.tokens[role]).get("/").text
        assert ("<h2>Alerts</h2>" in overview) == (role == "compliance")
        assert "The latest day with play" in overview
