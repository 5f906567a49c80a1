"""Croupier as a library. docs/library.md lists what is public."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..domain.refusal import BadInput, CroupierError, NotFound, Refusal
from ..infrastructure.errors import DamagedLog, Overloaded, Unavailable

if TYPE_CHECKING:
    from .casino import Casino
    from .session import Session
    from .tokens import BadToken, Denied
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that what needs no database starts without its code."""
        homes = {"Casino": "casino", "Session": "session", "BadToken": "tokens", "Denied": "tokens"}
        if name not in homes:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{homes[name]}", __name__), name)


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
