"""The OpenID Connect provider at which staff sign in: the code flow with PKCE, through Authlib."""

import hmac
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.requests_client import OAuth2Session
from requests import RequestException

from ..domain.refusal import BadInput, CroupierError
from .errors import Unavailable
from .settings import Settings

_TIMEOUT_SECONDS = 10
#: How far the provider's clock may be from ours.
_LEEWAY_SECONDS = 60
_SAFE_URL = re.compile(
    r"(https://[^/?#@\s]+|http://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?)(/[^?#\s]*)?"
)
_log = logging.getLogger("croupier.sign_in")


class SignInFailed(CroupierError):
    """The provider's answer does not prove who somebody is."""


class Attempt(NamedTuple):
    """What the browser must keep, secretly, while it is away at the provider."""

    state: str
    nonce: str
    code_verifier: str
    redirect_uri: str


class _Client(OAuth2Mixin[Any], OpenIDMixin, BaseApp[Any]):
    client_cls = OAuth2Session


class IdentityProvider:
    """It is first contacted when somebody signs in, so the service starts while it is down."""

    def __init__(self, settings: Settings) -> None:
        issuer, secret = settings.oidc_issuer, settings.oidc_client_secret
        if not (issuer and settings.oidc_client_id and secret):
            raise BadInput(
                "bad_provider_settings",
                "set all of CROUPIER_OIDC_ISSUER, CROUPIER_OIDC_CLIENT_ID and "
                "CROUPIER_OIDC_CLIENT_SECRET, or none",
            )
        for name, url in {"ISSUER": issuer, "CONSOLE_URL": settings.oidc_console_url}.items():
            if url and not _SAFE_URL.fullmatch(url):
                raise BadInput(
                    "bad_provider_settings",
                    f"CROUPIER_OIDC_{name} must start with https://, unless it is on loopback",
                )
        self.issuer, self._client_id = issuer, settings.oidc_client_id
        self._client = _Client(
            FrameworkIntegration("croupier"),
            client_id=self._client_id,
            client_secret=secret.get_secret_value(),
            server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid",
                "code_challenge_method": "S256",
                "default_timeout": _TIMEOUT_SECONDS,
            },
        )

    def begin(self, redirect_uri: str) -> tuple[str, Attempt]:
        """Where to send the browser. The provider is told to ask again who is at the keyboard."""
        with _translated():
            begun = self._client.create_authorization_url(redirect_uri, prompt="login")
        return begun["url"], Attempt(
            begun["state"], begun["nonce"], begun["code_verifier"], redirect_uri
        )

    def finish(self, attempt: Attempt, answer: Mapping[str, str]) -> str:
        """The subject who signed in. ``answer`` is the query with which the browser came back."""
        if not hmac.compare_digest(answer.get("state", "").encode(), attempt.state.encode()):
            raise SignInFailed("wrong_state", "this browser did not begin that sign-in; try again")
        if "code" not in answer:
            cause = _code(answer.get("error"))
            raise SignInFailed("provider_refused", f"the provider did not sign you in ({cause})")
        with _translated():
            token = self._client.fetch_access_token(
                attempt.redirect_uri, code=answer["code"], code_verifier=attempt.code_verifier
            )
            claims = self._client.parse_id_token(
                token,
                attempt.nonce,
                {
                    "iss": {"essential": True, "values": [self.issuer]},
                    "aud": {"essential": True, "values": [self._client_id]},
                    "sub": {"essential": True},
                },
                leeway=_LEEWAY_SECONDS,
            )
        if not claims:
            raise SignInFailed("provider_answer_refused", "the provider sent no ID token")
        return str(claims["sub"])


def provider_of(settings: Settings) -> IdentityProvider | None:
    given = settings.oidc_issuer or settings.oidc_client_id or settings.oidc_client_secret
    return IdentityProvider(settings) if given else None


def _code(error: object) -> str:
    """An error's code alone. Its description is another party's text, and could quote a secret."""
    return str(error) if re.fullmatch("[a-z_]{1,40}", str(error)) else "no reason given"


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except AuthlibBaseError as error:
        claim = getattr(error.__cause__, "claim", None)
        cause = _code(error.error) + (f": {_code(claim)}" if claim else "")
        _log.warning("a sign-in at the identity provider failed (%s)", cause)
        raise SignInFailed(
            "provider_answer_refused", f"the provider's answer was not accepted ({cause})"
        ) from None
    except (RequestException, RuntimeError, ValueError) as error:
        _log.warning("the identity provider cannot be used (%s)", type(error).__name__)
        raise Unavailable(
            "provider_unavailable", "the identity provider is not answering as it should"
        ) from None
