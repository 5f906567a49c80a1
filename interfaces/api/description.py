"""The OpenAPI document."""

import re
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from ...application.casework.catalogue import CASEWORK_COMMANDS
from ...application.commands.catalogue import COMMANDS
from . import (
    casework,
    customer_file,
    days,
    disputes,
    exclusions,
    guests,
    markers,
    record,
    reports,
    tables,
)
from .commands import operation_id
from .paging import Page
from .problems import MEDIA_TYPE
from .report_rows import any_row, row_schemas
from .routing import reply_type

_READERS = (tables, record, customer_file, guests, markers, disputes, days, exclusions, reports)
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


class _ReplySchemas(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def normalize_name(self, name: str) -> str:
        """``Page[CoupRecord]`` becomes ``CoupRecordPage``."""
        return super().normalize_name(re.sub(r"^Page\[(\w+)\]$", r"\1Page", name))


def _reply_types() -> dict[str, Any]:
    """By operation id."""
    readers = (
        route
        for module in (*_READERS, *casework.READERS)
        for route in module.router.routes
        if isinstance(route, APIRoute)
    )
    return {route.name: reply for route in readers if (reply := reply_type(route.endpoint))} | {
        operation_id(name): command.reply
        for name, command in (COMMANDS | CASEWORK_COMMANDS).items()
    }


def _add_replies(document: dict[str, Any]) -> None:
    by_operation = _reply_types()
    references, definitions = TypeAdapter.json_schemas(
        [(reply, "serialization", TypeAdapter(reply)) for reply in {*by_operation.values()}],
        ref_template="#/components/schemas/{model}",
        schema_generator=_ReplySchemas,
    )
    for path in document["paths"].values():
        for operation in path.values():
            if reply := by_operation.get(operation["operationId"]):
                schema = references[reply, "serialization"]
                operation["responses"]["200"]["content"] = {"application/json": {"schema": schema}}
    # No route answers a bare Page, but clients made from the first document know that name.
    replies = (
        definitions["$defs"]
        | row_schemas()
        | {"Page": TypeAdapter(Page[dict[str, Any]]).json_schema()}
    )
    replies["ReportPage"]["properties"]["items"]["items"] = any_row()
    schemas = document["components"]["schemas"]
    if shared := replies.keys() & schemas.keys():
        raise TypeError(f"a reply type and a request have the same name: {sorted(shared)}")
    schemas |= {name: schema | {"title": name} for name, schema in sorted(replies.items())}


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
    _add_replies(document)
    components = document["components"]
    del components["schemas"]["HTTPValidationError"], components["schemas"]["ValidationError"]
    components["schemas"]["Problem"] = _PROBLEM
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    app.openapi_schema = document | {"security": [{"token": []}]}
    return app.openapi_schema
