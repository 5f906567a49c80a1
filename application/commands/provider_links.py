"""Linking members of staff to their identities at the identity provider."""

from typing import Annotated

from pydantic import Field, StringConstraints

from ...domain.refusal import Refusal
from ...domain.venue import provider_links
from ...domain.venue.provider_links import ProviderIdentity, ProviderLink
from ...domain.venue.staff import Staff
from ..auth.identities import identity_hash
from ..auth.tokens import Denied
from ..fields import Line, StaffId
from ..replies.provider_links import LinkReply
from ..writing.unit_of_work import UnitOfWork
from .command import ADMINISTRATOR, Command

Subject = Annotated[
    str,
    StringConstraints(strip_whitespace=True, pattern=r"^[ -~]{1,255}$"),
    Field(description="The provider's id for the person: its `sub` claim. It is not stored."),
]


def link_view(link: ProviderLink) -> LinkReply:
    if not link.identity_hash:
        return {"staff": link.name, "link": "none"}
    return {"staff": link.name, "link": "confirmed" if link.confirmed else "unconfirmed"}


class LinkIdentity(Command):
    """Let a member of staff sign in through the identity provider. Link yourself first."""

    name = "staff.link"
    roles = ADMINISTRATOR
    reply = LinkReply

    staff: StaffId
    subject: Subject
    issuer: Line | None = Field(default=None, description="Without it, CROUPIER_OIDC_ISSUER.")

    def decide(self, work: UnitOfWork) -> LinkReply:
        person = work.find(Staff, self.staff)
        issuer = self.issuer or work.context.settings.oidc_issuer
        if not issuer:
            raise Refusal("no_provider", "set CROUPIER_OIDC_ISSUER, or give the issuer")
        if person.name != work.actor.name:
            provider_links.require_own_link(work.load(ProviderLink, work.actor.name))
        link = work.load(ProviderLink, person.name)
        identity = work.load(ProviderIdentity, identity_hash(work.context, issuer, self.subject))
        work.record(link, provider_links.link(person, link, identity))
        if not identity.permanent:
            work.record(identity, provider_links.IdentityReserved(staff=link.name, permanent=False))
        return link_view(link)


class UnlinkIdentity(Command):
    """Stop a member of staff from signing in through the provider, and end those sign-ins."""

    name = "staff.unlink"
    roles = ADMINISTRATOR
    reply = LinkReply

    staff: StaffId

    def decide(self, work: UnitOfWork) -> LinkReply:
        link = work.load(ProviderLink, work.find(Staff, self.staff).name)
        if not link.identity_hash:
            raise Refusal("not_linked", f"{self.staff} has no identity at the provider")
        identity = work.load(ProviderIdentity, link.identity_hash)
        work.record(link, provider_links.IdentityUnlinked())
        if not identity.permanent:
            work.record(identity, provider_links.IdentityReleased())
        return link_view(link)


class ConfirmLink(Command):
    """Sent by Croupier itself, in the name of somebody who first signs in with their identity."""

    name = "staff.confirm-link"
    roles = frozenset()

    def authorise(self, work: UnitOfWork) -> None:
        if not work.actor.via_provider:
            raise Denied("forbidden", "only a sign-in at the identity provider confirms a link")

    def decide(self, work: UnitOfWork) -> LinkReply:
        link = work.load(ProviderLink, work.actor.name)
        if link.identity_hash and not link.confirmed:
            work.record(link, provider_links.LinkConfirmed())
            identity = work.load(ProviderIdentity, link.identity_hash)
            work.record(identity, provider_links.IdentityReserved(staff=link.name, permanent=True))
        return link_view(link)
