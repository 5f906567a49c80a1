"""Asking the witnesses to cosign, apart from the sealer so that sealing never waits for one."""

from contextlib import suppress
from time import monotonic

from ...application import Casino, CroupierError
from ...application.proof import sealing
from ...application.replies.venue import WitnessView

#: How long the witnesses have to cosign the last checkpoint of a service that is stopping.
_FINAL_SECONDS = 2


class WitnessKeeper:
    def __init__(self, casino: Casino, retry_seconds: float) -> None:
        self._casino, self._retry_seconds = casino, retry_seconds
        # Read here, so that a bad policy file stops the service from starting.
        self._witnesses = casino.witnesses
        self._has_sealed = False
        self._asked: str | None = None
        self._retry_at = 0.0

    def sealed(self) -> None:
        """Only a service that can seal asks: a replica's checkpoints may be out of date."""
        self._has_sealed = True

    def _latest(self) -> str | None:
        """The database's, since other processes and the end of a day also seal."""
        asks = self._witnesses and self._has_sealed
        return sealing.latest_note(self._casino.context) if asks else None

    def ask_if_due(self) -> None:
        note = self._latest()
        if note and (note != self._asked or monotonic() >= self._retry_at):
            self._casino.context.cosigned(note)
            self._asked, self._retry_at = note, monotonic() + self._retry_seconds

    def ask_finally(self) -> None:
        with suppress(CroupierError):
            if note := self._latest():
                self._casino.context.cosigned(note, _FINAL_SECONDS)

    def views(self) -> list[WitnessView]:
        return self._witnesses.views() if self._witnesses else []
