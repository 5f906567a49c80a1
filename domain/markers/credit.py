"""The rules of credit. Live commands record what they decide, and verify decides it again."""

from abc import ABC, abstractmethod
from datetime import date

from .. import ledger
from ..accounts import account as accounts
from ..accounts.account import Account
from ..events import Aggregate, Event, Posting
from ..money import Currency
from ..refusal import Refusal
from ..table.session import Movement
from . import marker as markers
from . import postings
from .marker import Marker, MarkerTender, Proceeds
from .postings import OffTable

#: The most markers that one customer may have outstanding.
MOST_OUTSTANDING = 200


class CreditSession(ABC):
    """One customer's credit, while a command is decided."""

    def __init__(self, account: Account, money: Currency, day: date) -> None:
        self.account, self.money, self.day = account, money, day

    @abstractmethod
    def load(self, number: str) -> Marker: ...

    @abstractmethod
    def next_number(self) -> str:
        """Use the next number of the series."""

    @abstractmethod
    def record(self, aggregate: Aggregate, event: Event) -> None:
        """Apply the event, and raise the aggregate's version."""

    @property
    def owing(self) -> str:
        """The ledger account of what the customer owes on markers."""
        return ledger.marker(self.account.name)

    def find(self, number: str) -> Marker:
        marker = self.load(number)
        if marker.written is None or marker.terms.customer != self.account.name:
            raise Refusal("unknown_marker", f"{self.account.name} has no marker {number}")
        return marker

    def outstanding(self, number: str) -> Marker:
        marker = self.find(number)
        if not marker.owed:
            rest = marker.payment and marker.payment.replaced_by
            how = f"was replaced by {rest}" if rest else f"is {marker.status.replace('_', ' ')}"
            raise Refusal("marker_not_outstanding", f"marker {number} {how}")
        return marker

    def move(self, amount: int, debit: str, credit: str) -> Movement:
        transfer = self.account.next_transfer()
        return {"transfer": transfer, "debit": debit, "credit": credit, "amount": amount}

    def ledger_account(self, tender: MarkerTender) -> str:
        if tender == "account":
            return ledger.account(self.account.name)
        return ledger.CHIPS if tender == "chips" else ledger.cage(tender)

    def change(self, *changes: tuple[Marker, Event]) -> None:
        """Record events of markers, and then how the customer's markers stand."""
        numbers, owed = set(self.account.markers), self.account.owed_on_markers
        for marker, event in changes:
            owed -= marker.owed
            self.record(marker, event)
            owed += marker.owed
            numbers = numbers | {marker.name} if marker.owed else numbers - {marker.name}
        in_order = tuple(sorted(numbers, key=lambda number: (len(number), number)))
        self.record(self.account, postings.MarkersListed(markers=in_order, owed=owed))


def set_line(account: Account, amount: int, money: Currency) -> postings.CreditLineSet:
    """A line may be cut below what is owed, and whatever the account's standing."""
    if amount == account.credit_line:
        raise Refusal(
            "nothing_to_change", f"{account.name}'s credit line is {money.show(amount)} already"
        )
    if amount > account.credit_line:
        accounts.require_active(account)
    return postings.CreditLineSet(amount=amount)


def require_credit(session: CreditSession, amount: int) -> None:
    account, show = session.account, session.money.show
    name, line, owed = account.name, account.credit_line, account.owed_on_markers
    accounts.require_active(account)
    _require_no_hold(account)
    if account.debt:
        raise Refusal("debt_outstanding", f"{name} owes {show(account.debt)}; repay it")
    if not line:
        raise Refusal("no_credit_line", f"{name} has no credit line; two people must set one")
    if amount > line - owed:
        raise Refusal(
            "above_credit_line",
            f"{name} owes {show(owed)} on a credit line of {show(line)}, "
            f"which leaves {show(max(0, line - owed))}",
        )
    if len(account.markers) >= MOST_OUTSTANDING:
        raise Refusal(
            "too_many_markers",
            f"a customer has at most {MOST_OUTSTANDING} markers outstanding; repay one first",
        )


def _require_no_hold(account: Account) -> None:
    if account.on_hold:
        raise Refusal("account_on_hold", f"account {account.name} is on hold; ask a supervisor")


def _require_not_erased(account: Account) -> None:
    if account.erased:
        raise Refusal("account_erased", f"{account.name} has been erased, and can owe nothing")


def issue_at_cage(session: CreditSession, amount: int, proceeds: OffTable) -> None:
    require_credit(session, amount)
    number = session.next_number()
    move = session.move(amount, session.owing, session.ledger_account(proceeds))
    posting = postings.MarkerIssuedAtCage(**move, marker=number, proceeds=proceeds)
    session.record(session.account, posting)
    _write(session, number, posting, None, proceeds)


def issued_at_table(session: CreditSession, table: str, posting: Posting, number: str) -> None:
    """Follows the table's own transfer."""
    proceeds: Proceeds = "chips" if posting.credit == ledger.CHIPS else "stack"
    _write(session, number, posting, table, proceeds)


