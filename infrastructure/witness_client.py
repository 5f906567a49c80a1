"""Asking one witness to cosign a checkpoint, in C2SP's ``tlog-witness`` protocol."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from time import monotonic
from typing import Literal

import requests

from ..domain.refusal import BadInput
from ..domain.venue.witnesses import REFUSALS
from .crypto.checkpoints import parse_note
from .crypto.cosignatures import Cosignature
from .crypto.policy import Witness

#: The longest answer that is read. A cosignature takes about 130 bytes.
MOST_BYTES = 32_768
_MOST_REQUESTS = 40

State = Literal["cosigned", "ahead", "refused", "busy", "slow", "down", "nonsense"]


@dataclass(frozen=True, slots=True)
class Outcome:
    state: State
    #: What happened, to follow the witness's name. None of it is the witness's own text.
    message: str
    cosignature: Cosignature | None = None
    #: The HTTP status of a refusal.
    status: int = 0
    #: If it is ahead, the size that it has cosigned.
    size: int = 0


SLOW = Outcome("slow", "did not answer in time")


def refused(status: int) -> Outcome:
    return Outcome("refused", f"refused to cosign: {REFUSALS[status]}", status=status)


class _Failed(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(frozen=True)
class Submission:
    """A signed checkpoint, to be cosigned before ``deadline`` on the monotonic clock."""

    witness: Witness
    note: str
    #: Gives the consistency proof from an earlier size to the note's.
    proof_from: Callable[[int], list[bytes]]
    #: Gives the sizes to try with a witness that does not say which it last cosigned.
    guesses: Callable[[], Iterable[int]]
    deadline: float

    def send(self, old: int) -> Outcome:
        """``old`` is the size that the witness is thought to have cosigned last."""
        try:
            with requests.Session() as session:
                return self._send(session, old)
        except _Failed as failure:
            return failure.outcome

    def _send(self, session: requests.Session, old: int) -> Outcome:
        size, tried = parse_note(self.note).size, set()
        for _ in range(_MOST_REQUESTS):
            tried.add(old)
            status, body = self._post(session, old)
            if status != HTTPStatus.CONFLICT:
                return self._outcome(status, body)
            if told := re.fullmatch(rb"([0-9]{1,19})\r?\n?", body):
                # Version 1.0.0 of the protocol answers a fork with the size that it was sent.
                following = None if int(told[1]) == old else int(told[1])
            else:
                following = next((guess for guess in self.guesses() if guess not in tried), None)
            if following is None:
                return refused(status)
            if following > size:
                return Outcome("ahead", "has cosigned a later checkpoint", size=following)
            old = following
        return Outcome("nonsense", "kept changing the size that it says it last cosigned")

    def _post(self, session: requests.Session, old: int) -> tuple[int, bytes]:
        if (seconds := self.deadline - monotonic()) <= 0:
            raise _Failed(SLOW)
        proof = self.proof_from(old) if old else []
        steps = "".join(f"{b64encode(step).decode()}\n" for step in proof)
        body = bytearray()
        try:
            with session.post(
                f"{str(self.witness.url).rstrip('/')}/add-checkpoint",
                data=f"old {old}\n{steps}\n{self.note}".encode(),
                headers={"Accept-Encoding": "identity"},
                timeout=seconds,
                stream=True,
                hooks={"response": _stop_at_redirect},
            ) as response:
                # A byte at a time, since a larger read would wait on a trickle past the deadline.
                for byte in response.iter_content(1):
                    body += byte
                    if monotonic() > self.deadline:
                        raise _Failed(SLOW)
                    if len(body) > MOST_BYTES:
                        break
                return response.status_code, bytes(body)
        except (requests.RequestException, ValueError) as error:
            if monotonic() >= self.deadline:
                raise _Failed(SLOW) from None
            why = f"could not be reached ({type(error).__name__})"
            raise _Failed(Outcome("down", why)) from None

    def _outcome(self, status: int, body: bytes) -> Outcome:
        if status in REFUSALS:
            return refused(status)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return Outcome("busy", "is limiting how often it is asked")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return Outcome("down", f"failed with HTTP status {status}")
        if status != HTTPStatus.OK:
            return Outcome("nonsense", f"answered with HTTP status {status}")
        if len(body) > MOST_BYTES:
            return Outcome("nonsense", f"answered with more than {MOST_BYTES:,} bytes")
        # Only lines go after the note. An empty one would make the rest part of what is signed.
        lines = body.decode(errors="replace").split("\n")
        for line in (line for line in lines if line.startswith(f"— {self.witness.key.name} ")):
            with suppress(BadInput):
                if cosignature := self.witness.key.cosignature(self.note + line):
                    return Outcome("cosigned", "has cosigned", cosignature)
        return Outcome("nonsense", "answered with no good cosignature by its key in the policy")


def _stop_at_redirect(response: requests.Response, **_: object) -> None:
    """Even with redirects turned off, requests would read the whole body of one."""
    if response.is_redirect:
        response.close()
        raise _Failed(Outcome("nonsense", "answered with a redirect, which is not followed"))
