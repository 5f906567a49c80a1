"""Which identity at the identity provider is which member of staff.

A link is recorded in two streams, the member's and the identity's. A save checks the version of
both, so neither can gain two partners in a race. An identity is known only by a keyed hash.
"""

from dataclasses import dataclass

from ..events import Aggregate, Event
from ..refusal import Refusal
from .staff import Staff, require_not_removed


@dataclass(kw_only=True)
class ProviderLink(Aggregate):
    """Named after the member of staff."""

    kind = "provider_link"

    identity_hash: str | None = None
    #: Counts this member's links, so that linking again revives no sign-in that had ended.
    number: int = 0
    #: The identity's owner has signed in, and said that they are this member of staff.
    confirmed: bool = False


@dataclass(kw_only=True)
class ProviderIdentity(Aggregate):
    """Named after the keyed hash of an issuer and a subject."""

    kind = "provider_identity"

    #: The member of staff for whom it is reserved: for good, once their link is confirmed.
    staff: str | None = None
    permanent: bool = False


class IdentityLinked(Event):
    """This member of staff may sign in as the identity that has this keyed hash."""

    topic = "provider_link.linked"

    identity_hash: str

    def apply(self, link: ProviderLink) -> None:
        link.identity_hash, link.confirmed = self.identity_hash, False
        link.number += 1


class LinkConfirmed(Event):
    """The identity's owner signed in, and said that they are this member of staff."""

    topic = "provider_link.confirmed"

    def apply(self, link: ProviderLink) -> None:
        link.confirmed = True


class IdentityUnlinked(Event):
    """This member of staff can no longer sign in at the identity provider."""

    topic = "provider_link.unlinked"

    def apply(self, link: ProviderLink) -> None:
        link.identity_hash, link.confirmed = None, False


class IdentityReserved(Event):
    """Only this member of staff can have the identity. With ``permanent``, that is for good."""

    topic = "provider_identity.reserved"

    staff: str
    permanent: bool

    def apply(self, identity: ProviderIdentity) -> None:
        identity.staff, identity.permanent = self.staff, self.permanent


class IdentityReleased(Event):
    """Its link was undone before anyone had signed in with it, so it can go to somebody else."""

    topic = "provider_identity.released"

    def apply(self, identity: ProviderIdentity) -> None:
        identity.staff = None


def link(person: Staff, current: ProviderLink, identity: ProviderIdentity) -> IdentityLinked:
    require_not_removed(person)
    if current.identity_hash:
        raise Refusal("already_linked", f"{person.name} has an identity already; unlink it first")
    if identity.staff not in (None, person.name):
        advice = "has signed in as" if identity.permanent else "is linked to"
        raise Refusal(
            "identity_taken",
            f"that identity {advice} {identity.staff}, and one identity is one member of staff",
        )
    return IdentityLinked(identity_hash=identity.name)


def require_own_link(administrator: ProviderLink) -> None:
    """Their own identity is then theirs for good, so they cannot give it to a colleague."""
    if not administrator.confirmed:
        raise Refusal(
            "link_yourself_first",
            f"link your own identity to {administrator.name}, and sign in to the console with it, "
            "before you link anyone else's",
        )
