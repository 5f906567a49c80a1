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
        self.has_sealed = False
        self._asked: str | None = None
        self._retry_at = 0.0

    def sealed(self) -> None:
        """Only a service that can seal asks: a replica's checkpoints may be out of date."""
        self.has_sealed = True

    @property
    def _asks(self) -> bool:
        return bool(self._witnesses and self.has_sealed)

    def ask_if_due(self) -> None:
        """The database's latest note, since other processes and the end of a day also seal."""
        context = self._casino.context
        is_due = self._asks and (
            monotonic() >= self._retry_at or sealing.latest_note(context) != self._asked
        )
        if is_due and (note := sealing.confirmed_note(context)):
            context.cosigned(note)
            self._asked, self._retry_at = note, monotonic() + self._retry_seconds

    def ask_finally(self) -> None:
        context = self._casino.context
        with suppress(CroupierError):
            if self._asks and (note := sealing.confirmed_note(context)):
                context.cosigned(note, _FINAL_SECONDS)

    def views(self) -> list[WitnessView]:
        return self._witnesses.views() if self._witnesses else []
