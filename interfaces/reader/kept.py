"""What the reader keeps on disk, so that a restart loses no card and sends none twice."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ...domain.refusal import BadInput
from ...infrastructure import private_files
from .steps import Position, Step


class Waiting(BaseModel):
    step: Step
    #: When it was heard, in seconds since 1970.
    time: float


class Request(BaseModel):
    """A command that is stored before it is sent, and repeated until it has an answer."""

    command: str
    fields: dict[str, Any]
    key: str
    #: A hash of the token. A key guards only against a repeat by the same sender.
    sender: str


class Kept(BaseModel):
    format: Literal["croupier-reader-v1"] = "croupier-reader-v1"
    table: str
    #: The last frame heard.
    sequence: int | None = None
    kind: str = ""
    position: Position = Field(default_factory=Position)
    waiting: list[Waiting] = []
    request: Request | None = None
    #: Where the table must be for the first waiting step. Between shoes there is no coup.
    coup: str | None = None
    shoe: int | None = None
    next_position: int = 1

    def save(self, file: Path) -> None:
        private_files.write(file, self.model_dump_json().encode(), replace=True)

    def coup_starts(self) -> list[int]:
        """Where in ``waiting`` each coup starts, with any burn or carried card that leads to it."""
        starts, leads = [], False
        for at, waiting in enumerate(self.waiting):
            kind = waiting.step.kind
            if kind in ("burn", "carry", "begin") and not leads:
                starts.append(at)
            leads = kind in ("burn", "carry")
        return starts

    def describe(self) -> list[str]:
        """A line for each coup that waits, in words."""
        lines, starts = [""], self.coup_starts()
        for at, waiting in enumerate(self.waiting):
            if at in starts:
                lines.append(f"Coup {starts.index(at) + 1} of {len(starts)} kept:")
            lines[-1] += f" {_in_words(waiting.step)}."
        return [line.strip() for line in lines if line]


def _in_words(step: Step) -> str:
    return {
        "burn": f"{step.card} is turned for the burn",
        "begin": "The deal begins",
        "card": f"{step.hand.capitalize()} {step.card}",
        "result": f"The shoe says {step.result}" if step.result else "The coup is over",
        "discard": "A card too many is discarded",
        "carry": "A card too many opens the coup",
    }.get(step.kind, f"Out of step: {step.text}")


def load(file: Path, table: str) -> Kept | None:
    if not file.exists():
        return None
    try:
        kept = Kept.model_validate_json(file.read_bytes())
    except ValidationError:
        raise BadInput(
            "bad_reader_file", f"{file} is damaged, or is not a reader's file; move it away"
        ) from None
    if kept.table != table:
        raise BadInput("bad_reader_file", f"{file} holds the cards of table {kept.table}")
    return kept


@contextmanager
def sole_use(file: Path) -> Iterator[None]:
    private_files.make_folder(file.parent)
    with file.with_name(f"{file.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput("reader_running", f"another reader uses {file}; stop it first") from None
        yield
