"""Dismissing alerts, and taking a dismissal back."""

from typing import Annotated

from pydantic import Field

from ...domain.casework import reviews
from ...domain.casework.reviews import Review, SeenAlert
from ...domain.refusal import Refusal
from ..alerts.lookup import ALERT_ID
from ..fields import Prose
from ..replies.casework import ReviewReply
from . import queue
from .command import CaseworkCommand
from .unit_of_work import CaseworkUnit

AlertId = Annotated[
    str, Field(pattern=ALERT_ID, description="An alert's id, such as 20260314-little_play-C1.")
]


def _keep_reason(work: CaseworkUnit, alert: SeenAlert, reason: str) -> str:
    """It is erased with any of the alert's people, and holds up nobody's erasure."""
    work.concerns(alert.pattern, alert.people, is_open=False)
    return work.keep("reason", alert.pattern, reason)


class DismissAlert(CaseworkCommand):
    """Dismiss an alert, with the earlier ones of its pattern that wait."""

    name = "review.dismiss"
    reply = ReviewReply
    argument = "alert"

    alert: AlertId
    reason: Prose
    size: int | None = Field(
        default=None, ge=0, description="The size that the queue showed. Refused if it has grown."
    )

    def decide(self, work: CaseworkUnit) -> ReviewReply:
        found = queue.with_earlier(work, [self.alert])
        named = found[-1]
        if self.size is not None and named.size > self.size:
            raise Refusal("alert_grew", "the alert has grown since you read it; read it again")
        alerts = [one for one in found if not work.load(Review, one.alert).covers(one)]
        if not alerts:
            raise Refusal("already_reviewed", f"alert {self.alert} is dismissed, or in a case")
        reason, ids = _keep_reason(work, named, self.reason), tuple(one.alert for one in alerts)
        for one in alerts:
            dismissed = reviews.AlertDismissed(seen=one, reason=reason, together=ids)
            work.record(work.load(Review, one.alert), dismissed)
        queue.note_step(work, "dismissed", alerts, reason=reason)
        return {"alerts": list(ids)}


class RestoreAlert(CaseworkCommand):
    """Take back an alert's dismissal, and that of the alerts dismissed with it."""

    name = "review.restore"
    reply = ReviewReply
    argument = "alert"

    alert: AlertId
    reason: Prose

    def decide(self, work: CaseworkUnit) -> ReviewReply:
        dismissal = reviews.standing_dismissal(work.load(Review, self.alert))
        alerts = []
        for name in dismissal.together:
            review = work.load(Review, name)
            # One that grew and was dismissed again keeps that later dismissal.
            if review.dismissal and review.dismissal.reason == dismissal.reason:
                alerts.append(review.seen or review.dismissal.seen)
                work.record(review, reviews.AlertRestored())
        queue.put_back(work, alerts)
        queue.note_step(work, "restored", alerts, reason=_keep_reason(work, alerts[0], self.reason))
        return {"alerts": [one.alert for one in alerts]}
