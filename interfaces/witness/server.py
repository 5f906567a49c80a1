"""Serving a witness until it is told to stop."""

from types import FrameType

import uvicorn

from ...application.witness.witness import Witness
from .app import BODY_SECONDS, make_app


class WitnessServer(uvicorn.Server):
    def __init__(self, witness: Witness) -> None:
        config = uvicorn.Config(
            make_app(witness),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2 * BODY_SECONDS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn would raise the signal again after stopping, and so exit with a failure."""
        self.force_exit, self.should_exit = self.should_exit, True
