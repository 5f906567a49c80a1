"""A guest's description, tables and identifications."""

from ...domain.guests.guest import Guest
from ...domain.table.state import Table
from ...projections.cash import queries
from ..context import Context
from ..replies.guests import GuestFile
from .cases import texts_in


def guest_file(context: Context, guest: Guest, *, with_reasons: bool) -> GuestFile:
    context.follower.catch_up()
    steps = queries.steps_of(context.database, guest.name)
    reasons = texts_in(context, steps, "reason") if with_reasons else {}
    table = context.aggregates.load(Table, guest.table) if guest.table else None
    patron = table.patrons.get(guest.name) if table else None
    return {
        "guest": guest.name,
        "description": description_of(context, guest),
        "customer": guest.customer,
        "table": guest.table if patron else None,
        "stack": context.money.plain(patron.stack if patron else 0),
        "history": [
            {
                "time": context.local(step["time"]),
                "day": step["gaming_day"].isoformat(),
                "step": step["step"],
                "table": step["table_name"],
                "customer": step["customer"],
                "actor": step["actor"],
                "reason": reasons.get(step["reason"]),
            }
            for step in steps
        ],
    }


def description_of(context: Context, guest: Guest) -> str | None:
    """None if there is none, or if this database role may not read it."""
    if guest.description and context.texts.shows_identities():
        return context.texts.content(guest.description)
    return None
