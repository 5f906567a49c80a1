"""The run of a coup, the same in every game: open, bet, close, deal, settle."""

from datetime import datetime

from .. import ledger
from ..refusal import Refusal
from . import house_bank, moves, settlement
from .coup_events import BetPlaced, BetsClosed, VoidCause
from .departures import release_departed
from .game import game_of
from .restatement import restate
from .rules import Spot
from .session import TableSession
from .shoe_events import Retirement
from .state import Table


def require_betting(table: Table, coup: str) -> None:
    """The named coup is open to bets, or could be opened now."""
    moves.require_not_closed(table)
    if _is_past(table, coup) or (coup == table.coup_id and table.bets_closed):
        raise Refusal("betting_closed", f"betting on {coup} has closed")
    moves.require_open(table)
    if table.tenure is None or table.game_state.seeking_banker:
        raise Refusal("no_bank", f"table {table.name} is waiting for somebody to bank")
    if not table.shoe_is_ready:
        raise Refusal("shoe_not_ready", f"the shoe at {table.name} is not ready to deal")
    moves.require_coup(table, coup)
    if table.dealer is None:
        raise Refusal("no_dealer", f"assign a dealer to {table.name} first")


def require_free_stakes(table: Table, coup: str) -> None:
    """Stakes may be put down and taken up."""
    require_betting(table, coup)
    if table.game_state.riding:
        raise Refusal("stakes_ride", "the stakes ride from the tie, and stay exactly as they are")


def _is_past(table: Table, coup: str) -> bool:
    name, shoe, number = coup.split("-")
    now = (table.shoes + 1, 1)
    if table.shoe:
        now = (table.shoe.number, table.coup.number if table.coup else table.shoe.coups + 1)
    return name == table.name and (int(shoe), int(number)) < now


def open_coup(session: TableSession) -> None:
    """Open the next coup, unless it is open. The caller has made its checks."""
    if session.table.coup is None:
        session.record(restate(session.table, session.software))


def place_bet(
    session: TableSession, coup: str, customer: str, spot: Spot, amount: int, received: datetime
) -> None:
    table = session.table
    require_free_stakes(table, coup)
    if not table.rules.bets_are_tracked:
        raise Refusal(
            "bets_not_tracked", f"table {table.name} tracks no bets; its win comes from the count"
        )
    patron = table.patron(customer)
    if spot not in table.rules.spots:
        raise Refusal(
            "spot_not_offered", f"table {table.name} takes bets on {', '.join(table.rules.spots)}"
        )
    _check_limits(session, spot, patron.stakes.get(spot, 0) + amount)
    moves.require_stack(session, patron, amount)
    game = game_of(table)
    if game.house_banks:
        house_bank.require_cover(session, spot, amount)
    game.check_bet(session, patron, spot, amount)
    open_coup(session)
    move = session.move(
        amount, ledger.stack(table.name, customer), ledger.wager(table.name, customer)
    )
    session.record(BetPlaced(**move, coup=coup, customer=customer, spot=spot, received=received))


def _check_limits(session: TableSession, spot: Spot, stake: int) -> None:
    limits = session.table.rules.limits_on(spot)
    if stake < limits.minimum:
        code, bound = "bet_below_minimum", f"at least {session.money.show(limits.minimum)}"
    elif limits.maximum is not None and stake > limits.maximum:
        code, bound = "bet_above_maximum", f"at most {session.money.show(limits.maximum)}"
    else:
        return
    raise Refusal(code, f"table {session.table.name} takes {bound} on {spot_name(spot)}")


def spot_name(spot: str) -> str:
    return spot.replace("_", " ").title()


def take_back(session: TableSession, coup: str, customer: str, spot: Spot) -> None:
    require_free_stakes(session.table, coup)
    stake = session.table.patron(customer).stakes.get(spot)
    if not stake:
        raise Refusal("no_such_bet", f"{customer} has no bet on {spot_name(spot)}")
    moves.return_stake(session, customer, spot, stake, "taken_back")


def close_bets(session: TableSession, coup: str) -> None:
    table = session.table
    require_betting(table, coup)
    game_of(table).check_close(table)
    open_coup(session)
    session.record(BetsClosed(coup=coup, dealer=table.dealer, supervisor=table.supervisor))
    game_of(table).after_close(session)


def require_closed(table: Table, coup: str) -> None:
    moves.require_coup(table, coup)
    if not table.bets_closed:
        raise Refusal("betting_open", f"close the betting on {coup} first")


def deal(session: TableSession, coup: str) -> None:
    table = session.table
    require_committed_shoe(table)
    require_closed(table, coup)
    if table.live_coup.cards:
        raise Refusal("already_dealt", f"the cards of {coup} are out")
    if table.live_coup.phase == "cover":
        raise Refusal("cover_undecided", "the banker has yet to say whether they cover the stakes")
    game_of(table).deal(session)


def require_committed_shoe(table: Table) -> None:
    if table.live_shoe.physical:
        step = "submit each card" if game_of(table).fixed_draws else "report the face-down deal"
        raise Refusal("wrong_kind_of_shoe", f"{table.name} has a physical shoe: {step}")


def is_complete(table: Table) -> bool:
    if not table.bets_closed or table.live_coup.face_down:
        return False
    game = game_of(table)
    return game.next_hand(table.live_coup.faces(game.hands)) is None and not game.awaits_play(table)


def settle(session: TableSession, coup: str) -> None:
    require_closed(session.table, coup)
    if not is_complete(session.table):
        raise Refusal("coup_incomplete", f"the cards of {coup} are not complete")
    game = game_of(session.table)
    game.after_coup(session, settlement.pay(session, game))
    _move_on(session)


def void(session: TableSession, coup: str, reason: str) -> None:
    table = session.table
    moves.require_coup(table, coup)
    if table.coup is None and table.game_state.riding:
        require_betting(table, coup)
        open_coup(session)
    _ = table.live_coup
    end_void(session, "supervisor", reason)


def end_void(session: TableSession, cause: VoidCause, reason: str | None = None) -> None:
    settlement.void(session, game_of(session.table), cause, reason)
    if session.seed_is_lost():
        end_shoe(session, "seed_lost", reason)
    _move_on(session)


def end_shoe(session: TableSession, cause: Retirement, reason: str | None = None) -> None:
    moves.end_shoe(session, cause, reason)
    game_of(session.table).after_shoe(session)


def _move_on(session: TableSession) -> None:
    if session.table.shoe and game_of(session.table).shoe_is_spent(session.table):
        end_shoe(session, "dealt_out")
    release_departed(session)
