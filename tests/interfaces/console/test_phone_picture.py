"""The table's picture on a phone."""

import pytest

#: The size on the screen of each amount that the picture shows.
_SIZES = """texts => texts
    .filter(text => text.getBoundingClientRect().width && /\\d\\.\\d\\d/.test(text.textContent))
    .map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"""


@pytest.mark.parametrize("game", ["punto_banco", "chemin_de_fer", "banque"])
def test_every_amount_on_the_picture_can_be_read_at_390_pixels(demo, page_as, game):
    coup = max(demo.casino.coups(game=game, status="settled"), key=lambda one: len(one["wagers"]))
    page = page_as("auditor", viewport={"width": 390, "height": 800})
    page.goto(f"/coups/{coup['coup']}")
    if (end := page.get_by_role("link", name="End", exact=True)).is_enabled():
        end.click()

    sizes = page.locator("svg.table :is(text, tspan):not(:has(tspan))").evaluate_all(_SIZES)

    assert len(sizes) > 1 and min(sizes) >= 11
