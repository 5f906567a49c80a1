"""A short run of the fault simulation, in which every kind of fault strikes real processes."""

import sys

import pytest

from support.faults import simulate

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the simulation needs Linux"),
]


def test_no_fault_loses_doubles_strands_or_redraws_anything():
    result = simulate("--seed", "1")

    assert result["faults"] == {
        "service killed": 4,
        "PostgreSQL killed": 4,
        "database line cut": 2,
        "client dropped": 2,
        "duplicates to both services": 2,
        "follower killed": 1,
        "rebuild killed": 1,
        "sealer killed": 1,
        "failover": 1,
        "failover past an unreplicated commit": 1,
        "restored with the WAL": 1,
        "restored without the WAL": 1,
        "dump loaded": 1,
        "both hosts rotate": 1,
        "wrong shoe key": 1,
        "bad row": 1,
        "service frozen": 1,
        "clock ahead": 1,
    }
    assert set(result["coups"]) == {"punto_banco", "chemin_de_fer", "banque"}
    assert set(result["physical_coups"]) == set(result["coups"])
    assert result["days_signed"] == 3
    assert set(result["accepted"]) >= {
        "account.exclude",
        "chips.redeem",
        "chips.sell",
        "correction.resettle",
        "correction.reverse",
        "correction.undo",
        "correction.write-off",
        "dispute.decide",
        "guest.identify",
        "marker.issue",
        "marker.issue-at-table",
        "marker.repay",
        "marker.reverse",
        "marker.reverse-payment",
        "mispay.put-right",
        "mispay.record",
        "mispay.take-back",
        "mispay.write-off",
        "shoe.overdraw",
        "table.bring-chips",
        "table.drop-cash",
        "table.seat-guest",
        "table.take-chips",
    }
    assert result["breaks_reported"] == 2
    assert result["quarantined"] == 1
    caught = {kind for kind, finding in result["planted"].items() if finding}
    assert caught == {
        "lost",
        "doubled",
        "stranded",
        "redrawn",
        "miscounted",
        "unbalanced",
        "misnumbered",
        "overdrawn",
        "postdated",
    }
