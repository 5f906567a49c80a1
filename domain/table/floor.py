"""What a supervisor does to a table: open it, staff it, suspend it and close it."""

from ..games import GAMES, game_of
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
from .rules import Rules
from .session import Desk
from .state import Timers

_POSTS: tuple[Post, ...] = ("dealer", "supervisor")


def open_table(desk: Desk, rules: Rules, opener: int | None, reference: str | None) -> None:
    if desk.table.status != "closed":
        raise Refusal("table_open", f"table {desk.table.name} is open already")
    GAMES[rules.game].check_opener(opener)
    desk.record(TableOpened(rules=rules))
    game_of(desk.table).open(desk, opener, reference)


def change_rules(desk: Desk, rules: Rules) -> None:
    table = desk.table
    moves.require_not_closed(table)
    if table.shoe:
        raise Refusal("shoe_in_use", "rules change between shoes; finish or retire this one")
    if table.precedence.riding:
        raise Refusal("stakes_ride", "the rules do not change while stakes ride")
    if rules.game != table.rules.game:
        raise Refusal("wrong_game", f"close {table.name} to open it for another game")
    if any(seat > rules.seats for seat in table.seated()):
        raise Refusal("seat_in_use", f"a seat beyond {rules.seats} is taken")
    desk.record(RulesChanged(rules=rules))
    game_of(table).after_rules_change(desk)


def assign(desk: Desk, post: Post, staff: str) -> None:
    """Give someone a post, relieving whoever has it."""
    table = desk.table
    moves.require_not_closed(table)
    if staff in (table.dealer, table.supervisor):
        raise Refusal("already_assigned", f"{staff} has a post at {table.name} already")
    _vacate(desk, post)
    desk.record(StaffAssigned(post=post, staff=staff))


def relieve(desk: Desk, post: Post) -> None:
    if getattr(desk.table, post) is None:
        raise Refusal("post_vacant", f"table {desk.table.name} has no {post}")
    _vacate(desk, post)


def _vacate(desk: Desk, post: Post) -> None:
    if staff := getattr(desk.table, post):
        desk.record(StaffRelieved(post=post, staff=staff))


def suspend(desk: Desk, reason: str) -> None:
    moves.require_open(desk.table)
    desk.record(TableSuspended(reason=reason))
    if not desk.table.stakes_in_play:
        moves.return_all_stakes(desk, "suspended")


def resume(desk: Desk) -> None:
    if desk.table.status != "suspended":
        raise Refusal("table_not_suspended", f"table {desk.table.name} is not suspended")
    desk.record(TableResumed())


def set_timers(desk: Desk, timers: Timers | None) -> None:
    moves.require_not_closed(desk.table)
    desk.record(TimersSet(timers=timers))


def close_table(desk: Desk, reference: str | None) -> None:
    """Close from any state. A coup closed to bets is finished if it can be, and void if not."""
    table = desk.table
    moves.require_not_closed(table)
    desk.record(ClosingBegun())
    if table.bets_closed:
        game_of(table).play_out(desk)
    if coups.is_complete(table):
        coups.settle(desk, table.live_coup.id)
    if table.coup:
        coups.end_void(desk, "table_closed")
    moves.return_all_stakes(desk, "table_closed")
    if table.tenure:
        moves.end_tenure(desk, "table_closed", reference)
    if table.shoe:
        moves.end_shoe(desk, "table_closed")
    for customer in list(table.patrons):
        if table.patrons[customer].leaving:
            departures.release(desk, table.patrons[customer])
        else:
            seating.depart(desk, customer, "table_closed")
    for post in _POSTS:
        _vacate(desk, post)
    desk.record(TableClosed())
