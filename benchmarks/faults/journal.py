"""The simulation's own record of what it sent and was told, and the client that keeps it."""

import random
from dataclasses import dataclass, field
from http.client import HTTPConnection
from itertools import count, cycle
from typing import Any

from croupier.application.writing.batch import command_id

from .hosts import Host, Reply, reply_of
from .waiting import Failure, until

_ACKNOWLEDGED = (200, 409)
_SENT_TWICE = 0.03


@dataclass
class Entry:
    token: str
    key: str
    name: str
    fields: dict[str, Any]
    #: Every acknowledgement: an answer, or a refusal by the rules.
    replies: list[Reply] = field(default_factory=list)
    sendings: int = 0

    @property
    def id(self) -> str:
        return command_id(self.token.partition(".")[0], self.key)

    @property
    def receipt(self) -> str:
        return f"receipt:{self.id}"

    @property
    def accepted(self) -> bool:
        return self.replies[0].status == 200

    @property
    def answer(self) -> Any:
        return self.replies[0].body

    def send(self, host: Host) -> HTTPConnection | None:
        self.sendings += 1
        return host.send(f"/v1/commands/{self.name}", self.token, self.fields, self.key)

    def hear(self, connection: HTTPConnection | None) -> Reply | None:
        reply = reply_of(connection)
        if reply and reply.status in _ACKNOWLEDGED:
            self.replies.append(reply)
        elif reply and reply.status != 503:
            raise Failure(f"{self.name} {self.fields} was answered with {reply}")
        return reply


@dataclass
class Journal:
    entries: list[Entry] = field(default_factory=list)
    #: What customers saw of their face-down cards: coup, hand and faces.
    looks: list[tuple[str, str, list[str]]] = field(default_factory=list)
    #: Acknowledged after a dump or backup that was then restored without its WAL.
    forfeited: list[Entry] = field(default_factory=list)
    #: The positions of the rows that the simulation inserted into the log by hand.
    bad_rows: list[int] = field(default_factory=list)

    def forfeit(self, entries: int, looks: int) -> None:
        """Keep only so many entries and looks: a restore has lost the later ones."""
        self.forfeited += self.entries[entries:]
        del self.entries[entries:], self.looks[looks:]


class Client:
    """Sends a request again with the same idempotency key, to either service, until answered."""

    def __init__(self, name: str, seed: int, hosts: list[Host], journal: Journal) -> None:
        self.chance = random.Random(f"{seed} {name}")
        self._hosts, self._journal = hosts, journal
        self._keys = (f"{name}-{number}" for number in count(1))

    def write(self, token: str, name: str, fields: dict[str, Any]) -> Entry:
        key = next(self._keys)
        # The controls let a slip be posted only once.
        slip = {"reference": f"SIM-{key}"} if "reference" in fields else {}
        entry = Entry(token, key, name, fields | slip)
        self._journal.entries.append(entry)
        return entry

    def deliver(self, entry: Entry) -> Entry:
        hosts = self.chance.sample(self._hosts, len(self._hosts))
        if self.chance.random() < _SENT_TWICE:
            for connection in [entry.send(host) for host in hosts]:
                entry.hear(connection)
        turns = cycle(hosts)

        def acknowledged() -> bool:
            if not entry.replies:
                entry.hear(entry.send(next(turns)))
            return bool(entry.replies)

        until(f"an answer to {entry.name}", acknowledged, 0.1)
        return entry

    def do(self, token: str, name: str, /, **fields: Any) -> Any:
        entry = self.deliver(self.write(token, name, fields))
        if not entry.accepted:
            raise Failure(f"{name} {fields} was refused: {entry.answer}")
        return entry.answer

    def get(self, token: str, path: str, host: Host | None = None) -> Any:
        turns = cycle([host] if host else self.chance.sample(self._hosts, len(self._hosts)))

        def read() -> Any:
            reply = reply_of(next(turns).send(f"/v1/{path}", token))
            if reply and reply.status not in (200, 503):
                raise Failure(f"{path} was answered with {reply}")
            return reply.body if reply and reply.status == 200 else None

        return until(f"a reading of {path}", read, 0.1)
