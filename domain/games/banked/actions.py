"""What customers and the dealer do in the games that a customer banks."""

from datetime import datetime

from ...refusal import PrivateRefusal, Refusal
from ...table import coups, moves
from ...table.game import Turn
from ...table.session import Desk
from ...table.state import CallKind, Table
from .. import game_of
from . import offers, stakes
from .coup_events import BancoCalled, CallWithdrawn
from .game import CustomerBanked
from .tenure_events import BankAddedTo, BankPassed, OfferAccepted


def banked_game(table: Table) -> CustomerBanked:
    game = game_of(table)
    if not isinstance(game, CustomerBanked):
        raise Refusal("wrong_game", f"the house banks at table {table.name}")
    return game


def offer_bank(desk: Desk) -> None:
    """Start the search for a banker, at a table that is waiting."""
    table, game = desk.table, banked_game(desk.table)
    moves.require_open(table)
    if table.tenure or table.offers or table.auction is not None:
        raise Refusal("bank_not_vacant", f"the bank at {table.name} is held, or on offer already")
    game.seek_banker(desk)


def take_bank(desk: Desk, customer: str, amount: int | None) -> None:
    """Accept the bank on offer. Where the terms fix the sum, none need be named."""
    table, game = desk.table, banked_game(desk.table)
    moves.require_open(table)
    patron, offer = table.patron(customer), offers.pending(table, customer)
    amount = offer.amount if amount is None else amount
    if amount is None:
        raise Refusal("amount_needed", "say how much to stake")
    if offer.amount is None:
        held = table.tenure
        offers.check_bank_size(
            desk, amount + (held.balance if held else 0), is_open=bool(held and held.open)
        )
    elif amount != offer.amount:
        raise Refusal("wrong_amount", f"this bank goes for {desk.money.show(offer.amount)}")
    moves.require_stack(desk, patron, amount)
    desk.record(
        OfferAccepted(
            tenure=offers.tenure_in_question(table),
            terms=offer.terms,
            seat=patron.seat,
            customer=customer,
            amount=amount,
        )
    )
    game.install(desk, patron, offer.terms, amount)


def decline_bank(desk: Desk, customer: str, *, by_dealer: bool) -> None:
    game, patron = banked_game(desk.table), desk.table.patron(customer)
    offers.decline(desk, patron, "absent" if by_dealer else "declined", game.nobody_takes)


def _require_idle_banker(table: Table, customer: str) -> None:
    table.patron(customer)
    if table.bank.banker != customer:
        raise Refusal("not_the_banker", f"{table.bank.banker} holds the bank at {table.name}")
    if table.stakes_in_play:
        code = "stakes_ride" if table.precedence.riding else "coup_in_play"
        raise Refusal(code, "the bank stays as it is until the stakes in play are decided")
    if table.offers:
        raise Refusal("bank_run_out", "the bank has run out: refill it, or decline to")


def pass_bank(desk: Desk, customer: str) -> None:
    game = banked_game(desk.table)
    _require_idle_banker(desk.table, customer)
    desk.record(BankPassed(customer=customer))
    game.withdraw(desk, game.withdrawal)


def add_to_bank(desk: Desk, customer: str, amount: int) -> None:
    table = desk.table
    if not banked_game(table).takes_additions:
        raise Refusal("wrong_game", "in this game the bank grows only by a top-up or a refill")
    moves.require_open(table)
    _require_idle_banker(table, customer)
    if table.coup and (table.layout or table.coup.calls):
        raise Refusal("coup_in_play", "the banker adds between coups, before anybody has staked")
    offers.check_bank_size(desk, table.bank.balance + amount)
    moves.require_stack(desk, table.patron(customer), amount)
    moves.move_bank(desk, BankAddedTo, amount)


def call_banco(desk: Desk, coup: str, customer: str, call: CallKind, received: datetime) -> None:
    table, game = desk.table, banked_game(desk.table)
    coups.require_free_stakes(table, coup)
    patron = table.patron(customer)
    if customer == table.bank.banker:
        raise Refusal("banker_cannot_punt", f"{customer} holds the bank")
    if table.coup and customer in table.coup.calls:
        raise Refusal("already_called", f"{customer} has called; withdraw that call first")
    game.check_call(table, patron, call)
    moves.require_stack(desk, patron, stakes.needed_for(table, call) - sum(patron.stakes.values()))
    coups.open_coup(desk)
    desk.record(BancoCalled(coup=coup, customer=customer, call=call, received=received))


def withdraw_call(desk: Desk, coup: str, customer: str) -> None:
    table = desk.table
    coups.require_betting(table, coup)
    if table.coup is None or customer not in table.coup.calls:
        raise Refusal("no_such_call", f"{customer} has not called banco")
    desk.record(CallWithdrawn(coup=coup, customer=customer))


def _require_turn(desk: Desk, coup: str, customer: str, *actions: str) -> Turn:
    table, game = desk.table, banked_game(desk.table)
    coups.require_closed(table, coup)
    turn = game.turn(table)
    if turn is None or turn.action not in actions or turn.customer != customer:
        raise Refusal("not_your_turn", f"{customer} has no such decision to make in {coup} now")
    return turn


def decide_cover(desk: Desk, coup: str, customer: str, *, accept: bool) -> None:
    _require_turn(desk, coup, customer, "cover")
    game = banked_game(desk.table)
    if accept:
        moves.require_stack(desk, desk.table.patron(customer), game.least_cover(desk.table))
    game.decide_cover(desk, accept=accept, by_dealer=False)


def decide_draw(desk: Desk, coup: str, customer: str, *, draw: bool) -> None:
    hand = _require_turn(desk, coup, customer, "draw").hand or "banker"
    game = banked_game(desk.table)
    if draw not in game.choices(desk, hand):
        verb = "draw" if draw else "stand"
        raise PrivateRefusal("breach_of_rule", f"the rules do not let this hand {verb}")
    game.decide_draw(desk, hand, draw)


def play_for(desk: Desk, coup: str, customer: str) -> None:
    """The dealer decides for someone who is out of time: no cover, and draws by custom."""
    turn, game = _require_turn(desk, coup, customer, "cover", "draw"), banked_game(desk.table)
    if turn.hand:
        game.decide_draw(desk, turn.hand, None)
    else:
        game.decide_cover(desk, accept=False, by_dealer=True)
