"""Arrays in PostgreSQL's binary form. psycopg's own dumper inspects each element several times."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from struct import Struct

import psycopg
from psycopg.adapt import Dumper
from psycopg.pq import Format

_HEADER = Struct("!5i")
_BIGINT, _INTEGER = Struct("!iq").pack, Struct("!ii").pack
_OIDS = {
    name: psycopg.postgres.types[name].oid for name in ("text", "bytea", "int8", "int4", "date")
}
_NULL = b"\xff\xff\xff\xff"
_EPOCH = date(2000, 1, 1).toordinal()


class Packed(bytes):
    """Sent with no type of its own, so the statement's cast says what it is."""


class _PackedDumper(Dumper):
    format = Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj


psycopg.adapters.register_dumper(Packed, _PackedDumper)


def _array(element: str, cells: list[bytes]) -> Packed:
    return Packed(_HEADER.pack(1, 0, _OIDS[element], len(cells), 1) + b"".join(cells))


def texts(values: Iterable[str]) -> Packed:
    return _array("text", [len(cell).to_bytes(4) + cell for cell in map(str.encode, values)])


def byteas(values: Iterable[bytes | None]) -> Packed:
    return _array("bytea", [_NULL if v is None else len(v).to_bytes(4) + v for v in values])


def bigints(values: Iterable[int]) -> Packed:
    return _array("int8", [_BIGINT(8, value) for value in values])


def integers(values: Iterable[int | None]) -> Packed:
    return _array("int4", [_NULL if value is None else _INTEGER(4, value) for value in values])


def dates(values: Iterable[date | None]) -> Packed:
    return _array("date", list(map(_date, values)))


@lru_cache(8)
def _date(day: date | None) -> bytes:
    return _NULL if day is None else _INTEGER(4, day.toordinal() - _EPOCH)
