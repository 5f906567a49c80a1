"""Logs as one JSON object a line. They hold ids, codes and routes: never a request's content."""

import json
import logging
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from .secrecy import hidden_fault_file

_log = logging.getLogger("croupier.service")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Not its message, which could quote a card, a name or a token.
            line |= {
                "error": type(error).__name__,
                "traceback": "".join(traceback.format_tb(error.__traceback__)),
            }
        return json.dumps(line)


def _is_public(record: logging.LogRecord) -> bool:
    """What goes wrong in casework is written beside its key, for the few who may read that."""
    if not (path := hidden_fault_file()):
        return True
    with suppress(OSError), path.open("a", encoding="utf-8") as file:
        file.write(_JsonLines().format(record) + "\n")
    return False


_log.addFilter(_is_public)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    handler.addFilter(_is_public)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("croupier").setLevel(logging.INFO)


def log(message: str, level: int = logging.INFO, **fields: Any) -> None:
    _log.log(level, message, extra={"fields": fields})


def log_fault(message: str, error: BaseException) -> None:
    _log.error(message, exc_info=error)
