"""The cluster of deploy/failover loses its leader in each way, and play resumes unaided."""

import sys

import pytest

from support.faults import simulate

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the simulation needs Linux"),
]


def test_a_leader_that_is_killed_frozen_or_cut_off_is_replaced_and_nothing_is_lost():
    result = simulate("--patroni", "--faults", "3", "--seed", "1")

    assert set(result["seconds_until_play_resumed"]) == {
        "leader cut off in mid-bet",
        "leader frozen while a day is ending",
        "leader killed in mid-bet",
    }
    assert result["sent_again"] >= 3
    assert result["forfeited"] == result["breaks_reported"] == result["witness_refusals"] == 0
    assert result["days_signed"] == 2
    assert all(result["planted"].values())
