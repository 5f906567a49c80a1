"""The one way into casework: a compliance officer's session, from ``Casino.casework``."""

import hmac
import json
import secrets
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NoReturn, TypeVar, cast

from ...domain.events import Aggregate, Recorded
from ...domain.framing import frame
from ...domain.refusal import BadInput, Refusal
from ...domain.venue.receipt import CommandAnswered, Receipt, request_hash
from ..auth.tokens import Claim
from ..commands.command import Answer
from ..context import Context
from ..queries.reader import Reader
from ..replies.casework_log import CaseworkVerification
from ..writing.batch import command_id
from ..writing.writer import MAX_KEY_LENGTH
from .command import CaseworkCommand
from .guard import CaseworkGuard
from .log import CaseworkLog
from .unit_of_work import CaseworkUnit
from .verification import verify

A = TypeVar("A", bound=Aggregate)


class VenueReader(Reader):
    """The venue's usual readings. Look-ups and exports are recorded in the casework log."""

    def __init__(self, context: Context, guard: CaseworkGuard) -> None:
        self.context, self.guard = context, guard

    def _would_seal(self, *arguments: Any, **options: Any) -> NoReturn:
        why = "this makes a checkpoint, which others can see; ask for it outside casework"
        raise BadInput("leaves_a_trace", why)

    checkpoint = evidence = day_pack = _would_seal


class Casework:
    """Its token and role are checked afresh with every call. Threads may share it.

    Nothing that it does reaches the venue's log. ``context`` and ``guard`` are for Croupier's own
    code, and may change in any release.
    """

    def __init__(self, context: Context, claim: Claim) -> None:
        self.context = context
        self.guard = CaseworkGuard(context, claim)
        #: Reads the venue as a Session does: ``casework.venue.report("alerts")``.
        self.venue = VenueReader(context, self.guard)

    @property
    def name(self) -> str:
        """The officer's id, such as ``S4``."""
        return self.guard.claim.holder

    @property
    def log(self) -> CaseworkLog:
        """Raises Denied unless the holder is a compliance officer now. Do not keep it."""
        self.guard.permit("casework")
        return self.context.casework

    def load(self, kind: type[A], name: str) -> A:
        """One that has no events comes back at version 0."""
        return self.log.load(kind, name)

    def find(self, kind: type[A], name: str) -> A:
        """Raises NotFound for one that has no events."""
        return self.log.find(kind, name)

    def all(self, kind: type[A]) -> list[A]:
        """Every aggregate of one kind, oldest first."""
        return self.log.all(kind)

    def history(self, kind: type[Aggregate], name: str) -> list[Recorded]:
        return self.log.history(kind, name)

    def notes(self, hashes: Iterable[str]) -> dict[str, str]:
        """Casework's texts by hash. Erased ones are left out."""
        return self.log.store.texts.notes(hashes)

    def verify(self, checkpoints: Sequence[str] = ()) -> CaseworkVerification:
        """Check the casework log. It must still hold the checkpoints of earlier results."""
        return verify(self, checkpoints)

    def do(self, command: CaseworkCommand, key: str | None = None) -> Answer:
        """Send a command, and wait until it has committed.

        The same ``key`` and command give the same answer, or the same refusal, and act once.
        """
        self.guard.permit(command.name)
        key = secrets.token_hex(16) if key is None else key
        if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
            limit = f"from 1 to {MAX_KEY_LENGTH} printable characters"
            raise BadInput("bad_key", f"an idempotency key has {limit}")
        decide = partial(self._receipt, command)
        receipt = self.context.casework.write(self.name, decide, command_id(self.name, key))
        if receipt.refused:
            raise Refusal(receipt.refused, str(receipt.answer["message"]))
        return dict(receipt.answer)

    def _receipt(self, command: CaseworkCommand, work: CaseworkUnit) -> CommandAnswered:
        """The earlier answer to this key, or else a new one."""
        if work.load(Receipt, work.command_id).exists:
            earlier = cast(CommandAnswered, work.log.history(Receipt, work.command_id)[0].event)
            key_id = int(earlier.request.partition(":")[0])
            if not hmac.compare_digest(earlier.request, _fingerprint(command, work, key_id)):
                raise BadInput("key_reused", "this idempotency key was used for another request")
            return earlier
        work.via_provider = bool(self.guard.claim.link)
        try:
            refused, answer = None, command.decide(work)
        except Refusal as refusal:
            work.discard()
            refused, answer = refusal.code, {"message": refusal.message}
        receipt = CommandAnswered.of(
            name=command.name,
            token=self.guard.claim.number or None,
            request=_fingerprint(command, work, work.log.store.keys.current("tag")),
            refused=refused,
            answer=answer,
        )
        work.record(Receipt(name=work.command_id), receipt)
        return receipt


def _fingerprint(command: CaseworkCommand, work: CaseworkUnit, key_id: int) -> str:
    """Keyed, so that a receipt gives no way to test a guess at a note."""
    fields = json.dumps(command.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
    parts = ("croupier-casework-request-v1", work.command_id, command.name, fields)
    request = frame(*(part.encode() for part in parts))
    return request_hash(key_id, work.log.store.keys.mac("tag", key_id, request))
