"""The rotation's page, without a browser."""

from croupier.application import commands as c
from support.console import signed_in
from support.evening import At
from support.serving import serving


def test_a_tenure_that_starts_after_midnight_shows_its_date(house):
    at = At(house, "T1", "chemin_de_fer", "casino", seats_by_lot=False, seats=2)
    first, second = at.seat(1, 2)
    house.new_shoe()
    house.clock.set("2026-03-14T23:50:00+01:00")
    at.do(c.OfferBank)
    at.do(c.TakeBank, customer=first, amount="100.00")
    house.clock.set("2026-03-15T00:10:00+01:00")
    at.do(c.PassBank, customer=first)
    at.do(c.TakeBank, customer=second)

    with serving(house.reopen()) as served:
        page = signed_in(served, house.tokens["auditor"]).get("/rotation?table=T1").text

    assert "chemin de fer, Sat 14 Mar 2026</h2>" in page
    assert "Took the bank at 23:50:00, " in page
    assert "Took the bank at 00:10:00 on Sun 15 Mar 2026, " in page
    assert "C2 from 00:10:00 on Sun 15 Mar 2026, " in page
