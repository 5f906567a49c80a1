"""The limit on the size of a request's body, for the API and for the console's forms."""

from http import HTTPStatus

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class BodyTooLarge(Exception):
    """Nothing has been sent yet, so whoever catches this answers the request."""


def with_body_limit(app: ASGIApp, most_bytes: int) -> ASGIApp:
    """Starlette's own refusal is fixed plain text with no error code, so this raises instead."""
    limited = RequestBodyLimitMiddleware(app, most_bytes)

    async def run(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unless_refused(message: Message) -> None:
            if message.get("status") == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                raise BodyTooLarge
            await send(message)

        await limited(scope, receive, send_unless_refused)

    return run
