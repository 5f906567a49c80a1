"""The exclusion register. Each entry has a stream of its own."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from ..events import Aggregate, Event, Value
from ..refusal import Refusal

#: A venue's log holds one ExclusionRegister stream, under this name.
THE_REGISTER = "main"

#: Who asked for an exclusion.
Source = Literal["self", "house", "regulator"]
#: The first three all exclude. The second and third wait for compliance to lift the entry.
Status = Literal["in_force", "term_ended", "removal_waiting", "lifted"]


class Terms(Value):
    source: Source
    start: date
    #: The first day on which the term is over. None is for life, or until it is lifted.
    ends: date | None = None
    #: The regulator's list that it was imported from.
    list_name: str | None = None


_NO_TERMS = Terms(source="house", start=date.min)


@dataclass(kw_only=True)
class ExclusionRegister(Aggregate):
    """Every command that changes an entry writes here, so a concurrent screening must retry."""

    kind = "exclusions"

    #: How many entries there have been: X1, X2 and so on.
    issued: int = 0


class RegisterChanged(Event):
    """Entries were added or changed in the same save."""

    topic = "exclusions.changed"

    issued: int

    def apply(self, register: ExclusionRegister) -> None:
        register.issued = self.issued


@dataclass(kw_only=True)
class Entry(Aggregate):
    kind = "exclusion"

    terms: Terms = _NO_TERMS
    #: The salted hash of the person's details. None where their account holds the details.
    identity: str | None = None
    #: The accounts that are known to be this person's.
    customers: tuple[str, ...] = ()
    is_off_list: bool = False
    lifted_on: date | None = None
    erased: bool = False

    @property
    def subject(self) -> str:
        """Whose texts hold the person's details and reasons: its own, or their first account's."""
        return self.name if self.identity else self.customers[0]

    def has_run_out(self, today: date) -> bool:
        return self.terms.ends is not None and self.terms.ends <= today

    def status(self, today: date) -> Status:
        if self.lifted_on:
            return "lifted"
        if self.is_off_list:
            return "removal_waiting"
        return "term_ended" if self.has_run_out(today) else "in_force"

    def is_binding(self, today: date) -> bool:
        """Whether lifting it would cut a term short. The house may end its own at any time."""
        return self.terms.source != "house" and self.status(today) == "in_force"


class EntryAdded(Event):
    """A person was put on the register. ``identity`` and ``reason`` are salted hashes."""

    topic = "exclusion.added"

    terms: Terms
    identity: str | None
    reason: str | None

    def apply(self, entry: Entry) -> None:
        entry.terms, entry.identity, entry.is_off_list = self.terms, self.identity, False


class EntryRestated(EntryAdded):
    """Its details or terms were replaced, and any removal that waited was dropped."""

    topic = "exclusion.restated"


class AccountsLinked(Event):
    """These accounts, given in full, are known to be this person's."""

    topic = "exclusion.accounts_linked"

    customers: tuple[str, ...]

    def apply(self, entry: Entry) -> None:
        entry.customers = self.customers


class RemovalProposed(Event):
    """The regulator's list no longer holds the person, who stays excluded until it is lifted."""

    topic = "exclusion.removal_proposed"

    def apply(self, entry: Entry) -> None:
        entry.is_off_list = True


class EntryLifted(Event):
    """Compliance ended the exclusion."""

    topic = "exclusion.lifted"

    on: date
    reason: str

    def apply(self, entry: Entry) -> None:
        entry.lifted_on = self.on


class EntryErased(Event):
    """The texts with these hashes were deleted, in the same save."""

    topic = "exclusion.erased"

    texts: tuple[str, ...]

    def apply(self, entry: Entry) -> None:
        entry.erased = True


def require_not_lifted(entry: Entry) -> None:
    if entry.lifted_on:
        raise Refusal("entry_lifted", f"{entry.name} was lifted on {entry.lifted_on}")
