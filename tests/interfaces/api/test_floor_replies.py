"""The replies to removing a member of staff and to reversing a fill fit the OpenAPI document."""

import pytest

from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_the_replies_to_a_reversed_fill_and_a_removal_fit_the_document(house):
    house.open_table()
    token = house.hire("supervisor", "administrator")
    with serving(house.reopen()) as served:
        api, second = Checker(served, token), Checker(served, house.tokens["compliance"])
        fill = api.do("bank.fill", table="T1", amount="500", reference="F-1")["transfer"]
        asked = api.do("correction.reverse", transfer=fill, reason="Simulated reason")
        approved = second.do("correction.approve", correction=asked["correction"])
        assert approved["status"] == "approved"
        assert api.do("staff.remove", staff=house.dealer.name)["relieved_at"] == ["T1"]
    assert [*api.faults, *second.faults] == []
