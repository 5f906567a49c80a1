"""Actions on the shoe that every game shares."""

from ..cards import DECK
from ..refusal import Refusal
from ..shuffle import METHOD
from . import coups, moves
from .game import game_of
from .session import TableSession
from .shoe_events import CardBurned, ShoeCut, ShoeShuffled
from .state import Table


def require_room_for_shoe(table: Table, *, physical: bool) -> None:
    moves.require_open(table)
    if table.shoe:
        raise Refusal("shoe_in_use", f"retire shoe {table.shoe.number} at {table.name} first")
    if physical != table.rules.physical_shoe:
        verb = "load" if table.rules.physical_shoe else "shuffle"
        raise Refusal("wrong_kind_of_shoe", f"the rules of {table.name} say to {verb} a shoe")


def shuffle(session: TableSession, commitment: str, sealed_seed: str) -> None:
    table = session.table
    require_room_for_shoe(table, physical=False)
    session.record(
        ShoeShuffled(
            shoe=table.shoes + 1,
            decks=game_of(table).decks(table),
            method=METHOD,
            commitment=commitment,
            sealed_seed=sealed_seed,
        )
    )


def cut(session: TableSession, cards: int, customer: str | None) -> None:
    table = session.table
    moves.require_open(table)
    shoe = table.live_shoe
    if customer:
        table.patron(customer)
    if shoe.physical:
        raise Refusal("wrong_kind_of_shoe", "a physical shoe is cut by hand, before it is loaded")
    if shoe.cut is not None:
        raise Refusal("already_cut", f"shoe {shoe.number} at {table.name} has been cut")
    if not 1 <= cards < shoe.decks * len(DECK):
        raise Refusal("bad_cut", f"cut from 1 to {shoe.decks * len(DECK) - 1} cards")
    session.record(ShoeCut(shoe=shoe.number, cards=cards, customer=customer))
    if table.rules.burns:
        shown = session.card_at(1)
        session.record(CardBurned(shoe=shoe.number, position=1, card=shown))
        moves.burn_after(session, shown)


def retire(session: TableSession, reason: str) -> None:
    table = session.table
    moves.require_not_closed(table)
    shoe = table.live_shoe
    if table.coup and (table.bets_closed or table.has_stakes) and not session.seed_is_lost():
        raise Refusal("coup_in_play", f"finish or void {table.coup.id} before retiring the shoe")
    if table.coup:
        coups.end_void(session, "shoe_retired", reason)
    if table.shoe is shoe:
        coups.end_shoe(session, "retired", reason)


def abandon(session: TableSession, reason: str) -> None:
    """After a loss of history, in which any card of the live shoe may have been seen."""
    table = session.table
    shoe = table.live_shoe
    if table.coup:
        coups.end_void(session, "history_lost", reason)
    if table.shoe is shoe:
        coups.end_shoe(session, "history_lost", reason)
