"""The API's reference, made from its OpenAPI document. It needs no sign-in, as that needs none."""

import re
from typing import Any

from fastapi import APIRouter, Request, Response
from markupsafe import Markup, escape

from .pages import render

router = APIRouter()

Schema = dict[str, Any]


def _resolved(schema: Schema, known: dict[str, Schema]) -> Schema:
    """Without its references, and without the option of null."""
    options = [one for one in schema.get("anyOf", ()) if one.get("type") != "null"]
    if len(options) == 1:
        return _resolved(options[0], known) | {k: v for k, v in schema.items() if k != "anyOf"}
    return known[schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema


def _type(schema: Schema, known: dict[str, Schema]) -> str:
    schema = _resolved(schema, known)
    if "anyOf" in schema:
        return " or ".join(_type(one, known) for one in schema["anyOf"])
    if "enum" in schema:
        return "card" if "Ah" in schema["enum"] else " | ".join(map(str, schema["enum"]))
    if schema.get("type") == "array":
        return f"list of {_type(schema.get('items', {}), known)}"
    return str(schema.get("format") or schema.get("type", "any"))


def _inputs(operation: Schema, known: dict[str, Schema]) -> list[Schema]:
    inputs = list(operation.get("parameters", ()))
    for content in operation.get("requestBody", {}).get("content", {}).values():
        body = _resolved(content["schema"], known)
        inputs += [
            {"name": name, "in": "body", "required": name in body.get("required", ()), "schema": of}
            for name, of in body.get("properties", {}).items()
        ]
    return [
        {"description": "", "default": None}
        | _resolved(one["schema"], known)
        | one
        | {"type": _type(one["schema"], known)}
        for one in inputs
    ]


def _with_code(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@router.get("/docs")
def show_reference(request: Request) -> Response:
    document = request.state.outer_app.openapi()
    known, groups, failures = document["components"]["schemas"], dict[str, list[Schema]](), {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            about = {"method": method.upper(), "path": path, "inputs": _inputs(operation, known)}
            groups.setdefault(operation["tags"][0], []).append(operation | about)
            failures = {s: r for s, r in operation["responses"].items() if not s.startswith("2")}
    page = {"info": document["info"], "groups": groups, "failures": sorted(failures.items())}
    return render(request, "reference.html", with_code=_with_code, **page)
