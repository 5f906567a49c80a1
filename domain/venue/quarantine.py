"""Setting aside a row of the log whose tag is bad, so that everything else can go on."""

import re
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


def is_stream(name: str) -> bool:
    """Whether a forged row's stream has a name that is safe to keep."""
    return bool(re.fullmatch(r"[a-z_]{1,20}:[A-Za-z0-9_:-]{1,60}", name))
