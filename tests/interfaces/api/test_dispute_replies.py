"""Real replies about a dispute's file are what the OpenAPI document says."""

import pytest

from support.disputes import WHY, misread_coup
from support.replies import Checker
from support.serving import serving

CASE, NOTE = {"dispute": "D1"}, {"note": "Simulated note"}


@pytest.mark.slow
def test_the_replies_about_a_disputes_file_fit_the_document(controlled):
    customer, other = misread_coup(controlled)
    with serving(controlled.reopen()) as served:
        api = Checker(served, controlled.tokens["supervisor"])
        api.do("dispute.open", table="T1", at="23:40", **NOTE)
        api.get("show_dispute_statement", **CASE)
        api.do("dispute.tie", **CASE, coup="T1-1-1", customer=other)
        api.do("dispute.untie", **CASE, customer=other)
        api.do("dispute.tie", **CASE, customer=customer)
        assert api.do("dispute.claim", **CASE, amount="500")["warnings"]
        api.do("dispute.regulator-told", **CASE, **NOTE)
        asked = {
            "correction": api.do("correction.void", coup="T1-1-1", **CASE, **WHY)["correction"]
        }
        api.do("correction.approve", served.client(controlled.tokens["compliance"]), **asked)
        api.do("dispute.decide", **CASE, **NOTE, outcome="upheld", explanation="Simulated")

        api.get("find_disputes")
        api.get("show_customer_file", customer=customer)
        assert api.get("show_dispute_statement", **CASE)["internal"]
        assert not api.get("show_dispute_statement", {"for_customer": True}, **CASE)["internal"]
        assert len(api.get("list_correction_notices", **asked)["items"]) == 2
        assert api.get("download_dispute_statement", **CASE).startswith(b"%PDF")
        assert api.get("download_correction_notices", **asked).startswith(b"%PDF")
    assert sorted(api.faults) == []
