"""The replay, the roads and the rotation, in a browser."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.interfaces.console import coup_steps, rotation_page
from croupier.interfaces.console.table_picture import headline
from croupier.interfaces.console.table_state import TableState
from support.serving import serving

GAMES = ("punto_banco", "chemin_de_fer", "banque")
FACE_DOWN = "#card-back"


def staked_coup(demo, game):
    return next(coup for coup in list(demo.casino.coups(game=game)) if coup["wagers"])


def on_table(page):
    """The cards that can be seen, from left to right."""
    return page.locator(".dealt use:visible").evaluate_all(
        """cards => cards
            .sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
            .map(card => card.getAttribute("href"))"""
    )


def faces(coup):
    order = ("player", "punter", "left", "banker", "right")
    cards = sorted(coup["cards"], key=lambda card: order.index(card["hand"]))
    return [f"#card-{card['card']}" for card in cards]


@pytest.fixture
def visit(house, page_as):
    """A compliance officer's page on a venue of the test's own."""
    with serving(house.reopen()) as served:
        yield page_as(house.tokens["compliance"], served)


def test_the_steps_of_every_demo_coup_add_up_to_its_record(demo):
    for record in list(demo.casino.coups(status="settled")):
        story = demo.casino.replay(record["coup"])
        state = TableState(story)
        for step in story["steps"]:
            state.take(step)

        stakes = {(who, spot): n for spot, on in state.stakes.items() for who, n in on.items()}
        assert stakes == {(w["customer"], w["spot"]): Decimal(w["stake"]) for w in record["wagers"]}
        assert (list(state.cards.values()), state.bank) == (record["cards"], record["bank_after"])


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_opens_on_the_result_and_fits_a_telephone(demo, page_as, game):
    coup, page = staked_coup(demo, game), page_as("auditor", viewport={"width": 360, "height": 700})
    page.goto(f"/coups/{coup['coup']}")

    assert on_table(page) == faces(coup)
    expect(page.locator(".banner:visible")).to_have_text(headline(coup))
    expect(page.locator("#record")).to_contain_text("gives the same result")
    for path in (f"/shoes/{coup['table']}-{coup['shoe']}", f"/rotation?table={coup['table']}", ""):
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert not path or page.goto(path).ok


@pytest.mark.parametrize("script", [True, False])
def test_a_card_stays_face_down_until_the_step_that_shows_it(demo, page_as, script):
    page = page_as("auditor", java_script_enabled=script)
    page.goto(f"/coups/{staked_coup(demo, 'chemin_de_fer')['coup']}")

    page.locator(".steps .card_dealt a").nth(3).click()
    expect(page.locator("#caption")).to_contain_text("a card face down to Banker")
    assert on_table(page) == [FACE_DOWN] * 4
    expect(page.locator(".total:visible")).to_have_count(0)

    page.get_by_role("link", name="Back", exact=True).click()
    expect(page.locator(".dealt:visible")).to_have_count(3)
    page.locator(".steps .card_shown a").first.click()
    expect(page.locator("#caption")).to_contain_text("is shown as")
    assert on_table(page).count(FACE_DOWN) == 3


def test_the_arrow_keys_step_and_any_step_prints_as_the_final_picture(demo, page_as):
    coup, page = staked_coup(demo, "punto_banco"), page_as("auditor")
    page.goto(f"/coups/{coup['coup']}?step=1")
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)

    assert page.url.endswith("?step=2")
    assert on_table(page) == []
    page.emulate_media(media="print")
    assert on_table(page) == faces(coup)
    steps = demo.casino.replay(coup["coup"])["steps"]
    expect(page.locator(".steps .said:visible")).to_have_text([step["text"] for step in steps])


def test_a_corrected_coup_shows_the_original_a_late_bet_and_its_dispute(house, visit):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.bet(house.seat(), "banker", "100.00")
    coup = house.deal(cards="9h 5c Kd 3s")
    with pytest.raises(Refusal, match="betting_closed"):
        house.dealer.do(c.PlaceBet(coup=coup, customer="C1", spot="player", amount="50"))
    house.supervisor.do(c.OpenDispute(coup=coup, note="<b>Simulated</b> complaint"))
    again = c.RequestResettlement(coup=coup, position=1, card="3h", reason="Misread")
    house.compliance.do(c.Approve(correction=house.supervisor.do(again)["correction"]))
    house.supervisor.do(c.VoidCoup(coup=house.bet("C1", "tie", "5")["coup"], reason="Misdeal"))

    visit.goto(f"/coups/{coup}")
    expect(visit.locator("#corrections b")).to_have_text(
        ["Player wins, 9 to 8", "Banker wins, 8 to 3"]
    )
    expect(visit.locator("#corrections .number").last).to_have_text("+95.00")
    expect(visit.locator("#refused")).to_contain_text("s after the close")
    expect(visit.locator("#disputes")).to_contain_text("<b>Simulated</b> complaint")

    visit.get_by_role("link", name="Next coup").click()
    expect(visit.locator(".banner:visible")).to_have_text("Void: no result")
    expect(visit.locator(".chips:visible")).to_contain_text("returned")


def test_an_open_coups_page_holds_no_face(house, visit):
    house.open_table(preset="full")
    house.new_shoe()
    house.dealer.do(c.Deal(coup=house.bet(house.seat(), "banker", "10")["coup"]))

    visit.goto("/coups/T1-1-1")

    assert on_table(visit) == [FACE_DOWN] * 4
    expect(visit.locator(".deck .index")).to_have_count(0)
    visit.locator("#record").get_by_role("link", name="T1-1").click()
    expect(visit.locator("#proof")).to_contain_text("It cannot be checked yet")


def test_a_crowded_coup_shows_every_stake_and_lists_a_page_of_customers(house, visit):
    house.open_table()
    house.new_shoe()
    crowd = [house.seat(bystander=True) for _ in range(coup_steps.CUSTOMERS_A_PAGE + 2)]
    for customer in crowd:
        house.bet(customer, "player", "10.00")
    visit.goto(f"/coups/{house.deal()}")

    expect(visit.locator(".spot:visible", has_text="Player")).to_contain_text("420.00")
    expect(visit.locator(".steps")).to_contain_text("2 other steps")
    expect(visit.locator(".steps")).not_to_contain_text(crowd[-1])

    visit.get_by_label("Customer’s id").fill(crowd[-1].lower())
    visit.get_by_role("button", name="Find customer").click()
    expect(visit.locator(".steps")).to_contain_text(f"{crowd[-1]} bets 10.00 on Player")
    piles = visit.locator(".chips:visible .owner").all_text_contents()
    assert set(piles) == {*crowd[-2:], "40 more"}


def test_one_customers_thousands_of_bets_crowd_out_nobody_else():
    def bet(customer):
        return {"name": "table.bet_placed", "customer": customer, "part": "coup"}

    steps = [bet("C1")] * 5000 + [bet("C2")]

    lines = coup_steps.lines_of({"steps": steps}, ["C1", "C2"])

    assert len(lines) == coup_steps.STEPS_A_PAGE + 1
    assert lines[-1].told
    assert [step for line in lines for step in line.steps] == steps


@pytest.mark.parametrize(("game", "sides"), [("punto_banco", 1), ("banque", 2)])
def test_every_cell_of_the_five_roads_leads_to_its_coup(demo, page_as, game, sides):
    coup, page = staked_coup(demo, game), page_as("auditor")
    shoe = demo.casino.shoe(f"{coup['table']}-{coup['shoe']}")
    page.goto(f"/shoes/{shoe['shoe']}")

    links = page.locator(".road a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    cells = [cell for roads in shoe["roads"].values() for road in roads.values() for cell in road]
    assert links == [f"/coups/{cell['coup']}" for cell in cells]
    expect(page.locator(".road")).to_have_count(5 * sides)
    expect(page.locator("#proof")).to_contain_text(shoe["shuffle"]["seed"])
    page.locator(".road a").first.click()
    expect(page.locator("h1")).to_contain_text(cells[0]["coup"])


def test_the_rotation_pages_through_every_tenure_and_leads_to_coups(demo, page_as, monkeypatch):
    monkeypatch.setattr(rotation_page, "TENURES_A_PAGE", 2)
    table, page = staked_coup(demo, "chemin_de_fer")["table"], page_as("auditor")
    tenures = list(demo.casino.report("rotation", table=table))
    page.goto(f"/rotation?table={table}")
    seen = page.locator(".tenure .badge").all_inner_texts()
    while (later := page.get_by_role("link", name="Later tenures")).count():
        page.goto(later.get_attribute("href"))
        seen += page.locator(".tenure .badge").all_inner_texts()

    assert len(seen) > 2
    assert seen == [f"Tenure {tenure['tenure']}" for tenure in tenures]
    page.goto(f"/rotation?table={table}")
    page.locator(".plot a").first.click()
    expect(page.locator("h1")).to_contain_text(f"Coup {table}-1-1")


def test_what_cannot_be_shown_is_explained(page_as):
    auditor, dealer = page_as("auditor").request, page_as("dealer").request
    answers = {
        "/coups/T1-1-1?step=99999&page=99999": 200,
        "/coups/T1-1-1?step=x": 422,
        "/coups/T1-9-9": 404,
        "/shoes/%00": 404,
        "/rotation": 200,
        "/rotation?table=": 200,
        "/rotation?table=NONE": 200,
        "/rotation?since=soon": 422,
        "/rotation?cursor=x": 422,
    }

    assert {path: auditor.get(path).status for path in answers} == answers
    refused = ("/coups/T1-1-1", "/shoes/T1-1", "/rotation", "/rotation?table=T1")
    assert {dealer.get(path).status for path in refused} == {403}
