"""What customers and the dealer do in the games that a customer banks."""

from datetime import datetime

from ...refusal import PrivateRefusal, Refusal
from ...table import coups, moves
from ...table.game import Turn, game_of
from ...table.precedence import CallKind
from ...table.session import TableSession
from ...table.state import Table
from . import offers, stakes
from .coup_events import BancoCalled, CallWithdrawn
from .game import CustomerBanked
from .state import calls_at, state_of
from .tenure_events import BankAddedTo, BankPassed, OfferAccepted


def banked_game(table: Table) -> CustomerBanked:
    game = game_of(table)
    if not isinstance(game, CustomerBanked):
        raise Refusal("wrong_game", f"the house banks at table {table.name}")
    return game


def offer_bank(session: TableSession) -> None:
    """Start the search for a banker, at a table that is waiting."""
    table, game = session.table, banked_game(session.table)
    moves.require_open(table)
    if table.tenure or table.game_state.seeking_banker:
        raise Refusal("bank_not_vacant", f"the bank at {table.name} is held, or on offer already")
    game.seek_banker(session)


def take_bank(session: TableSession, customer: str, amount: int | None) -> None:
    """Accept the bank on offer. Where the terms fix the sum, none need be named."""
    table, game = session.table, banked_game(session.table)
    moves.require_open(table)
    patron, offer = table.patron(customer), offers.pending(table, customer)
    amount = offer.amount if amount is None else amount
    if amount is None:
        raise Refusal("amount_needed", "say how much to stake")
    if offer.amount is None:
        held = table.tenure
        offers.check_bank_size(
            session, amount + (held.balance if held else 0), is_open=bool(held and held.open)
        )
    elif amount != offer.amount:
        raise Refusal("wrong_amount", f"this bank goes for {session.money.show(offer.amount)}")
    moves.require_stack(session, patron, amount)
    session.record(
        OfferAccepted(
            tenure=offers.tenure_in_question(table),
            terms=offer.terms,
            seat=patron.seat,
            customer=customer,
            amount=amount,
        )
    )
    game.install(session, patron, offer.terms, amount)


def decline_bank(session: TableSession, customer: str, *, by_dealer: bool) -> None:
    game, patron = banked_game(session.table), session.table.patron(customer)
    offers.decline(session, patron, "absent" if by_dealer else "declined", game.nobody_takes)


def _require_idle_banker(table: Table, customer: str) -> None:
    table.patron(customer)
    if table.bank.banker != customer:
        raise Refusal("not_the_banker", f"{table.bank.banker} holds the bank at {table.name}")
    if table.stakes_in_play:
        code = "stakes_ride" if table.game_state.riding else "coup_in_play"
        raise Refusal(code, "the bank stays as it is until the stakes in play are decided")
    if state_of(table).offers:
        raise Refusal("bank_run_out", "the bank has run out: refill it, or decline to")


def pass_bank(session: TableSession, customer: str) -> None:
    game = banked_game(session.table)
    _require_idle_banker(session.table, customer)
    session.record(BankPassed(customer=customer))
    game.withdraw(session, game.withdrawal)


def add_to_bank(session: TableSession, customer: str, amount: int) -> None:
    table = session.table
    if not banked_game(table).takes_additions:
        raise Refusal("wrong_game", "in this game the bank grows only by a top-up or a refill")
    moves.require_open(table)
    _require_idle_banker(table, customer)
    if table.coup and table.has_stakes:
        raise Refusal("coup_in_play", "the banker adds between coups, before anybody has staked")
    offers.check_bank_size(session, table.bank.balance + amount)
    moves.require_stack(session, table.patron(customer), amount)
    moves.move_bank(session, BankAddedTo, amount)


def call_banco(
    session: TableSession, coup: str, customer: str, call: CallKind, received: datetime
) -> None:
    table, game = session.table, banked_game(session.table)
    coups.require_free_stakes(table, coup)
    patron = table.patron(customer)
    if customer == table.bank.banker:
        raise Refusal("banker_cannot_punt", f"{customer} holds the bank")
    if customer in calls_at(table):
        raise Refusal("already_called", f"{customer} has called; withdraw that call first")
    game.check_call(table, patron, call)
    moves.require_stack(
        session, patron, stakes.needed_for(table, call) - sum(patron.stakes.values())
    )
    coups.open_coup(session)
    session.record(BancoCalled(coup=coup, customer=customer, call=call, received=received))


def withdraw_call(session: TableSession, coup: str, customer: str) -> None:
    table = session.table
    coups.require_betting(table, coup)
    if customer not in calls_at(table):
        raise Refusal("no_such_call", f"{customer} has not called banco")
    session.record(CallWithdrawn(coup=coup, customer=customer))


def _require_turn(session: TableSession, coup: str, customer: str, *actions: str) -> Turn:
    table, game = session.table, banked_game(session.table)
    coups.require_closed(table, coup)
    turn = game.turn(table)
    if turn is None or turn.action not in actions or turn.customer != customer:
        raise Refusal("not_your_turn", f"{customer} has no such decision to make in {coup} now")
    return turn


def decide_cover(session: TableSession, coup: str, customer: str, *, accept: bool) -> None:
    _require_turn(session, coup, customer, "cover")
    game = banked_game(session.table)
    if accept:
        moves.require_stack(
            session, session.table.patron(customer), game.least_cover(session.table)
        )
    game.decide_cover(session, accept=accept, by_dealer=False)


def decide_draw(session: TableSession, coup: str, customer: str, *, draw: bool) -> None:
    hand = _require_turn(session, coup, customer, "draw").hand or "banker"
    game = banked_game(session.table)
    if draw not in game.choices(session, hand):
        verb = "draw" if draw else "stand"
        raise PrivateRefusal("breach_of_rule", f"the rules do not let this hand {verb}")
    game.decide_draw(session, hand, draw)


def play_for(session: TableSession, coup: str, customer: str) -> None:
    """The dealer decides for someone who is out of time: no cover, and draws by custom."""
    turn, game = _require_turn(session, coup, customer, "cover", "draw"), banked_game(session.table)
    if turn.hand and session.table.live_shoe.physical:
        raise Refusal(
            "decision_needed", "only the dealer can see these cards; say whether the hand draws"
        )
    if turn.hand:
        game.decide_draw(session, turn.hand, None)
    else:
        game.decide_cover(session, accept=False, by_dealer=True)
