"""The run of a coup, the same in every game: open, bet, close, deal, settle."""

from datetime import datetime

from .. import ledger
from ..games import game_of
from ..refusal import Refusal
from . import moves, settlement
from .coup_events import BetPlaced, BetsClosed, VoidCause
from .departures import release_departed
from .restatement import restate
from .rules import Spot
from .session import Desk
from .shoe_events import Retirement
from .state import Table


def require_betting(table: Table, coup: str) -> None:
    """The named coup is open to bets, or could be opened now."""
    moves.require_not_closed(table)
    if _is_past(table, coup) or (coup == table.coup_id and table.bets_closed):
        raise Refusal("betting_closed", f"betting on {coup} has closed")
    moves.require_open(table)
    if table.tenure is None or table.offers:
        raise Refusal("no_bank", f"table {table.name} is waiting for somebody to bank")
    if not game_of(table).shoe_is_ready(table):
        raise Refusal("shoe_not_ready", f"the shoe at {table.name} is not ready to deal")
    moves.require_coup(table, coup)
    if table.dealer is None:
        raise Refusal("no_dealer", f"assign a dealer to {table.name} first")


def require_free_stakes(table: Table, coup: str) -> None:
    """Stakes may be put down and taken up."""
    require_betting(table, coup)
    if table.precedence.riding:
        raise Refusal("stakes_ride", "the stakes ride from the tie, and stay exactly as they are")


def _is_past(table: Table, coup: str) -> bool:
    name, shoe, number = coup.split("-")
    now = (table.shoes + 1, 1)
    if table.shoe:
        now = (table.shoe.number, table.coup.number if table.coup else table.shoe.coups + 1)
    return name == table.name and (int(shoe), int(number)) < now


def open_coup(desk: Desk) -> None:
    """Open the next coup, unless it is open. The caller has made its checks."""
    if desk.table.coup is None:
        desk.record(restate(desk.table, desk.software))


def place_bet(
    desk: Desk, coup: str, customer: str, spot: Spot, amount: int, received: datetime
) -> None:
    table = desk.table
    require_free_stakes(table, coup)
    patron = table.patron(customer)
    if spot not in table.rules.spots:
        raise Refusal(
            "spot_not_offered", f"table {table.name} takes bets on {', '.join(table.rules.spots)}"
        )
    _check_limits(desk, spot, patron.stakes.get(spot, 0) + amount)
    moves.require_stack(desk, patron, amount)
    game_of(table).check_bet(desk, patron, spot, amount)
    open_coup(desk)
    move = desk.move(amount, ledger.stack(table.name, customer), ledger.wager(table.name, customer))
    desk.record(BetPlaced(**move, coup=coup, customer=customer, spot=spot, received=received))


def _check_limits(desk: Desk, spot: Spot, stake: int) -> None:
    limits = desk.table.rules.limits_on(spot)
    if stake < limits.minimum:
        code, bound = "bet_below_minimum", f"at least {desk.money.show(limits.minimum)}"
    elif limits.maximum is not None and stake > limits.maximum:
        code, bound = "bet_above_maximum", f"at most {desk.money.show(limits.maximum)}"
    else:
        return
    raise Refusal(code, f"table {desk.table.name} takes {bound} on {spot_name(spot)}")


def spot_name(spot: str) -> str:
    return spot.replace("_", " ").title()


def take_back(desk: Desk, coup: str, customer: str, spot: Spot) -> None:
    require_free_stakes(desk.table, coup)
    stake = desk.table.patron(customer).stakes.get(spot)
    if not stake:
        raise Refusal("no_such_bet", f"{customer} has no bet on {spot_name(spot)}")
    moves.return_stake(desk, customer, spot, stake, "taken_back")


def close_bets(desk: Desk, coup: str) -> None:
    table = desk.table
    require_betting(table, coup)
    game_of(table).check_close(table)
    open_coup(desk)
    desk.record(BetsClosed(coup=coup, dealer=table.dealer, supervisor=table.supervisor))
    game_of(table).after_close(desk)


def require_closed(table: Table, coup: str) -> None:
    moves.require_coup(table, coup)
    if not table.bets_closed:
        raise Refusal("betting_open", f"close the betting on {coup} first")


def deal(desk: Desk, coup: str) -> None:
    table = desk.table
    require_committed_shoe(table)
    require_closed(table, coup)
    if table.live_coup.cards:
        raise Refusal("already_dealt", f"the cards of {coup} are out")
    if table.live_coup.phase == "cover":
        raise Refusal("cover_undecided", "the banker has yet to say whether they cover the stakes")
    game_of(table).deal(desk)


def require_committed_shoe(table: Table) -> None:
    if table.live_shoe.physical:
        raise Refusal("wrong_kind_of_shoe", f"{table.name} has a physical shoe: submit each card")


def is_complete(table: Table) -> bool:
    return table.bets_closed and game_of(table).is_complete(table)


def settle(desk: Desk, coup: str) -> None:
    require_closed(desk.table, coup)
    if not is_complete(desk.table):
        raise Refusal("coup_incomplete", f"the cards of {coup} are not complete")
    game = game_of(desk.table)
    game.after_coup(desk, settlement.pay(desk, game))
    _move_on(desk)


def void(desk: Desk, coup: str, reason: str) -> None:
    table = desk.table
    moves.require_coup(table, coup)
    if table.coup is None and table.precedence.riding:
        require_betting(table, coup)
        open_coup(desk)
    _ = table.live_coup
    end_void(desk, "supervisor", reason)


def end_void(desk: Desk, cause: VoidCause, reason: str | None = None) -> None:
    settlement.void(desk, game_of(desk.table), cause, reason)
    _move_on(desk)


def end_shoe(desk: Desk, cause: Retirement, reason: str | None = None) -> None:
    moves.end_shoe(desk, cause, reason)
    game_of(desk.table).after_shoe(desk)


def _move_on(desk: Desk) -> None:
    if desk.table.shoe and game_of(desk.table).shoe_is_spent(desk.table):
        end_shoe(desk, "dealt_out")
    release_departed(desk)
