"""Commands about the exclusion register, and the likely matches that screening finds."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from ...domain.accounts.account import Account
from ...domain.accounts.age import anniversary
from ...domain.accounts.exclusion import MatchesChanged
from ...domain.exclusion import entries
from ...domain.exclusion.entries import Entry, Source
from ...domain.exclusion.matches import Match, MatchDecided
from ...domain.refusal import Refusal
from ..exclusion import lists, register, screening
from ..exclusion.fields import EntryId, ListedId
from ..exclusion.register import ListedPerson
from ..exclusion.views import entry_reply
from ..fields import CustomerId, Prose, Reference, Upper
from ..replies.accounts import AccountView
from ..replies.cases import DifferenceView
from ..replies.exclusions import AddedEntryReply, EntryReply, ImportReply, LiftingReply
from ..writing.unit_of_work import UnitOfWork
from .accounts import account_reply
from .approval import NeedsApproval
from .command import COMPLIANCE, SUPERVISOR, Command

MAX_LISTED = 250_000


class AddExclusion(Command, ListedPerson):
    """Put a person on the register by their details, and screen every customer against them."""

    name = "exclusion.add"
    roles = SUPERVISOR | COMPLIANCE
    reply = AddedEntryReply
    reads_store = True

    birth_date: date = Field(description="YYYY-MM-DD.")
    source: Source = Field(default="house", description="Who asked for it.")
    reason: Prose

    def decide(self, work: UnitOfWork) -> AddedEntryReply:
        [entry] = register.note_change(work, 1)
        person = register.keep_details(work, entry, self)
        added = entries.EntryAdded(
            terms=self.keyed_terms(self.source, work.day),
            identity=person.text,
            reason=work.keep("reason", entry.name, self.reason),
        )
        work.record(entry, added)
        matched = screening.screen_against(work, [person])
        return {**entry_reply(entry, work.day), "matched": sorted(matched)}


class ImportExclusions(Command):
    """Load a regulator's whole list. Additions apply at once, and removals wait for compliance."""

    name = "exclusion.import"
    roles = COMPLIANCE
    reply = ImportReply
    reads_store = True

    people: tuple[ListedPerson, ...] = Field(min_length=1, max_length=MAX_LISTED)
    list_name: Annotated[Reference, Upper] = Field(
        default="REGULATOR", description="Which list it is, where a venue loads several."
    )

    def decide(self, work: UnitOfWork) -> ImportReply:
        done, matched = lists.load(work, self.people, self.list_name)
        return {
            "added": len(done.added),
            "changed": len(done.changed),
            "removed": len(done.removed),
            "unchanged": done.unchanged,
            "matched": sorted(matched),
        }


class LiftEntry(NeedsApproval):
    """Lift an entry. Cutting short a person's own or a regulator's term takes two people."""

    name = "exclusion.lift"
    title = "Lift an exclusion early"
    roles = COMPLIANCE
    reply = LiftingReply
    reads_store = True

    entry: EntryId
    reason: Prose

    @property
    def subject(self) -> str:
        return self.entry

    def why_wait(self, work: UnitOfWork) -> str | None:
        if work.find(Entry, self.entry).is_binding(work.day):
            return f"The term has not ended. {self.reason}"
        return None

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        entry = work.find(Entry, self.entry)
        term = f"until {entry.terms.ends}" if entry.terms.ends else "for life"
        who = ", ".join([f"Entry {entry.name}", *entry.customers])
        return [{"what": who, "before": f"Excluded {term}", "after": "Lifted"}]

    def reply_while_waiting(self, work: UnitOfWork) -> LiftingReply:
        return {"entry": self.entry, "lifted": False}

    def carry_out(self, work: UnitOfWork) -> LiftingReply:
        register.lift(work, work.find(Entry, self.entry), self.reason)
        return {"entry": self.entry, "lifted": True}


class KeepEntry(Command):
    """Keep excluding someone whose term has ended or who has left the list, as the house's act."""

    name = "exclusion.keep"
    roles = COMPLIANCE
    reply = EntryReply

    entry: EntryId
    reason: Prose

    def decide(self, work: UnitOfWork) -> EntryReply:
        entry = work.find(Entry, self.entry)
        entries.require_not_lifted(entry)
        if entry.status(work.day) == "in_force":
            raise Refusal("entry_in_force", f"{entry.name} is in force, and waits for no decision")
        register.note_change(work)
        kept = entries.EntryRestated(
            terms=entries.Terms(source="house", start=entry.terms.start),
            identity=entry.identity,
            reason=work.keep("reason", entry.subject, self.reason),
        )
        work.record(entry, kept)
        return entry_reply(entry, work.day)


class EraseEntry(Command):
    """Delete a lifted entry's details and reasons for good, once retention allows."""

    name = "exclusion.erase"
    roles = COMPLIANCE
    reply = EntryReply
    reads_store = True

    entry: EntryId

    def decide(self, work: UnitOfWork) -> EntryReply:
        entry = work.find(Entry, self.entry)
        if not entry.lifted_on:
            raise Refusal("entry_in_force", f"lift {entry.name} first")
        until = anniversary(entry.lifted_on, work.context.charter.retention_years)
        if work.day < until:
            raise Refusal("retention_period", f"{entry.name}'s details must be kept until {until}")
        if entry.erased or not entry.identity:
            raise Refusal("entry_erased", f"{entry.name} holds no details of its own to erase")
        events = [vars(one.event) for one in work.context.aggregates.history(entry.stream)]
        hashes = sorted({one[f] for one in events for f in ("identity", "reason") if one.get(f)})
        register.note_change(work)
        work.record(entry, entries.EntryErased(texts=tuple(hashes)))
        work.erased += hashes
        return entry_reply(entry, work.day)


class DecideMatch(Command):
    """Say whether a likely match is the excluded person, whose exclusion then applies to them."""

    name = "exclusion.decide"
    roles = COMPLIANCE
    reply = AccountView
    reads_store = True

    customer: CustomerId
    listed: ListedId
    verdict: Literal["same", "different"] = Field(description="The same person, or another.")
    reason: Prose

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        if self.listed not in account.matches:
            raise Refusal("no_match", f"no match of {self.customer} with {self.listed} is waiting")
        compared = screening.identities_of(work, {self.customer, self.listed})
        decided = MatchDecided(
            customer=self.customer,
            listed=self.listed,
            same_person=self.verdict == "same",
            compared=tuple(person.text for person in compared),
            reason=work.keep("reason", self.customer, self.reason),
        )
        work.record(work.load(Match, f"{self.customer}:{self.listed}"), decided)
        others = tuple(name for name in account.matches if name != self.listed)
        work.record(account, MatchesChanged(matches=others))
        if decided.same_person and (names := self._entries_in_force(work)):
            register.note_change(work)
            for name in names:
                register.link(work, account, name, decided.reason)
            register.screen_against_accounts(work, {account.name})
        return account_reply(work, account)

    def _entries_in_force(self, work: UnitOfWork) -> tuple[str, ...]:
        if self.listed.startswith("C"):
            return register.entries_of(work, work.find(Account, self.listed))
        return () if work.find(Entry, self.listed).lifted_on else (self.listed,)
