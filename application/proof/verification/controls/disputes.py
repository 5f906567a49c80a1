"""Disputes carry the controls of their time, and the regulator was told where that was due."""

from collections.abc import Iterator

from .....domain.corrections.dispute import Dispute, DisputeDecided, DisputeOpened
from .judged import Breach, Judged

#: The events that these checks look at.
EVENTS = (DisputeOpened, DisputeDecided)


def deadlines_and_thresholds(command: Judged) -> Iterator[Breach]:
    controls = command.controls
    for recorded, opened in command.of(DisputeOpened):
        if opened.reply_days != controls.dispute_reply_days:
            yield recorded, "its deadline is not the one that the controls set"
        if opened.report_from != controls.report_disputes_from:
            yield recorded, "its threshold for telling the regulator is not that of the controls"


def regulator_told(command: Judged) -> Iterator[Breach]:
    for recorded, _ in command.of(DisputeDecided):
        if command.before(Dispute, recorded.stream.partition(":")[2]).awaits_report:
            yield recorded, "the regulator had to be told of this dispute, and was not"
