"""Behind PgBouncer in transaction mode, venues that share sessions never see each other."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.verification import workers
from croupier.infrastructure.errors import Unavailable
from croupier.infrastructure.postgres.database import connect, translated
from support.cli import croupier
from support.house import House
from support.pgbouncer import pgbouncer

SESSION = "SELECT current_setting('search_path'), current_setting('default_transaction_isolation')"


@pytest.fixture
def pooled(database_url):
    with psycopg.connect(database_url, autocommit=True) as direct:
        isolation = "default_transaction_isolation = serializable"
        direct.execute(f"ALTER DATABASE {direct.info.dbname} SET {isolation}")
    with pgbouncer(database_url, size=6) as url:
        yield url


def play(house, deposit):
    customer = house.customer(deposit)
    house.open_table()
    house.new_shoe()
    house.seat(customer=customer, stack="500.00")
    for _ in range(8):
        house.bet(customer, "banker", "10.00")
        coup = house.deal()
        assert [row["credit"] for row in house.casino.report("ledger", kind="deposit")] == [
            "0.00",
            deposit,
        ]
    asked = house.supervisor.do(c.RequestVoid(coup=coup, reason="Simulated"))
    house.compliance.do(c.Approve(correction=asked["correction"]))
    house.casino.rebuild()
    return check_pack(house.casino.evidence(coup), house.casino.public_key())["ok"]


@pytest.mark.slow
def test_two_venues_play_report_and_verify_through_one_pool(pooled, home, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_A_PROCESS", 0)
    with House(pooled, home, name="east") as east, House(pooled, home, name="west") as west:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(play, (east, west), ("1111.00", "2222.00"))) == [True, True]
        assert [house.casino.verify()["findings"] for house in (east, west)] == [[], []]
    with psycopg.connect(pooled) as stranger:
        assert stranger.execute(SESSION).fetchall() == [('"$user", public', "serializable")]


@pytest.mark.slow
def test_the_demo_runs_through_the_pool(pooled, home):
    environment = {"CROUPIER_DATABASE_URL": pooled, "CROUPIER_HOME": str(home)}
    assert "gives the same result" in croupier(environment, "demo", "--coups", "20").out
    assert "Nothing is wrong" in croupier(environment, "verify").out


def test_a_server_that_dies_behind_the_pooler_just_before_a_commit_is_unavailable(database_url):
    with (
        pgbouncer(database_url, 1) as url,
        connect(url) as connection,
        connect(database_url) as administrator,
        pytest.raises(Unavailable, match="database_unavailable"),
        translated(),
        connection.transaction(),
    ):
        [(pid,)] = connection.execute("SELECT pg_backend_pid()")
        administrator.execute("SELECT pg_terminate_backend(%s, 10000)", (pid,))
