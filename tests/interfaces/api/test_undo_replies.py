"""The replies about an undo fit the OpenAPI document."""

import pytest

from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_the_replies_to_an_undo_and_its_approval_fit_the_document(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.bet(house.seat(), "player", "100.00")
    coup = house.deal(cards="9s 2h Kd 3c")
    with serving(house.reopen()) as served:
        api, second = (Checker(served, house.tokens[role]) for role in ("supervisor", "compliance"))
        void = api.do("correction.void", coup=coup, reason="Simulated error")["correction"]
        second.do("correction.approve", correction=void, debt="0")
        undo = api.do("correction.undo", correction=void, reason="Wrong coup")
        assert (undo["action"], undo["status"]) == ("undo", "pending")
        assert (
            second.do("correction.approve", correction=undo["correction"])["status"] == "approved"
        )
    assert house.casino.account("C1")["balance"] == "9000.00"
