"""Small steps that actions and games are made of. None checks whether the sender may do it."""

from .. import ledger
from ..cards import Card, burn_count
from ..refusal import Refusal
from .bank import HOUSE
from .coup_events import HandAssigned, Holding, ReturnCause, StakeReturned
from .floor_events import (
    Acquisition,
    BankReturned,
    BankStaked,
    Ending,
    IntoBank,
    OutOfBank,
    TenureBegun,
    TenureEnded,
)
from .rules import Spot
from .session import TableSession
from .shoe_events import CardBurned, CardDealt, CardShown, CutCardReached, Retirement, ShoeRetired
from .state import Hand, Patron, Table


def require_open(table: Table) -> None:
    if table.status == "suspended":
        raise Refusal("table_suspended", f"table {table.name} is suspended; resume it first")
    require_not_closed(table)


def require_not_closed(table: Table) -> None:
    if table.status == "closed":
        raise Refusal("table_closed", f"table {table.name} is not open")


def require_coup(table: Table, coup: str) -> None:
    """An action applies only to the coup that it names."""
    if coup != table.coup_id:
        now = f"the table is at {table.coup_id}" if table.shoe else "the table has no shoe"
        raise Refusal("wrong_coup", f"{coup} is not the coup in play; {now}")


def require_stack(session: TableSession, patron: Patron, amount: int) -> None:
    if amount > patron.stack:
        raise Refusal(
            "insufficient_stack",
            f"{patron.customer}'s stack is {session.money.show(patron.stack)}, "
            f"less than {session.money.show(amount)}; buy in first",
        )


def return_stake(
    session: TableSession, customer: str, spot: Spot, amount: int, cause: ReturnCause
) -> None:
    table = session.table
    move = session.move(
        amount, ledger.wager(table.name, customer), ledger.stack(table.name, customer)
    )
    coup = table.coup.id if table.coup else None
    session.record(StakeReturned(**move, coup=coup, customer=customer, spot=spot, cause=cause))


def return_stakes(session: TableSession, patron: Patron, cause: ReturnCause) -> None:
    for spot, stake in list(patron.stakes.items()):
        return_stake(session, patron.customer, spot, stake, cause)


def return_all_stakes(session: TableSession, cause: ReturnCause) -> None:
    for patron in session.table.patrons.values():
        return_stakes(session, patron, cause)


def assign_hand(session: TableSession, hand: Hand, customer: str | None, because: Holding) -> None:
    coup = session.table.live_coup.id
    session.record(HandAssigned(coup=coup, hand=hand, customer=customer, because=because))


def assign_to_largest(session: TableSession, hand: Hand, order: list[Patron]) -> None:
    """The largest stake on a hand holds its cards: among equals, the earlier in ``order``."""
    backers = [patron for patron in order if hand in patron.stakes]
    if backers:
        largest = max(backers, key=lambda patron: patron.stakes[hand])
        assign_hand(session, hand, largest.customer, "largest_stake")
    else:
        assign_hand(session, hand, None, "no_stake")


def deal_card(session: TableSession, hand: Hand, *, face_up: bool) -> None:
    shoe = session.table.live_shoe
    session.record(
        CardDealt(
            shoe=shoe.number,
            position=shoe.next_position,
            card=session.card_at(shoe.next_position) if face_up else None,
            coup=session.table.live_coup.id,
            hand=hand,
        )
    )


def burn_after(session: TableSession, shown: Card) -> None:
    shoe = session.table.live_shoe
    for _ in range(burn_count(shown)):
        session.record(CardBurned(shoe=shoe.number, position=shoe.next_position, card=None))


def reach_cut_card(session: TableSession) -> None:
    table = session.table
    shoe = table.live_shoe
    last = table.coup.number if table.coup else shoe.coups + 1
    if table.coup and table.coup.cards and table.rules.deals_extra_coup:
        last += 1
    session.record(CutCardReached(shoe=shoe.number, last_coup=last))


def show(session: TableSession, hand: Hand) -> None:
    coup = session.table.live_coup
    for dealt in coup.hand(hand):
        if dealt.card is None:
            card = session.card_at(dealt.position)
            session.record(CardShown(coup=coup.id, hand=hand, position=dealt.position, card=card))


def look(session: TableSession, hand: Hand) -> list[Card]:
    """A hand's faces, hidden ones included. Nothing recorded may depend on those."""
    return [
        dealt.card or session.card_at(dealt.position)
        for dealt in session.table.live_coup.hand(hand)
    ]


def end_shoe(session: TableSession, cause: Retirement, reason: str | None = None) -> None:
    shoe = session.table.live_shoe
    if session.seed_is_lost():
        cause = "seed_lost"
    seed = None if shoe.physical or cause == "seed_lost" else session.seed()
    session.record(ShoeRetired(shoe=shoe.number, cause=cause, reason=reason, seed=seed))


def begin_tenure(
    session: TableSession,
    banker: Patron | None,
    amount: int,
    how: Acquisition,
    reference: str | None = None,
    *,
    open_bank: bool | None = None,
    resumes_after: int = 0,
) -> None:
    """With no banker, the house takes the bank."""
    session.record(
        TenureBegun(
            tenure=session.table.tenures + 1,
            banker=banker.customer if banker else HOUSE,
            seat=banker.seat if banker else None,
            acquired_by=how,
            game=session.table.rules.game,
            open_bank=open_bank,
            resumes_after=resumes_after,
        )
    )
    move_bank(session, BankStaked, amount, reference)


def end_tenure(session: TableSession, how: Ending, reference: str | None = None) -> None:
    bank = session.table.bank
    closing = bank.balance
    if closing:
        move_bank(session, BankReturned, closing, reference)
    session.record(
        TenureEnded(tenure=bank.number, banker=bank.banker, ended_by=how, closing=closing)
    )


def move_bank(
    session: TableSession,
    event: type[IntoBank | OutOfBank],
    amount: int,
    reference: str | None = None,
) -> None:
    """Move money between the bank and the banker's stack, or the house's vault."""
    table = session.table
    customer = None if table.bank.banker == HOUSE else table.bank.banker
    source = ledger.stack(table.name, customer) if customer else ledger.VAULT
    bank = ledger.bank(table.name, table.bank.number)
    debit, credit = (source, bank) if issubclass(event, IntoBank) else (bank, source)
    session.record(
        event(**session.move(amount, debit, credit), customer=customer, reference=reference)
    )