def _write(
    session: CreditSession, number: str, posting: Posting, table: str | None, proceeds: Proceeds
) -> None:
    written = markers.MarkerWritten(
        customer=session.account.name,
        amount=posting.amount,
        transfer=posting.transfer,
        table=table,
        proceeds=proceeds,
        replaces=None,
        owed_since=session.day,
    )
    session.change((session.load(number), written))


def _require_owed(session: CreditSession, marker: Marker, amount: int) -> None:
    if not 0 < amount <= marker.owed:
        owed = session.money.show(marker.owed)
        raise Refusal("above_marker", f"{owed} is owed on marker {marker.name}")


def repay(
    session: CreditSession,
    number: str,
    amount: int | None,
    tender: MarkerTender,
    reference: str | None,
) -> None:
    """With no amount, all that is owed. Someone who is excluded may still pay."""
    account, marker = session.account, session.outstanding(number)
    amount = marker.owed if amount is None else amount
    _require_owed(session, marker, amount)
    if tender == "account":
        _require_no_hold(account)
        accounts.require_spendable(account, amount, session.money)
    rest = session.next_number() if amount < marker.owed else None
    move = session.move(amount, session.ledger_account(tender), session.owing)
    session.record(
        account, postings.MarkerRepaid(**move, marker=number, tender=tender, reference=reference)
    )
    transfer = move["transfer"]
    paid = markers.MarkerPaid(
        transfer=transfer, amount=amount, tender=tender, replaced_by=rest, owed=marker.owed
    )
    changes: list[tuple[Marker, Event]] = [(marker, paid)]
    if rest:
        new = {"amount": marker.owed - amount, "transfer": transfer, "replaces": number}
        written = marker.terms.model_copy(update=new | {"table": None, "proceeds": None})
        changes.append((session.load(rest), written))
    session.change(*changes)


def _untouched(session: CreditSession, number: str) -> Marker:
    """A marker on which nothing has been paid or written off."""
    marker = session.find(number)
    if marker.payment:
        raise Refusal("marker_paid", f"marker {number} has a payment; reverse that first")
    if marker.written_off:
        raise Refusal("marker_written_off", f"marker {number} has a write-off; undo that first")
    return session.outstanding(number)


def reversible(session: CreditSession, number: str) -> Marker:
    marker = _untouched(session, number)
    if old := marker.terms.replaces:
        raise Refusal(
            "marker_from_payment",
            f"marker {number} is the rest of {old}; reverse the payment on {old} instead",
        )
    return marker


def reverse_at_cage(session: CreditSession, number: str, taken_from: OffTable) -> None:
    marker = reversible(session, number)
    if taken_from == "account":
        accounts.require_funds(session.account, marker.owed, session.money)
    move = session.move(marker.owed, session.ledger_account(taken_from), session.owing)
    posting = postings.MarkerReversedAtCage(
        **move, marker=number, taken_from=taken_from, table=marker.terms.table
    )
    session.record(session.account, posting)
    void(session, marker, posting.transfer)


def void(session: CreditSession, marker: Marker, transfer: str) -> None:
    session.change((marker, markers.MarkerVoided(transfer=transfer)))


def reverse_payment(session: CreditSession, number: str) -> None:
    """The marker is owed again, and any that replaced it is void."""
    marker = session.find(number)
    if (paid := marker.payment) is None:
        raise Refusal("marker_not_paid", f"marker {number} has no payment to reverse")
    _require_not_erased(session.account)
    rest = _untouched(session, paid.replaced_by) if paid.replaced_by else None
    move = session.move(paid.amount, session.owing, session.ledger_account(paid.tender))
    posting = postings.MarkerPaymentReversed(**move, marker=number, reference=paid.transfer)
    session.record(session.account, posting)
    reopened = markers.MarkerReopened(transfer=posting.transfer, owed=paid.owed)
    voided = [(rest, markers.MarkerVoided(transfer=posting.transfer))] if rest else []
    session.change((marker, reopened), *voided)


def require_may_write_off(session: CreditSession, number: str, amount: int) -> Marker:
    """With a minus, whether a write-off may be undone."""
    if amount >= 0:
        marker = session.outstanding(number)
        _require_owed(session, marker, amount)
        return marker
    marker = session.find(number)
    _require_not_erased(session.account)
    if marker.payment:
        raise Refusal(
            "marker_paid", f"the rest of marker {number} has been paid since; reverse that first"
        )
    if -amount > marker.written_off:
        raise Refusal("nothing_to_correct", f"so much of marker {number} was not written off")
    return marker


def written_off(session: CreditSession, number: str, amount: int, transfer: str) -> None:
    """Follows a correction's own transfer."""
    marker = require_may_write_off(session, number, amount)
    session.change((marker, markers.MarkerWrittenOff(transfer=transfer, amount=amount)))
