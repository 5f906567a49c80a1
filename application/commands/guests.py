"""Commands about guests, who play with no account."""

from typing import Annotated

from pydantic import Field

from ...domain.accounts.account import Account
from ...domain.guests import guest as rules
from ...domain.guests.cage import GuestsPlaying
from ...domain.guests.guest import Guest
from ...domain.refusal import Refusal
from ...domain.table.session import TableSession
from .. import guests
from ..casework.erasure import require_no_open_matter
from ..exclusion.identities import require_may_play
from ..fields import CustomerId, GuestId, Line, Prose
from ..replies.guests import GuestReply, GuestSeatReply
from ..writing.unit_of_work import UnitOfWork
from .command import CASHIER, COMPLIANCE, FLOOR, SUPERVISOR, Answer, Command
from .tables import TakesPlace

Description = Annotated[
    Line | None,
    Field(description="How to know the guest again. It is kept outside the log, and is erasable."),
]


class SeatGuest(TakesPlace):
    """Bring somebody with no account to the table, and give them a guest's id."""

    name = "table.seat-guest"
    roles = FLOOR
    reply = GuestSeatReply

    description: Description = None

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        guest = guests.new_guest(work, self.description)
        return {"guest": guest.name, **self.take_place(work, session, guest.name)}


class _AboutGuest(Command):
    reply = GuestReply

    guest: GuestId

    def answer(self, work: UnitOfWork, guest: Guest) -> GuestReply:
        table = guests.table_of(work, guest)
        return {
            "guest": guest.name,
            "customer": guest.customer,
            "table": table.name if table else None,
        }


class IdentifyGuest(_AboutGuest):
    """Say which customer a guest is. One who may not play is taken from the table."""

    name = "guest.identify"
    roles = SUPERVISOR | CASHIER | COMPLIANCE

    customer: CustomerId

    def decide(self, work: UnitOfWork) -> GuestReply:
        guest, account = work.find(Guest, self.guest), work.find(Account, self.customer)
        if account.erased:
            raise Refusal("account_erased", f"{account.name}'s identity is erased; open an account")
        others = [other.name for other in guests.playing_as(work, account)]
        work.record(guest, rules.identify(guest, account.name))
        try:
            require_may_play(work, account)
        except Refusal:
            guests.take_from_table(work, guest)
        if guests.table_of(work, guest):
            work.record(account, GuestsPlaying(guests=(*others, guest.name)))
        return self.answer(work, guest)


class UndoIdentification(_AboutGuest):
    """Take back a wrong identification. Only compliance may, if the customer is barred or held."""

    name = "guest.undo-identification"
    roles = SUPERVISOR | COMPLIANCE

    reason: Prose

    def decide(self, work: UnitOfWork) -> GuestReply:
        guest = work.find(Guest, self.guest)
        undone = rules.undo_identification(guest, work.keep("reason", guest.name, self.reason))
        if work.find(Account, undone.customer).is_watched and not work.actor.roles & COMPLIANCE:
            raise Refusal(
                "compliance_decides",
                f"{undone.customer} is held, excluded or a likely match; ask compliance",
            )
        work.record(guest, undone)
        return self.answer(work, guest)


class EraseDescription(_AboutGuest):
    """Delete a guest's description for good. Their id and their money stay in the record."""

    name = "guest.erase"
    erases = "guest"
    roles = COMPLIANCE

    def decide(self, work: UnitOfWork) -> GuestReply:
        guest = work.find(Guest, self.guest)
        work.record(guest, erased := rules.erase(guest))
        require_no_open_matter(work, guest.name)
        work.erased += erased.texts
        return self.answer(work, guest)
