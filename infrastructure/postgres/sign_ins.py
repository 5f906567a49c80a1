"""The table of sign-ins to the console."""

from contextlib import suppress
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from .database import Database, NotPermitted, Parameters
from .sql import statements

_SQL = statements(__file__)


class SignInRow(NamedTuple):
    cookie_hash: str
    holder: str
    #: POSIX seconds.
    used: float
    encrypted: str


class SignInTable:
    """On a standby, or with a login that may not write, rows stay in this process's memory."""

    def __init__(self, database: Database, most: int, most_for_one: int) -> None:
        self._database, self._most, self._most_for_one = database, most, most_for_one
        self._in_memory: LRUCache[str, SignInRow] = LRUCache(most)
        self._lock = Lock()

    def add(self, row: SignInRow, drop_unused_since: float) -> None:
        """A person's own rows make room first, so that nobody can push out everyone else."""
        try:
            self._run("insert", row._asdict())
        except NotPermitted:
            with self._lock:
                own = [kept for kept in self._in_memory.values() if kept.holder == row.holder]
                if len(own) >= self._most_for_one:
                    del self._in_memory[min(own, key=lambda kept: kept.used).cookie_hash]
                self._in_memory[row.cookie_hash] = row
        else:
            self._run("trim_holder", (row.holder, self._most_for_one))
            self._run("trim", (drop_unused_since, self._most))

    def find(self, cookie_hash: str) -> str | None:
        """The row's encrypted part."""
        with self._lock:
            if row := self._in_memory.get(cookie_hash):
                return row.encrypted
        with suppress(NotPermitted):
            for found in self._database.dicts(_SQL["find"], (cookie_hash,)):
                return str(found["encrypted"])
        return None

    def update(self, row: SignInRow) -> None:
        """A row that has been deleted stays so."""
        with self._lock:
            if row.cookie_hash in self._in_memory:
                self._in_memory[row.cookie_hash] = row
                return
        with suppress(NotPermitted):
            self._run("update", row._asdict())

    def delete(self, cookie_hash: str) -> None:
        with self._lock:
            self._in_memory.pop(cookie_hash, None)
        with suppress(NotPermitted):
            self._run("delete", (cookie_hash,))

    def _run(self, name: str, parameters: Parameters) -> None:
        with self._database.get_connection() as connection:
            connection.execute(_SQL[name], parameters)
