"""One customer of an import, and how to tell that two are the same person."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from ...domain.exclusion.entries import Source, Terms
from ...infrastructure.postgres.texts import Identity, comparable
from ..exclusion import identities
from ..exclusion.register import Term
from ..fields import Amount, Line, Prose
from ..identity_fields import ReportFields

IDENTITY_FIELDS = set(identities.Identity.model_fields)
_NUMBERS = {"patron_number": "patron number", "document": "ID document"}


class ImportedCustomer(ReportFields):
    model_config = ConfigDict(frozen=True, extra="forbid")

    row: int | None = Field(
        default=None, ge=1, le=10**9, description="Its row. Without it, its place in the list."
    )
    full_name: Line
    birth_date: date | None = Field(default=None, description="YYYY-MM-DD.")
    address: Line | None = None
    document: Line | None = None
    patron_number: Line | None = None
    balance: Amount = "0"
    debt: Amount = "0"
    excluded: bool = False
    exclusion_reason: Prose | None = None
    exclusion_source: Source = "house"
    exclusion_start: date | None = Field(default=None, description="Without it, today.")
    exclusion_end: date | None = Field(default=None, description="Without it, for life.")

    @model_validator(mode="after")
    def _has_a_whole_exclusion(self) -> Self:
        start, end = self.exclusion_start, self.exclusion_end
        if not self.excluded and (start or end or self.exclusion_reason):
            raise ValueError("it has details of an exclusion, but is not marked as excluded")
        if start and end and end <= start:
            raise ValueError("its exclusion ends before it starts")
        return self

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        self.require_agreement(self.full_name, self.document)
        return self

    def identity(self) -> identities.Identity:
        return identities.Identity(**{name: getattr(self, name) for name in IDENTITY_FIELDS})

    def terms(self, today: date) -> Terms:
        term = Term(start=self.exclusion_start, ends=self.exclusion_end)
        return term.terms(self.exclusion_source, today)


def duplicates(
    rows: Mapping[int, ImportedCustomer], accounts: Iterable[tuple[str, Identity]]
) -> Iterator[tuple[int, str]]:
    """The rows that repeat an account or an earlier row, and what they share with it."""
    people = _People()
    for customer, identity in accounts:
        people.add(f"account {customer}", identity)
    for row, person in rows.items():
        identity = person.model_dump(mode="json", include=IDENTITY_FIELDS)
        if shared := people.add(f"row {row}", identity):
            yield row, shared


class _People:
    def __init__(self) -> None:
        self._by_number: dict[tuple[str, str], str] = {}
        #: By name and birth date, or name and address: where each is, and their numbers.
        self._by_name: dict[tuple[str, str], list[tuple[str, dict[str, str]]]] = {}

    def add(self, place: str, identity: Identity) -> str | None:
        """Remember a person, and say what they share with somebody who was added before."""
        shared = None
        numbers = {
            field: number for field in _NUMBERS if (number := comparable(identity.get(field) or ""))
        }
        for field, number in numbers.items():
            if (first := self._by_number.setdefault((field, number), place)) != place:
                shared = shared or f"{first} has the same {_NUMBERS[field]}"
        key = (
            _words(identity["full_name"]),
            identity.get("birth_date") or _words(identity.get("address")),
        )
        namesakes = self._by_name.setdefault(key, [])
        for first, theirs in namesakes:
            if numbers.keys().isdisjoint(theirs):
                also = "birth date" if identity.get("birth_date") else "address"
                shared = shared or (
                    f"{first} has the same name and {also}, and no number tells the two apart"
                )
        # One namesake for each set of fields is enough to find the next.
        if all(numbers.keys() != theirs.keys() for _, theirs in namesakes):
            namesakes.append((place, numbers))
        return shared


def _words(text: str | None) -> str:
    """Without case, accents, punctuation or order."""
    letters = unicodedata.normalize("NFKD", text or "").casefold()
    return " ".join(sorted(re.sub(r"[^\w\s]", "", letters.replace(",", " ")).split()))
