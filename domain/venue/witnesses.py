"""The record that an outside witness refused to cosign a checkpoint."""

from dataclasses import dataclass
from datetime import date

from ..events import Aggregate, Event

#: What each refusal means, by its HTTP status.
REFUSALS = {
    400: "it found the request malformed",
    403: "it does not trust the venue's key for this epoch",
    404: "it has not enrolled the venue for this epoch",
    409: "the last checkpoint that it cosigned is not one of this log's",
    422: "the log does not extend the last checkpoint that it cosigned",
}


class WitnessRefused(Event):
    """The first refusal of its kind by a witness in a gaming day. Repeats are not recorded."""

    topic = "witness_refusal.recorded"

    #: The name and the id of the witness's key.
    witness: str
    key_id: str
    #: The checkpoint that it would not cosign.
    epoch: int
    size: int
    #: The HTTP status of its answer.
    status: int

    def name_on(self, day: date) -> str:
        """Its stream's name, which a repeat on the same gaming day would share."""
        return f"{day}-{self.key_id}-{self.epoch}-{self.status}"


@dataclass(kw_only=True)
class WitnessRefusal(Aggregate):
    kind = "witness_refusal"
