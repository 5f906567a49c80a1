"""The Guest aggregate: somebody with no account, on one visit. It holds no money."""

from dataclasses import dataclass

from ..events import Aggregate, Event
from ..refusal import Refusal


@dataclass(kw_only=True)
class Guest(Aggregate):
    kind = "guest"

    #: The salted hash of their description.
    description: str | None = None
    #: The table at which they last sat. They may have left it since.
    table: str | None = None
    #: The customer whom they have been identified as.
    customer: str | None = None

    def next_transfer(self) -> str:
        return f"cage.{self.name}.{self.version + 1}"


class GuestArrived(Event):
    """Somebody with no account was given an id. ``identity`` is a description's salted hash."""

    topic = "guest.arrived"

    identity: str | None

    def apply(self, guest: Guest) -> None:
        guest.description = self.identity


class GuestSeated(Event):
    """The guest came to a table."""

    topic = "guest.seated"

    table: str

    def apply(self, guest: Guest) -> None:
        guest.table = self.table


class GuestIdentified(Event):
    """The guest is this customer, in whose cash log all their cash counts."""

    topic = "guest.identified"

    customer: str

    def apply(self, guest: Guest) -> None:
        guest.customer = self.customer


class IdentificationUndone(Event):
    """The guest is not this customer after all."""

    topic = "guest.identification_undone"

    customer: str
    reason: str

    def apply(self, guest: Guest) -> None:
        guest.customer = None


class DescriptionErased(Event):
    """The text with this hash was deleted, in the same save."""

    topic = "guest.description_erased"

    texts: tuple[str, ...]

    def apply(self, guest: Guest) -> None:
        guest.description = None


def seat(guest: Guest, table: str) -> GuestSeated:
    if guest.customer:
        raise Refusal("guest_identified", f"{guest.name} is {guest.customer}; seat the customer")
    return GuestSeated(table=table)


def identify(guest: Guest, customer: str) -> GuestIdentified:
    if guest.customer:
        raise Refusal(
            "guest_identified",
            f"{guest.name} has been identified as {guest.customer}; if that is wrong, undo it",
        )
    return GuestIdentified(customer=customer)


def undo_identification(guest: Guest, reason: str) -> IdentificationUndone:
    if guest.customer is None:
        raise Refusal("guest_not_identified", f"{guest.name} has not been identified")
    return IdentificationUndone(customer=guest.customer, reason=reason)


def erase(guest: Guest) -> DescriptionErased:
    if guest.description is None:
        raise Refusal("no_description", f"{guest.name} has no description to erase")
    return DescriptionErased(texts=(guest.description,))
