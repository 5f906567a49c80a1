"""One test for each way in which eventsourcing, used as it comes, would break a promise."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from eventsourcing.persistence import IntegrityError, StoredEvent
from psycopg.conninfo import make_conninfo

from croupier.application import DamagedLog, Unavailable
from croupier.application import commands as c
from croupier.application.writing import cache
from croupier.domain.accounts.account import Account
from croupier.infrastructure.eventstore.recorder import LogRecorder
from croupier.infrastructure.postgres.database import Database
from support.house import House


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


def deposit(house, customer):
    return c.Deposit(customer=customer, amount="5.00", tender="cash", reference=house.slip())


def balance(house, customer):
    return house.casino.account(customer)["balance"]


def rows_in_ledger(house, customer):
    house.context.follower.catch_up()
    return house.sql("SELECT count(*) FROM transfers WHERE customer = %s", (customer,))[0][0]


def test_an_insert_whose_reply_was_lost_is_answered_from_its_receipt(house, monkeypatch):
    customer, recorder = house.customer(deposit=None), house.context.store.recorder
    insert, sizes = recorder.insert_events, []

    def lose_first_reply(events, **given):
        sizes.append(len(events))
        insert(events, **given)
        if len(sizes) == 1:
            house.sql(
                "SELECT pg_terminate_backend(%s, 5000)", (given["connection"].info.backend_pid,)
            )
            given["connection"].execute("SELECT 1")

    monkeypatch.setattr(recorder, "insert_events", lose_first_reply)
    [(beats,)] = house.sql("SELECT beats FROM heartbeat")

    assert house.cashier.do(deposit(house, customer))["balance"] == "5.00"
    assert balance(house, customer) == "5.00"
    assert sizes == [2, 0]
    # Only a commit that wrote something waits for a synchronous standby.
    assert house.sql("SELECT beats FROM heartbeat") == [(beats + 1,)]


def test_db_functions_stay_off_so_a_later_id_cannot_commit_first(house, monkeypatch):
    monkeypatch.setenv("POSTGRES_ENABLE_DB_FUNCTIONS", "yes")
    with house.reopen() as casino:
        database, recorder = casino.context.database, casino.context.store.recorder
        with database.connect() as first, first.transaction(force_rollback=True):
            recorder.insert_events([StoredEvent("test:a", 1, "test", b"")], connection=first)
            with database.connect() as second, pytest.raises(psycopg.errors.LockNotAvailable):
                second.execute("BEGIN; LOCK TABLE gate IN EXCLUSIVE MODE NOWAIT")
        assert not database.enable_db_functions


def test_the_lock_is_on_the_gate_so_a_command_does_not_wait_behind_analyze(house):
    customer = house.customer(deposit=None)
    with house.context.database.connect() as other, other.transaction():
        other.execute("ANALYZE events")
        assert house.cashier.submit(deposit(house, customer)).result(20)["balance"] == "5.00"


def test_the_insert_is_one_statement_and_uses_no_composite_type(house):
    statements = []

    class Counting(psycopg.Cursor):
        def execute(self, query, *arguments, **options):
            statements.append(query)
            return super().execute(query, *arguments, **options)

    events = [StoredEvent("test:many", version, "test", b"{}") for version in range(1, 501)]
    with house.context.database.connect() as connection:
        connection.cursor_factory = Counting
        with connection.transaction(force_rollback=True):
            ids = house.context.store.recorder.insert_events(events, connection=connection)

    assert (len(ids), len(statements)) == (500, 1)
    assert house.sql("SELECT 1 FROM pg_type WHERE typname ~ '^stored_event'") == []


def test_holes_in_notification_ids_are_passed_and_the_next_event_is_applied_once(house):
    customer = house.customer()
    assert rows_in_ledger(house, customer) == 1
    house.sql("SELECT nextval('events_notification_id_seq') FROM generate_series(1, 9000)")
    house.cashier.do(deposit(house, customer))

    for _ in range(2):
        with house.reopen() as restarted:
            assert not restarted.context.follower.catch_up().is_behind
    assert rows_in_ledger(house, customer) == 2


def test_a_hole_in_a_streams_versions_is_found_on_load(house, tmp_path):
    with House(house.database_url, tmp_path, name="holed") as holed:
        customer = holed.customer()
        holed.sql("DELETE FROM events WHERE topic = 'account.opened'")
        with pytest.raises(DamagedLog, match=f"version 1 of account:{customer} is missing"):
            holed.casino.account(customer)


def test_a_subscription_needs_no_notify(house):
    customer, recorder = house.customer(deposit=None), house.context.store.recorder
    topics = ["account.deposited"]
    with (
        ThreadPoolExecutor(1) as pool,
        recorder.subscribe(recorder.head(), topics) as feed,
    ):
        waiting = pool.submit(next, feed)
        house.cashier.do(deposit(house, customer))
        assert waiting.result(20).originator_id == f"account:{customer}"


@pytest.mark.parametrize("failure", [IntegrityError("no"), Unavailable("database_unavailable", "")])
def test_the_cache_forgets_what_a_failed_save_changed(house, monkeypatch, failure):
    customer = house.customer(deposit=None)

    def fail(*arguments, **given):
        raise failure

    with monkeypatch.context() as patch, pytest.raises(type(failure)):
        patch.setattr(house.context.store.recorder, "insert_events", fail)
        house.cashier.do(deposit(house, customer))

    assert house.casino.writer._cache.get(Account, customer).balance == 0
    assert house.cashier.do(deposit(house, customer))["balance"] == "5.00"


def test_the_cache_advances_without_reading_the_stream_again(house, monkeypatch):
    customer = house.customer(deposit=None)
    monkeypatch.setattr(house.context.store.recorder, "select_events", None)
    answers = [house.cashier.do(deposit(house, customer)) for _ in range(2)]
    assert [answer["balance"] for answer in answers] == ["5.00", "10.00"]


def test_a_snapshot_failure_never_fails_a_command(house, monkeypatch, caplog):
    customer = house.customer(deposit=None)
    monkeypatch.setattr(cache, "SNAPSHOT_INTERVAL", 1)
    house.sql("ALTER TABLE snapshots ADD CONSTRAINT broken CHECK (false) NOT VALID")
    answers = [house.cashier.do(deposit(house, customer)) for _ in range(2)]
    house.sql("ALTER TABLE snapshots DROP CONSTRAINT broken")

    assert [answer["balance"] for answer in answers] == ["5.00", "10.00"]
    assert "snapshots were not saved" in caplog.text


def test_no_persistence_module_in_the_environment_can_put_events_in_memory(house, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    customer = house.customer(deposit=None)
    with house.reopen() as other:
        assert isinstance(other.context.store.recorder, LogRecorder)
        other.sign_in(house.tokens["cashier"]).do(deposit(house, customer))
    assert balance(house, customer) == "5.00"


def test_everything_in_the_url_reaches_every_connection(house):
    url = make_conninfo(house.database_url, sslmode="disable", options="-c work_mem=1234kB")
    database = Database(url, house.context.database.schema)
    with database.get_connection() as pooled, database.connect() as own:
        for connection in (pooled, own):
            assert connection.info.get_parameters()["sslmode"] == "disable"
            assert connection.execute("SHOW work_mem").fetchall() == [("1234kB",)]
    database.close()
