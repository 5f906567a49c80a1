"""Finding a banker by auction, and seating them."""

from ...table import moves
from ...table.floor_events import Acquisition
from ...table.session import TableSession
from ...table.state import Patron, Table
from ..banked.rules import rules_of
from .events import AuctionClosed, AuctionOpened, BidJudged, BidVerdict, SeatsSwapped
from .state import Bid


def begin(session: TableSession) -> None:
    """Every auction retires the shoe."""
    table = session.table
    if table.status == "closing":
        return
    session.record(AuctionOpened(tenure=table.tenures + 1))
    if table.shoe:
        moves.end_shoe(session, "auction")


def _objection(table: Table, bid: Bid) -> BidVerdict | None:
    patron, rules = table.patrons.get(bid.customer), rules_of(table)
    if patron is None or patron.leaving:
        return "left"
    if patron.stack < bid.amount:
        return "not_in_stack"
    too_high = not bid.open and bid.amount > (rules.maximum_bank or bid.amount)
    return "outside_limits" if too_high or bid.amount < rules.minimum_bank else None


def close(session: TableSession, bids: list[Bid]) -> None:
    table, tenure = session.table, session.table.tenures + 1
    session.record(AuctionClosed(tenure=tenure))
    winner = None
    # The sort is stable, so the earlier of two equal bids comes first.
    for bid in sorted(bids, key=lambda bid: (not bid.open, -bid.amount)):
        verdict: BidVerdict = "outbid" if winner else _objection(table, bid) or "won"
        winner = bid if verdict == "won" else winner
        patron = table.patrons.get(bid.customer)
        session.record(
            BidJudged(
                tenure=tenure,
                seat=patron.seat if patron else None,
                customer=bid.customer,
                amount=bid.amount,
                open_bank=bid.open,
                verdict=verdict,
            )
        )
    if winner:
        seat_banker(session, table.patrons[winner.customer], winner.amount, "auction", winner.open)
    else:
        begin(session)


def seat_banker(
    session: TableSession, patron: Patron, amount: int, how: Acquisition, open_bank: bool
) -> None:
    seated = session.table.seated()
    last = seated.get(0)
    if last is not patron:
        free = (seat for seat in session.table.rules.seat_order if seat not in seated)
        session.record(
            SeatsSwapped(
                banker=patron.customer,
                last_banker=last.customer if last else None,
                seat=(patron.seat or next(free, None)) if last else None,
            )
        )
    moves.begin_tenure(session, patron, amount, how, open_bank=open_bank)
