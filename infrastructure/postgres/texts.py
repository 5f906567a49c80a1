"""Identities, names and reasons. They live outside the log, salted, so that they can be erased."""

import json
import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Literal, NamedTuple

from ...domain.framing import frame
from ..errors import DamagedLog
from .database import Connection, Database
from .sql import statements

#: The auditor's database role cannot read a kind whose name starts with ``identity``.
Kind = Literal[
    "identity",
    "identity_guest",
    "identity_kept",
    "identity_listed",
    "identity_request",
    "staff_name",
    "reason",
    "note",
    "request",
]
#: The kinds that screening reads: a customer's details, what an erasure kept of an excluded
#: customer's, and those of an entry in the exclusion register.
PERSONS = frozenset({"identity", "identity_kept", "identity_listed"})
Identity = dict[str, str | None]

_SQL = statements(__file__)
_LABEL = b"croupier-text-v1"


class Text(NamedTuple):
    hash: str
    salt: bytes
    kind: str
    #: The customer, member of staff or table that it is about.
    subject: str
    content: str

    @property
    def is_intact(self) -> bool:
        return self.hash == _hash(self.salt, self.kind, self.subject, self.content)

    def checked(self) -> str:
        if not self.is_intact:
            raise DamagedLog(
                "text_altered", f"the {self.kind} of {self.subject} does not match its hash"
            )
        return self.content


def _hash(salt: bytes, kind: str, subject: str, content: str) -> str:
    return sha256(
        frame(_LABEL, salt, kind.encode(), subject.encode(), content.encode())
    ).hexdigest()


def salted(kind: Kind, subject: str, content: str) -> Text:
    salt = secrets.token_bytes(32)
    return Text(_hash(salt, kind, subject, content), salt, kind, subject, content)


def insert(connection: Connection, texts: Sequence[Text]) -> None:
    """One statement. In executemany's pipeline, a frozen process would never count as idle."""
    connection.execute(_SQL["insert"], [list(column) for column in zip(*texts, strict=True)])


def erase(connection: Connection, hashes: Sequence[str]) -> None:
    connection.execute(_SQL["erase"], (list(hashes),))


def searchable(text: str) -> str:
    """Without case, accents or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


def comparable(number: str) -> str:
    """A document or patron number as the SQL function of this name gives it."""
    return re.sub(r"[\s./_-]", "", number).upper()


class Texts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def notes(self, hashes: Iterable[str]) -> dict[str, str]:
        """Reasons, notes and staff names by hash. Erased ones are left out."""
        rows = self._database.rows(_SQL["notes"], (list(hashes),))
        return {text.hash: text.checked() for text in map(Text._make, rows)}

    def content(self, hashed: str) -> str:
        """Any one text, personal or not."""
        for row in self._database.rows(_SQL["text"], (hashed,)):
            return Text(*row).checked()
        raise DamagedLog("text_missing", "a text that is needed is gone; run `croupier verify`")

    def has(self, hashed: str) -> bool:
        return bool(self._database.rows(_SQL["text"], (hashed,)))

    def about(self, customer: str) -> list[str]:
        """The hashes of every text whose subject is this customer."""
        return [hashed for (hashed,) in self._database.rows(_SQL["about"], (customer,))]

    def staff_names(self) -> dict[str, str]:
        rows = self._database.rows(_SQL["staff_names"])
        return {text.subject: text.checked() for text in map(Text._make, rows)}

    def shows_identities(self) -> bool:
        """The auditor's role may not read them."""
        return bool(self._database.rows(_SQL["shows_identities"])[0][0])

    def identities(self, customers: Iterable[str] | None = None) -> Iterator[tuple[str, Identity]]:
        """Each customer's current identity. Erased ones are left out."""
        given = {"customers": None if customers is None else list(customers)}
        for row in self._database.stream(_SQL["identities"], given):
            yield row["subject"], json.loads(Text(**row).checked())

    def search(self, query: str) -> Iterator[tuple[str, Identity]]:
        """Customers whose id is the query, or whose details hold every word of it."""
        words = [word for word in map(searchable, query.split()) if word]
        if query.strip() and not words:
            return
        for customer, identity in self.identities():
            details = " ".join(searchable(value) for value in identity.values() if value)
            if customer == query.strip().upper() or all(word in details for word in words):
                yield customer, identity

    def persons(self, subjects: Iterable[str] | None = None) -> list[Text]:
        """The details, past and present, of these customers and entries or of all. Oldest first."""
        given = {"subjects": None if subjects is None else list(subjects)}
        return [Text(**row) for row in self._database.dicts(_SQL["persons"], given)]

    def listed(self) -> list[Text]:
        """The details of the exclusion register's entries, oldest first."""
        return list(map(Text._make, self._database.rows(_SQL["listed"])))

    def persons_sharing(
        self, birth_dates: Iterable[str], documents: Iterable[str], numbers: Iterable[str]
    ) -> list[Text]:
        """Details with one of these birth dates, patron numbers, or documents' last six digits."""
        given = {"born": list(birth_dates), "documents": list(documents), "numbers": list(numbers)}
        return [Text(**row) for row in self._database.dicts(_SQL["persons_sharing"], given)]
