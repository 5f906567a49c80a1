"""The slow work before an auditor's command. The caller does it, so it holds up no other."""

from typing import TYPE_CHECKING

from ...domain.days.signing import Standing
from ..commands.days import DayCommand, ExplainExceptions, Groundwork, PrepareDay
from .checking import check_day
from .copies import copies_of
from .day_records import fresh_record_of, record_of
from .ending import end_days
from .views import current_figures

if TYPE_CHECKING:
    from ..session import Session


def lay(system: "Session", command: DayCommand) -> DayCommand:
    """Gives the command with what its decision needs. One that will be refused is left as it is."""
    context, day = system.context, command.day

    def standing() -> Standing:
        return Standing.of(day, context.aggregates.load)

    if isinstance(command, ExplainExceptions | PrepareDay) and not standing().gaming_day.closing:
        end_days(system, through=day)
    if not (now := standing()).gaming_day.closing or now.audit.signed:
        return command
    if isinstance(command, ExplainExceptions):
        hashed, figures = current_figures(context, now)
        return command.after(Groundwork(hashed, figures.exceptions))
    if not isinstance(command, PrepareDay):
        return command.after(Groundwork(record_of(context, day)))
    if any(refusal.code != "day_not_checked" for refusal in now.against_preparing()):
        return command
    check_day(system, day)
    hashed = fresh_record_of(context, day)
    with copies_of(context) as copies:
        copies.keep(hashed.record)
    return command.after(Groundwork(hashed))
