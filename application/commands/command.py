"""What every command has."""

import json
from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from ...domain.refusal import BadInput, Refusal
from ..tokens import CUSTOMER, SYSTEM, Denied
from ..work import Work

#: A command's reply, as JSON would hold it.
Answer = dict[str, Any]

FLOOR = frozenset({"dealer", "supervisor"})
FLOOR_OR_SELF = FLOOR | {CUSTOMER}
SUPERVISOR = frozenset({"supervisor"})
CASHIER = frozenset({"cashier"})
COMPLIANCE = frozenset({"compliance"})
ADMINISTRATOR = frozenset({"administrator"})


class Command(BaseModel):
    """A validated request. Its fields are public; its methods belong to the command path."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    #: Its stable name, from which the command line and the HTTP route are made.
    name: ClassVar[str]
    #: Any one of these roles may send it. A customer may send it only for themselves.
    roles: ClassVar[frozenset[str]]
    #: Its decision reads stored identities or notes.
    reads_texts: ClassVar[bool] = False

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            causes = [self._explain(cause) for cause in error.errors()[:5]]
            raise BadInput("bad_request", "; ".join(causes)) from None

    @classmethod
    def _explain(cls, cause: ErrorDetails) -> str:
        """Names the field and the fault, and never quotes the value."""
        where = ".".join(str(part)[:40] for part in cause["loc"]) or "the request"
        if cause["type"] == "string_pattern_mismatch":
            return f"{where} is malformed. {cls.describe(str(cause['loc'][0]))}".rstrip(". ")
        return f"{where}: {cause['msg'].removeprefix('Value error, ')}"

    @classmethod
    def describe(cls, field: str) -> str:
        schema = cls.model_json_schema()["properties"].get(field, {})
        options = [schema, *schema.get("anyOf", ())]
        return next((str(one["description"]) for one in options if "description" in one), "")

    def canonical(self) -> bytes:
        """Leaves out defaults, so that a release which adds a field still knows an old request."""
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()

    def authorise(self, work: Work) -> None:
        actor = work.actor
        if SYSTEM in actor.roles:
            return
        if not actor.roles & self.roles:
            needed = " or ".join(sorted(self.roles))
            raise Denied("forbidden", f"{self.name} needs the role {needed}")
        if CUSTOMER in actor.roles and getattr(self, "customer", None) != actor.name:
            raise Denied("forbidden", "a customer's token acts only for that customer")

    @abstractmethod
    def decide(self, work: Work) -> Answer:
        """Record the command's events. The answer is stored, so it holds no name or secret."""

    def note_refusal(self, work: Work, refusal: Refusal) -> None:
        """Record anything that a refusal should leave in the log besides its receipt."""

    def reveal(self, answer: Answer, key: bytes, command_id: str) -> Answer:
        """Add to the stored answer what must never be stored."""
        return answer
