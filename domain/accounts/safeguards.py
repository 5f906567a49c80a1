"""Holds on an account, and the erasure of who its customer was."""

from collections.abc import Sequence
from datetime import date, timedelta

from ..events import Event
from ..refusal import Refusal
from .account import Account


class HoldPlaced(Event):
    """Withdrawals are blocked."""

    topic = "account.hold_placed"

    reason: str

    def apply(self, account: Account) -> None:
        account.on_hold = True


class HoldReleased(Event):
    """Withdrawals are allowed again."""

    topic = "account.hold_released"

    reason: str

    def apply(self, account: Account) -> None:
        account.on_hold = False


class IdentityErased(Event):
    """The texts with these hashes were deleted, in the same save."""

    topic = "account.identity_erased"

    texts: tuple[str, ...]

    def apply(self, account: Account) -> None:
        account.erased = True


def hold(account: Account, reason: str) -> HoldPlaced:
    if account.on_hold:
        raise Refusal("account_on_hold", f"account {account.name} is on hold already")
    return HoldPlaced(reason=reason)


def release(account: Account, reason: str) -> HoldReleased:
    if not account.on_hold:
        raise Refusal("no_hold", f"account {account.name} is not on hold")
    return HoldReleased(reason=reason)


def retained_until(closed_on: date, years: int) -> date:
    """The first day on which erasure is allowed. From 29 February that is 1 March."""
    month = date(closed_on.year + years, closed_on.month, 1)
    return month + timedelta(days=closed_on.day - 1)


def erase(account: Account, texts: Sequence[str], today: date, years: int) -> IdentityErased:
    if account.closed_on is None:
        raise Refusal("account_not_closed", f"close account {account.name} first")
    if today < (until := retained_until(account.closed_on, years)):
        raise Refusal("retention_period", f"{account.name}'s details must be kept until {until}")
    if account.balance or account.debt or account.on_hold:
        raise Refusal("account_not_settled", f"{account.name} still has a balance, debt or hold")
    if not texts:
        raise Refusal("account_erased", f"nothing about {account.name} is left to erase")
    return IdentityErased(texts=tuple(texts))
