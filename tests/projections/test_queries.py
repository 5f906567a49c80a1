"""The projections' queries."""

import importlib
import pkgutil
import re
from datetime import date

from croupier import projections
from croupier.projections.query import Query

DAY = date(2026, 3, 14)
NUMBERS = ("position", "cursor", "limit", "after", "page", "named", "detail", "large", "shoe")
VALUES = dict.fromkeys((*NUMBERS, "first", "last", "start", "end"), 1) | dict.fromkeys(
    ("day", "first_day", "last_day"), DAY
)


def every_query():
    for found in pkgutil.walk_packages(projections.__path__, f"{projections.__name__}."):
        values = vars(importlib.import_module(found.name)).values()
        yield from (value for value in values if isinstance(value, Query))


def test_each_query_gives_every_column_that_its_row_type_names(house):
    queries = list(every_query())
    assert len(queries) > 20
    with house.context.database.connect() as connection:
        for query in queries:
            names = re.findall(r"%\((\w+)\)s", query.sql.decode())
            cursor = connection.execute(query.sql, {name: VALUES.get(name) for name in names})
            columns = {column.name for column in cursor.description}
            assert query.row_type.__required_keys__ <= columns, query.row_type
