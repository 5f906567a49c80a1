"""One identity at the identity provider was one member of staff."""

from collections.abc import Iterator

from .....domain.corrections.events import CorrectionApproved
from .....domain.venue.provider_links import IdentityLinked, ProviderIdentity, ProviderLink
from .judged import Breach, Judged

#: The events that this check looks at.
EVENTS = (IdentityLinked, CorrectionApproved)


def one_to_one(command: Judged) -> Iterator[Breach]:
    for recorded, linked in command.of(IdentityLinked):
        staff = recorded.stream.partition(":")[2]
        identity = command.before(ProviderIdentity, linked.identity_hash)
        for other in command.events:
            if other.stream == identity.stream and identity.staff is None:
                identity.fold(other)
        if identity.staff != staff or command.before(ProviderLink, staff).identity_hash:
            yield recorded, "one identity must be one member of staff, and be reserved for them"
    for recorded, approval in command.of(CorrectionApproved):
        if approval.via_provider and not command.before(ProviderLink, command.actor).confirmed:
            yield recorded, "its approver had no identity at the provider to sign in with"
