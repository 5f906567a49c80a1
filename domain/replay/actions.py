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
from ..table.session import Desk, objection

E = TypeVar("E", bound=Event)
R = TypeVar("R", bound=coup.StakeRefused)

#: Refusals that the Account decides, of which the Table knows nothing.
_ACCOUNT_CODES = ("customer_excluded", "account_closed")

_ACTS: dict[type[Event], Callable[[Desk, Any], None]] = {}


def _begins(event: type[E], act: Callable[[Desk, E], None]) -> None:
    _ACTS[event] = act


def redo(desk: Desk, event: Event, coming: Iterable[Event]) -> None:
    """Do again the act that ``event`` begins. ``coming`` is the rest of its command."""
    if act := _ACTS.get(type(event)):
        act(desk, event)
    elif isinstance(event, room.TableOpened):
        opener = next((e for e in coming if isinstance(e, room.BankStaked)), None)
        amount, slip = (opener.amount, opener.reference) if opener else (None, None)
        floor.open_table(desk, event.rules, amount, slip)
    elif isinstance(event, room.ClosingBegun):
        closer = next((e for e in coming if isinstance(e, room.BankReturned) and e.reference), None)
        floor.close_table(desk, closer.reference if closer else None)


def _coup_now(desk: Desk) -> str:
    return desk.table.coup_id or f"{desk.table.name}-0-0"


def _join(desk: Desk, event: room.CustomerJoined) -> None:
    if (seat := event.seat) is None:
        seating.stand_by(desk, event.customer)
    else:
        seating.sit(desk, event.customer, None if event.by_lot else seat, lambda _: seat)


def _open_coup(desk: Desk, event: coup.CoupOpened) -> None:
    coups.require_betting(desk.table, event.coup)
    desk.software = event.software
    coups.open_coup(desk)


def _bet(desk: Desk, e: coup.BetPlaced | coup.BetRefused) -> None:
    coups.place_bet(desk, e.coup, e.customer, e.spot, e.amount, e.received)


def _call(desk: Desk, e: stake.BancoCalled | stake.CallRefused) -> None:
    banked.call_banco(desk, e.coup, e.customer, e.call, e.received)


def _refuse(desk: Desk, event: R, act: Callable[[Desk, R], None]) -> None:
    refusal = objection(desk.table, desk.money, lambda probe: act(probe, event))
    if refusal is None:
        raise Refusal("bet_was_good", "the table should have taken this bet")
    code = event.code if event.code in _ACCOUNT_CODES else refusal.code
    desk.record(event.model_copy(update={"code": code}))


def _deal(desk: Desk, event: shoe.CardDealt) -> None:
    if event.entry and event.card:
        punto.submit_card(desk, event.coup, event.card, event.entry)
    else:
        coups.deal(desk, event.coup)


def _burn(desk: Desk, event: shoe.CardBurned) -> None:
    if event.entry and event.reason:
        punto.burn_card(desk, event.card, event.entry, event.reason)
    elif event.entry and event.card:
        punto.submit_card(desk, _coup_now(desk), event.card, event.entry)


def _cut_card(desk: Desk, event: shoe.CutCardReached) -> None:
    if desk.table.live_shoe.physical:
        punto.report_cut_card(desk)
    else:
        coups.deal(desk, desk.table.live_coup.id)


def _void(desk: Desk, event: coup.VoidDeclared) -> None:
    if event.cause == "shoe_retired":
        shoes.retire(desk, event.reason or "")
    elif event.cause == "history_lost":
        shoes.abandon(desk, event.reason or "")
    else:
        coups.void(desk, event.coup, event.reason or "")


def _retire(desk: Desk, event: shoe.ShoeRetired) -> None:
    act = shoes.abandon if event.cause == "history_lost" else shoes.retire
    act(desk, event.reason or "")


def _skip(desk: Desk, event: tenure.OfferPassedOver) -> None:
    banked.decline_bank(desk, event.customer or "", by_dealer=event.because == "absent")


def _cover(desk: Desk, event: stake.CoverDecided) -> None:
    if event.by_dealer:
        banked.play_for(desk, event.coup, event.customer)
    else:
        banked.decide_cover(desk, event.coup, event.customer, accept=event.accepted)


def _draw(desk: Desk, event: stake.DrawDecided) -> None:
    if event.by_dealer:
        banked.play_for(desk, event.coup, event.customer or "")
    else:
        banked.decide_draw(desk, event.coup, event.customer or "", draw=event.draws)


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
