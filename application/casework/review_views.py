"""The review queue, and what has been made of each alert."""

from collections.abc import Sequence
from typing import Literal, cast

from ...domain.casework.reviews import Pattern, PatternReviewed, Review, SeenAlert
from ...domain.events import Recorded
from ...domain.refusal import NotFound, Refusal
from ..context import Context
from ..replies.casework import AlertReview, AlertSummary, QueueEntry, ReviewStep
from .queue import known_alert, last_event, waiting_alerts
from .session import Casework

_STATES: dict[str | None, Literal["new", "grown", "restored"]] = {
    None: "new",
    "dismissed": "grown",
    "added_to_case": "grown",
    "restored": "restored",
    "taken_off_case": "restored",
}


def alert_summary(context: Context, seen: SeenAlert) -> AlertSummary:
    return {
        "alert": seen.alert,
        "kind": seen.kind,
        "gaming_day": seen.day.isoformat(),
        "time": context.local(seen.time),
        "people": list(seen.people),
        "tables": list(seen.tables),
        "explanation": seen.explanation,
        "size": seen.size,
    }


def _steps(officer: Casework, history: Sequence[Recorded]) -> list[ReviewStep]:
    events = [cast(PatternReviewed, recorded.event) for recorded in history]
    reasons = officer.notes(event.reason for event in events if event.reason)
    return [
        {
            "time": officer.context.local(recorded.time),
            "officer": recorded.actor,
            "step": event.step,
            "alert": event.seen.alert,
            "kind": event.seen.kind,
            "people": list(event.seen.people),
            "alerts": list(event.alerts),
            "case": event.case,
            "reason": reasons.get(event.reason or ""),
        }
        for recorded, event in zip(history, events, strict=True)
    ]


def review_queue(officer: Casework) -> list[QueueEntry]:
    """One entry for each pattern that waits. The one that has waited longest comes first."""
    log, context = officer.log, officer.context
    patterns: dict[str, list[SeenAlert]] = {}
    for seen in log.write(officer.name, waiting_alerts):
        patterns.setdefault(seen.pattern, []).append(seen)
    reviewed = {name: last for name in patterns if (last := last_event(log, Pattern, name))}
    steps = dict(zip(reviewed, _steps(officer, list(reviewed.values())), strict=True))
    today = context.calendar.day_of(context.now())
    return [
        {
            **alert_summary(context, alerts[-1]),
            "state": _STATES[steps[name]["step"] if name in steps else None],
            "first_day": alerts[0].day.isoformat(),
            "days_waiting": max((today - alerts[0].day).days, 0),
            "alerts": [alert_summary(context, seen) for seen in alerts],
            "last_review": steps.get(name),
        }
        for name, alerts in patterns.items()
    ]


def alert_review(officer: Casework, alert: str) -> AlertReview:
    """Raises NotFound unless the record raises the alert, or the casework log knows it."""
    try:
        seen = officer.log.write(officer.name, lambda work: known_alert(work, alert))
    except Refusal as refusal:
        raise NotFound(refusal.code, refusal.message) from None
    review = officer.load(Review, alert)
    return {
        **alert_summary(officer.context, seen),
        "waiting": not review.covers(seen),
        "dismissed": review.dismissal is not None,
        "cases": list(review.cases),
        "history": _steps(officer, officer.history(Pattern, seen.pattern)),
    }


def review_history(officer: Casework) -> list[ReviewStep]:
    """Every review, oldest first."""
    return _steps(officer, officer.log.events(Pattern))
