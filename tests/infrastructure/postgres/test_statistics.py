"""PostgreSQL's statistics keep no copy of a text that may be erased."""

import pytest

from croupier.infrastructure.errors import Unavailable
from croupier.infrastructure.postgres import definitions, schemas
from croupier.infrastructure.postgres.database import connect
from support.dumps import dump_and_restore

SCHEMA = "croupier_old"
SAMPLED = """
SELECT DISTINCT tablename FROM pg_stats AS s
WHERE schemaname = 'croupier_old' AND (s::text ILIKE '%zebulon%' OR attname = 'salt') ORDER BY 1
"""


@pytest.fixture
def old(database_url, monkeypatch):
    """A connection to a schema of the first release, whose statistics hold identities."""
    with connect(database_url, SCHEMA) as connection:
        with monkeypatch.context() as first_release:
            first_release.setattr(schemas, "_MIGRATIONS", schemas._MIGRATIONS[:5])
            first_release.setattr(schemas, "_grant", lambda *given: None)
            schemas.migrate(connection, SCHEMA)
        connection.execute(
            "INSERT INTO texts (hash, salt, kind, subject, content)"
            " SELECT n, 'salt', 'identity', 'C' || n,"
            " json_build_object('document', 'Zebulon' || n, 'patron_number', 'Zebulon' || n)"
            " FROM generate_series(1, 9) AS n; ANALYZE texts"
        )
        assert ("texts",) in connection.execute(SAMPLED).fetchall()
        yield connection


@pytest.mark.slow
def test_migrating_discards_the_statistics_and_none_return(old, database_url, new_database):
    old.execute("CREATE VIEW mine WITH (security_barrier) AS SELECT hash, content FROM texts")
    schemas.migrate(old, SCHEMA)
    assert old.execute(SAMPLED).fetchall() == []
    assert old.execute("SELECT count(content) FROM mine").fetchall() == [(9,)]
    assert definitions.check(old, SCHEMA) == []

    restored = new_database(template=False)
    dump_and_restore(database_url, restored)
    for url in (database_url, restored):
        with connect(url, SCHEMA) as connection:
            connection.execute("ANALYZE texts")
            assert connection.execute(SAMPLED).fetchall() == []


def test_a_users_object_that_blocks_a_migration_is_named(old):
    old.execute("CREATE MATERIALIZED VIEW copied AS SELECT content FROM texts")
    with pytest.raises(Unavailable, match="migration_blocked.*copied"):
        schemas.migrate(old, SCHEMA)
