"""The replies about guests and chips fit the OpenAPI document, and the command line has them."""

import pytest

from support.cli import croupier
from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_the_replies_about_guests_and_chips_fit_the_document(house):
    house.open_table()
    customer = house.customer()
    with serving(house.reopen()) as served:
        api = Checker(served, house.hire("supervisor", "cashier", "compliance"))
        guest = api.do("table.seat-guest", table="T1", description="Green scarf")["guest"]
        for name in ("table.drop-cash", "table.bring-chips", "table.take-chips"):
            stack = api.do(name, table="T1", customer=guest, amount="50")["stack"]
        assert stack == "50.00"
        for name in ("chips.sell", "chips.redeem"):
            api.do(name, customer=guest, amount="5", tender="cash", reference="R-1")
        assert api.do("guest.identify", guest=guest, customer=customer)["table"] == "T1"
        api.do("guest.undo-identification", guest=guest, reason="Somebody else")
        api.do("guest.erase", guest=guest)
        assert len(api.get("show_guest", guest=guest)["history"]) == 5


def test_a_guests_visit_on_the_command_line(house):
    house.open_table()
    dealer, cashier = house.environment("dealer"), house.environment("cashier")
    croupier(dealer, "table", "seat-guest", "T1", "--description", "Green scarf")
    croupier(dealer, "table", "drop-cash", "T1", "--customer", "g1", "--amount", "500")
    paid = ("--amount", "20", "--tender", "cash", "--reference", "R-1")
    assert "cage.G2.2" in croupier(cashier, "chips", "redeem", *paid).out
    croupier(cashier, "guest", "identify", "G1", "--customer", house.customer())
    shown = croupier(cashier, "guest", "show", "G1").out
    assert all(text in shown for text in ("Green scarf", "C1", "500.00"))
