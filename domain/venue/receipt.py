"""Receipts, which make a command safe to send again."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from ..events import Aggregate, Event

# These names are part of the stored format. An answer that has others is stored as it is.
_AT = ("table", "version", "coup", "commitment", "turn")
_TURN = ("action", "customer", "hand")
_CARD = ("position", "hand", "card")
_MAC_BYTES = 18


def request_hash(key_id: int, mac: bytes) -> str:
    """What a receipt keeps of a request's keyed hash."""
    return f"{key_id}:{urlsafe_b64encode(mac[:_MAC_BYTES]).decode()}"


def _from_schema_1(data: dict[str, Any]) -> dict[str, Any]:
    """It had the whole hash in hexadecimal, and the whole answer by name."""
    key_id, _, mac = str(data["request"]).partition(":")
    answer = data.pop("answer")
    request = request_hash(int(key_id), bytes.fromhex(mac))
    return data | {"request": request, "at": None, "rest": answer}


class CommandAnswered(Event):
    """The only event of its stream, whose name derives from the actor and their key."""

    topic = "receipt.command_answered"
    schema_version = 2
    upcasts: ClassVar = {1: _from_schema_1}

    name: str
    #: The number of the actor's token that sent it. Null for Croupier's own commands, and after a
    #: sign-in at the identity provider.
    token: int | None
    #: The first 144 bits of a keyed hash of the request, in base64url, after the id of its key.
    request: str
    #: The refusal's code, or null if the command was carried out.
    refused: str | None
    #: What every answer at a table starts with, without the names: its table, version, coup and
    #: commitment, and its turn's action, customer and hand.
    at: list[Any] | None
    #: The rest of the answer. After ``at``, an ended coup's cards are without their names too.
    rest: dict[str, Any]

    @classmethod
    def of(
        cls, name: str, token: int | None, request: str, refused: str | None, answer: dict[str, Any]
    ) -> Self:
        at, rest = None, answer
        if _is_at_table(answer):
            rest = dict(answer)
            at = list(map(rest.pop, _AT))
            at += at.pop().values()
            if ended := rest.get("ended"):
                rest["ended"] = ended | {"cards": [[*card.values()] for card in ended["cards"]]}
        return cls(name=name, token=token, request=request, refused=refused, at=at, rest=rest)

    @property
    def answer(self) -> dict[str, Any]:
        """The answer as it was first given."""
        if self.at is None:
            return self.rest
        table, version, coup, commitment, action, customer, hand = self.at
        answer = {
            "table": table,
            "version": version,
            "coup": coup,
            "commitment": commitment,
            "turn": {"action": action, "customer": customer, "hand": hand},
            **self.rest,
        }
        if ended := answer.get("ended"):
            cards = [dict(zip(_CARD, card, strict=True)) for card in ended["cards"]]
            answer["ended"] = ended | {"cards": cards}
        return answer


def _is_at_table(answer: dict[str, Any]) -> bool:
    """Whether it has exactly the names that ``at`` leaves out, in their order."""
    if tuple(answer)[: len(_AT)] != _AT or tuple(answer["turn"]) != _TURN:
        return False
    ended = answer.get("ended")
    return not ended or all(tuple(card) == _CARD for card in ended["cards"])


@dataclass(kw_only=True)
class Receipt(Aggregate):
    kind = "receipt"
