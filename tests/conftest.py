"""A real PostgreSQL server for the run, and a database and a home of its own for each test."""

import os
import secrets
from functools import cache
from unittest import mock

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from croupier.application import venues
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.infrastructure.postgres import schemas
from croupier.infrastructure.postgres.database import connect
from support.house import House

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test in a browser, or of the console's demo venue, is slow."""
    for item in items:
        if {"browser", "played_demo"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    # The two simulations are neighbours, so one worker could be given both while the others idle.
    items.sort(key=lambda item: item.path.name != "test_faults.py")


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_outside(tmp_path_factory):
    """No test may reach the venue of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("CROUPIER_")]:
            if name != "CROUPIER_TEST_SERVER":
                patch.delenv(name)
        patch.setenv("CROUPIER_HOME", str(tmp_path_factory.mktemp("unused-home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _time_zones_listed_once():
    """Listing them reads hundreds of files, and most tests create a venue."""
    with mock.patch.object(venues, "available_timezones", cache(venues.available_timezones)):
        yield


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A superuser's URL: CROUPIER_TEST_SERVER, or else a private cluster made for the run."""
    if url := os.environ.get("CROUPIER_TEST_SERVER"):
        yield url
        return
    cluster = PrivateCluster(tmp_path_factory.mktemp("server"))
    url = cluster.start()
    # Nothing crashes this server. Tests of durability start servers of their own.
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("ALTER SYSTEM SET fsync = off")
        connection.execute("ALTER SYSTEM SET full_page_writes = off")
        connection.execute("SELECT pg_reload_conf()")
    yield url
    cluster.stop()


@pytest.fixture(scope="session")
def new_database(server):
    """Call it for the URL of a new database with no venue in it.

    It is cloned from one in which the schema of a House's usual venue is migrated already.
    With ``copy_of``, it is a copy of that URL's database instead.
    """
    names = []

    def create(template=True, copy_of=None):
        source = names[0] if template else "template1"
        if copy_of:
            source = conninfo_to_dict(copy_of)["dbname"]
        names.append(f"t{secrets.token_hex(6)}")
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {names[-1]} TEMPLATE {source}")
        return make_conninfo(server, dbname=names[-1])

    with connect(create(template=False)) as connection:
        schemas.migrate(connection, schemas.schema_of("test"))
    yield create
    if os.environ.get("CROUPIER_TEST_SERVER"):
        drop_databases(server, names)


def drop_databases(server, names):
    with psycopg.connect(server, autocommit=True) as connection:
        for name in names:
            connection.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture
def database_url(server, new_database):
    """It is dropped after the test, or a run would write many gigabytes."""
    yield (url := new_database())
    drop_databases(server, [conninfo_to_dict(url)["dbname"]])


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def house(database_url, home):
    with House(database_url, home) as house:
        yield house


@pytest.fixture
def controlled(database_url, home):
    """A house with the standard controls."""
    with House(database_url, home, controls="standard") as house:
        yield house
