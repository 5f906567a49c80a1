"""Signing in through the identity provider."""

from fastapi import APIRouter, Request, Response

from ...application import CroupierError, NotFound
from ...application.auth.encryption import Cipher
from ...infrastructure.identity_provider import Attempt, IdentityProvider, SignInFailed
from ..service.secrecy import hide_request, is_casework
from .addresses import own_address
from .pages import go_to, service_of, set_cookie
from .sign_in import FORM_COOKIE, SignInForm, enter, full_name_of, sign_in_page
from .wording import sentence

router = APIRouter()

_ATTEMPT_COOKIE = "croupier_attempt"
_ATTEMPT_SECONDS = 10 * 60
_TOO_LATE = "this sign-in took too long, or began in another browser; try again"


def _provider(request: Request) -> IdentityProvider:
    if provider := service_of(request).provider:
        return provider
    raise NotFound("no_provider", "this console has no identity provider")


def _cipher(request: Request, purpose: str) -> Cipher:
    return Cipher(service_of(request).context, purpose)


def _refused(request: Request, after: str, error: CroupierError) -> Response:
    status = 503 if error.code == "provider_unavailable" else 403
    problem = {"code": error.code, "message": sentence(error.message)}
    return sign_in_page(request, after, status, problem=problem)


@router.get("/sign-in/provider")
def go_to_provider(request: Request) -> Response:
    """A link and not a form, since the content security policy lets no form lead off the site."""
    provider, after = _provider(request), own_address(request.query_params.get("next", "/"))
    console = service_of(request).context.settings.oidc_console_url or str(request.base_url)
    try:
        url, attempt = provider.begin(f"{console.rstrip('/')}/sign-in/callback")
    except CroupierError as error:
        return _refused(request, after, error)
    kept = _cipher(request, "attempt").encrypt({"attempt": attempt, "after": after})
    return set_cookie(request, go_to(url), _ATTEMPT_COOKIE, kept)


@router.get("/sign-in/callback")
def come_back(request: Request) -> Response:
    provider, cookie = _provider(request), request.cookies.get(_ATTEMPT_COOKIE, "")
    kept = _cipher(request, "attempt").decrypt(cookie, _ATTEMPT_SECONDS)
    if not kept:
        return _refused(request, "/", SignInFailed("no_attempt", _TOO_LATE))
    if is_casework(kept["after"]):
        hide_request()
    try:
        subject = provider.finish(Attempt(*kept["attempt"]), request.query_params)
        response = _welcome(request, subject, kept["after"])
    except CroupierError as error:
        response = _refused(request, kept["after"], error)
    return set_cookie(request, response, _ATTEMPT_COOKIE, "")


def _enter(request: Request, subject: str, after: str) -> Response:
    casino, issuer = service_of(request).casino, _provider(request).issuer
    if casework := is_casework(after):
        hide_request()
    return enter(request, casino.sign_in_from_provider(issuer, subject, casework=casework), after)


def _welcome(request: Request, subject: str, after: str) -> Response:
    casino, issuer = service_of(request).casino, _provider(request).issuer
    link = casino.link_of(issuer, subject)
    if link is None:
        return sign_in_page(request, after, 403, unlinked=subject)
    if link["link"] == "confirmed":
        return _enter(request, subject, after)
    # The first sign-in makes the link permanent, so a mistake must be caught before it.
    proof = {"subject": subject, "staff": link["staff"]}
    return sign_in_page(
        request,
        after,
        template="confirm_identity.html",
        staff=link["staff"],
        full_name=full_name_of(request, link["staff"]),
        proof_for=lambda csrf: _cipher(request, f"confirm {csrf}").encrypt(proof),
    )


@router.post("/sign-in/confirm")
def confirm(request: Request, form: SignInForm) -> Response:
    casino, issuer = service_of(request).casino, _provider(request).issuer
    cipher = _cipher(request, f"confirm {request.cookies[FORM_COOKIE]}")
    proof, after = cipher.decrypt(form.get("proof", ""), _ATTEMPT_SECONDS), form.get("next", "/")
    try:
        # The proof is good only for a first sign-in, so going back to this form does nothing.
        waiting = proof and {"staff": proof["staff"], "link": "unconfirmed"}
        if not proof or casino.link_of(issuer, proof["subject"]) != waiting:
            raise SignInFailed("no_attempt", _TOO_LATE)
        return _enter(request, proof["subject"], after)
    except CroupierError as error:
        return _refused(request, after, error)
