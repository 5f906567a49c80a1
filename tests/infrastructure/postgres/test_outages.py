"""Connections after PostgreSQL has restarted, failed over or gone silent."""

from contextlib import ExitStack

import psycopg
from psycopg.conninfo import make_conninfo

from croupier.infrastructure.postgres.database import Database, connect, parameters_of

END_THE_OTHERS = """
    SELECT count(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'croupier'
"""


def test_the_first_reading_after_a_restart_gets_past_a_pool_of_dead_connections(database_url):
    with Database(database_url, "public") as database:
        with ExitStack() as busy:
            for _ in range(12):
                busy.enter_context(database.get_connection())
        with psycopg.connect(database_url) as administrator:
            assert administrator.execute(END_THE_OTHERS).fetchone()[0] >= 12

        assert database.rows(b"SELECT 1") == [(1,)]


def test_a_server_that_goes_silent_is_given_up_within_half_a_minute(database_url):
    with connect(database_url) as connection:
        used = {option.keyword.decode(): option.val for option in connection.pgconn.info}

    probing = int(used["keepalives_interval"]) * int(used["keepalives_count"])
    assert int(used["keepalives_idle"]) + probing <= 30
    assert 0 < int(used["tcp_user_timeout"]) <= 30_000


def test_the_url_may_allow_a_silent_server_longer(database_url):
    given = parameters_of(make_conninfo(database_url, tcp_user_timeout=90_000))

    assert given["tcp_user_timeout"] == "90000"
