"""A witness's SQLite database: whom it serves, what it cosigned, and what conflicted with that."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from ..crypto.checkpoints import Checkpoint, parse_note
from ..errors import Unavailable
from ..postgres.sql import statements

#: How many of an origin's latest cosigned checkpoints are kept.
MOST_COSIGNED = 100_000
#: For each origin and kind of conflict, this many of the first are kept, and of the latest.
CONFLICTS_AT_EACH_END = 50

_VERSION = 1
_LOCK_SECONDS = 10
_SQL = {name: text.decode() for name, text in statements(__file__).items()}


@dataclass(frozen=True, slots=True)
class Enrolment:
    """One epoch of one venue. Times in this file are POSIX seconds."""

    origin: str
    venue_id: str
    epoch: int
    name: str
    #: The venue's public keys, one a line.
    keys: str
    active: bool
    time: int


@dataclass(frozen=True, slots=True)
class Cosigned:
    size: int
    #: With the venue's signature only.
    note: str
    cosignature: str
    time: int


@dataclass(frozen=True, slots=True)
class Conflict:
    """A checkpoint that was cosigned, and one that was shown later and does not extend it."""

    origin: str
    kind: str
    cosigned: str
    shown: str
    #: The consistency proof that came with it, one base64 hash a line.
    proof: str
    time: int


class Transaction:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def _run(self, statement: str, /, **values: object) -> sqlite3.Cursor:
        return self._connection.execute(_SQL[statement], values)

    def enrolments(self) -> list[Enrolment]:
        return [Enrolment(**row) for row in self._run("enrolments")]

    def enrolment(self, origin: str) -> Enrolment | None:
        row = self._run("enrolment", origin=origin).fetchone()
        return Enrolment(**row) if row else None

    def save_enrolment(self, enrolment: Enrolment) -> None:
        self._run("save_enrolment", **asdict(enrolment))

    def latest(self, origin: str) -> Cosigned | None:
        row = self._run("latest", origin=origin).fetchone()
        return Cosigned(**row) if row else None

    def cosigned_at(self, origin: str, size: int) -> Cosigned | None:
        row = self._run("cosigned_at", origin=origin, size=size).fetchone()
        return Cosigned(**row) if row else None

    def add_cosigned(self, origin: str, cosigned: Cosigned) -> None:
        self._run("add_cosigned", origin=origin, **asdict(cosigned))
        self._run("trim_cosigned", origin=origin, most=MOST_COSIGNED)

    def add_conflict(self, conflict: Conflict) -> None:
        """A checkpoint that is shown again is kept once."""
        self._run("add_conflict", **asdict(conflict) | asdict(parse_note(conflict.shown)))
        self._run("trim_conflicts", each_end=CONFLICTS_AT_EACH_END, **asdict(conflict))

    def remove_conflict(self, shown: Checkpoint, kind: str) -> None:
        self._run("remove_conflict", kind=kind, **asdict(shown))

    def conflicts(self) -> dict[int, Conflict]:
        """By their numbers, oldest first. No number is given out twice."""
        found = {}
        for row in map(dict, self._run("conflicts")):
            number = row.pop("id")
            found[number] = Conflict(**row)
        return found


class Store:
    """Each transaction has its own connection, so threads and processes can share the file."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()

    def create(self) -> None:
        """Make the database, unless it is there already."""
        if not self._path.exists() or not self._path.stat().st_size:
            with self._connect("rwc") as connection:
                connection.executescript(_SQL["create"])

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Transaction]:
        """Writers take turns from the start. What they wrote is on disk when the block ends."""
        # Mode "rw" never makes a file. A witness that started again empty would cosign any fork.
        with self._connect("rw") as connection:
            connection.execute(_SQL["begin_writing" if writing else "begin_reading"])
            (version,) = connection.execute(_SQL["version"]).fetchone()
            if version != _VERSION:
                raise self._unavailable("it is empty, or not in this release's format")
            yield Transaction(connection)
            connection.commit()

    @contextmanager
    def _connect(self, mode: str) -> Iterator[sqlite3.Connection]:
        address = f"{self._path.as_uri()}?mode={mode}"
        try:
            with closing(
                sqlite3.connect(address, timeout=_LOCK_SECONDS, isolation_level=None, uri=True)
            ) as connection:
                connection.row_factory = sqlite3.Row
                connection.executescript(_SQL["durability"])
                yield connection
        except sqlite3.Error as error:
            raise self._unavailable(str(error)) from error

    def _unavailable(self, cause: str) -> Unavailable:
        return Unavailable("witness_unavailable", f"cannot use {self._path}: {cause}")
