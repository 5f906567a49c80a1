"""Events about the table itself: its rules, staff, customers and bank."""

from typing import Literal

from ..events import Event, Posting
from .catalogue import GAMES
from .rules import GameName, Rules
from .state import Departure, Patron, Table, Tenure, Timers

Post = Literal["dealer", "supervisor"]


class RulesChanged(Event):
    """Between shoes, the house rules were replaced. Every value is given in full."""

    topic = "table.rules_changed"

    rules: Rules

    def apply(self, table: Table) -> None:
        table.recorded_rules, table.rules_version = self.rules, table.version + 1


class TableOpened(RulesChanged):
    """The table opened, or opened again, under these rules."""

    topic = "table.opened"

    def apply(self, table: Table) -> None:
        super().apply(table)
        table.status = "open"
        table.game_state = GAMES[self.rules.game].state(game=self.rules.game)


class StaffAssigned(Event):
    """A dealer or supervisor took over."""

    topic = "table.staff_assigned"

    post: Post
    staff: str

    def apply(self, table: Table) -> None:
        setattr(table, self.post, self.staff)


class StaffRelieved(Event):
    """A dealer or supervisor left the post."""

    topic = "table.staff_relieved"

    post: Post
    staff: str

    def apply(self, table: Table) -> None:
        setattr(table, self.post, None)


class TableSuspended(Event):
    """No new bets are taken. ``reason`` is a salted hash."""

    topic = "table.suspended"

    reason: str

    def apply(self, table: Table) -> None:
        table.status = "suspended"
        table.game_state.on_suspended()


class TableResumed(Event):
    """Play goes on after a suspension."""

    topic = "table.resumed"

    def apply(self, table: Table) -> None:
        table.status = "open"


class TimersSet(Event):
    """From now on the service acts for whoever runs out of time. Null turns that off."""

    topic = "table.timers_set"

    timers: Timers | None

    def apply(self, table: Table) -> None:
        table.timers = self.timers


class ClosingBegun(Event):
    """The table began to close. The dealer plays out any coup for everybody."""

    topic = "table.closing_begun"

    def apply(self, table: Table) -> None:
        table.status = "closing"
        table.game_state.on_closing()


class TableClosed(Event):
    """The table closed, with nothing left on it."""

    topic = "table.closed"

    def apply(self, table: Table) -> None:
        table.status, table.timers = "closed", None
        table.game_state = type(table.game_state)(game=table.game_state.game)


class CustomerJoined(Event):
    """A customer took a seat, or with no seat came as a bystander."""

    topic = "table.customer_joined"

    customer: str
    seat: int | None
    by_lot: bool

    def apply(self, table: Table) -> None:
        patron = table.patrons.setdefault(self.customer, Patron(self.customer, None))
        patron.seat = self.seat


class CustomerDeparted(Event):
    """A customer went, by choice or not. Their money follows once none of it is in play."""

    topic = "table.customer_departed"

    customer: str
    cause: Departure

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].leaving = self.cause


class CustomerLeft(Event):
    """A departed customer had nothing left at the table, and their place became free."""

    topic = "table.customer_left"

    customer: str

    def apply(self, table: Table) -> None:
        del table.patrons[self.customer]


class BoughtIn(Posting):
    """Money went from a customer's account to their stack."""

    topic = "table.bought_in"
    kind = "buy_in"

    customer: str

    def apply(self, table: Table) -> None:
        patron = table.patrons[self.customer]
        patron.stack, patron.takes_chips = patron.stack + self.amount, False


class CashedOut(Posting):
    """Money went from a customer's stack to their account."""

    topic = "table.cashed_out"
    kind = "cash_out"

    customer: str

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].stack -= self.amount


Acquisition = Literal["table_opened", "rotation", "suite", "auction", "first_name", "succession"]
Ending = Literal["table_closed", "lost", "passed", "retired", "shoe_ended", "stood", "excluded"]


class TenureBegun(Event):
    """The house or a customer took the bank. The rotation will go on from `resumes_after`."""

    topic = "table.tenure_begun"

    tenure: int
    banker: str
    seat: int | None
    acquired_by: Acquisition
    game: GameName
    open_bank: bool | None
    resumes_after: int

    def apply(self, table: Table) -> None:
        table.tenures = self.tenure
        table.tenure = Tenure(self.tenure, self.banker, self.seat, open=self.open_bank)
        table.game_state.on_tenure_begun(self.resumes_after)


class TenureEnded(Event):
    """The banker gave the bank up, having taken ``closing`` back."""

    topic = "table.tenure_ended"

    tenure: int
    banker: str
    ended_by: Ending
    closing: int

    def apply(self, table: Table) -> None:
        table.tenure = None


class IntoBank(Posting):
    #: The banker whose stack it came from; null for the house's vault.
    customer: str | None = None
    #: The house's slip.
    reference: str | None = None

    def apply(self, table: Table) -> None:
        table.bank.balance += self.amount
        if self.customer:
            table.patrons[self.customer].stack -= self.amount


class OutOfBank(Posting):
    #: The banker whose stack it went to; null for the house's vault.
    customer: str | None = None
    #: The house's slip.
    reference: str | None = None

    def apply(self, table: Table) -> None:
        table.bank.balance -= self.amount
        if self.customer:
            table.patrons[self.customer].stack += self.amount


class BankStaked(IntoBank):
    """The banker put up the opening bank: for the house, the opener."""

    topic = "table.bank_staked"
    kind = "opener"


class BankFilled(IntoBank):
    """The house added to its bank from the vault."""

    topic = "table.bank_filled"
    kind = "fill"


class CreditSent(OutOfBank):
    """The house sent part of its bank back to the vault."""

    topic = "table.credit_sent"
    kind = "credit"


class FillReversed(OutOfBank):
    """A fill that was keyed in error was undone. ``reference`` is its transfer."""

    topic = "table.fill_reversed"
    kind = "fill_reversal"


class CreditReversed(IntoBank):
    """A credit that was keyed in error was undone. ``reference`` is its transfer."""

    topic = "table.credit_reversed"
    kind = "credit_reversal"


class BankReturned(OutOfBank):
    """The banker took back what was left: for the house, the closer."""

    topic = "table.bank_returned"
    kind = "closer"
