"""Real replies about exclusion are what the OpenAPI document says, and the command line agrees."""

import pytest

from croupier.application import commands as c
from support.cli import croupier
from support.replies import Checker
from support.serving import serving

WHY = {"reason": "Simulated reason"}
ZOE = {"full_name": "Zoe Simulated", "birth_date": "1980-02-03", "document": "AB123456"}
IVO = {"full_name": "Ivo Invented", "birth_date": "1975-11-30"}


@pytest.mark.slow
def test_every_reply_about_exclusion_is_as_documented(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    who = {"customer": house.seat(customer=house.customer(**ZOE))}
    house.bet(who["customer"], "player", "100")
    house.deal(cards="9s 2h Kd 3c")
    with serving(house.reopen()) as served:
        api = Checker(served, house.hire("compliance", "cashier"))
        listed = {"people": [ZOE | {"start": "2020-01-01"}]}
        api.check("preview_exclusions", api.client.post("/v1/exclusion-previews", json=listed))
        api.do("exclusion.import", **listed)
        assert api.get("list_likely_matches")["items"][0]["grounds"] == "document"
        api.do("exclusion.decide", **who, listed="X1", verdict="same", **WHY)
        assert api.do("account.forfeit", **who, **WHY)["amount"] == "100.00"
        assert api.do("exclusion.lift", entry="X1", **WHY)["status"] == "pending"
        api.do("exclusion.import", people=[IVO])
        api.do("exclusion.keep", entry="X1", **WHY)
        api.do("account.lift-exclusion", **who, **WHY)
        api.do("exclusion.add", **IVO, **WHY)
        assert api.get("find_exclusions", {"limit": 2})["next"] == "X2"
        api.get("show_exclusion", entry="X1")
        api.get("show_safeguards", **who)
        closed = {"customer": house.customer(None)}
        api.do("account.close", **closed)
        api.do("account.reopen", **closed, **WHY)
        house.clock.advance(days=3700)
        api.do("exclusion.erase", entry="X1")
    assert api.faults == set()

    house.compliance.do(c.AddExclusion(**ZOE, **WHY))
    for arguments in (["matches"], ["list", "--query", "zoe"], ["show", "X4"]):
        assert "Zoe Simulated" in croupier(house.environment(), "exclusion", *arguments).out
    assert "Exclusion lifted" in croupier(house.environment(), "exclusion", "history", "C1").out
