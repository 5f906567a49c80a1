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
Kind = Literal["identity", "identity_request", "staff_name", "reason", "note", "request"]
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


def _searchable(text: str) -> str:
    """Without case, accents or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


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
        words = [word for word in map(_searchable, query.split()) if word]
        if query.strip() and not words:
            return
        for customer, identity in self.identities():
            details = " ".join(_searchable(value) for value in identity.values() if value)
            if customer == query.strip().upper() or all(word in details for word in words):
                yield customer, identity

    def twin(
        self, customer: str, number: str | None, document: str | None
    ) -> tuple[str, str] | None:
        """Another customer with this patron number or document, and which of the two it is."""
        given = {"customer": customer, "number": number, "document": document}
        rows = self._database.dicts(_SQL["twin"], given)
        return (rows[0]["subject"], rows[0]["shared"]) if rows else None
