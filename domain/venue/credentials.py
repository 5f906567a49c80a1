"""The tokens of one member of staff or one customer. Only their hashes are kept."""

from dataclasses import dataclass, field
from datetime import datetime

from ..events import Aggregate, Event
from ..refusal import Refusal

MAX_LIVE_TOKENS = 100


class TokenIssued(Event):
    """A token was made. ``digest`` is its SHA-256, and ``number`` is part of it."""

    topic = "credentials.token_issued"

    number: int
    digest: str
    expires: datetime
    #: Earlier tokens that had expired by then.
    lapsed: tuple[int, ...]

    def apply(self, credentials: "Credentials") -> None:
        for number in self.lapsed:
            credentials.tokens.pop(number, None)
        credentials.tokens[self.number] = self


class TokenRevoked(Event):
    """A token stopped working before its time."""

    topic = "credentials.token_revoked"

    number: int

    def apply(self, credentials: "Credentials") -> None:
        credentials.tokens.pop(self.number, None)


@dataclass(kw_only=True)
class Credentials(Aggregate):
    """Named after the holder."""

    kind = "credentials"

    tokens: dict[int, TokenIssued] = field(default_factory=dict)

    @property
    def next_number(self) -> int:
        return self.version + 1


def issue(credentials: Credentials, digest: str, now: datetime, expires: datetime) -> TokenIssued:
    lapsed = tuple(number for number, token in credentials.tokens.items() if token.expires <= now)
    if len(credentials.tokens) - len(lapsed) >= MAX_LIVE_TOKENS:
        raise Refusal(
            "too_many_tokens", f"{credentials.name} has {MAX_LIVE_TOKENS} live tokens; revoke one"
        )
    return TokenIssued(
        number=credentials.next_number, digest=digest, expires=expires, lapsed=lapsed
    )


def revoke(credentials: Credentials, number: int | None) -> list[TokenRevoked]:
    """Revoke one token, or with no number all of them."""
    numbers = [held for held in credentials.tokens if number in (None, held)]
    if not numbers:
        raise Refusal("unknown_token", f"{credentials.name} has no such token")
    return [TokenRevoked(number=held) for held in numbers]
