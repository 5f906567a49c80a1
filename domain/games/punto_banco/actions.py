"""Actions that only the full-size game has: passing the shoe, and showing the cards."""

from ...refusal import Refusal
from ...table import coups
from ...table.session import TableSession
from . import ceremony
from .dealing import show_and_go_on
from .rules import rules_of
from .state import state_of


def pass_shoe(session: TableSession, coup: str, customer: str) -> None:
    """Give the shoe up, or say beforehand that one will not take it."""
    table = session.table
    coups.require_betting(table, coup)
    if not rules_of(table).customer_holds_shoe:
        raise Refusal("dealer_holds_shoe", f"the dealer holds the shoe at {table.name}")
    if table.patron(customer).seat is None:
        raise Refusal("not_seated", "only the seated hold the shoe")
    if customer in state_of(table).declined:
        raise Refusal("already_declined", f"{customer} has passed the shoe for {coup}")
    coups.open_coup(session)  # The pass ends with its coup, even one that is never dealt.
    session.record(ceremony.ShoeDeclined(customer=customer))
    if state_of(table).shoe_holder == customer:
        ceremony.release(session, "passed")


def show_cards(session: TableSession, coup: str) -> None:
    rules_of(session.table)
    coups.require_closed(session.table, coup)
    if not session.table.live_coup.face_down:
        raise Refusal("nothing_to_show", f"no card of {coup} is face down")
    show_and_go_on(session)
