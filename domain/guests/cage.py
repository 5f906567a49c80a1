"""The cage redeems chips and sells them, to a customer or a guest."""

from typing import Literal, TypedDict

from .. import ledger
from ..accounts import account as accounts
from ..accounts.account import Account, AccountPosting
from ..events import Event, Posting
from ..money import Currency
from ..refusal import Refusal
from .guest import Guest

#: What chips are exchanged for: a tender, or money in the customer's account.
Payment = Literal["cash", "wire", "cheque", "card", "account"]


class ChipsRedeemed(AccountPosting):
    """The cage took a customer's chips, and paid out or credited their account."""

    topic = "account.chips_redeemed"
    kind = "chip_redemption"

    tender: Payment


class ChipsSold(AccountPosting):
    """The cage sold chips to a customer, for a tender or from their account."""

    topic = "account.chips_sold"
    kind = "chip_sale"

    tender: Payment


class GuestsPlaying(Event):
    """The guests who are this customer and may still be at a table, from which a bar takes them."""

    topic = "account.guests_playing"

    guests: tuple[str, ...]

    def apply(self, account: Account) -> None:
        account.guests = self.guests


class GuestPosting(Posting):
    #: The guest.
    customer: str
    tender: Payment
    #: The slip.
    reference: str


class GuestChipsRedeemed(GuestPosting):
    """The cage took a guest's chips, and paid out."""

    topic = "guest.chips_redeemed"
    kind = "chip_redemption"


class GuestChipsSold(GuestPosting):
    """The cage sold chips to a guest."""

    topic = "guest.chips_sold"
    kind = "chip_sale"


def require_may_be_paid(account: Account, money: Currency) -> None:
    """What stops a withdrawal stops any other way of taking money out."""
    accounts.require_no_hold(account)
    accounts.require_spendable(account, 0, money)


def redeem(
    account: Account, amount: int, tender: Payment, reference: str, money: Currency
) -> ChipsRedeemed:
    """Somebody who is excluded is still paid. One who is held or in debt is only credited."""
    if account.erased:
        raise Refusal("account_erased", f"{account.name}'s identity is erased; name nobody")
    if tender == "account":
        accounts.require_open(account)
    else:
        require_may_be_paid(account, money)
    exchange = _exchange(account, amount, tender, reference)
    return ChipsRedeemed(**exchange, debit=ledger.CHIPS, credit=_paid_through(account, tender))


def sell(
    account: Account, amount: int, tender: Payment, reference: str, money: Currency
) -> ChipsSold:
    accounts.require_active(account)
    if tender == "account":
        accounts.require_no_hold(account)
    accounts.require_spendable(account, amount if tender == "account" else 0, money)
    exchange = _exchange(account, amount, tender, reference)
    return ChipsSold(**exchange, debit=_paid_through(account, tender), credit=ledger.CHIPS)


def pay_guest(guest: Guest, amount: int, tender: Payment, reference: str) -> GuestPosting:
    exchange, paid = _exchange(guest, amount, tender, reference), _paid_through(guest, tender)
    return GuestChipsRedeemed(**exchange, debit=ledger.CHIPS, credit=paid, customer=guest.name)


def sell_to_guest(guest: Guest, amount: int, tender: Payment, reference: str) -> GuestPosting:
    exchange, paid = _exchange(guest, amount, tender, reference), _paid_through(guest, tender)
    return GuestChipsSold(**exchange, debit=paid, credit=ledger.CHIPS, customer=guest.name)


class _Exchange(TypedDict):
    transfer: str
    amount: int
    tender: Payment
    reference: str


def _exchange(person: Account | Guest, amount: int, tender: Payment, reference: str) -> _Exchange:
    transfer = person.next_transfer()
    return {"transfer": transfer, "amount": amount, "tender": tender, "reference": reference}


def _paid_through(person: Account | Guest, tender: Payment) -> str:
    if tender != "account":
        return ledger.cage(tender)
    if isinstance(person, Guest):
        raise Refusal("guest_has_no_account", "a guest has no account; name the customer")
    return ledger.account(person.name)
