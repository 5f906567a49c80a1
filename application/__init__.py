"""Croupier as a library. docs/reference/library.md lists what is public."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..domain.refusal import BadInput, CroupierError, NotFound, Refusal
from ..infrastructure.errors import DamagedLog, Overloaded, Unavailable

if TYPE_CHECKING:
    from .auth.tokens import BadToken, Denied
    from .casino import Casino
    from .session import Session
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that what needs no database starts without its code."""
        homes = {"Casino": "casino", "Session": "session"}
        homes |= {"BadToken": "auth.tokens", "Denied": "auth.tokens"}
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
