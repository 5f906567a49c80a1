"""What an account records about exclusion, besides being excluded and reinstated."""

from collections.abc import Iterator

from .. import ledger
from ..events import Event
from ..refusal import Refusal
from .account import Account, AccountPosting


class ExclusionLifted(Event):
    """The customer is no longer excluded. A closed account stays closed."""

    topic = "account.exclusion_lifted"

    reason: str

    def apply(self, account: Account) -> None:
        account.excluded = False


class EntriesChanged(Event):
    """The entries of the register under which the customer is excluded, in full."""

    topic = "account.entries_changed"

    entries: tuple[str, ...]

    def apply(self, account: Account) -> None:
        account.entries = self.entries


class MatchesChanged(Event):
    """The likely matches that wait for compliance, in full."""

    topic = "account.matches_changed"

    matches: tuple[str, ...]

    def apply(self, account: Account) -> None:
        account.matches = self.matches


class IdentityKept(Event):
    """An erasure kept this much of an identity, by which to recognise an excluded person."""

    topic = "account.identity_kept"

    identity: str


class WinningsForfeited(AccountPosting):
    """Winnings made while excluded were taken from the account, or became a debt."""

    topic = "account.winnings_forfeited"
    kind = "forfeiture"

    reason: str

    def apply(self, account: Account) -> None:
        super().apply(account)
        if self.debit == ledger.debt(account.name):
            account.debt += self.amount


def require_excluded(account: Account) -> None:
    if not account.excluded:
        raise Refusal("not_excluded", f"{account.name} is not excluded")


def forfeit(account: Account, amount: int, reason: str) -> Iterator[WinningsForfeited]:
    """What the account cannot give becomes a debt. Record each event before taking the next."""
    owed = account.shortfall(-amount)
    parts = {ledger.account(account.name): amount - owed, ledger.debt(account.name): owed}
    for debit, part in parts.items():
        if part:
            yield WinningsForfeited(
                transfer=account.next_transfer(),
                debit=debit,
                credit=ledger.FORFEITURES,
                amount=part,
                reference="",
                reason=reason,
            )
