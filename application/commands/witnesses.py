"""Recording that a witness refused to cosign."""

from ...domain.venue.witnesses import WitnessRefusal, WitnessRefused
from ..writing.unit_of_work import UnitOfWork
from .command import Answer, Command


class RecordWitnessRefusal(Command):
    """Sent by Croupier itself. It becomes an exception of the day, for an auditor to explain."""

    name = "witness.record-refusal"
    roles = frozenset()

    refusal: WitnessRefused

    def decide(self, work: UnitOfWork) -> Answer:
        stream = work.load(WitnessRefusal, self.refusal.name_on(work.day))
        if not stream.exists:
            work.record(stream, self.refusal)
        return {}
