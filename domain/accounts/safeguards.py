"""Holds on an account, and the erasure of who its customer was."""

from collections.abc import Sequence
from datetime import date

from ..events import Event
from ..refusal import Refusal
from .account import Account, require_no_markers
from .age import anniversary


class HoldPlaced(Event):
    """Withdrawals are blocked."""

    topic = "account.hold_placed"

    reason: str
    #: None in format 1, which did not record it.
    by_compliance: bool | None = None

    def apply(self, account: Account) -> None:
        account.on_hold, account.held_by_compliance = True, self.by_compliance


class HoldReleased(Event):
    """Withdrawals are allowed again."""

    topic = "account.hold_released"

    reason: str

    def apply(self, account: Account) -> None:
        account.on_hold, account.held_by_compliance = False, False


class IdentityErased(Event):
    """The texts with these hashes were deleted, in the same save."""

    topic = "account.identity_erased"

    texts: tuple[str, ...]

    def apply(self, account: Account) -> None:
        account.erased = True


def hold(
    account: Account, reason: str, *, by_compliance: bool = False, compliance_decides: bool = False
) -> HoldPlaced:
    """Where compliance decides, its hold takes the place of a supervisor's."""
    takes_over = compliance_decides and by_compliance and not account.held_by_compliance
    if account.on_hold and not takes_over:
        raise Refusal("account_on_hold", f"account {account.name} is on hold already")
    return HoldPlaced(reason=reason, by_compliance=by_compliance)


def release(account: Account, reason: str) -> HoldReleased:
    if not account.on_hold:
        raise Refusal("no_hold", f"account {account.name} is not on hold")
    return HoldReleased(reason=reason)


def erase(account: Account, texts: Sequence[str], today: date, years: int) -> IdentityErased:
    if account.closed_on is None:
        raise Refusal("account_not_closed", f"close account {account.name} first")
    if today < (until := anniversary(account.closed_on, years)):
        raise Refusal("retention_period", f"{account.name}'s details must be kept until {until}")
    if account.balance or account.debt or account.on_hold:
        raise Refusal("account_not_settled", f"{account.name} still has a balance, debt or hold")
    require_no_markers(account)
    if account.matches:
        raise Refusal("likely_match", f"compliance must first decide {account.name}'s likely match")
    if not texts:
        raise Refusal("account_erased", f"nothing about {account.name} is left to erase")
    return IdentityErased(texts=tuple(texts))
