"""Counting the rows that PostgreSQL reads, from its own statistics."""

from collections import Counter

import psycopg
from psycopg import sql

#: A server process adds its counts to the statistics before it leaves pg_stat_activity.
_END_OTHERS = """
    SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
      AND backend_type IN ('client backend', 'parallel worker')
"""
_READ_SO_FAR = """
    SELECT relname, seq_tup_read FROM pg_stat_user_tables
    UNION ALL SELECT relname, idx_tup_read FROM pg_stat_user_indexes
"""
_MOST_POLLS = 1_000_000


def rows_read(database_url, function):
    """The rows and index entries read while ``function()`` runs: a Counter, by table.

    Every other connection to that database is ended, before and after, and an open Casino
    connects again. What it has cached it does not read: see ``rows_read_afresh``.
    """
    with psycopg.connect(database_url, autocommit=True) as connection:
        before = _read_so_far(connection)
        function()
        return _read_so_far(connection) - before


def rows_read_afresh(house, function):
    """As ``rows_read``, for ``function(casino)`` on the venue newly opened, with nothing cached."""
    with house.reopen() as casino:
        return rows_read(house.database_url, lambda: function(casino))


def plan_as_if_large(database_url):
    """Make the plans of later connections repeatable, and like those for a large venue.

    PostgreSQL reads a table of a few pages whole, or by whichever index touches the fewest pages.
    After this it chooses by the rows that it expects to read.
    """
    with psycopg.connect(database_url, autocommit=True) as connection:
        name = sql.Identifier(connection.info.dbname)
        for setting in ("enable_seqscan = off", "seq_page_cost = 0.01", "random_page_cost = 0.01"):
            connection.execute(sql.SQL(f"ALTER DATABASE {{}} SET {setting}").format(name))
        connection.execute("VACUUM ANALYZE")


def _read_so_far(connection):
    for _ in range(_MOST_POLLS):
        if connection.execute(_END_OTHERS).fetchone() == (0,):
            counts = Counter()
            for table, rows in connection.execute(_READ_SO_FAR):
                counts[table] += rows
            return counts
    raise RuntimeError("something keeps connecting to the database")
