"""verify holds the schema against what the migrations make, and migrating puts it right."""

import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import Casino
from croupier.infrastructure.errors import DamagedLog
from croupier.infrastructure.postgres import definitions, schemas
from croupier.infrastructure.postgres.database import connect
from croupier.infrastructure.postgres.view_text import comparable_view
from croupier.infrastructure.postgres.write_expected import expected_files
from support.cli import croupier
from support.dumps import dump_and_restore
from support.house import House
from support.pgbouncer import pgbouncer

STALE = "run: .venv/bin/python -m croupier.infrastructure.postgres.write_expected"
NEUTERED = "CREATE OR REPLACE FUNCTION comparable(value text) RETURNS text IMMUTABLE RETURN ''"
#: Each alteration, with the part that it must be reported as.
ALTERATIONS = {
    "function comparable(text)": NEUTERED,
    "function refuse_change()": "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger"
    " LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
    "function append(": "ALTER FUNCTION append SECURITY DEFINER",
    "trigger append_only of events": "ALTER TABLE events DISABLE TRIGGER append_only",
    "trigger append_only of seal_keys": "DROP TRIGGER append_only ON seal_keys",
    "trigger append_only of seal_nodes": "ALTER TABLE seal_nodes"
    " ENABLE REPLICA TRIGGER append_only",
    "trigger spy of texts": "CREATE TRIGGER spy AFTER UPDATE ON texts"
    " EXECUTE FUNCTION refuse_change()",
    "rule skip of void_rows": "CREATE RULE skip AS ON INSERT TO void_rows DO INSTEAD NOTHING",
    "policy hide of events": "CREATE POLICY hide ON events USING (false)",
    "ROW LEVEL SECURITY of events": "ALTER TABLE events ENABLE ROW LEVEL SECURITY",
    "constraint events_pkey": "ALTER TABLE events DROP CONSTRAINT events_pkey",
    "constraint small": "ALTER TABLE transfer_rows ADD CONSTRAINT small CHECK (amount > 0)",
    "index events_in_order": "DROP INDEX events_in_order",
    "index identities_by_number": "ALTER INDEX identities_by_number ALTER 1 SET STATISTICS 9",
    "ban on statistics content": "ALTER TABLE texts ALTER content SET STATISTICS -1",
    "not-null rule topic": "ALTER TABLE events ALTER topic DROP NOT NULL",
    'default "time"': "ALTER TABLE seal_checkpoints ALTER time SET DEFAULT '2001-01-01'",
    "sequence events_notification_id_seq": "ALTER SEQUENCE events_notification_id_seq CACHE 50",
    "table snapshots": "ALTER TABLE snapshots SET UNLOGGED",
    "view transfers": "DROP VIEW transfers",
    "view voids": "DROP VIEW voids; CREATE VIEW voids AS SELECT 1 AS other",
}


