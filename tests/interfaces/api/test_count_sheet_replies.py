"""Real replies of a count sheet's import are what the OpenAPI document says."""

import pytest

from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_a_count_sheets_replies_fit_the_document(house):
    counts = [{"table": house.open_table(), "day": "2026-03-14", "closer": "5", "drop": "1"}]
    with serving(house.reopen()) as served:
        api, second = Checker(served, house.tokens["cashier"]), house.tokens["supervisor"]
        tried = api.do("count.import", counts=counts * 2, dry_run=True)
        api.do("count.import", counts=counts)
        agreed = api.do("count.import", served.client(second), counts=counts)
    assert [bad["row"] for bad in tried["bad_rows"]] == [2]
    assert agreed["counts"][0]["status"] == "agreed"
    assert sorted(api.faults) == []
