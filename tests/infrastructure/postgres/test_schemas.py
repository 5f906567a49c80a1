"""The append-only log, the two database roles, and migrations."""

import secrets

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import BadInput, Casino, NotFound, Unavailable, venues
from croupier.application import commands as c
from croupier.application.writing import cache
from croupier.domain.table.state import Table
from croupier.infrastructure.postgres import schemas
from croupier.infrastructure.postgres.database import NotPermitted, connect
from croupier.infrastructure.settings import Settings
from support.house import House

CHANGES = ["UPDATE events SET topic = 'x'", "DELETE FROM events", "TRUNCATE events"]


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


def settings_of(house, venue="test"):
    return Settings(home=house.home, database_url=house.database_url, venue=venue)


@pytest.fixture(scope="module")
def url_of(house):
    """A URL whose connections have only the rights of a member of each role."""
    members = {role: f"m{secrets.token_hex(6)}" for role in ("application", "auditor")}
    for role, member in members.items():
        house.sql(f"CREATE ROLE {member}")
        venues.admit(settings_of(house), role, member)
    yield {
        role: make_conninfo(house.database_url, options=f"-c role={member}")
        for role, member in members.items()
    }
    house.sql(f"DROP ROLE {', '.join(members.values())}")


@pytest.mark.parametrize("change", CHANGES)
def test_not_even_the_owner_changes_the_log(house, change):
    with (
        house.context.database.connect() as owner,
        pytest.raises(psycopg.Error, match="append-only"),
    ):
        owner.execute(change)


@pytest.mark.parametrize("change", [*CHANGES, "ALTER TABLE events DISABLE TRIGGER append_only"])
def test_the_application_role_has_no_right_to_change_the_log(url_of, change):
    with (
        connect(url_of["application"], "croupier_test") as connection,
        pytest.raises(psycopg.errors.InsufficientPrivilege),
    ):
        connection.execute(change)


def test_the_application_role_plays_a_coup_and_projects_and_rebuilds(house, url_of, monkeypatch):
    monkeypatch.setattr(cache, "SNAPSHOT_INTERVAL", 1)
    with house.reopen(database_url=url_of["application"]) as casino:
        for role in ("dealer", "supervisor", "cashier"):
            monkeypatch.setattr(house, role, casino.sign_in(house.tokens[role]))
        house.open_table()
        house.new_shoe()
        house.bet(house.seat(customer=house.customer(patron_number="7")), "banker", "100.00")
        coup = house.deal()

        reach = casino.context.follower.catch_up()
        assert not reach.is_behind
        assert casino.rebuild() == reach.head
    assert house.sql("SELECT coup, status FROM coups") == [(coup, "settled")]
    assert house.context.aggregates.start(Table, "T1").version > 0


def test_the_auditor_reads_every_view_and_no_table_and_no_identity(house, url_of):
    house.customer(full_name="Simulated Zebulon")
    listed = (
        "SELECT relname, relkind FROM pg_class WHERE relnamespace = 'croupier_test'::regnamespace"
    )
    relations = house.sql(listed)
    with connect(url_of["auditor"], "croupier_test") as auditor:
        for name, kind in relations:
            if kind == "r":
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    auditor.execute(f"SELECT FROM {name}")
            elif kind == "v":
                assert "Zebulon" not in str(auditor.execute(f"SELECT * FROM {name}").fetchall())
                may = "SELECT has_table_privilege(%s, 'INSERT, UPDATE, DELETE, TRUNCATE')"
                assert auditor.execute(may, (name,)).fetchall() == [(False,)]
    assert {("records", "v"), ("ledger", "v"), ("texts", "r")} <= set(relations)


@pytest.mark.parametrize("keyless", [True, False])
def test_an_auditor_reads_accounts_and_is_told_how_far_the_projections_reach(
    house, url_of, keyless
):
    customer = house.customer()
    with house.reopen(database_url=url_of["auditor"], keyless=keyless) as casino:
        assert casino.account(customer)["balance"] == "10000.00"
        assert casino.context.follower.catch_up().is_behind
        with pytest.raises(NotPermitted):
            list(casino.context.texts.search("Simulated"))
        with pytest.raises(NotPermitted):
            casino.sign_in(house.tokens["cashier"]).do(c.CloseAccount(customer=customer))


def test_one_venues_roles_see_nothing_of_another(house, url_of, tmp_path):
    with House(house.database_url, tmp_path, name="other"):
        for url in url_of.values():
            with connect(url) as connection:
                assert schemas.list_schemas(connection) == ["croupier_test"]
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    connection.execute("SELECT FROM croupier_other.records")


def test_role_names_fit_and_differ_for_long_venue_names(house):
    with connect(house.database_url) as connection:
        names = {
            schemas.role_name(connection, schemas.schema_of("é" * 53 + last), "application")
            for last in "ab"
        }
    assert [len(name.encode()) for name in names] == [63, 63]


def test_migrating_again_changes_nothing(house):
    before = house.sql("SELECT * FROM migrations")
    assert venues.migrate(settings_of(house)) == {"croupier_test": []}
    assert house.sql("SELECT * FROM migrations") == before


def test_migrating_a_misspelt_venue_migrates_no_other(house):
    with pytest.raises(NotFound, match="unknown_venue"):
        venues.migrate(settings_of(house, "tset"))


def test_a_schema_behind_asks_for_a_migration_which_mends_it(house, tmp_path, monkeypatch):
    House(house.database_url, tmp_path, name="old").casino.close()
    later = tmp_path / "9999_later.sql"
    later.write_text("CREATE TABLE later_rows (event bigint);")
    settings = Settings(home=tmp_path, database_url=house.database_url, venue="old")

    with monkeypatch.context() as later_release:
        later_release.setattr(schemas, "_MIGRATIONS", [*schemas._MIGRATIONS, later])
        with pytest.raises(Unavailable, match="schema_behind.*db migrate"):
            Casino.open("old", home=tmp_path, database_url=house.database_url)
        assert venues.migrate(settings) == {"croupier_old": ["9999_later"]}
        Casino.open("old", home=tmp_path, database_url=house.database_url).close()

    with pytest.raises(Unavailable, match="schema_ahead.*upgrade"):
        Casino.open("old", home=tmp_path, database_url=house.database_url)
    with pytest.raises(Unavailable, match="schema_ahead"):
        venues.migrate(settings)


def test_a_bad_url_is_refused_without_quoting_its_password():
    with pytest.raises(BadInput, match="bad_database_url") as raised:
        connect("postgres:/user:hunter2@nowhere")
    assert "hunter2" not in str(raised.value)


def test_a_name_that_postgresql_cannot_hold_is_bad_input(house):
    with pytest.raises(BadInput):
        house.dealer.look("T\x001")
