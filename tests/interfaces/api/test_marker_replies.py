"""Real replies about markers are what the OpenAPI document says, and the command line agrees."""

import pytest

from support.cli import croupier
from support.credit import WHY
from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_every_reply_about_markers_is_as_documented(house):
    house.open_table()
    who = {"customer": house.seat()}
    with serving(house.reopen()) as served:
        api = Checker(served, house.hire("supervisor", "cashier"))
        house.agreed(api.do("marker.set-line", **who, amount="1000", **WHY))
        api.do("marker.issue", **who, amount="100")
        api.do("marker.issue-at-table", **who, table="T1", amount="200")
        assert api.do("marker.repay", **who, marker="M1", amount="1", tender="cash")["replaced_by"]
        house.agreed(api.do("marker.reverse-payment", **who, marker="M1", **WHY))
        house.agreed(api.do("marker.reverse", **who, marker="M1", **WHY))
        assert api.get("show_credit", **who)["markers"] == ["M2"]
    assert api.faults == set()

    cashier = house.environment("cashier")
    paying = "C1", "--marker", "m2", "--amount", "50", "--tender", "chips"
    assert "M4" in croupier(cashier, "marker", "repay", *paying).out
    assert "850.00" in croupier(cashier, "marker", "show", "C1").out
