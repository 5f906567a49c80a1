"""Verifying one ended gaming day, and recording in the log what was found."""

from datetime import date
from typing import TYPE_CHECKING

from ...domain.days.day import Finding, GamingDay
from ...domain.refusal import PrivateRefusal, Refusal
from ..commands.day_ends import RecordCheck
from ..proof.verification.verify import verify
from ..replies.venue import FindingView, Verification

if TYPE_CHECKING:
    from ..session import Session

#: These are about today's database, not about the day, and `db migrate` or `rebuild` mends them.
_OF_THE_DATABASE = frozenset({"wrong_schema", "closing_state_lost"})


def check_day(system: "Session", day: date) -> Verification:
    """Verify an ended day and record the result, which it gives. See ``record_check``."""
    context = system.context
    if not context.aggregates.load(GamingDay, str(day)).closing:
        raise PrivateRefusal("day_not_ended", f"gaming day {day} has not been ended")
    result = verify(context, first_day=day, last_day=day)
    record_check(system, day, result)
    return result


def record_check(system: "Session", day: date, result: Verification) -> None:
    """Record the first check of a day, and a later one only if it found something new.

    Faults of the database alone are not recorded. They make the check unreliable, so the day
    stays unchecked until they are mended.
    """
    findings = [_kept(one) for one in result["findings"] if one["code"] not in _OF_THE_DATABASE]
    if not result["ok"] and not findings:
        return
    recorded = system.context.aggregates.load(GamingDay, str(day))
    if recorded.checked and not recorded.new_among(findings):
        return
    try:
        system.do(RecordCheck(day=day, found=result["found"], findings=tuple(findings)))
    except Refusal as refusal:
        if refusal.code != "day_checked":  # Otherwise another process got there first.
            raise


def _kept(finding: FindingView) -> Finding:
    """The log can never be erased, so it does not take what an altered report row was given."""
    message = finding["message"]
    if finding["code"] == "wrong_projection":
        message = message.partition(": ")[0]
    printable = "".join(letter if letter.isprintable() else "?" for letter in message)
    return Finding(code=finding["code"], event=finding["event"], message=printable)
