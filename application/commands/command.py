"""What every command has."""

import json
from abc import abstractmethod
from typing import Any, ClassVar

from ...domain.refusal import Refusal
from ..auth.tokens import CUSTOMER, SYSTEM, Denied
from ..request import Request
from ..writing.unit_of_work import UnitOfWork

#: A command's reply, as JSON would hold it.
Answer = dict[str, Any]

FLOOR = frozenset({"dealer", "supervisor"})
FLOOR_OR_SELF = FLOOR | {CUSTOMER}
SUPERVISOR = frozenset({"supervisor"})
CASHIER = frozenset({"cashier"})
COMPLIANCE = frozenset({"compliance"})
ADMINISTRATOR = frozenset({"administrator"})

#: The fields that say what a command is about, the most particular first.
SUBJECTS = (
    "correction",
    "dispute",
    "coup",
    "shoe",
    "transfer",
    "table",
    "guest",
    "customer",
    "staff",
)
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


class Command(Request):
    """A validated request. Its fields are public; only the writer calls its methods."""

    #: Its stable name, from which the command line and the HTTP route are made.
    name: ClassVar[str]
    #: Any one of these roles may send it. A customer may send it only for themselves.
    roles: ClassVar[frozenset[str]]
    #: The TypedDict of its reply, from application/replies. The OpenAPI document shows it.
    reply: ClassVar[type]
    #: Its decision reads stored texts or past coups.
    reads_store: ClassVar[bool] = False
    leaves_receipt: ClassVar[bool] = True
    #: The field that names a person whom it erases. Casework's texts about them are deleted next.
    erases: ClassVar[str | None] = None

    def canonical(self) -> bytes:
        """Leaves out defaults, so that a release which adds a field still recognises a repeat."""
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return _CANONICAL.encode(fields).encode()

    def subjects(self) -> list[str]:
        """The ids that it names."""
        return [named for field in SUBJECTS if (named := getattr(self, field, None))]

    def authorise(self, work: UnitOfWork) -> None:
        actor = work.actor
        if SYSTEM in actor.roles:
            return
        if not actor.roles & self.roles:
            needed = " or ".join(sorted(self.roles))
            raise Denied("forbidden", f"{self.name} needs the role {needed}")
        if CUSTOMER in actor.roles and getattr(self, "customer", None) != actor.name:
            raise Denied("forbidden", "a customer's token acts only for that customer")

    @abstractmethod
    def decide(self, work: UnitOfWork) -> Answer | Any:
        """Record the command's events, and return its ``reply``.

        The reply is stored in the receipt, so it must hold no name or secret. The ``Any`` lets a
        command annotate this with its own TypedDict, which mypy does not count as a ``dict``.
        """

    def note_refusal(self, work: UnitOfWork, refusal: Refusal) -> None:
        """Record anything that a refusal should leave in the log besides its receipt."""

    def reveal(self, answer: Answer, key: bytes, idempotency_key: str) -> Answer:
        """Add to the stored answer what must never be stored."""
        return answer
