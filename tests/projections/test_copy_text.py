"""Rows as COPY text."""

from datetime import UTC, date, datetime
from typing import NamedTuple

from croupier.projections.catalogue import TABLES
from croupier.projections.copy_text import Json, copy_text


class Sample(NamedTuple):
    number: int
    maybe_number: int | None
    text: str
    maybe_text: str | None
    flag: bool | None
    day: date
    time: datetime
    details: Json


def test_every_kind_of_value_is_written_as_postgresql_writes_it_back(house):
    day, midnight = date(2026, 3, 14), datetime(2026, 3, 10, tzinfo=UTC)
    rows = [
        Sample(-(10**25), 0, "T1", "C1", False, day, midnight, {}),
        Sample(0, None, "", None, None, day, midnight.replace(microsecond=120000), None),
        Sample(1, 7, "T1", "", True, day, midnight.replace(microsecond=1), [{"card": "As"}]),
    ]
    with house.context.database.connect() as connection:
        connection.execute(
            "CREATE TEMP TABLE sample"
            " (a numeric, b int, c text, d text, e boolean, f date, g timestamptz, h json)"
        )
        with connection.cursor().copy("COPY sample FROM STDIN") as copy:
            copy.write(copy_text(rows))
        with connection.cursor().copy("COPY sample TO STDOUT") as copy:
            assert b"".join(copy).decode() == copy_text(rows)
        stored = connection.execute("SELECT * FROM sample").fetchall()
    assert stored == [rows[0], rows[1], rows[2]._replace(maybe_text=None)]


def test_a_row_types_fields_are_its_tables_columns_in_order(house):
    with house.context.database.connect() as connection:
        for table in TABLES:
            for relation in (table.name, table.view):
                columns = connection.execute(f"SELECT * FROM {relation} LIMIT 0").description
                assert tuple(column.name for column in columns) == table.row_type._fields
