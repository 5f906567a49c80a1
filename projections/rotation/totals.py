"""Each tenure's running totals, so that a report need not add up all of a bank's history."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...domain import ledger
from ...domain.events import Posting, Recorded
from ...domain.table.coup_events import CoupEnded, CoupOpened, CoupSettled
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ..projection import name_of

_SQL = statements(__file__)

#: By kind of transfer: the side on which the bank is, the total that it changes, and which way.
_MOVES = {
    "opener": ("credit", "opening", 1),
    **dict.fromkeys(("addition", "raise", "top_up", "refill", "fill"), ("credit", "added", 1)),
    "fill_reversal": ("debit", "added", -1),
    **dict.fromkeys(("garage", "credit"), ("debit", "withdrawn", 1)),
    "credit_reversal": ("credit", "withdrawn", -1),
}


class TenureTotalRow(NamedTuple):
    """A bank's totals so far, after a settled coup or a transfer that is not part of one."""

    event: int
    account: str
    coups: int = 0
    won: int = 0
    lost: int = 0
    levy: int = 0
    opening: int = 0
    added: int = 0
    withdrawn: int = 0


def _move_of(event: Posting) -> tuple[str, str, int] | None:
    if event.kind == "mispay":
        return ("debit", "lost", 1) if event.debit.startswith("bank:") else ("credit", "won", 1)
    return _MOVES.get(event.kind)


def _bank_moved(event: Posting) -> str | None:
    """The bank, if this transfer changes one's totals."""
    if (move := _move_of(event)) is None:
        return None
    side, _, _ = move
    account: str = getattr(event, side)
    return account if account.startswith("bank:") else None


class TenureTotals:
    def __init__(self) -> None:
        #: By the bank's ledger account.
        self._latest: dict[str, TenureTotalRow] = {}
        #: The bank of each coup that is open.
        self._banks: dict[str, str] = {}

    def fetch(self, connection: Connection, events: Sequence[Recorded], position: int) -> None:
        """Read what these events need, and is not yet known, from the rows up to a position."""
        coups = {one.event.coup for one in events if isinstance(one.event, CoupSettled)}
        for recorded in events:
            if isinstance(recorded.event, CoupOpened):
                self.opened(recorded, recorded.event)
        if earlier := coups - self._banks.keys():
            given = {"coups": list(earlier), "position": position}
            self._banks.update(connection.execute(_SQL["banks_of_coups"], given, prepare=False))
        moved = {_bank_moved(one.event) for one in events if isinstance(one.event, Posting)}
        accounts = moved | set(self._banks.values())
        if unknown := accounts - {None, *self._latest}:
            given = {"accounts": list(unknown), "position": position}
            for event, account, *sums in connection.execute(_SQL["totals"], given, prepare=False):
                self._latest[account] = TenureTotalRow(event, account, *map(int, sums))

    def opened(self, recorded: Recorded, event: CoupOpened) -> tuple[()]:
        self._banks[event.coup] = ledger.bank(name_of(recorded), event.tenure)
        return ()

    def ended(self, recorded: Recorded, event: CoupEnded) -> Iterator[TenureTotalRow]:
        account = self._banks.pop(event.coup, None)
        if account and isinstance(event, CoupSettled):
            net = event.bank_after - event.bank_before + event.levy
            won, lost = max(net, 0), max(-net, 0)
            yield self._add(recorded, account, coups=1, won=won, lost=lost, levy=event.levy)

    def posted(self, recorded: Recorded, event: Posting) -> tuple[TenureTotalRow, ...]:
        if (move := _move_of(event)) and (account := _bank_moved(event)):
            _, total, sign = move
            return (self._add(recorded, account, **{total: sign * event.amount}),)
        return ()

    def clear(self) -> None:
        self._latest.clear()
        self._banks.clear()

    def forget(self, account: str) -> None:
        """For a bank that can change no more, so that memory does not grow with history."""
        self._latest.pop(account, None)

    def _add(self, recorded: Recorded, account: str, **changes: int) -> TenureTotalRow:
        before = self._latest.get(account) or TenureTotalRow(0, account)
        sums = {name: getattr(before, name) + change for name, change in changes.items()}
        self._latest[account] = before._replace(event=recorded.position, **sums)
        return self._latest[account]
