"""The OpenAPI document."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from .problems import MEDIA_TYPE

_SUMMARY = (
    "Run baccarat tables and the cage, and read the record. Amounts are decimal strings, times "
    "are RFC 3339, and cards are rank and suit, such as Ah. Ignore fields that you do not know."
)
_TEXT = {"type": "string"}
_PROBLEM = {
    "type": "object",
    "description": "An RFC 9457 problem. Its `code` is stable, and its `detail` is for people.",
    "properties": {
        "type": _TEXT,
        "title": _TEXT,
        "status": {"type": "integer"},
        "code": _TEXT,
        "detail": _TEXT,
    },
    "required": ["type", "title", "status", "code", "detail"],
}
_FAILURES = {
    "401": "The token is missing, unknown, expired or revoked.",
    "403": "The caller's roles do not allow this.",
    "409": "The rules refuse this.",
    "422": "The request is malformed.",
    "503": "Overloaded or unavailable. Send the same request after `Retry-After` seconds.",
    "default": "Any other problem.",
}


def describe(app: FastAPI) -> dict[str, Any]:
    if app.openapi_schema:
        return app.openapi_schema
    document = get_openapi(title="Croupier", version="1", description=_SUMMARY, routes=app.routes)
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for path in document["paths"].values():
        for operation in path.values():
            operation["responses"] |= {
                status: {"description": meaning, "content": content}
                for status, meaning in _FAILURES.items()
            }
    components = document["components"]
    del components["schemas"]["HTTPValidationError"], components["schemas"]["ValidationError"]
    components["schemas"]["Problem"] = _PROBLEM
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    app.openapi_schema = document | {"security": [{"token": []}]}
    return app.openapi_schema
