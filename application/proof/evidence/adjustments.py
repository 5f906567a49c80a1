"""Adjustments made under a dispute about a coup. They lie in their customers' streams."""

from collections.abc import Iterable, Iterator

from ....domain import ledger
from ....domain.corrections.events import (
    AdjustmentPosted,
    CorrectionApproved,
    CorrectionRequested,
    Corrections,
    changes_of,
)
from ....domain.corrections.history import corrections_from
from ....domain.events import Recorded
from ....domain.venue.venue import VenueCreated
from ....projections.cases import queries
from ...context import Context
from ...queries.views import View


def adjustment_events(context: Context, coup: str) -> Iterator[Recorded]:
    """The request, approval and transfers of each approved adjustment, and of its undo."""
    wanted = set(queries.adjustments_about(context.database, coup))
    for customer in {correction.partition(".")[0] for correction in wanted}:
        events = list(context.aggregates.history(Corrections.stream_of(customer)))
        undone = corrections_from(customer, events).undone
        names = wanted | {undone[name] for name in wanted if name in undone}
        yield from (one for one in events if getattr(one.event, "correction", None) in names)


def tell_adjustments(charter: VenueCreated, events: Iterable[Recorded]) -> list[View]:
    """Those of which the events hold a request, its approval and a transfer, oldest first."""
    parts: dict[str, list[Recorded]] = {}
    for recorded in sorted(events, key=lambda one: (one.time, one.stream, one.version)):
        if isinstance(recorded.event, CorrectionRequested | CorrectionApproved | AdjustmentPosted):
            parts.setdefault(recorded.event.correction, []).append(recorded)
    return [told for one in parts.values() if (told := _tell(charter, one))]


def _tell(charter: VenueCreated, events: list[Recorded]) -> View | None:
    request = next((e.event for e in events if isinstance(e.event, CorrectionRequested)), None)
    approval = next((e for e in events if isinstance(e.event, CorrectionApproved)), None)
    postings = [e.event for e in events if isinstance(e.event, AdjustmentPosted)]
    if not (request and approval and postings):
        return None
    gain = sum(one.amount for one in changes_of(postings) if one.party != ledger.ADJUSTMENTS)
    return {
        "correction": request.correction,
        "dispute": request.dispute,
        "undoes": request.undoes,
        "customer": postings[0].customer,
        "amount": charter.money.plain(gain),
        "time": charter.calendar.local(approval.time).isoformat(),
        "requested_by": request.requested_by,
        "approved_by": approval.actor,
    }
