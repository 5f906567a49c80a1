"""Controls, and the commands that wait for a second person, in a real browser."""

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from support.serving import serving

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()


@pytest.fixture
def served(controlled):
    with serving(controlled.reopen()) as served:
        yield served


@pytest.fixture
def open_as(controlled, served, page_as):
    """``open_as("cashier", "/")`` is a page of the venue ``controlled``."""

    def open_page(role, address):
        page = page_as(controlled.tokens[role], served)
        page.goto(address)
        return page

    return open_page


def test_a_venue_without_controls_is_told_so_and_turns_them_on(house, page_as):
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["administrator"], served)
        page.goto("/")
        expect(page.get_by_text("This venue has no controls")).to_be_visible()
        follow(page, "See what is left open")
        expect(page.get_by_text("One slip can be posted many times.")).to_be_visible()
        page.get_by_text("Change the controls").click()
        press(page, "Use the standard controls instead")
        expect(page.get_by_role("row", name="an opener, fill")).to_contain_text("25,000.00")
        page.wait_for_load_state()
        page.context.close()


def test_a_loosening_shows_from_what_to_what_and_undoes_no_change_made_meanwhile(
    controlled, open_as
):
    page = open_as("administrator", "/controls")
    controlled.compliance.do(c.SetControls(controls={"minimum_age": 21}))
    page.get_by_text("Change the controls").click()
    page.get_by_label("A slip or bank reference posts once").uncheck()
    press(page, "Change them")
    expect(page.get_by_role("status")).to_contain_text("waiting for a compliance officer")

    page = open_as("supervisor", "/corrections/CONTROLS.1")
    expect(page.get_by_text("Only a compliance officer may approve this.")).to_be_visible()
    page = open_as("compliance", "/")
    follow(page, "CONTROLS.1")
    expect(page.get_by_role("cell")).to_have_text(
        ["A slip or bank reference posts once for its kind.", "on", "off"]
    )
    press(page, "Approve")

    controls = controlled.casino.venue()["controls"]
    assert (controls["unique_references"], controls["minimum_age"]) == (False, 21)


def test_a_cashier_opens_an_account_and_its_balance_waits(controlled, open_as):
    page = open_as("cashier", "/customers")
    follow(page, "Open an account")
    page.get_by_label("Full name").fill("Simulated newcomer")
    page.get_by_label("Birth date").fill("1980-05-17")
    press(page, "Open an account")
    follow(page, "Bring a balance forward")
    page.get_by_label("Amount").fill("nine hundred")
    page.get_by_label("Slip or reference").fill("old-1")
    press(page, "Bring a balance forward")
    expect(page.get_by_role("alert")).to_contain_text("“nine hundred” is not an amount")
    page.get_by_label("Amount").fill("900,000.00")
    press(page, "Bring a balance forward")
    expect(page.get_by_role("status")).to_contain_text("Nothing has changed yet")
    assert controlled.casino.account("C1")["balance"] == "0.00"

    page = open_as("supervisor", "/corrections/C1.1")
    expect(page.get_by_role("row", name="the earlier system")).to_contain_text("-900,000.00")
    press(page, "Approve")
    follow(page, "See the transfers")
    expect(page.get_by_role("row", name="account:C1")).to_contain_text("900,000.00")


def test_a_large_fill_is_previewed_in_words(controlled, open_as):
    controlled.open_table()
    page = open_as("supervisor", "/")
    follow(page, "Fill a table's bank")
    for label, text in {"Table": "t1", "Amount": "30000", "Slip or reference": "f-1"}.items():
        page.get_by_label(label).first.fill(text)
    press(page, "Fill a table's bank")

    expect(page.get_by_role("row", name="The bank of table T1")).to_contain_text("+30,000.00")
    expect(page.get_by_role("row", name="The vault")).to_contain_text("-30,000.00")
    expect(page.get_by_text("somebody else must approve it")).to_be_visible()


def test_a_held_customer_is_renamed_by_two_people_and_their_page_tells_it(controlled, open_as):
    controlled.new_shoe(controlled.open_table())
    customer = controlled.seat(customer=controlled.customer(document="SIMULATED 1"))
    controlled.supervisor.do(c.PlaceHold(customer=customer, reason="Simulated <b>doubt</b>"))
    page = open_as("cashier", f"/customers/{customer}")
    expect(page.get_by_role("main")).not_to_contain_text("doubt")
    follow(page, "Change the details")
    page.get_by_label("Full name").fill("Simulated Renamed")
    press(page, "Change the details")

    page = open_as("auditor", f"/corrections/{customer}.1")
    expect(page.get_by_role("main")).not_to_contain_text("Renamed")
    page = open_as("compliance", f"/corrections/{customer}.1")
    expect(page.get_by_role("cell")).to_have_text(
        ["Full name", "Simulated customer", "Simulated Renamed"]
    )
    press(page, "Approve")
    page.goto(f"/customers/{customer}")

    expect(page.get_by_role("row", name="T1")).to_contain_text("1,000.00")
    listed = page.get_by_role("listitem")
    expect(listed.filter(has_text="Identity amended")).to_contain_text("asked by Simulated cashier")
    expect(listed.filter(has_text="Hold placed")).to_contain_text("Simulated <b>doubt</b>")


