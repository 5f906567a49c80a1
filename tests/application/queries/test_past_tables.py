"""A past table starts from a coup's opening, and is what all its events would give."""

import pytest

from croupier.application import commands as c
from croupier.application.queries.views import table_view
from croupier.domain.table.state import Table
from support.played_days import PlayedDays


@pytest.mark.slow
def test_a_table_at_every_version_and_time_is_what_its_whole_stream_gives(house):
    played, casino = PlayedDays(house), house.casino
    house.supervisor.do(c.SetTimers(table="T1", betting=30, decision=30))
    played.play(1)
    house.supervisor.do(c.CloseTable(table="T1"))
    house.open_table("T1")
    played.play(1)
    house.context.follower.catch_up()

    for name in played.customers:
        table, by_time = Table(name=name), {}
        for recorded in house.events(table.stream):
            table.fold(recorded)
            if table.recorded_rules:
                by_time[recorded.time] = view = table_view(house.context, table)
                assert casino.table(name, version=recorded.version) == view
        for time, view in by_time.items():
            assert casino.table(name, at=time) == view


def test_a_wrong_index_does_not_change_a_past_table(house):
    house.open_table()
    house.new_shoe()
    house.bet(house.seat(), "banker", "10.00")
    house.deal()
    house.context.follower.catch_up()
    now = house.casino.table("T1")

    house.sql("UPDATE opening_rows SET version = version - 1")

    assert house.casino.table("T1", version=now["version"]) == now
