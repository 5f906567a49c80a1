"""Whether two sets of details are likely to be one person's. It reads and writes nothing."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz.distance import OSA

from ...domain.exclusion.matches import Grounds
from ...infrastructure.postgres.texts import Text

#: Documents are compared only if they end in the same digits. The index on texts has this number.
_LAST_DIGITS = 6
#: Further words of a name are ignored, which bounds the time that a comparison takes.
_MOST_WORDS = 12

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Person:
    """One identity of a customer, or the details of an entry in the register."""

    #: The customer's or the entry's id.
    subject: str
    #: The hash of the text that this was read from.
    text: str
    names: tuple[str, ...]
    #: As YYYY-MM-DD, or empty, as the next two may be.
    birth_date: str = ""
    document: str = ""
    patron_number: str = ""

    @classmethod
    def of(cls, text: Text) -> "Person":
        details = json.loads(text.checked())
        return cls(
            text.subject,
            text.hash,
            (details["full_name"], *details.get("aliases", ())),
            details.get("birth_date") or "",
            details.get("document") or "",
            details.get("patron_number") or "",
        )

    @property
    def is_entry(self) -> bool:
        return self.subject.startswith("X")

    @property
    def compared(self) -> tuple[object, ...]:
        """All that a match depends on."""
        return self.subject, self.names, self.birth_date, self.document, self.patron_number

    @property
    def birth_dates(self) -> set[str]:
        """As written, and with the day and month changed over."""
        born = self.birth_date
        return {born, f"{born[:4]}-{born[8:]}-{born[5:7]}"} if born else set()


def plain(number: str) -> str:
    """A document or patron number without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", number).upper()


def _digits(document: str) -> str:
    return re.sub(r"[^0-9]", "", document)


def _same_document(one: str, other: str) -> bool:
    """A list may give the bare number where an account also has the kind and country."""
    shorter, longer = sorted((plain(one), plain(other)), key=len)
    return shorter == longer or (len(_digits(shorter)) >= _LAST_DIGITS and shorter in longer)


@lru_cache(maxsize=50_000)
def words_of(name: str) -> Words:
    """In lower-case Latin letters, without accents or punctuation."""
    latin = re.sub(r"['`]", "", anyascii(name).lower())
    return tuple(re.findall(r"[a-z]+|[0-9]+", latin))[:_MOST_WORDS]


def names_alike(one: str, other: str) -> bool:
    """A slip is one letter wrong, missing or extra, or two neighbours changed over."""
    fewer, more = sorted((words_of(one), words_of(other)), key=len)
    if not fewer:
        return one == other
    numbers = [sorted(filter(str.isdigit, words)) for words in (fewer, more)]
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    return _alike_run_together(fewer, more) or _alike_word_by_word(fewer, more)


def _alike_run_together(fewer: Words, more: Words) -> bool:
    """One slip in all, wherever the spaces fall and whichever end the family name is at."""
    whole = "".join(fewer)
    turned = ("".join(more[at:] + more[:at]) for at in range(len(more)))
    return any(OSA.distance(whole, other, score_cutoff=1) <= 1 for other in turned)


def _alike_word_by_word(fewer: Words, more: Words) -> bool:
    """In any order, with a slip in each longer word, and with middle names left out."""
    left = list(more)
    for word in sorted(fewer, key=lambda word: word not in more):
        nearest = min(left, key=lambda other: OSA.distance(word, other))
        if OSA.distance(word, nearest) > (max(len(word), len(nearest)) >= 4):
            return False
        left.remove(nearest)
    return len(fewer) >= 2


class People:
    """Finds those among many who resemble one. Without ``by_name``, only numbers count."""

    def __init__(self, people: Iterable[Person], *, by_name: bool) -> None:
        self._by_name = by_name
        self._born: dict[str, list[Person]] = defaultdict(list)
        self._documents: dict[str, list[Person]] = defaultdict(list)
        self._numbers: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            self._born[person.birth_date].append(person)
            if plain(person.document):
                self._documents[_digits(person.document)[-_LAST_DIGITS:]].append(person)
            if number := plain(person.patron_number):
                self._numbers[number].append(person)

    def like(self, person: Person) -> Iterator[tuple[Person, Grounds]]:
        if plain(person.document):
            for other in self._documents.get(_digits(person.document)[-_LAST_DIGITS:], ()):
                if _same_document(person.document, other.document):
                    yield other, "document"
        for other in self._numbers.get(plain(person.patron_number), ()):
            yield other, "patron_number"
        for born in sorted(person.birth_dates) if self._by_name else ():
            for other in self._born.get(born, ()):
                if any(names_alike(one, two) for one in person.names for two in other.names):
                    yield other, "name_and_birth_date"
