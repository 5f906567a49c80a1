"""Reading a hot standby, on which PostgreSQL refuses serializable transactions."""

import psycopg
import pytest

from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from support.cli import croupier
from support.house import House


@pytest.mark.slow
def test_commands_read_a_standby_whose_default_isolation_is_serializable(tmp_path, home):
    cluster = PrivateCluster(tmp_path / "standby")
    try:
        with House(cluster.start(), home) as house:
            house.open_table()
            house.new_shoe()
            house.bet(house.seat(), "banker", "10.00")
            coup = house.deal()
            house.casino.checkpoint()
            house.context.follower.catch_up()
            house.sql("ALTER TABLE events DISABLE TRIGGER append_only")
            house.sql("ALTER SYSTEM SET default_transaction_isolation = serializable")
        cluster.stop()
        [settings] = tmp_path.glob("standby/**/postgresql.auto.conf")
        settings.with_name("standby.signal").touch(0o666)
        settings.with_name("standby.signal").chmod(0o666)
        url = cluster.start()
        with psycopg.connect(url) as plain, pytest.raises(psycopg.Error, match="hot standby"):
            plain.execute("SELECT 1")

        environment = house.environment("cashier") | {"CROUPIER_DATABASE_URL": url}
        assert "test" in croupier(environment, "venue", "list").out
        assert coup in croupier(environment, "replay", coup).out
        assert "Deposit" in croupier(environment, "report", "ledger", "--day", "2026-03-14").out
        found = croupier(environment, "verify", "--format", "json", expect=1).json["findings"]
        assert [finding["code"] for finding in found] == ["wrong_schema"]
        assert "database_forbids" in croupier(environment, "db", "migrate", expect=3).err
    finally:
        cluster.stop()
