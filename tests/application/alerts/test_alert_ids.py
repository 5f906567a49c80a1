"""An alert keeps its id, and the id leads to all that lies behind it."""

import pytest

from croupier.application import commands as c
from croupier.application.alerts.lookup import find_alert
from croupier.domain.refusal import BadInput, NotFound
from support.alerts import alerts, cage, naturals, physical


def test_an_id_stays_as_the_day_goes_on_and_after_a_rebuild(house):
    physical(house)
    customer, other = house.seat(), house.seat()
    bets = [(customer, "player", "50.00"), (customer, "banker", "50.00"), (other, "tie", "5.00")]
    coups = naturals(house, "PBPBP", bets)
    [early] = alerts(house)
    before = find_alert(house.casino.context, early["alert"])

    coups += naturals(house, "BP", bets)
    house.casino.rebuild()

    assert [row["alert"] for row in alerts(house)] == [f"20260314-both_sides-{customer}"]
    found = find_alert(house.casino.context, early["alert"])
    assert (found.alert.pattern, before.alert.size, found.alert.size) == (
        before.alert.pattern,
        5,
        7,
    )
    assert [coup.id for coup in found.coups] == coups
    assert {(s.customer, s.amount) for coup in found.coups for s in coup.stakes} == {
        (customer, 5000)
    }
    assert [transfer["kind"] for transfer in found.transfers] == ["deposit", "buy_in"]


def test_an_alert_of_a_lower_threshold_is_found_by_its_id(house):
    customer = house.customer(deposit=None)
    moved = [cage(house, kind, customer, "900.00")["transfer"] for kind in (c.Deposit, c.Withdraw)]
    [row] = alerts(house, threshold="500")

    found = find_alert(house.casino.context, row["alert"])

    assert [transfer["transfer"] for transfer in found.transfers] == moved


def test_an_id_that_names_no_alert_is_refused(house):
    for unknown in ("20260314-little_play-C1", "99991231-little_play-C1", "00010101-x-C1"):
        with pytest.raises(NotFound, match="unknown_alert"):
            find_alert(house.casino.context, unknown)
    for malformed in ("", "7", "20261399-little_play-C1"):
        with pytest.raises(BadInput, match="looks like"):
            find_alert(house.casino.context, malformed)
