"""Failures of the machinery, as opposed to refusals by the rules."""

from ..domain.refusal import CroupierError


class Unavailable(CroupierError):
    """The database or a key cannot be reached. Send a command again with the same key."""


class DamagedLog(CroupierError):
    """A stored event is missing, altered or unreadable, so work on it stops."""


class Overloaded(Unavailable):
    """Too many commands are waiting. This one was not looked at."""
