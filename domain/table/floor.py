"""What a supervisor does to a table: open it, staff it, suspend it and close it."""

from ..refusal import Refusal
from . import coups, departures, moves, seating
from .floor_events import (
    ClosingBegun,
    Post,
    RulesChanged,
    StaffAssigned,
    StaffRelieved,
    TableClosed,
    TableOpened,
    TableResumed,
    TableSuspended,
    TimersSet,
)
from .game import edition_of, game_of
from .rules import Rules
from .session import TableSession
from .state import Timers

POSTS: tuple[Post, ...] = ("dealer", "supervisor")


def open_table(
    session: TableSession, rules: Rules, opener: int | None, reference: str | None
) -> None:
    if session.table.status != "closed":
        raise Refusal("table_open", f"table {session.table.name} is open already")
    house_banks = edition_of(rules).house_banks
    if house_banks and opener is None:
        game = rules.game.replace("_", " ")
        raise Refusal("opener_needed", f"the house banks {game}: give the opener's amount")
    if opener is not None and not house_banks:
        raise Refusal("no_opener", "a customer banks this game, so the house puts up nothing")
    session.record(TableOpened(rules=rules))
    if opener is not None:
        moves.begin_tenure(session, None, opener, "table_opened", reference)


def change_rules(session: TableSession, rules: Rules) -> None:
    table = session.table
    moves.require_not_closed(table)
    if table.shoe:
        raise Refusal("shoe_in_use", "rules change between shoes; finish or retire this one")
    if table.game_state.riding:
        raise Refusal("stakes_ride", "the rules do not change while stakes ride")
    if rules.game != table.rules.game:
        raise Refusal("wrong_game", f"close {table.name} to open it for another game")
    if rules.bets_are_tracked != table.rules.bets_are_tracked:
        raise Refusal(
            "tracking_fixed", f"close {table.name} and open it again to change tracks_bets"
        )
    if any(seat > rules.seats for seat in table.seated()):
        raise Refusal("seat_in_use", f"a seat beyond {rules.seats} is taken")
    session.record(RulesChanged(rules=rules))
    game_of(table).after_rules_change(session)


def assign(session: TableSession, post: Post, staff: str) -> None:
    """Give someone a post, relieving whoever has it."""
    table = session.table
    moves.require_not_closed(table)
    if staff in (table.dealer, table.supervisor):
        raise Refusal("already_assigned", f"{staff} has a post at {table.name} already")
    _vacate(session, post)
    session.record(StaffAssigned(post=post, staff=staff))


def relieve(session: TableSession, post: Post) -> None:
    if getattr(session.table, post) is None:
        raise Refusal("post_vacant", f"table {session.table.name} has no {post}")
    _vacate(session, post)


def _vacate(session: TableSession, post: Post) -> None:
    if staff := getattr(session.table, post):
        session.record(StaffRelieved(post=post, staff=staff))


def suspend(session: TableSession, reason: str) -> None:
    moves.require_open(session.table)
    session.record(TableSuspended(reason=reason))
    if not session.table.stakes_in_play:
        moves.return_all_stakes(session, "suspended")


def resume(session: TableSession) -> None:
    if session.table.status != "suspended":
        raise Refusal("table_not_suspended", f"table {session.table.name} is not suspended")
    session.record(TableResumed())


def set_timers(session: TableSession, timers: Timers | None) -> None:
    moves.require_not_closed(session.table)
    session.record(TimersSet(timers=timers))


def close_table(session: TableSession, reference: str | None) -> None:
    """Close from any state. A coup closed to bets is finished if it can be, and void if not."""
    table = session.table
    moves.require_not_closed(table)
    session.record(ClosingBegun())
    if table.bets_closed and not session.seed_is_lost():
        game_of(table).play_out(session)
    if coups.is_complete(table):
        coups.settle(session, table.live_coup.id)
    if table.coup:
        coups.end_void(session, "table_closed")
    moves.return_all_stakes(session, "table_closed")
    if table.tenure:
        moves.end_tenure(session, "table_closed", reference)
    if table.shoe:
        moves.end_shoe(session, "table_closed")
    for customer in list(table.patrons):
        if table.patrons[customer].leaving:
            departures.release(session, table.patrons[customer])
        else:
            seating.depart(session, customer, "table_closed")
    for post in POSTS:
        _vacate(session, post)
    session.record(TableClosed())
