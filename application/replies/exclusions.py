"""The exclusion register, likely matches, and an account's holds and exclusions."""

from typing_extensions import TypedDict

from ...domain.exclusion.entries import Source, Status
from ...domain.exclusion.matches import Grounds
from .accounts import AccountView
from .cases import MayWait
from .values import Day, Money, Time


class TermsView(TypedDict):
    source: Source
    start: Day
    ends: Day | None
    list_name: str | None


class EntryReply(TermsView):
    """An entry of the register, without the person's details."""

    entry: str
    status: Status
    customers: list[str]


class AddedEntryReply(EntryReply):
    """The entry, and the customers who became likely matches."""

    matched: list[str]


class LiftingReply(MayWait):
    """The entry, which is not lifted while it waits for a second person."""

    entry: str
    lifted: bool


class PersonView(TypedDict):
    """After erasure the name is null."""

    full_name: str | None
    aliases: list[str]
    birth_date: Day | None
    document: str | None
    address: str | None


class EntryView(EntryReply, PersonView):
    """An entry of the register, and who it is."""


class Step(TypedDict):
    """One thing that was done: what, in words, by whom, when and why."""

    what: str
    by: str
    time: Time
    reason: str | None


class EntryFile(EntryView):
    """``erasable_from`` is null unless it is lifted, and still holds details of its own."""

    erasable_from: Day | None
    history: list[Step]


class MatchView(TypedDict):
    """``listed`` is an entry or an excluded account. Each side's identities are newest first."""

    customer: str
    listed: str
    grounds: Grounds
    found: Time
    event: int
    customer_identities: list[PersonView]
    listed_identities: list[PersonView]


class ImportReply(TypedDict):
    """How many entries were added, changed, marked for removal and left alone."""

    added: int
    changed: int
    removed: int
    unchanged: int
    matched: list[str]


class ListingView(PersonView, TermsView):
    """A row of a regulator's list, and the entry that it changes, if any."""

    entry: str | None


class ImportPreview(TypedDict):
    added: list[ListingView]
    changed: list[ListingView]
    removed: list[EntryView]
    unchanged: int


class SafeguardsView(TypedDict):
    """The entries and likely matches that bar an account."""

    customer: str
    entries: list[EntryReply]
    matches: list[str]


class ForfeitureReply(AccountView, MayWait):
    """The account, and the amount that waits for a second person."""

    amount: Money
