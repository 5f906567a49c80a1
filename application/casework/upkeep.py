"""Looking after the casework log: its record of access, its key, losses and erasures."""

from typing import TYPE_CHECKING

from ...domain.accounts.account import Account
from ...domain.casework.log import THE_LOSSES, Losses, LossExplained
from ...domain.casework.subjects import Subject
from ...domain.guests.guest import DescriptionErased, Guest
from ...domain.refusal import Refusal
from ...domain.venue.access import Access, AccessRecorded
from ..fields import Prose
from ..replies.casework_log import CaseworkAccess, CaseworkLossesExplained, CaseworkTextsErased
from .command import CaseworkCommand
from .erasure import erase_texts
from .unit_of_work import CaseworkUnit

if TYPE_CHECKING:
    from .session import Casework


class ExplainLoss(CaseworkCommand):
    """Say why the casework log lacks events that it once held, as after a restore."""

    name = "casework.explain-loss"
    reply = CaseworkLossesExplained

    reason: Prose

    def decide(self, work: CaseworkUnit) -> CaseworkLossesExplained:
        losses = work.load(Losses, THE_LOSSES)
        if not (checkpoints := list(losses.unexplained)):
            raise Refusal("nothing_lost", "no loss is waiting for an explanation")
        work.record(losses, LossExplained(reason=work.keep("reason", "losses", self.reason)))
        return {"checkpoints": checkpoints}


class FinishErasures(CaseworkCommand):
    """Delete the texts of closed cases that concern someone whom the venue has erased."""

    name = "casework.finish-erasures"
    reply = CaseworkTextsErased

    def decide(self, work: CaseworkUnit) -> CaseworkTextsErased:
        return {"erased": sum(erase_texts(work, person) for person in erased_people(work))}


def erased_people(work: CaseworkUnit) -> list[str]:
    """Of the customers and guests whom casework names, those whom the venue has erased.

    A guest also counts if the customer whom they are identified as is erased.
    """
    venue = work.context.aggregates
    return [
        name
        for name in (subject.name for subject in work.log.all(Subject))
        if venue.load(Account, venue.load(Guest, name).customer or name).erased
        or any(
            isinstance(one.event, DescriptionErased) for one in venue.history(Guest.stream_of(name))
        )
    ]


def record_of_access(officer: "Casework") -> list[CaseworkAccess]:
    """Casework's sign-ins, denials, look-ups and exports, oldest first."""
    return [
        {
            "time": officer.context.local(one.time),
            "actor": one.actor,
            "activity": one.event.activity,
            "subject": one.event.subject,
        }
        for one in officer.log.events(Access)
        if isinstance(one.event, AccessRecorded)
    ]


def rotate_key(officer: "Casework") -> int:
    """Add a key, and give its id. Other processes take it up when they next start."""
    return officer.log.store.keys.rotate("tag")