def test_a_person_is_listed_matched_excluded_and_let_back_by_two_people(controlled, open_as):
    customer = controlled.customer(full_name="PERSON, Simulated Zoe")
    page = open_as("compliance", "/exclusions")
    follow(page, "Add a person")
    page.get_by_label("Full name").fill("Simulated <i>Other</i>")
    page.get_by_label("Other names").fill("Simulated Zoë Person\n\nSimulated Third")
    page.get_by_label("Birth date").fill("1970-01-01")
    page.get_by_label("Asked for by").select_option(label="The person")
    page.get_by_label("Term in years").fill("5")
    page.get_by_label("Reason").fill("Simulated request")
    press(page, "Add to the register")
    expect(page.get_by_text("Simulated Zoë Person; Simulated Third")).to_be_visible()

    page.goto("/")
    follow(page, "1 likely match waits")
    expect(page.get_by_role("row", name="Name PERSON").get_by_role("cell")).to_have_text(
        ["PERSON, Simulated Zoe", "Simulated <i>Other</i>"]
    )
    page.get_by_label("Reason").fill("Simulated photograph")
    press(page, "The same person: exclude them")
    confirmed = page.get_by_role("listitem").filter(has_text="Match confirmed")
    expect(confirmed).to_contain_text("Simulated photograph")
    assert controlled.casino.account(customer)["standing"] == "excluded"

    follow(page, "X1")
    follow(page, "Lift the entry")
    page.get_by_label("Reason").fill("Simulated mistake")
    press(page, "Lift the entry")
    page = open_as("supervisor", "/corrections/X1.1")
    expect(page.get_by_role("row", name="Excluded until")).to_contain_text("Lifted")
    press(page, "Approve")
    page.goto(f"/customers/{customer}")
    lifted = page.get_by_role("listitem").filter(has_text="Entry lifted")
    expect(lifted).to_contain_text("asked by Simulated compliance")
    assert controlled.casino.account(customer)["standing"] == "active"


def test_an_ended_term_waits_in_the_register_until_it_is_lifted(controlled, open_as):
    for name, years in (("Simulated Ended", 1), ("Simulated Running", 20)):
        details = {"birth_date": "1960-01-01", "start": "2020-01-01", "reason": "Simulated"}
        controlled.compliance.do(c.AddExclusion(full_name=name, term_years=years, **details))
    page = open_as("compliance", "/exclusions")
    page.get_by_label("Name, alias").fill("running")
    press(page, "Find")
    expect(page.locator("tbody tr")).to_contain_text(["Simulated Running"])
    follow(page, "Waiting to be lifted")
    expect(page.locator("tbody tr")).to_have_count(1)
    follow(page, "X1")
    follow(page, "Lift the entry")
    page.get_by_label("Reason").fill("Simulated interview")
    press(page, "Lift the entry")

    assert controlled.casino.exclusion("X1")["status"] == "lifted"


def test_reopening_an_account_and_lifting_its_exclusion_are_separate_acts(controlled, open_as):
    customer = controlled.customer(deposit=None)
    controlled.cashier.do(c.CloseAccount(customer=customer))
    page = open_as("compliance", f"/customers/{customer}")
    follow(page, "Exclude")
    page.get_by_label("Asked for by").select_option("house")
    standings = []

    for button, link in (
        ("Exclude the customer", "Reopen the account"),
        ("Reopen the account", "Lift the exclusion"),
        ("Lift the exclusion", "Statement"),
    ):
        page.get_by_label("Reason").fill("Simulated")
        press(page, button)
        follow(page, link)
        standings.append(controlled.casino.account(customer)["standing"])

    assert standings == ["closed", "excluded", "active"]


def test_winnings_made_while_excluded_are_forfeited_by_two_people(controlled, open_as):
    controlled.new_shoe(controlled.open_table(shoe="physical", burn=False))
    customer = controlled.seat()
    controlled.bet(customer, "player", "100.00")
    controlled.deal(cards="9h 2c Kd 3c")
    controlled.compliance.do(c.Exclude(customer=customer, start="2026-01-01", reason="Simulated"))
    page = open_as("supervisor", f"/customers/{customer}")
    follow(page, "Forfeit winnings")
    page.get_by_label("Reason").fill("Simulated finding")
    press(page, "Ask to forfeit winnings")
    expect(page.get_by_role("row", name="Forfeited winnings")).to_contain_text("+100.00")

    page = open_as("compliance", f"/corrections/{customer}.1")
    press(page, "Approve")
    follow(page, customer)

    expect(page.get_by_role("listitem").filter(has_text="Winnings forfeited")).to_be_visible()
    assert controlled.casino.account(customer)["balance"] == "10000.00"


