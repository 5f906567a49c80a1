"""The space that the demo takes in PostgreSQL, by table and index, and what a year would need.

python benchmarks/size.py [--coups 720] [--days 3]
"""

import argparse
import tempfile
from pathlib import Path

import psycopg

from croupier.application.simulation.demo import DAYS, play_demo
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.infrastructure.settings import Settings

TARGET = 600
#: Every table is full and never closes.
COUPS_A_TABLE_A_YEAR = 60 * 24 * 365
LEAST_LISTED = 2

#: A table's size includes its TOAST and its maps. The casework log is counted too.
SIZES = """
    SELECT relname, pg_table_size(oid) FROM pg_class
    WHERE relkind IN ('r', 'i', 'S') AND relnamespace::regnamespace::text LIKE '%\\_demo'
    ORDER BY 2 DESC
"""
COUNTS = """
    SELECT (SELECT count(*) FROM croupier_demo.records), (SELECT count(*) FROM croupier_demo.coups)
"""


def measure(settings, coups, days):
    """The numbers of events and coups, and each table's and index's bytes."""
    with play_demo(settings, coups, 1, lambda *progress: None, days) as casino:
        casino.context.follower.catch_up()
    with psycopg.connect(settings.url(), autocommit=True) as connection:
        return *connection.execute(COUNTS).fetchone(), connection.execute(SIZES).fetchall()


def report(events, coups, sizes):
    total = sum(size for _, size in sizes)
    listed = [(name, size) for name, size in sizes if size >= LEAST_LISTED * events]
    others = (f"{len(sizes) - len(listed)} others", total - sum(size for _, size in listed))
    print(f"{f'{events:,} events, {coups:,} coups':48}{'kB':>9}{'An event':>10}{'A coup':>9}")
    for name, size in (*listed, others, ("All", total)):
        print(f"{name:48}{size / 1000:9,.0f}{size / events:10.1f}{size / coups:9,.0f}")
    print(f"The target of {TARGET} an event is {'met' if total <= TARGET * events else 'missed'}.")
    for tables in (20, 200):
        year = tables * COUPS_A_TABLE_A_YEAR
        print(f"A year of {tables} tables, {year:,} coups: {year * total / coups / 1e9:,.0f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--coups", type=int, default=720)
    parser.add_argument("--days", type=int, default=DAYS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        cluster = PrivateCluster(Path(name) / "server")
        settings = Settings(home=Path(name) / "home", database_url=cluster.start())
        try:
            report(*measure(settings, given.coups, given.days))
        finally:
            cluster.stop()


if __name__ == "__main__":
    main()
