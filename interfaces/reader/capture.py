"""A raw capture of an Angel Eye shoe as a hand log, with a row for each finished coup."""

from collections import defaultdict

from ...application.plurals import counted
from ...domain.refusal import BadInput
from ..spreadsheets.sheet import MAX_BYTES, MAX_ROWS, Row, Sheet, check_limit
from .frames import Decoder, has_frame
from .steps import Follower, Step

_HEADERS = ["Shoe", "Coup", "Player cards", "Banker cards", "Winner"]
_READ_BYTES = 65_536
_MOST_PLACES = 10


def is_capture(data: bytes) -> bool:
    """A frame with a good checksum does not occur in text, nor by chance in a workbook."""
    return has_frame(data[:_READ_BYTES])


def capture_sheet(data: bytes) -> Sheet:
    check_limit(len(data), MAX_BYTES, "bytes")
    decoder, follower, log = Decoder(), Follower(), _Log()
    for start in range(0, len(data), _READ_BYTES):
        for heard in decoder.feed(data[start : start + _READ_BYTES]):
            for step in follower.follow(heard):
                log.add(step)
    if follower.position.drawn:
        log.add(Step("break", text="the capture ends in the middle of a coup"))
    notes = log.notes()
    if decoder.bad_checksums:
        notes.append(f"Passed over {counted(decoder.bad_checksums, 'frame')} with a bad checksum.")
    if not log.rows:
        cause = "this capture of an Angel Eye shoe holds no finished coup."
        raise BadInput("no_coups", " ".join([cause, *notes]))
    return Sheet(lambda: iter(log.rows), "a capture of an Angel Eye shoe", _HEADERS, notes=notes)


class _Log:
    """A row's number counts the coups begun, whether or not they were finished."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._shoes = self._coups = 0
        self._in_coup = False
        self._noted: dict[str, list[int]] = defaultdict(list)

    def add(self, step: Step) -> None:
        match step.kind:
            case "burn":
                self._shoes += 1
            case "begin":
                self._coups += 1
                self._in_coup = True
                check_limit(self._coups, MAX_ROWS, "coups")
            case "result":
                self._add_row(step)
            case "break":
                self._note("Unfinished and not checked" if self._in_coup else "Not followed", step)
                self._in_coup = False
            case "note":
                self._note("Noted", step)
            case "discard":
                self._note("Noted", Step("note", text="a card too many was discarded"))
            case "carry":
                self._note("Noted", Step("note", text="a card too many opened the next coup"))

    def _add_row(self, step: Step) -> None:
        said, due = step.result, step.result_by_cards()
        if said and said._replace(winner=due.winner) != due:
            self._note("Noted", Step("note", text="the shoe's pairs differ from the cards"))
        # Only a burn shows where a shoe starts, so earlier coups belong to no shoe.
        shoe, hands = str(self._shoes or ""), map(" ".join, (step.player, step.banker))
        self.rows.append(
            (self._coups, [shoe, str(self._coups), *hands, said.winner if said else ""])
        )
        self._in_coup = False

    def _note(self, heading: str, step: Step) -> None:
        where = "at" if self._in_coup else "after"
        self._noted[f"{heading}: {step.text}, {where}"].append(self._coups)

    def notes(self) -> list[str]:
        notes = ["Rows are the capture's coups, numbered from 1."] if self.rows else []
        for text, coups in self._noted.items():
            listed = ", ".join(map(str, coups[:_MOST_PLACES]))
            more = f" and {len(coups) - _MOST_PLACES:,} more" if len(coups) > _MOST_PLACES else ""
            note = f"{text} {'coups' if len(coups) > 1 else 'coup'} {listed}{more}."
            notes.append(note.replace("after coup 0.", "before the first coup."))
        return notes
