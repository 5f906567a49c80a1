"""The benchmark runs and tidies up. How fast it goes is no test's business."""

import psycopg
import pytest

from support.cli import croupier, croupier_process


@pytest.mark.slow
def test_the_bench_gives_every_figure_and_leaves_nothing_beside_a_real_venue(house):
    events = house.context.store.recorder.head()

    ran = croupier_process(house.environment(), "bench", "--seconds", "0.01", "--format", "json")

    assert ran.json["commands_per_second"].keys() == {"1", "8", "64"}
    rates = [ran.json[f"{name}_events_per_second"] for name in ("verify", "rebuild")]
    assert min(*ran.json["commands_per_second"].values(), *rates) > 0
    assert len(croupier(house.environment(), "venue", "list", "--format", "json").json) == 1
    assert house.context.store.recorder.head() == events
    with psycopg.connect(house.database_url) as connection:
        left = connection.execute("SELECT FROM pg_database WHERE datname LIKE 'bench%'").fetchall()
    assert left == []
