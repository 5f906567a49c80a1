"""Having the venue's checkpoints cosigned by the witnesses that CROUPIER_WITNESSES names."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from threading import Thread
from time import monotonic

from ....domain.refusal import CroupierError
from ....domain.venue.witnesses import WitnessRefusal, WitnessRefused
from ....infrastructure.crypto.checkpoints import Checkpoint, parse_note, with_origin_signature
from ....infrastructure.crypto.policy import Policy, Witness
from ....infrastructure.crypto.stored_cosignatures import StoredCosignatures
from ....infrastructure.witness_client import SLOW, Outcome, Submission, refused
from ...commands.witnesses import RecordWitnessRefusal
from ...context import Context
from ...replies.venue import WitnessView
from .. import sealing

#: How often to start again because another process has had a later checkpoint cosigned.
_MOST_ROUNDS = 10
#: How many of the earliest and of the latest sizes to try with a witness that names none.
_GUESSES = 16

_log = logging.getLogger("croupier.witnesses")


@dataclass
class Cosigning:
    """Threads may share it. Nothing that a witness does makes it raise or wait for long."""

    context: Context
    policy: Policy
    #: Sends a command as Croupier itself.
    do: Callable[[RecordWitnessRefusal], object]
    #: What came of the last request to each witness, by its name in the policy.
    _outcomes: dict[str, Outcome] = field(default_factory=dict)
    #: Requests that were still running when their time was up.
    _overdue: dict[str, Future[Outcome]] = field(default_factory=dict)

    @property
    def _stored(self) -> StoredCosignatures:
        return StoredCosignatures(self.context.database)

    def cosigned(self, note: str, seconds: float) -> str:
        """The note with its cosignatures, or a later one where a witness has gone past it.

        Each witness has ``seconds`` to answer. The quorum may be missing from the result.
        """
        asked, with_quorum = [each for each in self.policy.witnesses if each.url], None
        for _ in range(_MOST_ROUNDS):
            checkpoint, outcomes = parse_note(note), dict(self._ask(asked, note, seconds))
            good = (outcomes[each].cosignature for each in asked)
            result = self._for_witnesses(note) + "".join(one.line for one in good if one)
            if self.policy.quorum_time(self.policy.cosigned(result)):
                with_quorum = result
            if any(outcome.state == "ahead" for outcome in outcomes.values()):
                note = sealing.confirmed_note(self.context) or note
            for witness, outcome in outcomes.items():
                outcomes[witness] = self._judge(witness, outcome, checkpoint, parse_note(note))
            if all(outcome.state != "ahead" for outcome in outcomes.values()):
                break
            asked = [each for each in asked if outcomes[each].state in ("cosigned", "ahead")]
        return with_quorum or result

    def _for_witnesses(self, note: str) -> str:
        return with_origin_signature(note, list(sealing.own_keys(self.context).values()))

    def _ask(
        self, witnesses: list[Witness], note: str, seconds: float
    ) -> Iterator[tuple[Witness, Outcome]]:
        """Ask them all at once, and store each cosignature as it comes."""
        checkpoint, note, waiting = parse_note(note), self._for_witnesses(note), {}
        for witness in witnesses:
            last = self._stored.latest(witness.key, checkpoint.epoch, checkpoint.size)
            overdue = self._overdue.get(witness.name)
            if last and last[0] == checkpoint:
                yield witness, Outcome("cosigned", "has cosigned", last[1])
            elif overdue and not overdue.done():
                yield witness, SLOW
            else:
                old = last[0].size if last else 0
                submission = Submission(
                    witness,
                    note,
                    partial(sealing.consistency, self.context, size2=checkpoint.size),
                    partial(self._guesses, checkpoint.epoch, old),
                    monotonic() + seconds,
                )
                waiting[_in_background(partial(submission.send, old))] = witness
        with suppress(TimeoutError):
            for future in as_completed(list(waiting), seconds):
                witness, outcome = waiting.pop(future), future.result()
                if outcome.cosignature:
                    self._stored.add(witness.key, note, outcome.cosignature)
                yield witness, outcome
        for future, witness in waiting.items():
            self._overdue[witness.name] = future
            yield witness, SLOW

    def _guesses(self, epoch: int, known: int) -> list[int]:
        """Its answer for a later checkpoint may have been lost, or it may have started afresh."""
        return [0, *self._stored.checkpoint_sizes(epoch, known + 1, _GUESSES)]

    def _judge(
        self, witness: Witness, outcome: Outcome, asked: Checkpoint, latest: Checkpoint
    ) -> Outcome:
        """Log a change of state, and record a refusal."""
        if outcome.state == "ahead" and latest.epoch == asked.epoch and outcome.size > latest.size:
            outcome = refused(HTTPStatus.CONFLICT)  # It has seen more than this log holds.
        if outcome.state == "ahead":
            return outcome
        before, self._outcomes[witness.name] = self._outcomes.get(witness.name), outcome
        if outcome.state != "cosigned" and outcome != before:
            _log.warning("witness %s %s", witness.name, outcome.message)
        if outcome.state == "refused":
            self._record(witness, asked, outcome.status)
        return outcome

    def _record(self, witness: Witness, checkpoint: Checkpoint, status: int) -> None:
        context, key = self.context, witness.key
        refusal = WitnessRefused(
            witness=key.name,
            key_id=key.id.hex(),
            epoch=checkpoint.epoch,
            size=checkpoint.size,
            status=int(status),
        )
        try:
            today = context.calendar.day_of(context.now())
            today = max(today, context.store.open_day() or today)
            # Checked here too, since even a command that records nothing leaves a receipt.
            if not context.aggregates.load(WitnessRefusal, refusal.name_on(today)).exists:
                self.do(RecordWitnessRefusal(refusal=refusal))
        except CroupierError as error:
            _log.warning("the refusal by %s was not recorded (%s)", witness.name, error.code)

    def views(self) -> list[WitnessView]:
        note = sealing.latest_note(self.context)
        sealed = parse_note(note) if note else None
        return [self._view(witness, sealed) for witness in self.policy.witnesses]

    def _view(self, witness: Witness, sealed: Checkpoint | None) -> WitnessView:
        last = self._stored.latest(witness.key, sealed.epoch) if sealed else None
        outcome = self._outcomes.get(witness.name)
        if last and last[0] == sealed:
            outcome = Outcome("cosigned", "has cosigned")
        unasked = "has not been asked yet" if witness.url else "has no URL in the policy"
        return {
            "name": witness.name,
            "key": str(witness.key),
            "state": outcome.state if outcome and outcome.state != "ahead" else "not_asked",
            "message": f"{witness.name} {outcome.message if outcome else unasked}",
            "size": last[0].size if last else 0,
            "lag": max(0, (sealed.size if sealed else 0) - (last[0].size if last else 0)),
            "time": self.context.local(last[1].time) if last else None,
        }


def _in_background(work: Callable[[], Outcome]) -> Future[Outcome]:
    """In a daemon thread. An executor's thread would keep the process from ending."""
    future: Future[Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, name="croupier-witness", daemon=True).start()
    return future