@pytest.fixture(scope="module")
def played(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table()
        house.new_shoe()
        house.bet(house.seat(customer=house.customer(patron_number="7")), "banker", "10.00")
        house.deal()
        house.casino.checkpoint()
        house.context.follower.catch_up()
        yield house


def migrate(house, expect=0):
    return croupier(house.environment(), "db", "migrate", expect=expect)


def wrong(casino):
    found = casino.verify()["findings"]
    return [finding["message"] for finding in found if finding["code"] == "wrong_schema"]


def filter_view(house, view, condition):
    [(query,)] = house.sql("SELECT pg_get_viewdef(%s::regclass)", (view,))
    house.sql(f"CREATE OR REPLACE VIEW {view} AS SELECT * FROM ({query[:-1]}) v WHERE {condition}")


def test_the_description_is_what_the_migrations_make(database_url):
    committed = {path.name: path.read_text() for path in definitions.EXPECTED.glob("*.sql")}
    assert committed == expected_files(database_url), STALE
    with connect(database_url) as connection:
        assert definitions.check(connection, "croupier_test") == []


def test_every_alteration_is_found_and_mended(played):
    for alteration in ALTERATIONS.values():
        played.sql(alteration)
    found = wrong(played.casino)
    assert [part for part in ALTERATIONS if not any(part in each for each in found)] == []
    assert len(found) == len(ALTERATIONS)

    assert "a repair of the view transfers" in migrate(played).err
    assert played.casino.verify()["findings"] == []


def test_a_filtered_view_is_found_and_mended_beneath_a_users_view(played):
    views = ["corrections", "coups", "customer_entries", "disputes", "ledger", "records"]
    played.sql("CREATE VIEW my_coups AS SELECT coup FROM coups")
    for view in views:
        filter_view(played, view, "event < 20" if view == "records" else "false")
    assert [message.split()[2] for message in wrong(played.casino)] == views

    migrate(played)
    assert played.casino.verify()["findings"] == []
    assert played.sql("SELECT * FROM my_coups") == [("T1-1-1",)]


@pytest.mark.slow
@pytest.mark.parametrize("condition", ["false", "event > 1", "1 / (event - event) = 1", None])
def test_a_view_that_hides_the_venue_itself_is_named_and_mended(played, condition):
    if condition:
        filter_view(played, "records", condition)
    else:
        played.sql("DROP VIEW records")
    with pytest.raises(DamagedLog, match="wrong_schema.*view records"):
        played.reopen()
    migrate(played)
    assert played.casino.verify()["findings"] == []


def test_mending_a_function_rebuilds_the_indexes_that_hold_its_results(played):
    played.sql(f"{NEUTERED}; REINDEX TABLE texts")
    migrate(played)
    with played.context.database.connect() as connection:
        connection.execute("SET enable_seqscan = off")
        assert connection.execute(
            "SELECT subject FROM texts"
            " WHERE kind = 'identity' AND comparable(content::jsonb ->> 'patron_number') = '7'"
        ).fetchall() == [("C1",)]


def test_a_users_own_objects_are_left_alone_and_granted_to_nobody(played):
    played.sql(
        "CREATE INDEX mine ON events (topic); CREATE VIEW my_texts AS SELECT * FROM texts;"
        "CREATE TABLE my_rows (event bigint REFERENCES transfer_rows);"
        "CREATE FUNCTION my_rate() RETURNS int RETURN 5"
    )
    assert played.casino.verify()["findings"] == []
    assert "up to date" in migrate(played).err
    granted = "SELECT relacl FROM pg_class WHERE relname IN ('mine', 'my_texts', 'my_rows')"
    assert played.sql(granted) == [(None,)] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("alteration", "named"),
    [
        ("DROP TABLE count_rows CASCADE", "table count_rows is missing"),
        ("ALTER TABLE events ADD mine text", "column mine of events was made by no migration"),
        ("CREATE TABLE more () INHERITS (transfer_rows)", "child table more of transfer_rows"),
        ("CREATE FUNCTION sum(json) RETURNS int RETURN 0", "overload sum(json)"),
        (
            "CREATE OR REPLACE VIEW voids AS SELECT *, 1 AS extra FROM void_rows;"
            "CREATE VIEW mine AS SELECT extra FROM voids",
            "view mine depends on view voids",
        ),
    ],
)
def test_what_cannot_be_mended_without_loss_is_named_and_left(database_url, alteration, named):
    with connect(database_url, "croupier_test") as connection:
        connection.execute(alteration)
        before = definitions.check(connection, "croupier_test")
        with pytest.raises(DamagedLog, match="wrong_schema") as raised:
            schemas.migrate(connection, "croupier_test")
        assert named in raised.value.message
        assert definitions.check(connection, "croupier_test") == before != []


def test_the_schema_is_checked_for_an_auditor_and_behind_a_pooler(played):
    with connect(played.database_url) as connection:
        role = schemas.role_name(connection, "croupier_test", "auditor")
    filter_view(played, "ledger", "false")
    as_auditor = make_conninfo(played.database_url, options=f"-c role={role}")
    with pgbouncer(played.database_url, size=4) as pooled:
        for url in (as_auditor, pooled):
            with played.reopen(database_url=url, keyless=True) as casino:
                assert wrong(casino) == [
                    "the view ledger has been changed; run `croupier db migrate`"
                ]
    migrate(played)


def test_a_restored_dump_has_the_right_schema(played, new_database):
    restored = new_database(template=False)
    dump_and_restore(played.database_url, restored)
    with Casino.open(home=played.home, database_url=restored) as casino:
        assert casino.verify()["findings"] == []


def test_only_a_lone_tables_name_is_left_out_of_a_view():
    assert (
        comparable_view("SELECT t.a, 't.b' FROM x t WHERE t.c")
        == "SELECT a, 't.b' FROM x t WHERE c"
    )
    joined = "SELECT t.a FROM x t JOIN y u ON t.a = u.b"
    assert comparable_view(joined) == joined
