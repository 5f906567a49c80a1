"""Slips and bank references, each of which may post once for its kind of transfer."""

import re
from dataclasses import dataclass

from ..events import Aggregate, Event, Posting
from ..refusal import Refusal


@dataclass(kw_only=True)
class Slip(Aggregate):
    """Named after a kind of transfer and a reference: ``fill:F1042``.

    Its odd versions use it, and its even ones free it again.
    """

    kind = "slip"

    #: The transfer that it stands for, unless that has been reversed.
    transfer: str | None = None


class SlipUsed(Event):
    """A transfer was posted under this reference."""

    topic = "slip.used"

    transfer: str

    def apply(self, slip: Slip) -> None:
        slip.transfer = self.transfer


class SlipFreed(Event):
    """Its transfer was reversed, so the reference can be keyed again."""

    topic = "slip.freed"

    transfer: str

    def apply(self, slip: Slip) -> None:
        slip.transfer = None


def slip_of(event: Event) -> str | None:
    """The name of the Slip that an event posts under, if any.

    A reversal's reference is a transfer, and that of what a count posts is a day.
    """
    reference = event.__dict__.get("reference")
    if event.topic.startswith("audit."):
        return None
    if reference and isinstance(event, Posting) and event.kind not in ("reversal", "over_short"):
        return f"{event.kind}:{_however_keyed(reference)}"
    return None


def _however_keyed(reference: str) -> str:
    """Without case or punctuation, but with one hyphen between numbers: 1-23 is not 12-3."""
    parts = re.split(r"(?<=[0-9])[^0-9A-Z]+(?=[0-9])", reference.upper())
    return "-".join(re.sub(r"[^0-9A-Z]", "", part) for part in parts)


def use(slip: Slip, transfer: str) -> SlipUsed:
    if slip.transfer:
        kind, _, reference = slip.name.partition(":")
        raise Refusal(
            "duplicate_reference",
            f"{kind.replace('_', ' ')} {reference} was posted as transfer {slip.transfer} "
            "(case and punctuation do not count); "
            "if that was keyed in error, have it reversed",
        )
    return SlipUsed(transfer=transfer)
