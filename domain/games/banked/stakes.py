"""Fixing the stakes at the close: banco calls first, and then what the bank covers."""

from collections.abc import Sequence
from dataclasses import dataclass

from ... import ledger
from ...table import moves
from ...table.precedence import CallKind
from ...table.rules import Spot
from ...table.session import TableSession
from ...table.state import Patron, Table
from .coup_events import BancoStaked, CallJudged, Standing, Verdict
from .state import state_of

_PRIORITY: tuple[Standing, ...] = ("suivi", "seated", "bystander", "avec_la_table")


@dataclass(frozen=True)
class Caller:
    patron: Patron
    call: CallKind
    standing: Standing


@dataclass(frozen=True)
class Grant:
    caller: Caller
    spot: Spot
    amount: int


def needed_for(table: Table, call: CallKind) -> int:
    return -(-table.bank.balance // 2) if call == "avec_la_table" else table.bank.balance


def can_afford(table: Table, patron: Patron, call: CallKind) -> bool:
    """The caller's own stakes count, since they return before the call's stake goes down."""
    return patron.stack + sum(patron.stakes.values()) >= needed_for(table, call)


def callers(table: Table, order: Sequence[Patron], most_calls: int | None) -> list[Caller]:
    """Those who have called, by priority and then order of play. Suivi ends at ``most_calls``."""
    calls, found = state_of(table).calls, []
    for patron in order if calls else ():
        if call := calls.get(patron.customer):
            losses = state_of(table).suivi.get(patron.customer)
            standing: Standing = "bystander" if patron.seat is None else "seated"
            if call == "avec_la_table":
                standing = "avec_la_table"
            elif losses and (most_calls is None or losses < most_calls):
                standing = "suivi"
            found.append(Caller(patron, call, standing))
    return sorted(found, key=lambda caller: _PRIORITY.index(caller.standing))


def judge(session: TableSession, ranked: Sequence[Caller], grants: Sequence[Grant]) -> None:
    """Record what became of every call, and put the granted ones' stakes down."""
    table = session.table
    coup = table.live_coup
    winners: dict[str, Verdict] = {
        grant.caller.patron.customer: "shares" if number else "granted"
        for number, grant in enumerate(grants)
    }
    for caller in ranked:
        lost: Verdict = "outranked"
        if not can_afford(table, caller.patron, caller.call):
            lost = "cannot_afford"
        session.record(
            CallJudged(
                coup=coup.id,
                customer=caller.patron.customer,
                seat=caller.patron.seat,
                call=caller.call,
                standing=caller.standing,
                verdict=winners.get(caller.patron.customer, lost),
            )
        )
    if any(grant.caller.call != "avec_la_table" for grant in grants):
        moves.return_all_stakes(session, "banco")
    for grant in grants:
        customer = grant.caller.patron.customer
        moves.return_stakes(session, grant.caller.patron, "banco")
        stack, wager = ledger.stack(table.name, customer), ledger.wager(table.name, customer)
        move = session.move(grant.amount, stack, wager)
        session.record(BancoStaked(**move, coup=coup.id, customer=customer, spot=grant.spot))


def seated_stakes(table: Table) -> int:
    return sum(sum(patron.stakes.values()) for patron in table.seated().values())


def on_layout(table: Table) -> list[tuple[Spot, int]]:
    """Every customer's every stake."""
    return [stake for patron in table.patrons.values() for stake in patron.stakes.items()]


def trim(session: TableSession, order: Sequence[Patron]) -> None:
    """Cover the stakes in order of play, a banco's first. The excess comes off in reverse."""
    table = session.table
    called = {banco.customer for banco in state_of(table).bancos}
    room, cuts = table.bank.balance, []
    for patron in sorted(order, key=lambda patron: patron.customer not in called):
        for spot, stake in patron.stakes.items():
            if stake > room:
                cuts.append((patron, spot, stake - room))
            room = max(0, room - stake)
    for patron, spot, excess in reversed(cuts):
        seated = patron.seat is not None
        moves.return_stake(
            session, patron.customer, spot, excess, "above_bank" if seated else "bystander"
        )
