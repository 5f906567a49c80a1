"""Bearer tokens: ``HOLDER.NUMBER.SECRET``. Only their SHA-256 is stored."""

import hmac
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from ...domain.accounts.account import Account
from ...domain.events import Aggregate
from ...domain.framing import frame
from ...domain.refusal import CroupierError
from ...domain.venue.credentials import Credentials
from ...domain.venue.provider_links import ProviderLink
from ...domain.venue.staff import Staff
from ..context import wall_clock

Load = Callable[[type[Any], str], Any]

#: The role of everyone who holds a customer's token.
CUSTOMER = "customer"
#: The role of Croupier's own acts, such as making the first administrator.
SYSTEM = "system"

_TOKEN = re.compile(r"([SC][1-9][0-9]{0,11})\.([1-9][0-9]{0,11})\.[A-Za-z0-9_-]{43}")


class BadToken(CroupierError):
    """The token is unknown, expired or revoked. Nothing was recorded."""

    def __init__(self, code: str = "bad_token", message: str = "") -> None:
        super().__init__(code, message or "the token is unknown, expired or revoked")


class Denied(CroupierError):
    """The caller's roles do not allow this."""


@dataclass(frozen=True, slots=True)
class Claim:
    """Who the caller says they are. It is checked again with every command."""

    holder: str
    #: The token's number, or 0 with no token.
    number: int = 0
    #: The hash of the token, or of the identity at the identity provider.
    digest: str = ""
    #: After a sign-in at the identity provider, the number of the holder's link to it.
    link: int = 0


THE_SYSTEM = Claim(SYSTEM)
#: Whoever reads with no token, by their access to the database. They have no role.
THE_DATABASE = Claim("database")


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    roles: frozenset[str]
    #: They signed in at the identity provider, and not with a token.
    via_provider: bool = False


def digest_of(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def claim_of(token: str) -> Claim:
    match = _TOKEN.fullmatch(token.strip())
    if not match:
        raise BadToken
    return Claim(match[1], int(match[2]), digest_of(match[0]))


def derive(key: bytes, idempotency_key: str, holder: str, number: int) -> str:
    """Derived and not drawn, so that a command sent again can give the same token unstored.

    The idempotency key is not in the log, so the log and the venue's keys do not give the token.
    """
    fields = frame(b"croupier-token-v1", idempotency_key.encode(), holder.encode(), b"%d" % number)
    secret = urlsafe_b64encode(hmac.digest(key, fields, "sha256")).decode().rstrip("=")
    return f"{holder}.{number}.{secret}"


def authenticate(claim: Claim, load: Load) -> Actor:
    if claim is THE_SYSTEM:
        return Actor(SYSTEM, frozenset({SYSTEM}))
    if claim is THE_DATABASE:
        return Actor(claim.holder, frozenset())
    if not (_is_linked if claim.link else _has_token)(claim, load):
        raise BadToken
    holder = load(holder_kind(claim.holder), claim.holder)
    if holder.removed if isinstance(holder, Staff) else holder.standing == "closed":
        raise BadToken
    return actor_of(holder, via_provider=bool(claim.link))


def _has_token(claim: Claim, load: Load) -> bool:
    token = load(Credentials, claim.holder).tokens.get(claim.number)
    return bool(
        token and hmac.compare_digest(token.digest, claim.digest) and token.expires > wall_clock()
    )


def _is_linked(claim: Claim, load: Load) -> bool:
    link: ProviderLink = load(ProviderLink, claim.holder)
    return (link.identity_hash, link.number) == (claim.digest, claim.link)


def actor_of(holder: Aggregate, *, via_provider: bool = False) -> Actor:
    roles = frozenset(holder.roles if isinstance(holder, Staff) else [CUSTOMER])
    return Actor(holder.name, roles, via_provider)


def holder_kind(holder: str) -> type[Aggregate]:
    return Staff if holder.startswith("S") else Account
