"""Checking the casework log: its tags, order, texts and schema. It writes nothing."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...domain.casework.cases import Case
from ...domain.casework.log import THE_LOSSES, Losses, LossExplained, SaveChained
from ...domain.casework.subjects import TextKept, TextsErased
from ...domain.events import Recorded
from ...domain.refusal import BadInput
from ...infrastructure.errors import DamagedLog
from ...infrastructure.eventstore.recorder import read_log
from ...infrastructure.eventstore.rows import Row
from ...infrastructure.postgres import definitions
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ...infrastructure.postgres.texts import Text
from ..replies.casework_log import CaseworkVerification
from ..replies.venue import FindingView
from .case_checks import improper_decisions
from .erasure import erasable
from .log import CHECKPOINT, CaseworkLog, next_digest
from .unit_of_work import CaseworkUnit
from .upkeep import erased_people

if TYPE_CHECKING:
    from .session import Casework

_SQL = statements(__file__)
_PAGE, _MOST_LISTED = 2000, 100
#: What keeps the log append-only. The venue's schema has the same.
_SHARED_OBJECTS = ("events", "append", "refuse_change", "records", "enrolled_keys")


def verify(casework: "Casework", checkpoints: Sequence[str] = ()) -> CaseworkVerification:
    """``checkpoints`` are those of earlier results, which the log must still hold."""
    log = casework.log
    wanted = [one.strip() for one in checkpoints]
    if not all(map(CHECKPOINT.fullmatch, wanted)):
        raise BadInput("bad_checkpoint", "a checkpoint is a number, a colon and 64 hex digits")
    wanted += filter(None, [log.kept_checkpoint()])
    check, database = _Check(log), log.store.database
    with database.get_connection() as connection:
        for difference in definitions.check(connection, database.schema, _SHARED_OBJECTS):
            check.find(None, "wrong_schema", str(difference))
        with connection.transaction():
            connection.execute(_SQL["snapshot"])
            for row in _rows(connection):
                check.read(row)
            check.finish([Text(*row) for row in connection.execute(_SQL["texts"])], wanted)
    if not check.findings:
        for recorded, code, message in improper_decisions(log.events(Case)):
            check.find(recorded.position, code, message)
        work = CaseworkUnit(log, casework.name, "")
        for person in erased_people(work):
            if erasable(work, person):
                advice = "run `croupier casework finish-erasures`"
                check.find(None, "erasure_unfinished", f"texts about {person} remain; {advice}")
    return {
        "ok": not check.findings,
        "events": check.events,
        "checkpoint": check.checkpoints[-1] if check.checkpoints else "",
        "found": len(check.findings),
        "findings": check.findings[:_MOST_LISTED],
        "notes": check.notes,
    }


def _rows(connection: Connection) -> Iterator[Row]:
    after = -(2**63)
    while rows := read_log(connection, after, _PAGE):
        yield from rows
        after = rows[-1].id


class _Check:
    def __init__(self, log: CaseworkLog) -> None:
        self.events = 0
        self.findings: list[FindingView] = []
        self.notes: list[FindingView] = []
        self.checkpoints: list[str] = []
        self._records = log.store.records
        self._versions: dict[str, int] = {}
        #: The last digest, and the records since.
        self._digest = ""
        self._unchained: list[bytes] = []
        #: The event that kept each text that must still be there, by the text's hash.
        self._texts: dict[str, int] = {}
        self._losses = Losses(name=THE_LOSSES)

    def find(self, event: int | None, code: str, message: str) -> None:
        self.findings.append({"event": event, "code": code, "message": message})

    def read(self, row: Row) -> None:
        self.events += 1
        due = self._versions.get(row.originator_id, 0) + 1
        self._versions[row.originator_id] = row.originator_version
        try:
            recorded = self._records.read(row)
        except DamagedLog as error:
            self.find(row.id, error.code, error.message)
            return
        if recorded.version != due:
            self.find(row.id, "missing_event", f"{row} should be version {due}")
        if isinstance(link := recorded.event, SaveChained):
            if link.digest != next_digest(self._digest, self._unchained):
                why = f"an event just before {row} was removed, moved or altered"
                self.find(row.id, "chain_broken", why)
            self._digest, self._unchained = link.digest, []
            self.checkpoints.append(f"{recorded.version}:{link.digest}")
        else:
            self._unchained.append(self._records.record_of(row))
            self._fold(recorded)

    def _fold(self, recorded: Recorded) -> None:
        event = recorded.event
        if isinstance(event, TextKept):
            self._texts[event.text] = recorded.position
        elif isinstance(event, TextsErased):
            for hashed in event.texts:
                self._texts.pop(hashed, None)
        elif recorded.stream == self._losses.stream:
            if isinstance(event, LossExplained):
                what = f"{recorded.actor} explained a loss of events on {recorded.day}"
                self.notes.append({"event": recorded.position, "code": "loss", "message": what})
            self._losses.fold(recorded)

    def finish(self, texts: list[Text], checkpoints: list[str]) -> None:
        if self._unchained:
            self.find(None, "chain_broken", "the last save is not whole")
        for text in texts:
            if (event := self._texts.pop(text.hash, None)) is None:
                self.find(None, "text_unknown", f"no event keeps a {text.kind} of {text.subject}")
            elif not text.is_intact:
                self.find(event, "text_altered", f"the text of event {event} has been changed")
        for event in self._texts.values():
            self.find(event, "text_missing", f"the text of event {event} is gone, and not erased")
        for lost in [one for one in checkpoints if one not in self.checkpoints]:
            self.find(None, "history_lost", f"the log does not hold the checkpoint {lost}")
        for lost in self._losses.unexplained:
            advice = "say why with `croupier casework explain-loss`"
            self.find(None, "history_lost", f"the log lost the checkpoint {lost}; {advice}")
