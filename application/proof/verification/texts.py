"""Identities, names, reasons and notes against the hashes that stand for them in events."""

from typing import Any

from psycopg import sql

from ....domain.accounts.account import AccountOpened, IdentityAmended
from ....domain.accounts.exclusion import IdentityKept
from ....domain.accounts.imports import THE_IMPORTS, ImportErased
from ....domain.accounts.safeguards import IdentityErased
from ....domain.events import Event, Recorded
from ....domain.exclusion.entries import EntryAdded, EntryErased, EntryRestated
from ....domain.guests.guest import DescriptionErased, GuestArrived
from ....domain.registry import EVENTS
from ....infrastructure.eventstore.rows import name_event
from ....infrastructure.postgres.sql import statements
from ....infrastructure.postgres.texts import Text
from .findings import MOST_LISTED, Report
from .snapshot import Snapshot
from .stretch import Stretch

_SQL = statements(__file__)
#: The query ``unnamed`` knows the same names. Only the first holds what is personal.
_FIELDS = ("identity", "reason", "note", "details")
_ERASURES: tuple[type[Event], ...] = (IdentityErased, EntryErased, ImportErased, DescriptionErased)
#: Screening finds these details by their kind and subject.
_KIND_OF: dict[type, str] = {
    GuestArrived: "identity_guest",
    IdentityKept: "identity_kept",
    EntryAdded: "identity_listed",
    EntryRestated: "identity_listed",
}
#: Texts of these streams are never about one customer alone.
_NEVER_ERASED = ("table:", "staff:")


class TextChecks:
    def __init__(
        self, snapshot: Snapshot, stretch: Stretch, report: Report, *, sees_identities: bool
    ) -> None:
        self._snapshot, self._stretch = snapshot, stretch
        self._connection, self._findings = snapshot.connection, report.findings
        #: The fields that hold a text's hash, for each event of the games registered by now.
        self._fields_of = {
            event: fields
            for event in EVENTS.values()
            if (fields := [name for name in _FIELDS if name in event.model_fields])
        }
        #: The names of the events that these checks read.
        self.topics = frozenset(event.topic for event in (*self._fields_of, *_ERASURES))
        self._sees_identities = sees_identities
        self._source = "texts" if self._sees_identities else "notes"
        #: Hashes with no row, until an erasure accounts for them: the event that names each.
        self._absent: dict[str, tuple[int, str, int, str]] = {}
        #: The id of each customer's latest identity.
        self._current: dict[str, int] = {}

    def check(self, events: list[Recorded]) -> None:
        named: list[tuple[Recorded, str]] = []
        for recorded in events:
            event: Any = recorded.event
            for field in self._fields_of.get(type(event), ()):
                if (hashed := getattr(event, field)) is not None:
                    named.append((recorded, hashed))
            if type(event) in _ERASURES:
                named += [(recorded, hashed) for hashed in event.texts]
        if not named:
            return
        hashes = [hashed for _, hashed in named if hashed.isalnum()]
        found = self._connection.execute(_SQL[f"from_{self._source}"], (hashes,))
        rows = {hashed: (number, Text(hashed, *rest)) for number, hashed, *rest in found}
        for recorded, hashed in named:
            if type(recorded.event) in _ERASURES:
                self._erased(recorded, hashed, kept=hashed in rows)
            else:
                self._named(recorded, hashed, rows.get(hashed))

    def _named(self, recorded: Recorded, hashed: str, row: tuple[int, Text] | None) -> None:
        is_identity, fields = isinstance(recorded.event, AccountOpened), vars(recorded.event)
        if row is None:
            if self._sees_identities or fields.get("identity") != hashed:
                place = recorded.position, recorded.stream, recorded.version, recorded.event.topic
                self._absent.setdefault(hashed, place)
            return
        number, text = row
        if not text.is_intact:
            field = next(name for name in _FIELDS if fields.get(name) == hashed)
            wrong = f"its {field} was edited: it does not match its hash"
            self._findings.at(recorded, "text_altered", wrong)
        elif fields.get("identity") == hashed and (kind := _KIND_OF.get(type(recorded.event))):
            if (text.kind, text.subject) != (kind, recorded.stream.partition(":")[2]):
                self._findings.at(recorded, "text_altered", "its details are not this person's")
        elif is_identity:
            if (text.kind, text.subject) != ("identity", recorded.stream.partition(":")[2]):
                self._findings.at(recorded, "text_altered", "its identity is not this customer's")
            elif number <= self._number_before(recorded, text.subject, number - 1):
                wrong = "an earlier identity has been made to look more recent than this one"
                self._findings.at(recorded, "text_altered", wrong)
            self._current[text.subject] = number

    def _number_before(self, recorded: Recorded, customer: str, otherwise: int) -> int:
        """The id of the customer's identity before this event, which may precede the stretch."""
        if customer not in self._current and self._stretch.start and recorded.version > 1:
            topics = (AccountOpened.topic, IdentityAmended.topic)
            for earlier in self._snapshot.checked(recorded.stream, 1, recorded.version - 1, topics):
                given = ([vars(earlier.event).get("identity")],)
                for number, *_ in self._connection.execute(_SQL["from_texts"], given):
                    self._current[customer] = number
        return self._current.get(customer, otherwise)

    def _erased(self, recorded: Recorded, hashed: str, *, kept: bool) -> None:
        if kept:
            self._findings.at(recorded, "text_not_erased", "a text that it erased is still stored")
        elif place := self._absent.get(hashed):
            stream = place[1]
            # An entry or guest erases only its own texts, and an account never another account's.
            own_only = type(recorded.event) in (EntryErased, DescriptionErased)
            others = (own_only or stream.startswith("account:")) and stream != recorded.stream
            if type(recorded.event) is ImportErased:
                others = stream != f"corrections:{THE_IMPORTS}"
            if not others and not stream.startswith(_NEVER_ERASED):
                del self._absent[hashed]

    def finish(self) -> None:
        if self._absent and self._stretch.last is not None:
            for later in (found for e in _ERASURES for found in self._snapshot.named(e.topic, "")):
                if later.position > self._stretch.last:
                    for hashed in self._absent.keys() & set(vars(later.event)["texts"]):
                        self._erased(later, hashed, kept=False)
        for place in self._absent.values():
            wrong = "the text that it names is gone, and no erasure accounts for that"
            self._findings.add(place[0], "text_missing", f"{name_event(*place)}: {wrong}")

    def find_unnamed(self) -> None:
        """Only the whole log can show that no event names a text."""
        query = sql.SQL(_SQL["unnamed"].decode()).format(source=sql.Identifier(self._source))
        topics = [event.topic for event in self._fields_of]
        for kind, subject in self._connection.execute(query, (topics, MOST_LISTED)):
            wrong = f"no event names a stored {kind[:40]} of {subject[:40]}"
            self._findings.add(None, "text_unnamed", wrong)
