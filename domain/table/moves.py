"""Small steps of which the acts and the games are made. None of them checks who may act."""

from typing import Literal

from .. import ledger
from ..cards import Card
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
from .session import Desk
from .shoe_events import CardDealt, CardShown, Retirement, ShoeRetired
from .state import Hand, Patron, Table


def require_open(table: Table) -> None:
    if table.status == "suspended":
        raise Refusal("table_suspended", f"table {table.name} is suspended; resume it first")
    require_not_closed(table)


def require_not_closed(table: Table) -> None:
    if table.status == "closed":
        raise Refusal("table_closed", f"table {table.name} is not open")


def require_coup(table: Table, coup: str) -> None:
    """An act is never carried over to a coup that it did not name."""
    if coup != table.coup_id:
        now = f"the table is at {table.coup_id}" if table.shoe else "the table has no shoe"
        raise Refusal("wrong_coup", f"{coup} is not the coup in play; {now}")


def require_stack(desk: Desk, patron: Patron, amount: int) -> None:
    if amount > patron.stack:
        raise Refusal(
            "insufficient_stack",
            f"{patron.customer}'s stack is {desk.money.show(patron.stack)}, "
            f"less than {desk.money.show(amount)}; buy in first",
        )


def return_stake(desk: Desk, customer: str, spot: Spot, amount: int, cause: ReturnCause) -> None:
    table = desk.table
    move = desk.move(amount, ledger.wager(table.name, customer), ledger.stack(table.name, customer))
    coup = table.coup.id if table.coup else None
    desk.record(StakeReturned(**move, coup=coup, customer=customer, spot=spot, cause=cause))


def return_stakes(desk: Desk, patron: Patron, cause: ReturnCause) -> None:
    for spot, stake in list(patron.stakes.items()):
        return_stake(desk, patron.customer, spot, stake, cause)


def return_all_stakes(desk: Desk, cause: ReturnCause) -> None:
    for patron in desk.table.patrons.values():
        return_stakes(desk, patron, cause)


def assign_hand(desk: Desk, hand: Hand, customer: str | None, because: Holding) -> None:
    coup = desk.table.live_coup.id
    desk.record(HandAssigned(coup=coup, hand=hand, customer=customer, because=because))


def assign_to_largest(desk: Desk, hand: Literal["player", "punter"], order: list[Patron]) -> None:
    """The largest stake on a hand holds its cards: among equals, the earlier in ``order``."""
    backers = [patron for patron in order if hand in patron.stakes]
    if backers:
        largest = max(backers, key=lambda patron: patron.stakes[hand])
        assign_hand(desk, hand, largest.customer, "largest_stake")
    else:
        assign_hand(desk, hand, None, "no_stake")


def deal_card(desk: Desk, hand: Hand, *, face_up: bool) -> None:
    shoe = desk.table.live_shoe
    desk.record(
        CardDealt(
            shoe=shoe.number,
            position=shoe.next_position,
            card=desk.card_at(shoe.next_position) if face_up else None,
            coup=desk.table.live_coup.id,
            hand=hand,
        )
    )


def show(desk: Desk, hand: Hand) -> None:
    coup = desk.table.live_coup
    for dealt in coup.hand(hand):
        if dealt.card is None:
            card = desk.card_at(dealt.position)
            desk.record(CardShown(coup=coup.id, hand=hand, position=dealt.position, card=card))


def look(desk: Desk, hand: Hand) -> list[Card]:
    """A hand's faces, hidden ones included. Nothing recorded may depend on those."""
    return [dealt.card or desk.card_at(dealt.position) for dealt in desk.table.live_coup.hand(hand)]


def end_shoe(desk: Desk, cause: Retirement, reason: str | None = None) -> None:
    shoe = desk.table.live_shoe
    seed = None if shoe.physical else desk.seed()
    desk.record(ShoeRetired(shoe=shoe.number, cause=cause, reason=reason, seed=seed))


def begin_tenure(
    desk: Desk,
    banker: Patron | None,
    amount: int,
    how: Acquisition,
    reference: str | None = None,
    *,
    open_bank: bool | None = None,
    resumes_after: int = 0,
) -> None:
    """With no banker, the house takes the bank."""
    desk.record(
        TenureBegun(
            tenure=desk.table.tenures + 1,
            banker=banker.customer if banker else HOUSE,
            seat=banker.seat if banker else None,
            acquired_by=how,
            game=desk.table.rules.game,
            open_bank=open_bank,
            resumes_after=resumes_after,
        )
    )
    move_bank(desk, BankStaked, amount, reference)


def end_tenure(desk: Desk, how: Ending, reference: str | None = None) -> None:
    bank = desk.table.bank
    closing = bank.balance
    if closing:
        move_bank(desk, BankReturned, closing, reference)
    desk.record(TenureEnded(tenure=bank.number, banker=bank.banker, ended_by=how, closing=closing))


def move_bank(
    desk: Desk, event: type[IntoBank | OutOfBank], amount: int, reference: str | None = None
) -> None:
    """Move money between the bank and its owner's purse: a stack, or the house's vault."""
    table = desk.table
    customer = None if table.bank.banker == HOUSE else table.bank.banker
    purse = ledger.stack(table.name, customer) if customer else ledger.VAULT
    bank = ledger.bank(table.name, table.bank.number)
    debit, credit = (purse, bank) if issubclass(event, IntoBank) else (bank, purse)
    desk.record(event(**desk.move(amount, debit, credit), customer=customer, reference=reference))
