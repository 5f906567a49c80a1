"""Real replies of an import are what the OpenAPI document says."""

import pytest

from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_an_imports_replies_fit_the_document(house):
    people = [{"full_name": "Simulated person", "balance": "10.00", "document": "X1"}]
    with serving(house.reopen()) as served:
        api, second = Checker(served, house.tokens["cashier"]), house.tokens["supervisor"]
        tried = api.do("account.import", customers=people * 2, control_total="20", dry_run=True)
        asked = api.do("account.import", customers=people, control_total="10")
        api.do("correction.approve", served.client(second), correction=asked["correction"])
    assert [bad["row"] for bad in tried["bad_rows"]] == [2]
    assert house.casino.account("C1")["balance"] == "10.00"
    assert sorted(api.faults) == []
