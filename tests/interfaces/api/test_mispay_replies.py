"""Real replies about mispays and dealing errors are what the OpenAPI document says."""

import pytest

from support.cli import croupier
from support.replies import Checker
from support.serving import serving

WHY = {"reason": "Simulated reason"}


@pytest.mark.slow
def test_every_reply_is_as_documented_and_the_command_line_agrees(house):
    house.open_table(shoe="physical", burn=False, card_too_many="opens_next_coup")
    house.new_shoe()
    house.bet(customer := house.seat(), "player", "100")
    which = {"coup": house.deal(cards="9h 2c Kd 3s"), "customer": customer}
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["supervisor"])
        assert api.do("shoe.overdraw", table="T1")["outcome"] == "opens_next_coup"
        api.do("shoe.take-back-overdraw", table="T1", **WHY)
        api.do("coup.flag-result", coup=which["coup"], winner="tie")
        api.do("mispay.record", **which, paid="125")
        house.agreed(api.do("mispay.write-off", **which, **WHY))
        api.do("mispay.reopen", **which, **WHY)
        api.do("mispay.put-right", **which)
        api.do("mispay.reopen", **which, **WHY)
        assert api.do("mispay.take-back", **which, **WHY)["status"] == "taken_back"
    assert api.faults == set()

    supervisor = house.environment("supervisor")
    given = which["coup"], "--customer", customer, "--paid", "-100"
    assert "200.00" in croupier(supervisor, "mispay", "record", *given).out
    assert "-100.00" in croupier(supervisor, "replay", which["coup"]).out.partition("Mispays")[2]
