"""A customer who may be an excluded person, and compliance's decision."""

from dataclasses import dataclass
from typing import Literal

from ..events import Aggregate, Event

Grounds = Literal["document", "patron_number", "name_and_birth_date"]


@dataclass(kw_only=True)
class Match(Aggregate):
    """Named after the customer, and the entry or excluded account that they resemble: ``C7:X5``."""

    kind = "match"

    grounds: Grounds = "document"
    is_waiting: bool = False
    #: The hashes of the details that compliance had before it when it last cleared the pair.
    cleared: tuple[str, ...] = ()


class MatchFound(Event):
    """Screening found a likely match."""

    topic = "match.found"

    customer: str
    listed: str
    grounds: Grounds

    def apply(self, match: Match) -> None:
        match.grounds, match.is_waiting = self.grounds, True


class MatchDecided(Event):
    """Compliance said whether they are one person. ``compared`` is hashes of their details."""

    topic = "match.decided"

    customer: str
    listed: str
    same_person: bool
    compared: tuple[str, ...]
    reason: str

    def apply(self, match: Match) -> None:
        match.is_waiting, match.cleared = False, () if self.same_person else self.compared
