"""Setting the venue's controls."""

from typing import Annotated

from pydantic import Field, JsonValue

from ...domain.refusal import Refusal
from ...domain.venue import controls
from ...domain.venue.controls import THE_CONTROLS, Controls, ControlsSet, VenueControls
from ..exclusion import identities, screening
from ..plurals import counted
from ..queries.views import controls_view
from ..replies.cases import DifferenceView
from ..replies.venue import ControlsReply, ControlsView
from ..writing.unit_of_work import UnitOfWork
from .approval import NeedsApproval
from .command import ADMINISTRATOR, COMPLIANCE

Overrides = Annotated[
    dict[str, JsonValue], Field(max_length=50, description="Controls that change, by name.")
]


class SetControls(NeedsApproval):
    """Change some controls, or start again from a preset. Loosening may need a second person."""

    name = "venue.set-controls"
    title = "Loosen the controls"
    roles = ADMINISTRATOR | COMPLIANCE
    approvers = COMPLIANCE
    reply = ControlsReply
    reads_store = True

    preset: str | None = Field(default=None, max_length=40, description="standard, or none.")
    controls: Overrides = {}

    @property
    def subject(self) -> str:
        return "CONTROLS"

    def _wanted(self, work: UnitOfWork) -> Controls:
        return controls.change(work.controls, self.preset, self.controls, work.money)

    def why_wait(self, work: UnitOfWork) -> str | None:
        looser = controls.loosened(work.controls, self._wanted(work))
        if looser and work.controls.approve_loosening:
            return f"It loosens {counted(len(looser), 'control')}."
        return None

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        before, after = (
            controls.outward(one, work.money) for one in (work.controls, self._wanted(work))
        )
        return [
            {
                "what": controls.meaning(name),
                "before": _words(before[name]),
                "after": _words(after[name]),
            }
            for name in controls.NAMES
            if before[name] != after[name]
        ]

    def carry_out(self, work: UnitOfWork) -> ControlsView:
        before, wanted = work.controls, self._wanted(work)
        if wanted == before:
            raise Refusal("controls_unchanged", "the controls are like that already")
        work.record(work.load(VenueControls, THE_CONTROLS), ControlsSet(controls=wanted))
        tightened = set(controls.loosened(wanted, before))
        if "screening" in tightened:
            screening.screen_everyone(work)
        if tightened & {"birth_date_required", "minimum_age"}:
            identities.unseat_under_age(work)
        return controls_view(work.context, wanted)

    def reply_while_waiting(self, work: UnitOfWork) -> ControlsView:
        return controls_view(work.context, work.controls)


def _words(value: object) -> str:
    return "on" if value is True else "off" if value is False or value is None else str(value)
