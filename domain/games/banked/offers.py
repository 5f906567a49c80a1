"""Offering the bank to one seat after another, until somebody takes it or nobody will."""

from collections.abc import Callable, Iterable

from ...refusal import Refusal
from ...table.session import TableSession
from ...table.state import Patron, Table
from .rules import rules_of
from .state import Offers, Terms, state_of
from .tenure_events import BankOffered, OfferPassedOver, OffersBegun, OffersLapsed, Skip

#: What follows when nobody takes the bank on some terms.
Lapse = Callable[[TableSession, Terms], None]


def begin(
    session: TableSession,
    terms: Terms,
    order: Iterable[int | str],
    lapse: Lapse,
    amount: int | None = None,
) -> None:
    if session.table.status != "closing":
        session.record(OffersBegun(terms=terms, amount=amount, order=tuple(order)))
        _go_on(session, lapse)


def pending(table: Table, customer: str) -> Offers:
    offers = state_of(table).offers
    if offers is None or offers.customer != customer:
        raise Refusal("not_your_turn", f"the bank at {table.name} is not on offer to {customer}")
    return offers


def decline(session: TableSession, patron: Patron, because: Skip, lapse: Lapse) -> None:
    _pass_over(session, pending(session.table, patron.customer), patron.seat, patron, because)
    _go_on(session, lapse)


def tenure_in_question(table: Table) -> int:
    return table.tenure.number if table.tenure else table.tenures + 1


def least_to_stake(table: Table, offers: Offers) -> int:
    held = table.tenure.balance if table.tenure else 0
    return offers.amount or rules_of(table).minimum_bank - held


def _go_on(session: TableSession, lapse: Lapse) -> None:
    table = session.table
    offers, seated = state_of(table).offers, table.seated()
    if offers is None:
        return
    for place in list(offers.waiting):
        patron = seated.get(place) if isinstance(place, int) else table.patrons.get(place)
        if patron is None:
            seat = place if isinstance(place, int) else None
            _pass_over(session, offers, seat, None, "left" if seat is None else "empty")
        elif patron.leaving:
            _pass_over(session, offers, patron.seat, patron, "left")
        elif patron.stack < least_to_stake(table, offers):
            _pass_over(session, offers, patron.seat, patron, "cannot_afford")
        else:
            session.record(
                BankOffered(terms=offers.terms, seat=patron.seat, customer=patron.customer)
            )
            return
    session.record(OffersLapsed(terms=offers.terms))
    lapse(session, offers.terms)


def _pass_over(
    session: TableSession, offers: Offers, seat: int | None, patron: Patron | None, because: Skip
) -> None:
    session.record(
        OfferPassedOver(
            tenure=tenure_in_question(session.table),
            terms=offers.terms,
            seat=seat,
            customer=patron.customer if patron else None,
            because=because,
        )
    )


def check_bank_size(session: TableSession, bank: int, *, is_open: bool = False) -> None:
    rules, name = rules_of(session.table), session.table.name
    if bank < rules.minimum_bank:
        least = session.money.show(rules.minimum_bank)
        raise Refusal("bank_below_minimum", f"the bank at {name} is at least {least}")
    if not is_open and rules.maximum_bank is not None and bank > rules.maximum_bank:
        most = session.money.show(rules.maximum_bank)
        raise Refusal("bank_above_maximum", f"the bank at {name} is at most {most}")
