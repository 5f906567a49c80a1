"""What the pages of a correction, its coup and its shoe show."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from support.misread import WHY, correct, deal_two_coups, resettle, retire, withdraw
from support.serving import serving
from support.tamper import rewrite


@pytest.fixture
def pit(house):
    return deal_two_coups(house)


@pytest.fixture
def visit(house, page_as):
    """``visit("supervisor", address)`` is that page, seen by a newly hired member of staff."""
    with ExitStack() as stack:
        services = []

        def open_page(role, address):
            if not services:
                services.append(stack.enter_context(serving(house.reopen())))
            page = page_as(house.hire(role), services[0])
            assert page.goto(address).status < 500
            return page

        yield open_page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_recorded_next_card_is_offered_and_the_approver_is_warned_of_another(pit, visit):
    correct(pit, resettle(3, "Kd"))
    page = visit("supervisor", "/corrections/new?kind=resettle&coup=T1-1-1")
    expect(page.get_by_label("Next in the shoe")).to_have_value("9h")
    page.get_by_label("The card that was misread").select_option("4")
    page.get_by_label("It was really").select_option("Ks")
    page.get_by_label("Next in the shoe").select_option("5s")
    page.get_by_label("Reason").fill("Simulated error")
    press(page, "Ask, and see the preview")

    expect(page.get_by_role("alert")).to_contain_text("the table recorded 9h there")
    expect(page.locator("#hands li")).to_have_text(
        ["Position 4: Banker’s 3♠ becomes K♠", "Position 6: Banker draws 5♠"]
    )
    expect(page.locator("#hands")).to_contain_text("Banker wins, 7 to 3")
    second = visit("compliance", "/coups/T1-1-1")
    second.locator(".notice", has_text="waiting for approval").get_by_role("link").click()
    press(second, "Approve")
    second.get_by_role("link", name="Replay it").click()
    expect(second.locator("main")).to_contain_text("5♠ supplied by staff")


def test_a_shoe_is_unwound_from_its_page_and_shows_its_own_debts_and_transfers(pit, visit):
    correct(pit, resettle(5, "8h"))
    withdraw(pit, "C2", "1030.00")
    retire(pit)
    page = visit("supervisor", "/shoes/T1-1")
    page.get_by_role("link", name="Unwind this shoe").click()
    page.get_by_label("Reason").fill("Simulated error")
    press(page, "Ask, and see the preview")
    expect(page.locator("#coups summary")).to_have_text("2 coups voided")

    page = visit("compliance", "/corrections/T1-1.1")
    press(page, "Approve")
    expect(page.get_by_role("columnheader", name="Became a debt")).to_be_visible()
    expect(page.get_by_role("row", name="Customer C2")).to_contain_text("30.00")
    page.get_by_role("link", name="See the transfers").click()
    expect(page.locator("tbody td.number")).to_have_text(["100.00", "10.00", "30.00"])

    pit.supervisor.do(c.RequestWriteOff(customer="C2", amount="15.00", **WHY))
    page.goto("/corrections/C2.1")
    expect(page.get_by_role("row", name="The debt of C2")).to_contain_text("Falls by 15.00")


def test_an_adjustment_shows_its_dispute_and_is_on_the_coups_page(pit, visit):
    pit.supervisor.do(c.OpenDispute(coup="T1-1-1", customer="C2", note="Simulated complaint"))
    pit.supervisor.do(c.RequestAdjustment(customer="C2", amount="12.34", dispute="D1", **WHY))
    page = visit("compliance", "/corrections/C2.1")
    expect(page.locator("dd", has_text="D1")).to_have_text("D1 Open about T1-1-1")
    press(page, "Approve")

    page.goto("/coups/T1-1-1")
    expect(page.locator("#accounts tbody tr")).to_contain_text("+12.34")


@pytest.mark.parametrize("shoe", ["physical", "committed"])
def test_an_altered_card_is_shown_as_a_finding_on_every_page_that_meets_it(house, visit, shoe):
    house.open_table(shoe=shoe, burn=False)
    house.new_shoe()
    house.deal(cards="9h 8c Kd Ks" if shoe == "physical" else None)
    retire(house)
    house.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))
    house.context.follower.catch_up()
    rewrite(house, "table.card_dealt", retag=False, card="2d", position=99)

    page = visit("compliance", "/shoes/T1-1")
    expect(page.get_by_role("alert")).to_contain_text("does not match its tag")
    expect(page.locator("h1")).to_contain_text("Shoe T1-1")
    for address in ("/coups/T1-1-1", "/corrections/T1-1-1.1"):
        assert page.goto(address).status < 500
        expect(page.locator("main")).to_contain_text("does not match its tag")


def test_a_debt_that_arose_after_the_page_was_drawn_is_shown_before_it_is_approved(pit, visit):
    pit.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))
    page = visit("compliance", "/corrections/T1-1-1.1")
    withdraw(pit, "C1", "1075.00")
    press(page, "Approve")

    expect(page.locator("main")).to_contain_text("C1 has changed from 0.00 to 75.00")
    expect(page.get_by_role("row", name="Customer C1")).to_contain_text("75.00")
    assert pit.casino.account("C1")["debt"] == "0.00"
    press(page, "Approve")
    expect(page.locator("h1")).to_contain_text("Approved")
    assert pit.casino.account("C1")["debt"] == "75.00"


def test_a_correction_is_undone_from_its_page_and_then_leads_to_its_undo(pit, visit):
    pit.supervisor.do(resettle(5, "8h"))
    page = visit("compliance", "/corrections/T1-1-1.1")
    expect(page.locator("#undoing")).to_contain_text("Ask to undo it")
    press(page, "Approve")
    page.get_by_role("link", name="Ask to undo it").click()
    page.get_by_label("Reason").fill("Simulated second thoughts")
    press(page, "Ask, and see the preview")
    expect(page.locator("#hands li")).to_have_text(["Position 5: Banker’s 8♥ becomes 3♥"])

    second = visit("supervisor", "/corrections/T1-1-1.2")
    expect(second.locator("#undoing")).to_contain_text("An undo cannot be undone")
    press(second, "Approve")
    second.get_by_role("link", name="T1-1-1.1").click()
    expect(second.locator("h1")).to_contain_text("Undone")
    expect(second.get_by_role("link", name="Ask to undo it")).to_have_count(0)
    expect(second.locator(".notice").get_by_role("link")).to_have_text("T1-1-1.2")
    second.get_by_role("link", name="Replay it").click()
    expect(second.locator("main")).to_contain_text("This coup stands as played")
    assert pit.casino.account("C1")["balance"] == "1095.00"
