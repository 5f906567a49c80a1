"""The views that BI tools are promised."""

import re

import psycopg
import pytest

from croupier.infrastructure.postgres import schemas
from support.outside import REPOSITORY


def test_an_auditor_reads_every_documented_column_and_writes_none(house):
    page = (REPOSITORY / "docs/reference/views.md").read_text()
    views = [re.findall(r"`(\w+)`", line) for line in page.splitlines() if line.startswith("| `")]
    schema = house.context.database.schema
    assert len(views) > 20

    with psycopg.connect(house.database_url, autocommit=True) as connection:
        connection.execute(f"SET ROLE {schemas.role_name(connection, schema, 'auditor')}")
        for view, *columns in views:
            connection.execute(f"SELECT {', '.join(columns)} FROM {schema}.{view}")
        for view in ("transfers", "records", "counts"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(f"DELETE FROM {schema}.{view}")
