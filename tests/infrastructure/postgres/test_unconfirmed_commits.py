"""A commit whose wait for the standby was cancelled is visible, and a failover could lose it."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import psycopg
import pytest

from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.infrastructure.errors import Unavailable
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.infrastructure.postgres.database import NotPermitted
from croupier.interfaces.service.service import Options, Service
from support.house import House
from support.mock_witness import MockWitness

pytestmark = pytest.mark.slow

CANCEL = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
END_THE_OTHERS = """
    SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
    WHERE application_name = 'croupier'
"""


@pytest.fixture(scope="module")
def server_url(tmp_path_factory):
    cluster = PrivateCluster(tmp_path_factory.mktemp("leader"))
    yield cluster.start()
    cluster.stop()


class Leader:
    def __init__(self, url):
        self.url, self.connection = url, psycopg.connect(url, autocommit=True)

    def wait_for(self, standby):
        self.connection.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{standby}'")
        self.connection.execute("SELECT pg_reload_conf()")

    def lose_the_standby(self):
        """The setting takes a moment to reach the process that makes commits wait."""
        self.wait_for("absent")
        with psycopg.connect(self.url) as other:
            other.autocommit, warnings = True, []
            other.add_notice_handler(warnings.append)
            while not warnings:
                self.cancelling(other.execute, "SELECT pg_logical_emit_message(true, '', '')")

    @contextmanager
    def stepped_down(self):
        """It has become a standby, and has not yet dropped what nobody confirmed."""
        database = self.connection.info.dbname
        self.connection.execute(f"ALTER DATABASE {database} SET default_transaction_read_only = on")
        self.connection.execute(END_THE_OTHERS)
        yield
        self.connection.execute(f"ALTER DATABASE {database} RESET ALL")
        self.connection.execute(END_THE_OTHERS)

    def cancelling(self, work, *given):
        with ThreadPoolExecutor(1) as threads:
            future = threads.submit(work, *given)
            while wait([future], 0.01).not_done:
                self.connection.execute(CANCEL)
        return future.result()


@pytest.fixture
def leader(server_url):
    leader = Leader(server_url)
    yield leader
    leader.wait_for("")
    leader.connection.close()


def test_a_command_is_answered_only_once_a_standby_could_confirm_it(leader, server_url, home):
    with House(server_url, home, name="commands") as house:
        customer = house.customer()
        deposit = c.Deposit(customer=customer, amount="7", tender="cash", reference="once")
        count = "SELECT count(*) FROM records WHERE name = 'account.deposited'"
        [(before,)] = house.sql(count)
        leader.lose_the_standby()

        for _ in range(2):  # The second time, its receipt is there to be found.
            with pytest.raises(Unavailable, match="no standby confirmed the commit"):
                leader.cancelling(lambda: house.cashier.do(deposit, key="once"))
            assert house.sql(count) == [(before + 1,)]

        leader.wait_for("")
        house.cashier.do(deposit, key="once")
        assert house.sql(count) == [(before + 1,)]


def test_an_unconfirmed_checkpoint_reaches_no_file_and_no_witness(
    leader, server_url, home, tmp_path, monkeypatch
):
    witness, policy = MockWitness("regulator"), tmp_path / "policy.txt"
    policy.write_text(f"{witness.line}quorum regulator\n")
    monkeypatch.setenv("CROUPIER_WITNESSES", str(policy))
    with House(server_url, home, name="checkpoints") as house:
        service = Service(house.casino, Options())
        context, keeper = house.context, service.witnesses
        confirmed = sealing.seal(context)
        keeper.sealed()
        house.customer()
        leader.lose_the_standby()

        with pytest.raises(Unavailable, match="no standby confirmed the commit"):
            leader.cancelling(sealing.seal, context)
        assert sealing.latest_note(context) != confirmed == context.note_files.newest().note
        for ask in (keeper.ask_if_due, service.checkpoint):
            with pytest.raises(Unavailable, match="no standby confirmed the commit"):
                leader.cancelling(ask)
        leader.cancelling(keeper.ask_finally)
        leader.wait_for("")
        with leader.stepped_down():
            for ask in (keeper.ask_if_due, service.checkpoint):
                with pytest.raises(NotPermitted):
                    ask()
        assert witness.requests == []

        keeper.ask_if_due()
        assert len(witness.requests) == 1
    witness.stop()
