"""Commands about staff and tokens."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from ...domain.accounts import account
from ...domain.accounts.account import Account
from ...domain.refusal import Refusal
from ...domain.table import floor
from ...domain.table.state import Table
from ...domain.venue import credentials, staff
from ...domain.venue.controls import THE_CONTROLS, Controls, ControlsSet, VenueControls
from ...domain.venue.credentials import Credentials
from ...domain.venue.staff import Role, Staff
from ...domain.venue.venue import THE_VENUE, Venue
from ..auth import tokens
from ..context import wall_clock
from ..fields import CustomerId, Line, Prose, StaffId
from ..replies.staff import (
    NewStaffReply,
    RemovalReply,
    RevocationReply,
    RolesReply,
    StoredNewStaff,
    StoredToken,
    TokenReply,
)
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from .command import ADMINISTRATOR, CASHIER, Answer, Command

Days = Annotated[int, Field(ge=1, le=3660, description="How many days the token lasts.")]


class _GivesToken(Command):
    def _issue(self, work: UnitOfWork, holder: str, days: int) -> StoredToken:
        held, keys, now = work.load(Credentials, holder), work.context.keys, wall_clock()
        number, expires = held.next_number, now + timedelta(days=days)
        token = tokens.derive(
            keys.key("request", keys.current("request")), work.idempotency_key, holder, number
        )
        work.record(held, credentials.issue(held, tokens.digest_of(token), now, expires))
        return {"holder": holder, "number": number, "expires": work.context.local(expires)}

    def reveal(self, answer: Answer, key: bytes, idempotency_key: str) -> Answer:
        return answer | {
            "token": tokens.derive(key, idempotency_key, answer["holder"], answer["number"])
        }


class AddStaff(_GivesToken):
    """Register a member of staff, grant their roles and give their first token."""

    name = "staff.add"
    roles = ADMINISTRATOR
    reply = NewStaffReply

    full_name: Line
    grant: tuple[Role, ...] = Field(default=(), max_length=6, description="The roles to grant.")
    days: Days = 365

    def decide(self, work: UnitOfWork) -> StoredNewStaff:
        person = work.load(Staff, work.next_id("staff"))
        identity = work.keep("staff_name", person.name, self.full_name)
        work.record(person, staff.StaffAdded(identity=identity))
        for role in dict.fromkeys(self.grant):
            work.record(person, staff.grant(person, role, work.actor.name))
        token = self._issue(work, person.name, self.days)
        return {"staff": person.name, "roles": list(person.roles), **token}


class FoundVenue(AddStaff):
    """Write a venue's first event, and add its first administrator."""

    name = "venue.found"
    roles = frozenset()

    controls: Controls | None = None

    def decide(self, work: UnitOfWork) -> StoredNewStaff:
        venue = work.load(Venue, THE_VENUE)
        if venue.version:
            raise Refusal("venue_exists", "a venue of this name exists already")
        work.record(venue, work.context.charter)
        if self.controls:
            work.record(work.load(VenueControls, THE_CONTROLS), ControlsSet(controls=self.controls))
        return super().decide(work)


class GrantRole(Command):
    """Give a member of staff a role. Nobody grants themselves one."""

    name = "staff.grant"
    roles = ADMINISTRATOR
    reply = RolesReply

    staff: StaffId
    role: Role

    def decide(self, work: UnitOfWork) -> RolesReply:
        person = work.find(Staff, self.staff)
        work.record(person, staff.grant(person, self.role, work.actor.name))
        return {"staff": self.staff, "roles": list(person.roles)}


def _vacate_posts(work: UnitOfWork, person: Staff) -> list[str]:
    """Relieve somebody of each post whose role they lack, and return the tables.

    Every table is loaded, so that an assignment made meanwhile fails this save.
    """
    tables = []
    for name in work.context.tables.names():
        table = work.load(Table, name)
        for post in floor.POSTS:
            if getattr(table, post) == person.name and post not in person.roles:
                floor.relieve(LiveTableSession(work, table), post)
                tables.append(name)
    return tables


class RevokeRole(Command):
    """Take a role from a member of staff, and with it their posts in that role at every table."""

    name = "staff.revoke"
    reads_store = True
    roles = ADMINISTRATOR
    reply = RolesReply

    staff: StaffId
    role: Role

    def decide(self, work: UnitOfWork) -> RolesReply:
        person = work.find(Staff, self.staff)
        work.record(person, staff.revoke(person, self.role, work.actor.name))
        _vacate_posts(work, person)
        return {"staff": self.staff, "roles": list(person.roles)}


class RemoveStaff(Command):
    """End a member of staff's roles, posts, tokens and sign-ins for good."""

    name = "staff.remove"
    roles = ADMINISTRATOR
    reply = RemovalReply
    reads_store = True

    staff: StaffId
    reason: Prose | None = None

    def decide(self, work: UnitOfWork) -> RemovalReply:
        person = work.find(Staff, self.staff)
        held = list[str](person.roles)
        reason = self.reason and work.keep("reason", self.staff, self.reason)
        for event in staff.remove(person, work.actor.name, reason):
            work.record(person, event)
        has_tokens = work.load(Credentials, self.staff).tokens
        return {
            "staff": self.staff,
            "revoked_roles": held,
            "revoked_tokens": _revoke(work, self.staff, None)["revoked"] if has_tokens else [],
            "relieved_at": _vacate_posts(work, person),
        }


class IssueStaffToken(_GivesToken):
    """Give a member of staff another token."""

    name = "staff.issue-token"
    roles = ADMINISTRATOR
    reply = TokenReply

    staff: StaffId
    days: Days = 365

    def decide(self, work: UnitOfWork) -> StoredToken:
        staff.require_not_removed(work.find(Staff, self.staff))
        return self._issue(work, self.staff, self.days)


class IssueCustomerToken(_GivesToken):
    """Give a customer a token that acts and reads only for them."""

    name = "account.issue-token"
    roles = CASHIER
    reply = TokenReply

    customer: CustomerId
    days: Days = 1

    def decide(self, work: UnitOfWork) -> StoredToken:
        account.require_open(work.find(Account, self.customer))
        return self._issue(work, self.customer, self.days)


TokenNumber = Annotated[
    int | None, Field(ge=1, le=10**9, description="The token's number; without it, all of them.")
]


def _revoke(work: UnitOfWork, holder: str, number: int | None) -> RevocationReply:
    held = work.load(Credentials, holder)
    revoked = credentials.revoke(held, number)
    for event in revoked:
        work.record(held, event)
    return {"holder": holder, "revoked": [event.number for event in revoked]}


class RevokeStaffToken(Command):
    """Stop a member of staff's token from working."""

    name = "staff.revoke-token"
    roles = ADMINISTRATOR
    reply = RevocationReply

    staff: StaffId
    number: TokenNumber = None

    def decide(self, work: UnitOfWork) -> RevocationReply:
        return _revoke(work, self.staff, self.number)


class RevokeCustomerToken(Command):
    """Stop a customer's token from working."""

    name = "account.revoke-token"
    roles = CASHIER | {"supervisor", "compliance", tokens.CUSTOMER}
    reply = RevocationReply

    customer: CustomerId
    number: TokenNumber = None

    def decide(self, work: UnitOfWork) -> RevocationReply:
        return _revoke(work, self.customer, self.number)
