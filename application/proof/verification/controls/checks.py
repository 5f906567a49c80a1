"""Every check of the controls, and the controls that are in force as the log is read."""

from collections.abc import Callable

from .....domain.accounts.account import Account, AccountPosting
from .....domain.corrections.events import CorrectionRequested
from .....domain.events import Recorded
from .....domain.money import Currency
from .....domain.table.floor_events import BankReturned
from .....domain.venue.controls import THE_CONTROLS, ControlsSet, VenueControls
from ..earlier import Earlier
from ..findings import Report
from ..source import Source
from . import (
    approvals,
    days,
    dealing_errors,
    deciders,
    disputes,
    exclusions,
    guests,
    imports,
    markers,
    mispays,
    provider_links,
)
from .judged import Judged

_CHECKS = (
    imports.imports,
    approvals.second_people,
    approvals.slips,
    exclusions.nobody_barred_plays,
    exclusions.compliance_lifts,
    exclusions.holds,
    exclusions.forfeitures,
    deciders.compliance_closes_its_disputes,
    disputes.deadlines_and_thresholds,
    disputes.regulator_told,
    deciders.independent_approvers,
    deciders.bank_reversals,
    provider_links.one_to_one,
    markers.credit_lines,
    markers.series,
    markers.markers_follow_the_rules,
    guests.guests_follow_rules,
    guests.guests_are_seated,
    guests.identifications,
    guests.cash_and_chips,
    days.counts,
    days.audits,
    dealing_errors.late_flags,
    mispays.mispays,
    mispays.nobody_paid_twice,
)
#: A command with none of these, such as a bet, is not looked at.
_EVENTS = frozenset(
    {
        *approvals.EVENTS,
        *exclusions.EVENTS,
        *imports.EVENTS,
        *deciders.EVENTS,
        *disputes.EVENTS,
        *days.EVENTS,
        *dealing_errors.EVENTS,
        *mispays.EVENTS,
        *guests.EVENTS,
        *markers.EVENTS,
        *AccountPosting.__subclasses__(),
        BankReturned,
    }
    | set(provider_links.EVENTS)
)


class ControlChecks:
    def __init__(
        self,
        snapshot: Source,
        earlier: Earlier,
        account: Callable[[str], Account | None],
        money: Currency,
        report: Report,
    ) -> None:
        self._money = money
        self._snapshot, self._account, self._findings = snapshot, account, report.findings
        in_force = VenueControls(name=THE_CONTROLS)
        for recorded in earlier.events(in_force.stream):
            in_force.fold(recorded)
        self.controls = in_force.controls

    def check(self, events: list[Recorded], approved: CorrectionRequested | None) -> None:
        """Call it before the command's events are folded into the accounts."""
        if _EVENTS.isdisjoint([type(recorded.event) for recorded in events]):
            return
        command = Judged(
            events, self.controls, approved, self._account, self._snapshot, self._money
        )
        for check in _CHECKS:
            for recorded, wrong in check(command):
                self._findings.at(recorded, "against_controls", wrong)
        for _, event in command.of(ControlsSet):
            self.controls = event.controls
