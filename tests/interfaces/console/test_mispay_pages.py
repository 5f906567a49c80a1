"""A mispay and a card too many, on the coup's page and in its pack, in a real browser."""

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.checker import checker_page
from croupier.application.proof.evidence.export import export
from support.coup_packs import files_of
from support.serving import serving

pytestmark = pytest.mark.slow

PLAYER_WINS = "9h 2c Kd 3s"


@pytest.fixture
def guest(house):
    """They won 100.00 on the second coup, which a card too many opened."""
    house.open_table(shoe="physical", burn=False, card_too_many="opens_next_coup")
    house.new_shoe()
    guest = house.dealer.do(c.SeatGuest(table="T1"))["guest"]
    house.dealer.do(c.DropCash(table="T1", customer=guest, amount="500"))
    house.deal(cards=PLAYER_WINS)
    house.dealer.do(c.RecordOverdraw(table="T1"))
    house.bet(guest, "player", "100")
    house.deal(cards=PLAYER_WINS)
    house.dealer.do(c.FlagShoeResult(coup="T1-1-2", winner="tie"))
    return guest


def send(page, link, **boxes):
    page.goto("/coups/T1-1-2")
    page.get_by_role("link", name=link).click()
    for name, value in boxes.items():
        page.locator(f"main [name={name}]").fill(value)
    page.get_by_role("main").get_by_role("button").click()


def test_a_mispay_is_recorded_and_written_off(house, guest, page_as):
    with serving(house.reopen()) as served:
        supervisor = page_as(house.tokens["supervisor"], served)
        compliance = page_as(house.tokens["compliance"], served)
        send(supervisor, "Record a mispay", customer=guest, paid="-100")
        expect(supervisor.locator("#mispays")).to_contain_text("200.00")
        expect(supervisor.locator(".notice.bad")).to_contain_text("own result for T1-1-2 differs")
        send(supervisor, "Ask to write it off", reason="<b>Simulated</b> reason")
        compliance.goto(f"/corrections/{guest}.1")
        expect(compliance.get_by_role("main")).to_contain_text("was owed 100.00, and paid -100.00")
        compliance.get_by_role("button", name="Approve").click()
        compliance.goto("/coups/T1-1-2")
        expect(compliance.locator("#mispays")).to_contain_text("<b>Simulated</b> reason")
        compliance.goto("/reports/mispays?day=2026-03-14")
        expect(compliance.get_by_role("row", name="T1-1-2")).to_contain_text("Written off")


def test_packs_pass_both_checks_and_show_owed_and_paid(house, guest, browser, tmp_path):
    house.bet(guest, "banker", "10")
    house.dealer.do(c.RecordMispay(coup="T1-1-2", customer=guest, paid="125"))
    house.deal(cards=PLAYER_WINS)
    key, checker, file = house.casino.public_key(), tmp_path / "page.html", tmp_path / "pack.zip"
    checker.write_bytes(checker_page())
    page = browser.new_page(offline=True)

    for coup, says in (("T1-1-2", "owed 100.00 and paid 125.00"), ("T1-1-3", "Draws and payouts")):
        file.write_bytes(pack := export(house.context, coup))
        assert check_pack(pack, key)["ok"]
        assert any(b"Owed and paid" in one for one in files_of(pack).values()) == ("owed" in says)
        page.goto(checker.as_uri())
        page.fill("#key", key)
        page.set_input_files("#pack", file)
        expect(page.locator("#result[data-verdict=passes]")).to_contain_text(says)
    page.close()
