"""The bank in a game that the house banks. It must always cover every bet on the layout."""

from ..refusal import Refusal
from . import moves
from .floor_events import BankFilled, CreditReversed, CreditSent, FillReversed
from .game import game_of
from .rules import Spot
from .session import TableSession
from .state import Table


def exposure(table: Table) -> int:
    """What the bank would pay if every bet won at its best odds."""
    best_odds = table.rules.best_odds
    return sum(stake * best_odds(spot) for spot, stake in table.layout.items())


def require_cover(session: TableSession, spot: Spot, amount: int) -> None:
    table = session.table
    needed = exposure(table) + amount * table.rules.best_odds(spot)
    if needed > table.bank.balance:
        raise Refusal(
            "bank_cannot_cover",
            f"the bank of {session.money.show(table.bank.balance)} cannot cover "
            f"{session.money.show(needed)} in possible winnings; bet less, or order a fill",
        )


def fill(session: TableSession, amount: int, reference: str | None) -> None:
    _require_house_bank(session.table)
    moves.move_bank(session, BankFilled, amount, reference)


def credit(session: TableSession, amount: int, reference: str | None) -> None:
    _require_spare(session, amount)
    moves.move_bank(session, CreditSent, amount, reference)


def reverse_fill(session: TableSession, amount: int, transfer: str | None) -> None:
    _require_spare(session, amount)
    moves.move_bank(session, FillReversed, amount, transfer)


def reverse_credit(session: TableSession, amount: int, transfer: str | None) -> None:
    _require_house_bank(session.table)
    moves.move_bank(session, CreditReversed, amount, transfer)


def _require_spare(session: TableSession, amount: int) -> None:
    table = session.table
    _require_house_bank(table)
    spare = table.bank.balance - exposure(table)
    if amount > spare:
        raise Refusal(
            "bank_cannot_cover",
            f"the bank can spare {session.money.show(spare)} and cover its bets",
        )


def _require_house_bank(table: Table) -> None:
    moves.require_not_closed(table)
    if not game_of(table).house_banks:
        raise Refusal("wrong_game", f"a customer banks at table {table.name}, not the house")
    if table.coup and table.coup.cards:
        raise Refusal("coup_in_play", f"the bank stays as it is until {table.coup.id} has ended")
