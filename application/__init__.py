"""Croupier as a library. docs/library.md lists what is public."""

from ..domain.refusal import BadInput, CroupierError, NotFound, Refusal
from ..infrastructure.errors import DamagedLog, Overloaded, Unavailable
from .casino import Casino
from .session import Session
from .tokens import BadToken, Denied

__all__ = [
    "BadInput",
    "BadToken",
    "Casino",
    "CroupierError",
    "DamagedLog",
    "Denied",
    "NotFound",
    "Overloaded",
    "Refusal",
    "Session",
    "Unavailable",
]
