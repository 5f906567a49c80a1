"""Driving a table: each step is stored when it is heard, and sent when the table can take it."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from ...domain.cards import burn_count
from ...domain.refusal import BadInput, Refusal
from ...infrastructure.errors import Unavailable
from .api import Api
from .frames import Decoder
from .kept import Kept, Request, Waiting, load
from .plan import NotYet, OutOfStep, command_for, takes_reader
from .steps import Follower, Position, Step

#: About 1,300 coups: more than a table deals in a day.
MOST_WAITING = 10_000
_LATE_SECONDS = 10
#: No whole coup is dealt in less.
_SHORT_ABSENCE_SECONDS = 15
_REMINDER_SECONDS = 60
#: The refusals of a flag whose coup was void.
_CANNOT_BE_FLAGGED = ("wrong_coup", "no_shoe")


class Driver:
    def __init__(self, table: str, file: Path, api: Api, say: Callable[[str], None]) -> None:
        self._file, self._api, self._say = file, api, say
        kept = load(file, table)
        self.kept = kept or Kept(table=table)
        #: Why nothing is being sent, if a person is needed.
        self.stopped: str | None = None
        self._seen_when_idle: dict[str, Any] | None = None
        self._trouble, self._trouble_told = "", 0.0
        if not kept:
            self._go_to(self._table_between_coups())
            self.kept.save(file)
        elif kept.request and kept.request.sender != api.sender:
            kept.request = None  # If it was carried out, the table's position will show it.
        self._listen_afresh()

    def _listen_afresh(self) -> None:
        self._decoder = Decoder(self.kept.sequence, self.kept.kind)
        self._follower = Follower(self.kept.position)

    def _table_between_coups(self) -> dict[str, Any]:
        table = self._api.table(self.kept.table)
        if not takes_reader(table):
            raise BadInput("wrong_kind_of_shoe", "a reader needs punto banco with a physical shoe")
        if table["cards"]:
            raise BadInput("coup_in_play", f"finish or void {table['coup']} first")
        return table

    def resume_at(self, coup: str, keep: int) -> None:
        """Set aside all but the last ``keep`` coups. The first coup to be sent is ``coup``."""
        kept, table = self.kept, self._table_between_coups()
        if table["coup"] != coup:
            now = f"is at {table['coup']}" if table["coup"] else "has no shoe"
            raise BadInput("wrong_coup", f"{kept.table} {now}, so it cannot resume at {coup}")
        starts = kept.coup_starts()
        if keep > len(starts):
            raise BadInput("bad_request", f"the number of coups kept is only {len(starts)}")
        first = starts[-keep] if keep else len(kept.waiting)
        if first:
            copy = self._file.with_name(f"{self._file.name}.{time.time_ns()}")
            kept.save(copy)
            self._say(f"Cards were set aside. {copy} has them.")
        kept.waiting, kept.request, self.stopped = kept.waiting[first:], None, None
        if not keep:
            kept.sequence, kept.kind, kept.position = None, "", Position()
            self._listen_afresh()
        self._go_to(table)
        kept.save(self._file)

    def stop_if_long_absent(self) -> None:
        """The sequence wraps after nine frames, so it may not show that a coup went unheard."""
        seconds = time.time() - self._file.stat().st_mtime
        if self.kept.coup and seconds > _SHORT_ABSENCE_SECONDS:
            cause = f"the reader was off for {seconds:,.0f} seconds, and may have missed a coup"
            self.kept.waiting.append(Waiting(step=Step("break", text=cause), time=time.time()))
            self.kept.save(self._file)

    def hear(self, data: bytes) -> None:
        kept, heard = self.kept, self._decoder.feed(data)
        if not heard:
            with suppress(FileNotFoundError):
                os.utime(self._file)  # The file's time says when the reader last listened.
            return
        self._seen_when_idle = None
        for step in (step for each in heard for step in self._follower.follow(each)):
            if step.kind == "note":
                self._say(f"Note: {step.text}.")
            elif len(kept.waiting) < MOST_WAITING:
                kept.waiting.append(Waiting(step=step, time=time.time()))
            elif len(kept.waiting) == MOST_WAITING:
                full = Step("break", text="the reader's file was full, and cards were not kept")
                kept.waiting.append(Waiting(step=full, time=time.time()))
                self._say(f"Warning: {full.text}.")
        kept.sequence, kept.kind = self._decoder.sequence, self._decoder.kind
        kept.position = self._follower.position
        kept.save(self._file)

    def work(self) -> bool:
        """Make one move, and say whether another is ready. Call ``hear`` between moves."""
        if self.stopped:
            self._tell_trouble(self.stopped)
            return False
        try:
            if self.kept.waiting:
                self._send_first()
            else:
                self._follow_table()
        except (OutOfStep, Refusal) as cause:
            refused = "the table refused: " if isinstance(cause, Refusal) else ""
            self.stopped = (
                f"STOPPED at {self.kept.coup or self.kept.table}: {refused}{cause}. Cards are "
                "kept but not sent. Stop the reader, see them with --show, put the table right "
                "by hand, and start again with --resume-at COUP."
            )
            self._tell_trouble(self.stopped)
        except (NotYet, Unavailable) as cause:
            if isinstance(cause, Unavailable) and cause.code == "home_unwritable":
                raise
            self._tell_trouble(f"Waiting: {cause}. Cards are kept meanwhile.")
        else:
            if self._trouble:
                self._say("Sending again.")
            self._trouble = ""
            return bool(self.kept.waiting)
        return False

    def _tell_trouble(self, trouble: str) -> None:
        if trouble != self._trouble or time.monotonic() > self._trouble_told + _REMINDER_SECONDS:
            self._trouble, self._trouble_told = trouble, time.monotonic()
            self._say(trouble)

    def _follow_table(self) -> None:
        """Between coups, with nothing unsent, go where the staff take the table.

        A view is used one move later, when it is certain that no card was drawn before it.
        """
        kept, seen = self.kept, self._seen_when_idle
        if kept.position != Position():
            return
        if seen and not seen["cards"]:
            before = kept.model_copy()
            self._go_to(seen)
            if kept != before:
                kept.save(self._file)
        self._seen_when_idle = self._api.table(kept.table)

    def _go_to(self, table: dict[str, Any]) -> None:
        self.kept.coup = table["coup"]
        if shoe := table["shoe"]:
            self.kept.shoe, self.kept.next_position = shoe["number"], shoe["next_position"]

    def _send_first(self) -> None:
        kept = self.kept
        if not kept.request:
            table = self._api.table(kept.table)
            command = command_for(kept.waiting[0].step, kept, table)
            if not command:
                self._pass_first(table)
                kept.save(self._file)
                return
            is_late = time.time() > kept.waiting[0].time + _LATE_SECONDS
            has_stakes = any(customer["stakes"] for customer in table["customers"])
            if command.name == "coup.close-bets" and is_late and has_stakes:
                self._say(f"Warning: {kept.coup} was dealt before its bets closed. Check them.")
            kept.request = Request(
                command=command.name,
                fields=command.fields,
                key=uuid4().hex,
                sender=self._api.sender,
            )
            kept.save(self._file)
        try:
            reply = self._api.send(kept.request)
        except Refusal as refusal:
            is_flag, kept.request = kept.request.command == "coup.flag-result", None
            if is_flag and refusal.code in _CANNOT_BE_FLAGGED:
                first = kept.waiting[0]
                self._warn_unflagged(first.step)
                first.step = replace(first.step, result=None)
                kept.save(self._file)
                return
            kept.save(self._file)
            # Somebody else may close the bets or settle first. The next move sees that.
            if refusal.code in ("betting_closed", "wrong_coup"):
                return
            raise
        self._answered(kept.request.command, reply)
        kept.request = None
        kept.save(self._file)

    def _pass_first(self, table: dict[str, Any]) -> None:
        kept, step = self.kept, self.kept.waiting.pop(0).step
        if step.kind == "result" and kept.coup:
            self._say(f"{kept.coup} was already ended at the table.")
            if step.result not in (None, step.result_by_cards()):
                self._warn_unflagged(step)
            shoe, _, number = kept.coup.rpartition("-")
            is_live = table["shoe"] and table["shoe"]["number"] == kept.shoe
            kept.coup = f"{shoe}-{int(number) + 1}" if is_live else None

    def _warn_unflagged(self, step: Step) -> None:
        self._say(f"Warning: {self._difference(step)} It is too late to flag that.")

    def _difference(self, step: Step) -> str:
        by_cards = step.result_by_cards()
        ours = "another card is due" if by_cards == step.result else f"the cards give {by_cards}"
        return f"in {self.kept.coup} the shoe says {step.result}, but {ours}."

    def _answered(self, command: str, reply: dict[str, Any]) -> None:
        kept, first = self.kept, self.kept.waiting[0]
        step = first.step
        if command == "coup.flag-result":
            self._say(f"Flagged: {self._difference(step)}")
            first.step = replace(step, result=None)
            return
        del kept.waiting[0]
        if step.kind == "result":
            self._say(f"{kept.coup} is settled: {step.result_by_cards()}.")
            kept.coup = reply["coup"]
        elif step.kind == "burn" and step.card and reply["hand"] == "burn":
            kept.coup, kept.shoe = reply["coup"], int(reply["coup"].split("-")[1])
            kept.next_position = 2 + burn_count(step.card)
        elif step.kind != "begin":
            if step.kind == "burn" or reply["position"] != kept.next_position:
                clash = "somebody entered a card at the same moment as the reader"
                kept.waiting.insert(0, Waiting(step=Step("break", text=clash), time=first.time))
            # A carried card takes up its position when it is turned.
            kept.next_position += step.kind != "carry"
            if reply.get("impossible"):
                self._say(f"Warning: the decks cannot hold another {step.card} ({kept.coup}).")
