"""What the console and the browser's check show of a physical coup that a customer banks."""

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from croupier.application.proof.evidence.checker import checker_page
from croupier.application.proof.evidence.export import export
from support.misread import WHY, correct, resettle
from support.physical_banked import all_stand, deal_down, open_physical
from support.serving import serving


@pytest.fixture
def page(house, page_as):
    """In T1-1-1 the right stood on 3. T1-1-2 was void with only the right's cards turned."""
    open_physical(house, "banque")
    all_stand(house, "Kh Qh Kd 3c 6h 7s")
    void = deal_down(house)
    house.dealer.do(c.TurnHand(coup=void, hand="right", first="Kc", second="2s"))
    house.supervisor.do(c.VoidCoup(coup=void, **WHY))
    with serving(house.reopen()) as served:
        yield page_as(house.hire("supervisor"), served)


def test_the_coups_page_flags_forbidden_play_and_the_shoes_page_lists_both_coups(page):
    page.goto("/coups/T1-1-1")
    expect(page.locator(".notice.bad")).to_contain_text("Right (C2) stood on 3")
    page.goto("/coups/T1-1-2")
    expect(page.locator(".steps")).to_contain_text("Right's cards are turned: Kc 2s")
    page.goto("/shoes/T1-1")
    expect(page.locator("main")).to_contain_text("This is a physical shoe")
    expect(page.locator("main a[href='/coups/T1-1-2']").first).to_be_visible()


def test_a_miskeyed_face_is_corrected_with_no_further_cards_asked_for(page):
    page.goto("/corrections/new?kind=resettle&coup=T1-1-1")
    expect(page.get_by_label("Next in the shoe")).to_have_count(0)
    page.get_by_label("The card that was misread").select_option("4")
    page.get_by_label("It was really").select_option("8c")
    page.get_by_label("Reason").fill("Simulated error")
    page.get_by_role("button", name="Ask, and see the preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Right had a natural that was not shown")


def test_the_browsers_check_leaves_the_payouts_to_the_full_check(house, page, tmp_path):
    correct(house, resettle(4, "7c"))
    (tmp_path / "checker.html").write_bytes(checker_page())
    for coup in ("T1-1-1", "T1-1-2"):
        (tmp_path / "pack.zip").write_bytes(export(house.context, coup))
        page.goto((tmp_path / "checker.html").as_uri())
        page.fill("#key", house.casino.public_key())
        page.set_input_files("#pack", tmp_path / "pack.zip")
        expect(page.locator("#result")).to_have_attribute("data-verdict", "partly")
