"""Which action a stored event begins, for the events that all games share.

A game lists its own in ``Game.actions``. An event in neither list only ever follows another.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ..events import Event
from ..markers import at_table as markers
from ..markers.postings import MarkerIssuedAtTable, MarkerReversedAtTable
from ..mispays import at_table as mispays
from ..refusal import Refusal
from ..table import chip_events, chips, coups, floor, house_bank, physical_shoe, seating, shoes
from ..table import coup_events as coup
from ..table import floor_events as room
from ..table import shoe_events as shoe
from ..table.game import Redo, game_of
from ..table.session import TableSession, objection

E = TypeVar("E", bound=Event)
R = TypeVar("R", bound=coup.StakeRefused)

#: Refusals that the Account decides. Only format 1 recorded them at the table.
_ACCOUNT_CODES = ("customer_excluded", "account_closed")


def begins(event: type[E], action: Callable[[TableSession, E], None]) -> dict[type[Event], Redo]:
    """One entry of a table of actions, in a form whose types can be checked."""
    return {event: action}


def redo(session: TableSession, event: Event, coming: Iterable[Event]) -> None:
    """Do again the action that ``event`` begins. ``coming`` is the rest of its command."""
    if action := _SHARED.get(type(event)):
        action(session, event)
    elif isinstance(event, room.TableOpened):
        opener = next((e for e in coming if isinstance(e, room.BankStaked)), None)
        amount, slip = (opener.amount, opener.reference) if opener else (None, None)
        floor.open_table(session, event.rules, amount, slip)
    elif isinstance(event, room.ClosingBegun):
        closer = next((e for e in coming if isinstance(e, room.BankReturned) and e.reference), None)
        floor.close_table(session, closer.reference if closer else None)
    elif action := game_of(session.table).actions.get(type(event)):
        action(session, event)


def current_coup(session: TableSession) -> str:
    return session.table.coup_id or f"{session.table.name}-0-0"


def _join(session: TableSession, event: room.CustomerJoined) -> None:
    if (seat := event.seat) is None:
        seating.stand_by(session, event.customer)
    else:
        seating.sit(session, event.customer, None if event.by_lot else seat, lambda _: seat)


def _open_coup(session: TableSession, event: coup.CoupOpened) -> None:
    coups.require_betting(session.table, event.coup)
    session.software = event.software
    coups.open_coup(session)


def _bet(session: TableSession, e: coup.BetPlaced | coup.BetRefused) -> None:
    coups.place_bet(session, e.coup, e.customer, e.spot, e.amount, e.received)


def redo_refusal(
    session: TableSession, event: R, action: Callable[[TableSession, R], None]
) -> None:
    """Check that the rules refuse ``action`` too, and for the recorded reason."""
    refusal = objection(session.table, session.money, lambda trial: action(trial, event))
    if refusal is None:
        raise Refusal("bet_was_good", "the table should have taken this bet")
    code = event.code if event.code in _ACCOUNT_CODES else refusal.code
    session.record(event.model_copy(update={"code": code}))


def _deal(session: TableSession, event: shoe.CardDealt) -> None:
    if event.entry and event.card:
        physical_shoe.submit_card(session, event.coup, event.card, event.entry)
    else:
        coups.deal(session, event.coup)


def _burn(session: TableSession, event: shoe.CardBurned) -> None:
    if event.entry and event.reason:
        physical_shoe.burn_card(session, event.card, event.entry, event.reason)
    elif event.entry and event.card:
        physical_shoe.submit_card(session, current_coup(session), event.card, event.entry)


def _cut_card(session: TableSession, event: shoe.CutCardReached) -> None:
    if session.table.live_shoe.physical:
        physical_shoe.report_cut_card(session)
    else:
        coups.deal(session, session.table.live_coup.id)


def _void(session: TableSession, event: coup.VoidDeclared) -> None:
    if event.cause == "shoe_retired":
        shoes.retire(session, event.reason or "")
    elif event.cause == "history_lost":
        shoes.abandon(session, event.reason or "")
    else:
        coups.void(session, event.coup, event.reason or "")


def _retire(session: TableSession, event: shoe.ShoeRetired) -> None:
    action = shoes.abandon if event.cause == "history_lost" else shoes.retire
    action(session, event.reason or "")


_SHARED = (
    begins(room.RulesChanged, lambda s, e: floor.change_rules(s, e.rules))
    | begins(room.StaffAssigned, lambda s, e: floor.assign(s, e.post, e.staff))
    | begins(room.StaffRelieved, lambda s, e: floor.relieve(s, e.post))
    | begins(room.TableSuspended, lambda s, e: floor.suspend(s, e.reason))
    | begins(room.TableResumed, lambda s, e: floor.resume(s))
    | begins(room.TimersSet, lambda s, e: floor.set_timers(s, e.timers))
    | begins(room.CustomerJoined, _join)
    | begins(room.CustomerDeparted, lambda s, e: seating.depart_as_recorded(s, e.customer, e.cause))
    | begins(room.BoughtIn, lambda s, e: seating.buy_in(s, e.customer, e.amount))
    | begins(room.CashedOut, lambda s, e: seating.cash_out(s, e.customer, e.amount))
    | begins(MarkerIssuedAtTable, lambda s, e: markers.issue(s, e.customer, e.marker, e.amount))
    | begins(MarkerReversedAtTable, lambda s, e: markers.reverse(s, e.customer, e.marker, e.amount))
    | begins(chip_events.CashDropped, lambda s, e: chips.drop_cash(s, e.customer, e.amount))
    | begins(chip_events.ChipsBrought, lambda s, e: chips.bring_chips(s, e.customer, e.amount))
    | begins(chip_events.ChipsTaken, lambda s, e: chips.take_chips(s, e.customer, e.amount))
    | begins(
        chip_events.CashDropReversed,
        lambda s, e: chips.reverse_cash_drop(s, e.customer, e.amount, e.reference),
    )
    | begins(room.BankFilled, lambda s, e: house_bank.fill(s, e.amount, e.reference))
    | begins(room.CreditSent, lambda s, e: house_bank.credit(s, e.amount, e.reference))
    | begins(room.FillReversed, lambda s, e: house_bank.reverse_fill(s, e.amount, e.reference))
    | begins(room.CreditReversed, lambda s, e: house_bank.reverse_credit(s, e.amount, e.reference))
    | begins(shoe.ShoeShuffled, lambda s, e: shoes.shuffle(s, e.commitment, e.sealed_seed))
    | begins(
        shoe.ShoeLoaded, lambda s, e: physical_shoe.load_shoe(s, e.serial, e.shuffled_by, e.reuses)
    )
    | begins(shoe.ShoeCut, lambda s, e: shoes.cut(s, e.cards, e.customer))
    | begins(shoe.ShoeRetired, _retire)
    | begins(shoe.CardDealt, _deal)
    | begins(shoe.CardBurned, _burn)
    | begins(shoe.CutCardReached, _cut_card)
    | begins(coup.CoupOpened, _open_coup)
    | begins(coup.BetPlaced, _bet)
    | begins(coup.BetRefused, lambda s, e: redo_refusal(s, e, _bet))
    | begins(
        coup.StakeReturned, lambda s, e: coups.take_back(s, current_coup(s), e.customer, e.spot)
    )
    | begins(coup.BetsClosed, lambda s, e: coups.close_bets(s, e.coup))
    | begins(coup.CoupDecided, lambda s, e: coups.settle(s, e.coup))
    | begins(coup.VoidDeclared, _void)
    | begins(
        mispays.MispayPostedAtTable,
        lambda s, e: mispays.post(s, e.coup, e.customer, e.debit, e.credit, e.amount),
    )
)
