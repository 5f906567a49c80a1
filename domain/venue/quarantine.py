"""Setting aside a row of the log whose tag is bad, so that everything else can go on."""

from dataclasses import dataclass

from ..events import Aggregate, Event


@dataclass(kw_only=True)
class Quarantine(Aggregate):
    """Named after the position of the row that it sets aside."""

    kind = "quarantine"


class RowQuarantined(Event):
    """The row at ``event``, whose leaf hash is ``leaf``, is not an event and is folded by nothing.

    Its ``stream`` goes on from ``version``, and has no event between ``after`` and that.
    ``stream`` is null if the row's is not a stream's name.
    """

    topic = "quarantine.row_quarantined"

    event: int
    leaf: str
    stream: str | None
    after: int
    version: int
    reason: str
