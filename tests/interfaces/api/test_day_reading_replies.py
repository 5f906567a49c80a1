"""Real replies about gaming days are what the OpenAPI document says."""

import pytest

from support.replies import Checker
from support.serving import serving
from support.worked_day import COUNT, DAY, play_worked_day


@pytest.mark.slow
def test_a_days_replies_fit_the_document_from_its_count_to_its_signature(house):
    play_worked_day(house)
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["auditor"])
        by = {role: served.client(token) for role, token in house.tokens.items()}
        assert api.get("show_day", day=DAY)["next_step"] == "choose_first_day"
        for role in ("cashier", "supervisor"):
            api.do("table.count", by[role], **COUNT)
        api.do("day.start-signing", day=DAY)
        ids = [one["id"] for one in api.get("show_day", day=DAY)["exceptions"]]
        api.do("day.explain", day=DAY, exceptions=ids, note="Simulated note")
        api.do("day.prepare", day=DAY)
        api.do("day.sign", by["compliance"], day=DAY)
        asked = api.do(
            "count.amend", by["cashier"], **COUNT | {"drop": "80100"}, reason="Simulated"
        )
        api.do("correction.approve", by["compliance"], correction=asked["correction"])

        signed = api.get("show_day", day=DAY)
        first = api.get("list_days", {"limit": 1})
        rest = api.get("list_days", {"cursor": first["next"]})
        refused = [api.client.get(f"/v1/days{end}") for end in ("/2001-01-01", "/x", "?cursor=x")]
    assert (signed["status"], signed["figures"]["over_short"]) == ("signed", "-100.00")
    assert [one["day"] for one in first["items"] + rest["items"]] == [DAY, "2026-03-15"]
    assert rest["next"] is None
    assert [answer.status_code for answer in refused] == [404, 422, 422]
    assert sorted(api.faults) == []
