"""The name under which the log knows an identity at the identity provider."""

from ...domain.framing import frame
from ..context import Context

_HASH_BYTES = 20


def identity_hash(context: Context, issuer: str, subject: str) -> str:
    """Keyed, so that a reader of the log cannot test a guess at a subject.

    It uses the first tag key, which every host has, so that rotating a key changes no hash.
    """
    message = frame(b"croupier-provider-identity-v1", issuer.encode(), subject.encode())
    return context.keys.mac("tag", 1, message)[:_HASH_BYTES].hex()
