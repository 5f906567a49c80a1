"""Which act a stored event begins. An event that no act begins with is only ever a consequence."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ..events import Event
from ..games.banked import actions as banked
from ..games.banked import coup_events as stake
from ..games.banked import tenure_events as tenure
from ..games.banque import actions as banque
from ..games.banque import events as auction
from ..games.punto_banco import actions as punto
from ..games.punto_banco.ceremony import ShoeDeclined
from ..refusal import Refusal
from ..table import coup_events as coup
from ..table import coups, floor, seating, shoes
from ..table import floor_events as room
from ..table import shoe_events as shoe
from ..table.session import TableSession, objection

E = TypeVar("E", bound=Event)
R = TypeVar("R", bound=coup.StakeRefused)

#: Refusals that the Account decides, of which the Table knows nothing.
_ACCOUNT_CODES = ("customer_excluded", "account_closed")

_ACTIONS: dict[type[Event], Callable[[TableSession, Any], None]] = {}


def _begins(event: type[E], act: Callable[[TableSession, E], None]) -> None:
    _ACTIONS[event] = act


def redo(session: TableSession, event: Event, coming: Iterable[Event]) -> None:
    """Do again the act that ``event`` begins. ``coming`` is the rest of its command."""
    if act := _ACTIONS.get(type(event)):
        act(session, event)
    elif isinstance(event, room.TableOpened):
        opener = next((e for e in coming if isinstance(e, room.BankStaked)), None)
        amount, slip = (opener.amount, opener.reference) if opener else (None, None)
        floor.open_table(session, event.rules, amount, slip)
    elif isinstance(event, room.ClosingBegun):
        closer = next((e for e in coming if isinstance(e, room.BankReturned) and e.reference), None)
        floor.close_table(session, closer.reference if closer else None)


def _coup_now(session: TableSession) -> str:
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


def _call(session: TableSession, e: stake.BancoCalled | stake.CallRefused) -> None:
    banked.call_banco(session, e.coup, e.customer, e.call, e.received)


def _refuse(session: TableSession, event: R, act: Callable[[TableSession, R], None]) -> None:
    refusal = objection(session.table, session.money, lambda probe: act(probe, event))
    if refusal is None:
        raise Refusal("bet_was_good", "the table should have taken this bet")
    code = event.code if event.code in _ACCOUNT_CODES else refusal.code
    session.record(event.model_copy(update={"code": code}))


def _deal(session: TableSession, event: shoe.CardDealt) -> None:
    if event.entry and event.card:
        punto.submit_card(session, event.coup, event.card, event.entry)
    else:
        coups.deal(session, event.coup)


def _burn(session: TableSession, event: shoe.CardBurned) -> None:
    if event.entry and event.reason:
        punto.burn_card(session, event.card, event.entry, event.reason)
    elif event.entry and event.card:
        punto.submit_card(session, _coup_now(session), event.card, event.entry)


def _cut_card(session: TableSession, event: shoe.CutCardReached) -> None:
    if session.table.live_shoe.physical:
        punto.report_cut_card(session)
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
    act = shoes.abandon if event.cause == "history_lost" else shoes.retire
    act(session, event.reason or "")


def _skip(session: TableSession, event: tenure.OfferPassedOver) -> None:
    banked.decline_bank(session, event.customer or "", by_dealer=event.because == "absent")


def _cover(session: TableSession, event: stake.CoverDecided) -> None:
    if event.by_dealer:
        banked.play_for(session, event.coup, event.customer)
    else:
        banked.decide_cover(session, event.coup, event.customer, accept=event.accepted)


def _draw(session: TableSession, event: stake.DrawDecided) -> None:
    if event.by_dealer:
        banked.play_for(session, event.coup, event.customer or "")
    else:
        banked.decide_draw(session, event.coup, event.customer or "", draw=event.draws)


_begins(room.RulesChanged, lambda d, e: floor.change_rules(d, e.rules))
_begins(room.StaffAssigned, lambda d, e: floor.assign(d, e.post, e.staff))
_begins(room.StaffRelieved, lambda d, e: floor.relieve(d, e.post))
_begins(room.TableSuspended, lambda d, e: floor.suspend(d, e.reason))
_begins(room.TableResumed, lambda d, e: floor.resume(d))
_begins(room.TimersSet, lambda d, e: floor.set_timers(d, e.timers))
_begins(room.CustomerJoined, _join)
_begins(room.CustomerDeparted, lambda d, e: seating.depart(d, e.customer, e.cause))
_begins(room.BoughtIn, lambda d, e: seating.buy_in(d, e.customer, e.amount))
_begins(room.CashedOut, lambda d, e: seating.cash_out(d, e.customer, e.amount))
_begins(room.BankFilled, lambda d, e: punto.fill(d, e.amount, e.reference))
_begins(room.CreditSent, lambda d, e: punto.credit(d, e.amount, e.reference))
_begins(shoe.ShoeShuffled, lambda d, e: shoes.shuffle(d, e.commitment, e.sealed_seed))
_begins(shoe.ShoeLoaded, lambda d, e: punto.load_shoe(d, e.serial, e.shuffled_by, e.reuses))
_begins(shoe.ShoeCut, lambda d, e: shoes.cut(d, e.cards, e.customer))
_begins(shoe.ShoeRetired, _retire)
_begins(shoe.CardDealt, _deal)
_begins(shoe.CardBurned, _burn)
_begins(shoe.CardShown, lambda d, e: punto.show_cards(d, e.coup))
_begins(shoe.CutCardReached, _cut_card)
_begins(coup.CoupOpened, _open_coup)
_begins(coup.BetPlaced, _bet)
_begins(coup.BetRefused, lambda d, e: _refuse(d, e, _bet))
_begins(coup.StakeReturned, lambda d, e: coups.take_back(d, _coup_now(d), e.customer, e.spot))
_begins(coup.BetsClosed, lambda d, e: coups.close_bets(d, e.coup))
_begins(coup.CoupDecided, lambda d, e: coups.settle(d, e.coup))
_begins(coup.VoidDeclared, _void)
_begins(ShoeDeclined, lambda d, e: punto.pass_shoe(d, _coup_now(d), e.customer))
_begins(tenure.OffersBegun, lambda d, e: banked.offer_bank(d))
_begins(tenure.OfferAccepted, lambda d, e: banked.take_bank(d, e.customer, e.amount))
_begins(tenure.OfferPassedOver, _skip)
_begins(tenure.BankPassed, lambda d, e: banked.pass_bank(d, e.customer))
_begins(tenure.BankAddedTo, lambda d, e: banked.add_to_bank(d, e.customer or "", e.amount))
_begins(stake.BancoCalled, _call)
_begins(stake.CallRefused, lambda d, e: _refuse(d, e, _call))
_begins(stake.CallWithdrawn, lambda d, e: banked.withdraw_call(d, e.coup, e.customer))
_begins(stake.CoverDecided, _cover)
_begins(stake.DrawDecided, _draw)
_begins(auction.AuctionOpened, lambda d, e: banked.offer_bank(d))
_begins(auction.BidMade, lambda d, e: banque.bid(d, e.customer, e.amount, open_bank=e.open_bank))
_begins(auction.AuctionClosed, lambda d, e: banque.close_auction(d))
