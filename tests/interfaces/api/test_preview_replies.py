"""Real previews and correction files are what the OpenAPI document says."""

import pytest

from support.misread import WHY, deal_two_coups, retire, withdraw
from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_previews_of_a_coup_a_shoe_and_their_undos_match_the_document(house):
    withdraw(deal_two_coups(house), "C1", "1075.00")
    retire(house)
    steps = [
        ("resettle", {"coup": "T1-1-1", "position": 5, "card": "8h"}, "changed_cards"),
        ("undo", {"correction": "T1-1-1.1"}, "changed_cards"),
        ("unwind", {"shoe": "T1-1"}, "coups_voided"),
        ("undo", {"correction": "T1-1.1"}, "coups_restored"),
    ]
    with serving(house.reopen()) as served:
        asker, approver = (Checker(served, house.hire("supervisor")) for _ in range(2))
        for name, fields, shown in steps:
            asked = asker.do(f"correction.{name}", **fields, **WHY)
            which = {"correction": asked["correction"]}
            waiting = approver.get("show_correction", **which)
            done = approver.do("correction.approve", **which, debt=waiting["debt"])
            file = approver.get("show_correction", **which)
            assert asked[shown] and asked[shown] == waiting[shown] == done[shown] == file[shown]

    assert asker.faults | approver.faults == set()
