"""Real replies of an auditor's commands are what the OpenAPI document says."""

import pytest

from support import audited
from support.audited import DAY
from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_every_reply_of_a_mornings_audit_is_as_documented(house):
    audited.play_worked_day(house)
    audited.count(house)
    house.clock.advance(days=1)
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["compliance"])
        count = {"table": "T1", "day": DAY, "closer": "185010", "drop": "80000"}
        asked = api.do("count.amend", **count, reason="Miscounted")
        supervisor = served.client(house.tokens["supervisor"])
        api.do("correction.approve", supervisor, correction=asked["correction"])
        api.do("day.start-signing", day=DAY)
        assert api.do("day.prepare", day=DAY)["posted"] == "-90.00"
        ids = list(audited.exceptions(house))
        assert api.do("day.explain", day=DAY, exceptions=ids, note="Seen")["unexplained"] == 0
        assert api.do("day.sign", served.client(house.tokens["auditor"]), day=DAY)["figures"]
    assert api.faults == set()
