"""What a schema's tables, views and functions are, and how that differs from what they should be.

The folder ``expected`` describes what the migrations make, one file for each object. It is written
by ``python -m croupier.infrastructure.postgres.write_expected``.
"""

import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from psycopg import sql

from .database import Connection, translated
from .sql import statements
from .view_text import comparable_view

EXPECTED = Path(__file__).with_name("expected")

_SQL = statements(__file__)
_HEADING = re.compile(r"(?m)^-- ([a-z -]+): (.+)\n")
_WHOLE = ("table", "view", "sequence", "function", "overload", "operator")


class Part(NamedTuple):
    #: The table, view, sequence or function that it is, or belongs to.
    parent: str
    kind: str
    #: As SQL spells it, in quotes where need be.
    name: str

    def __str__(self) -> str:
        whole = self.kind in _WHOLE
        return f"{self.kind} {self.name}" + ("" if whole else f" of {self.parent}")


Definitions = Mapping[Part, str]


class Difference(NamedTuple):
    part: Part
    #: None if the migrations make no such part.
    wanted: str | None
    #: None if it is missing.
    found: str | None

    def __str__(self) -> str:
        if self.wanted is None:
            return f"the {self.part} was made by no migration"
        return f"the {self.part} {'is missing' if self.found is None else 'has been changed'}"


def read(connection: Connection, schema: str, only: Collection[str] | None = None) -> Definitions:
    """From the catalogues, which every role may read, on a standby too."""
    given = {"schema": schema, "only": None if only is None else list(only)}
    # Rolling back restores the settings.
    with translated(), connection.transaction(force_rollback=True):
        connection.execute(_SQL["settings"])
        rows = connection.execute(_SQL["overloads"], given, prepare=False).fetchall()
        connection.execute(sql.SQL("SET LOCAL search_path = {}").format(sql.Identifier(schema)))
        rows += connection.execute(_SQL["parts"], given, prepare=False).fetchall()
    return {Part(parent, kind, name): definition for parent, kind, name, definition in rows}


@cache
def expected() -> Definitions:
    parts = {}
    for path in EXPECTED.glob("*.sql"):
        _, *fields = _HEADING.split(path.read_text(encoding="utf-8"))
        for kind, name, text in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            parts[Part(path.stem, kind, name)] = text.removesuffix("\n")
    return parts


def expected_names() -> set[str]:
    return {part.parent for part in expected()}


def as_files(definitions: Definitions) -> dict[str, str]:
    """The text of each file of the folder ``expected``, by its name."""
    files: dict[str, str] = {}
    for part, definition in sorted(definitions.items()):
        name = f"{part.parent}.sql"
        files.setdefault(name, "-- Written by write_expected.py from the migrations. Never run.\n")
        files[name] += f"-- {part.kind}: {part.name}\n{_comparable(part, definition)}\n"
    return files


def _comparable(part: Part, definition: str) -> str:
    # A checkout may have changed the line endings of the migration that made a function.
    return comparable_view(definition) if part.kind == "view" else definition.replace("\r\n", "\n")


def compare(wanted: Definitions, found: Definitions) -> list[Difference]:
    """A user's own tables, views and functions are no difference, nor are added indexes."""
    ours = {part.parent for part in wanted}
    present = {part.parent for part in found}
    differences = []
    for part in sorted({*wanted, *found}):
        should, does = wanted.get(part), found.get(part)
        if should is None:
            added_to_ours = part.parent in ours and part.kind not in ("index", "ban on statistics")
            differs = added_to_ours or part.kind in ("overload", "operator")
        elif does is None:
            differs = part.parent in present or part.kind in _WHOLE
        else:
            differs = should != does and _comparable(part, should) != _comparable(part, does)
        if differs:
            differences.append(Difference(part, should, does))
    return differences


def check(
    connection: Connection, schema: str, only: Collection[str] | None = None
) -> list[Difference]:
    """How the schema, or some objects in it, differ from what this release's migrations make."""
    names = expected_names() if only is None else only
    wanted = {part: text for part, text in expected().items() if part.parent in names}
    return compare(wanted, read(connection, schema, names))
