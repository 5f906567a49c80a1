"""The events that the casework log may hold. The venue's log knows none of casework's own."""

from ..events import Event
from ..table.game import events_in
from ..venue import access, receipt
from . import cases, filings, log, reviews, subjects

#: Add each module that defines events of casework.
_MODULES = (
    access,
    receipt,
    log,
    subjects,
    reviews,
    cases,
    filings,
)

CASEWORK_EVENTS: dict[str, type[Event]] = {event.topic: event for event in events_in(*_MODULES)}
