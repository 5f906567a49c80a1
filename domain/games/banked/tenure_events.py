"""Events by which a customer comes to hold the bank, changes it, and gives it up."""

from typing import Literal

from ...events import Event
from ...table.floor_events import IntoBank, OutOfBank
from ...table.state import Table
from .state import Offers, Terms, state_of

#: ``absent``: the dealer declined for someone who was out of time.
Skip = Literal["empty", "cannot_afford", "declined", "absent", "left"]


class OffersBegun(Event):
    """The bank is to be offered in this order: of seats, or under the list rule of customers."""

    topic = "table.offers_begun"

    terms: Terms
    amount: int | None
    order: tuple[int | str, ...]

    def apply(self, table: Table) -> None:
        state_of(table).offers = Offers(self.terms, self.amount, list(self.order))


class BankOffered(Event):
    """It is this customer's turn to take the bank or decline it."""

    topic = "table.bank_offered"

    terms: Terms
    seat: int | None
    customer: str

    def apply(self, table: Table) -> None:
        if offers := state_of(table).offers:
            offers.customer = self.customer


class OfferPassedOver(Event):
    """The offer went past a seat. ``tenure`` is the one that the offers are about."""

    topic = "table.offer_passed_over"

    tenure: int
    terms: Terms
    seat: int | None
    customer: str | None
    because: Skip

    def apply(self, table: Table) -> None:
        if offers := state_of(table).offers:
            offers.customer, offers.waiting = None, offers.waiting[1:]


class OfferAccepted(Event):
    """A customer agreed to stake ``amount``."""

    topic = "table.offer_accepted"

    tenure: int
    terms: Terms
    seat: int | None
    customer: str
    amount: int

    def apply(self, table: Table) -> None:
        state_of(table).offers = None


class OffersLapsed(Event):
    """Nobody took the bank on these terms."""

    topic = "table.offers_lapsed"

    terms: Terms

    def apply(self, table: Table) -> None:
        state_of(table).offers = None


class BankPassed(Event):
    """The banker chose to withdraw with the bank."""

    topic = "table.bank_passed"

    customer: str


class BankAddedTo(IntoBank):
    """Between coups, the banker added to the bank."""

    topic = "table.bank_added_to"
    kind = "addition"


class BankRaised(IntoBank):
    """The banker raised the bank to match the seated stakes."""

    topic = "table.bank_raised"
    kind = "raise"


class BankToppedUp(IntoBank):
    """An open bank was brought up towards the stakes from the banker's stack."""

    topic = "table.bank_topped_up"
    kind = "top_up"


class BankRefilled(IntoBank):
    """A banker who had run out put in more, and went on."""

    topic = "table.bank_refilled"
    kind = "refill"


class BankGaraged(OutOfBank):
    """What exceeded the maximum bank went back to the banker's stack."""

    topic = "table.bank_garaged"
    kind = "garage"
