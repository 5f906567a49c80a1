"""Actions that only banque has."""

from ...refusal import Refusal
from ...table import moves
from ...table.session import TableSession
from ...table.state import Table
from ..banked.offers import check_bank_size
from . import auction
from .events import BidMade
from .state import Bid, bids_at

MAX_BIDS = 1000


def _bids(table: Table) -> list[Bid]:
    moves.require_open(table)
    bids = bids_at(table)
    if bids is None:
        raise Refusal("no_auction", f"the bank at {table.name} is not up for auction")
    return bids


def bid(session: TableSession, customer: str, amount: int, *, open_bank: bool) -> None:
    bids, patron = _bids(session.table), session.table.patron(customer)
    if len(bids) >= MAX_BIDS:
        raise Refusal("too_many_bids", f"an auction takes at most {MAX_BIDS:,} bids; close it")
    check_bank_size(session, amount, is_open=open_bank)
    best = max((earlier.amount for earlier in bids), default=0)
    if open_bank and amount < best:
        raise Refusal(
            "bid_too_low",
            f"an open bank starts with at least {session.money.show(best)}, the best bid",
        )
    moves.require_stack(session, patron, amount)
    session.record(BidMade(customer=customer, amount=amount, open_bank=open_bank))


def close_auction(session: TableSession) -> None:
    bids = _bids(session.table)
    if not bids:
        raise Refusal("no_bids", "nobody has bid, so the table waits")
    auction.close(session, bids)
