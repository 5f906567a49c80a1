"""Deciding a case, which takes two officers, and recording the report that follows."""

from typing import Annotated

from pydantic import Field

from ...domain.casework import cases
from ...domain.casework.cases import Case, Outcome, SecondOfficer
from ...domain.events import Event
from ...domain.venue.controls import THE_CONTROLS, VenueControls
from ..fields import Reference
from ..queries.filters import Day
from .case_commands import OnCase, WithReason
from .unit_of_work import CaseworkUnit

_DecisionNumber = Annotated[
    int | None,
    Field(ge=1, description="The number of the decision that you read. Refused if another waits."),
]


def _second_officer(work: CaseworkUnit) -> SecondOfficer:
    controls = work.context.aggregates.load(VenueControls, THE_CONTROLS).controls
    return SecondOfficer(work.actor, work.via_provider, controls.provider_approvals)


class DecideCase(WithReason):
    """Decide a case. The decision waits for a second officer."""

    name = "case.decide"

    outcome: Outcome = Field(description="Whether to file a suspicious activity report.")

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.propose(case, work.actor, self.outcome, self.kept_reason(work))


class WithdrawDecision(WithReason):
    """Take back your own decision, before it is confirmed."""

    name = "case.withdraw"

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.withdraw(case, work.actor, self.kept_reason(work))


class ConfirmDecision(OnCase):
    """Confirm another officer's decision."""

    name = "case.confirm"

    decision: _DecisionNumber = None

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.confirm(case, _second_officer(work), self.decision)


class SendDecisionBack(WithReason):
    """Send another officer's decision back."""

    name = "case.send-back"

    decision: _DecisionNumber = None

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.send_back(case, _second_officer(work), self.decision, self.kept_reason(work))


class RecordCaseFiling(OnCase):
    """Record a filed suspicious activity report, which closes the case, or correct the record."""

    name = "case.record-filing"

    number: Reference = Field(description="The number that the authority gave the report.")
    filed_on: Day = Field(description="The date of filing: YYYY-MM-DD.")

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        # After midnight the date is ahead of the gaming day.
        today = max(work.day, work.context.calendar.local(work.now).date())
        filing = cases.Filing(number=self.number, filed_on=self.filed_on)
        return cases.record_filing(case, filing, today)


class ReopenCase(WithReason):
    """Set a confirmed decision aside, and open the case again."""

    name = "case.reopen"

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.reopen(case, self.kept_reason(work))
