"""What a checker needs to go on from the end of a day, with no earlier event but those it names.

docs/reference/closed-days.md describes the format. Its hash is in the log, so it never changes:
a later format takes a new name, and this one stays for the days that have it.
"""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from ..events import Event, Posting, Recorded
from ..venue.quarantine import is_stream
from ..venue.spent import VersionSpent

FORMAT = "croupier-closing-state-v1"

#: Streams of these kinds are left out. They end at once, or each is looked up by its own name.
LOOKED_UP = frozenset(
    {"quarantine", "count", "day", "audit", "exclusion", "match", "marker", "guest"}
)
UNLISTED = LOOKED_UP | {"receipt", "access", "slip", "witness_refusal"}
#: After one of these a stream has no more events, and is left out too.
LAST_EVENTS = frozenset({"bank.closed", "dispute.decided"})

#: Of a table's events, only the latest of each of these is named.
_TABLE = frozenset({"table.coup_opened", "table.timers_set"})
#: Names the opening of a table that is still open, and tracks no bets.
TRACKS_NO_BETS = "tracks no bets"


@dataclass(slots=True)
class StreamEnd:
    """A stream's last version, and the earlier events that give its state."""

    version: int = 0
    #: When its last event happened. None if it has only quarantined rows.
    time: datetime | None = None
    #: Versions, each under the word that says why it is named.
    names: dict[str, int] = field(default_factory=dict)


@dataclass
class ClosingState:
    #: Credits less debits, by ledger account. Those at zero are left out.
    balances: dict[str, int] = field(default_factory=dict)
    streams: dict[str, StreamEnd] = field(default_factory=dict)

    def fold(self, recorded: Recorded) -> None:
        stream, event = recorded.stream, recorded.event
        if "debit" in event.__dict__ and isinstance(event, Posting):
            self._move(event.debit, -event.amount)
            self._move(event.credit, event.amount)
        kind = stream.partition(":")[0]
        is_spent = type(event) is VersionSpent
        if kind in UNLISTED or (is_spent and not (recorded.version > 0 and is_stream(stream))):
            return
        if event.topic in LAST_EVENTS:
            self.streams.pop(stream, None)
            return
        end = self.streams.get(stream) or self.streams.setdefault(stream, StreamEnd())
        end.version = max(end.version, recorded.version)
        if is_spent:
            return
        end.time = recorded.time
        if kind == "table":
            _name_in_table(end.names, event, recorded.version)
        elif kind == "account":
            _name_in_account(end.names, event, recorded.version)
        elif kind == "corrections":
            _name_in_corrections(end.names, event, recorded.version)

    def _move(self, account: str, change: int) -> None:
        if balance := self.balances.pop(account, 0) + change:
            self.balances[account] = balance

    def encode(self) -> bytes:
        """JSON with its keys in order and no spaces, so that equal states are equal bytes."""
        streams = {
            stream: {"version": end.version, "time": _text(end.time), "names": end.names}
            for stream, end in self.streams.items()
        }
        balances = {account: str(balance) for account, balance in self.balances.items()}
        state = {"format": FORMAT, "balances": balances, "streams": streams}
        return json.dumps(state, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def decode(cls, encoded: bytes) -> "ClosingState":
        state = json.loads(encoded)
        return cls(
            {account: int(balance) for account, balance in state["balances"].items()},
            {stream: _read_end(**end) for stream, end in state["streams"].items()},
        )


def _text(time: datetime | None) -> str | None:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ") if time else None


def _read_end(version: int, time: str | None, names: dict[str, int]) -> StreamEnd:
    return StreamEnd(version, datetime.fromisoformat(time) if time else None, names)


def digest_of(encoded: bytes) -> str:
    return sha256(encoded).hexdigest()


def _name_in_table(names: dict[str, int], event: Any, version: int) -> None:
    if event.topic in _TABLE:
        names[event.topic] = version
    elif event.topic == "table.opened" and not event.rules.bets_are_tracked:
        names[TRACKS_NO_BETS] = version
    elif event.topic == "table.closed":
        names.pop(TRACKS_NO_BETS, None)


def _name_in_account(names: dict[str, int], event: Any, version: int) -> None:
    """Its money is in the balances. The latest event of each other name gives its standing."""
    if event.topic == "account.table_joined":
        names[f"at {event.table}"] = version
    elif event.topic == "account.table_left":
        names.pop(f"at {event.table}", None)
    elif event.topic.startswith("account."):
        names[event.topic] = version


def _name_in_corrections(names: dict[str, int], event: Event, version: int) -> None:
    if event.topic == "corrections.requested":
        names["waiting"] = version
    elif event.topic in ("corrections.approved", "corrections.rejected"):
        names.pop("waiting", None)
