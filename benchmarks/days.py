"""How many rows PostgreSQL reads for one gaming day, after a short history and a long one.

python benchmarks/days.py [--as-if-large] [SHORT LONG]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from croupier.infrastructure.local_cluster.cluster import PrivateCluster

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.day_readings import rows_by_reading
from support.house import House
from support.row_counts import plan_as_if_large

MOST_GROWTH = 1.5


def analyze(database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")


def measure(server, folder, days, prepare_plans):
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE days{days}")
    with House(make_conninfo(server, dbname=f"days{days}"), folder / str(days)) as house:
        return rows_by_reading(house, days, prepare_plans)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("days", type=int, nargs="*", default=[30, 300])
    parser.add_argument("--as-if-large", action="store_true", help="plan as for large tables")
    given = parser.parse_args()
    if len(set(given.days)) != 2 or min(given.days) < 2:
        parser.error("give two different numbers of days, each at least 2")
    prepare_plans = plan_as_if_large if given.as_if_large else analyze
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cluster = PrivateCluster(folder / "server")
        server = cluster.start()
        try:
            short, long = (measure(server, folder, days, prepare_plans) for days in given.days)
        finally:
            cluster.stop()
    print(f"{'Days':26}{given.days[0]:8}{given.days[1]:8}  Ratio")
    for reading, rows in long.items():
        before = short[reading].total()
        ratio, most = rows.total() / before, (rows - short[reading]).most_common(1)
        missed = f"  missed, most in {most[0][0]}" if ratio > MOST_GROWTH else ""
        print(f"{reading:26}{before:8}{rows.total():8}{ratio:7.2f}{missed}")


if __name__ == "__main__":
    main()
