"""With ten times the history, reading one gaming day reads at most half as many rows again."""

import pytest

from support.day_readings import rows_by_reading
from support.house import House
from support.row_counts import plan_as_if_large

#: A pack links to at most 60 checkpoints, which four small days do not have, and each link is as
#: long as the tree is high. benchmarks/days.py counts these rows too.
TREE = ("seal_checkpoints", "seal_nodes", "seal_leaves")
#: Alerts read up to 30 days of sums, which four days do not have. Two full windows are compared in
#: application/alerts/test_play_over_days.py.
WITH_ALERTS = ("report alerts", "console overview")


@pytest.mark.slow
def test_no_reading_of_one_day_grows_with_the_days_around_it(new_database, tmp_path):
    counts = []
    for days in (4, 40):
        with House(new_database(), tmp_path / str(days)) as house:
            counts.append(rows_by_reading(house, days, plan_as_if_large))
        for table in TREE:
            del counts[-1]["evidence export"][table]
        for name in WITH_ALERTS:
            del counts[-1][name]["day_result_rows"]
    short, long = counts

    assert all(rows.total() for rows in short.values())
    for name, rows in long.items():
        assert rows.total() <= 1.5 * short[name].total(), f"{name}: {short[name]}, then {rows}"
