"""Real replies about links to the identity provider are what the OpenAPI document says."""

import pytest

from support.identity import ISSUER
from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_the_replies_fit_the_document(house):
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["administrator"])
        assert (
            api.do("staff.link", staff="S1", subject="own", issuer=ISSUER)["link"] == "unconfirmed"
        )
        assert api.do("staff.unlink", staff="S1")["link"] == "none"
    assert sorted(api.faults) == []