def test_each_import_is_offered_to_the_role_that_runs_it(open_as):
    for role, address, link, target in (
        ("cashier", "/customers", "Import customers", "/imports/customers"),
        ("compliance", "/exclusions", "Import a regulator's list", "/imports/exclusions"),
    ):
        expect(open_as("supervisor", address).get_by_role("link", name=link)).to_have_count(0)
        page = open_as(role, address)
        follow(page, link)
        expect(page.locator("input[type=file]")).to_be_visible()
        assert page.url.endswith(target)


def test_an_administrator_adds_a_member_of_staff_and_is_shown_their_token(controlled, open_as):
    page = open_as("administrator", "/staff")
    follow(page, "Add a member of staff")
    page.get_by_label("Full name").fill("Simulated <b>newcomer</b>")
    page.get_by_label("Cashier").check()
    page.get_by_label("Dealer").check()
    page.get_by_label("Days").fill("0")
    press(page, "Add a member of staff")
    expect(page.get_by_role("alert")).to_contain_text("Days")
    page.get_by_label("Days").fill("30")
    press(page, "Add a member of staff")

    expect(page.get_by_role("heading", level=1)).to_have_text("Simulated <b>newcomer</b> is S7")
    assert controlled.casino.sign_in(page.get_by_label("Their token").input_value()).name == "S7"
    page.reload()
    newest = controlled.casino.staff()[-1]
    assert (newest["staff"], sorted(newest["roles"])) == ("S7", ["cashier", "dealer"])


def test_compliance_erases_a_lifted_entry_once_retention_allows(controlled, open_as):
    why = {"reason": "Simulated reason"}
    controlled.compliance.do(
        c.AddExclusion(full_name="Ivo Invented", birth_date="1975-11-30", **why)
    )
    page = open_as("compliance", "/exclusions/X1")
    offer = page.get_by_role("link", name="Erase the details")
    expect(offer).to_have_count(0)
    controlled.compliance.do(c.LiftEntry(entry="X1", **why))
    page.reload()
    offer.click()
    press(page, "Erase the details")
    expect(page.get_by_role("alert")).to_contain_text("must be kept until")

    controlled.clock.advance(days=3700)
    page = open_as("compliance", "/forms/exclusion.erase?entry=X1")
    press(page, "Erase the details")
    expect(page.get_by_text("The details have been erased.")).to_be_visible()
    expect(page.get_by_role("link", name="Erase the details")).to_have_count(0)


def test_a_customer_whom_the_house_excluded_can_also_exclude_themselves(controlled, open_as):
    customer = controlled.customer()
    controlled.supervisor.do(c.Exclude(customer=customer, reason="Simulated quarrel"))
    page = open_as("compliance", f"/customers/{customer}")
    follow(page, "Add another exclusion")
    page.get_by_label("Asked for by").select_option("self")
    page.get_by_label("Reason").fill("Simulated request")
    press(page, "Exclude the customer")

    expect(page.get_by_text("Excluded under")).to_have_count(2)


def test_an_administrator_removes_a_member_of_staff(controlled, open_as):
    page = open_as("administrator", "/staff")
    dealer = page.get_by_role("listitem").filter(has_text="Simulated dealer")
    dealer.get_by_role("link", name="Remove").click()
    expect(page.get_by_text("S2 is Simulated dealer.")).to_be_visible()
    press(page, "Remove from the staff")

    expect(dealer).to_contain_text("Removed")


def test_a_fill_is_reversed_from_the_ledger(controlled, open_as):
    controlled.supervisor.do(c.Fill(table=controlled.open_table(), amount="500", reference="f-1"))
    fill = next(iter(controlled.casino.report("ledger", kind="fill")))["transfer"]
    page = open_as("supervisor", f"/reports/ledger?transfer={fill}")
    follow(page, "Ask to reverse this transfer")
    page.get_by_label("Reason").fill("Simulated slip of the keys")
    press(page, "Ask, and see the preview")

    expect(page.get_by_role("row", name="The bank of table T1")).to_contain_text("-500.00")
    page = open_as("compliance", "/corrections/T1.2")
    press(page, "Approve")
    follow(page, "See the transfers")
    expect(page.get_by_role("row", name="bank:T1:1")).to_contain_text("Fill reversal")


def test_compliance_takes_over_a_hold_so_that_no_supervisor_lifts_it(controlled, open_as):
    customer = controlled.customer()
    controlled.supervisor.do(c.PlaceHold(customer=customer, reason="Simulated doubt"))

    for role, button in (
        ("compliance", "Take over a supervisor's hold"),
        ("supervisor", "Release the hold"),
    ):
        page = open_as(role, f"/customers/{customer}")
        page.get_by_label("Reason").fill("Simulated")
        press(page, button)

    expect(page.get_by_role("alert")).to_contain_text("Only compliance lifts its hold")
