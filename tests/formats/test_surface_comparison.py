"""The comparison of two releases' snapshots tells an addition from a break."""

import pytest

from croupier.domain.registry import EVENTS
from support.surface import breaks

OLD = {
    "properties": {"title": {"type": "string"}, "spot": {"enum": ["tie"], "description": "A."}},
    "required": ["spot"],
    "parameters": [{"in": "query", "name": "day", "schema": {"type": "string"}}],
}
QUERY = {"in": "query", "name": "new", "schema": {}}


@pytest.mark.parametrize(
    ("change", "allowed"),
    [
        ({"properties": OLD["properties"] | {"new": {}, "spot": {"enum": ["new", "tie"]}}}, True),
        ({"parameters": [QUERY, *OLD["parameters"]]}, True),
        ({"properties": {"spot": {"enum": ["tie"]}}}, False),
        ({"properties": OLD["properties"] | {"title": {"type": "integer"}}}, False),
        ({"properties": OLD["properties"] | {"spot": {"enum": ["new"]}}}, False),
        ({"required": ["spot", "title"]}, False),
        ({"parameters": [QUERY]}, False),
        ({"parameters": [QUERY | {"required": True}, *OLD["parameters"]]}, False),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(change, allowed):
    assert (not list(breaks(OLD, OLD | change))) == allowed


OPEN = {"type": "object", "additionalProperties": True}
TEXT = {"type": "string", "maxLength": 10, "pattern": "^a"}


def named(name):
    return {"$ref": f"#/components/schemas/{name}"}


def listing(item):
    return {"type": "object", "properties": {"items": {"type": "array", "items": item}}}


def api(reply=OPEN, field=TEXT):
    """A document with one operation, whose request has one field."""
    operation = {
        "requestBody": {"schema": named("Request")},
        "responses": {"200": {"schema": reply}},
    }
    schemas = {
        "Request": {"type": "object", "properties": {"field": field}},
        "Typed": {"type": "object", "properties": {"id": TEXT}, "required": ["id"]},
        "Text": TEXT,
        "Page": listing(OPEN),
        "TypedPage": listing(named("Typed")),
        "TextPage": listing(TEXT),
    }
    return {"paths": {"/": {"post": operation}}, "components": {"schemas": schemas}}


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        (OPEN, named("Typed"), True),
        (OPEN, {"anyOf": [named("Typed"), named("Page")]}, True),
        (named("Page"), named("TypedPage"), True),
        (OPEN, named("Text"), False),
        (OPEN, {"anyOf": [named("Typed"), {"type": "null"}]}, False),
        (named("Page"), named("TextPage"), False),
        (named("Page"), named("Typed"), False),
        (named("Typed"), OPEN, False),
        (TEXT, {"anyOf": [TEXT, {"type": "null"}]}, False),
        (TEXT, TEXT | {"maxLength": 11}, False),
    ],
)
def test_a_reply_may_gain_a_type_but_may_not_widen(old, new, allowed):
    assert (not list(breaks(api(reply=old), api(reply=new)))) == allowed


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        (TEXT, {"anyOf": [{"type": "integer"}, TEXT]}, True),
        (TEXT, TEXT | {"maxLength": 11}, True),
        (TEXT, {"type": "string"}, True),
        ({"minimum": 1}, {"minimum": 0}, True),
        ({"minimum": 1}, {"minimum": 2}, False),
        (TEXT, TEXT | {"maxLength": 9}, False),
        (TEXT, TEXT | {"pattern": "^b"}, False),
        (TEXT, {"anyOf": [{"type": "integer"}, TEXT | {"maxLength": 9}]}, False),
        (OPEN, named("Typed"), False),
    ],
)
def test_an_input_may_widen_but_may_not_narrow(old, new, allowed):
    assert (not list(breaks(api(field=old), api(field=new)))) == allowed


def event(version, field, actor="string"):
    properties = {
        "schema": {"const": version},
        "actor": {"type": actor},
        "data": {"$ref": "#/$defs/Data"},
    }
    data = {"properties": {field: {}}, "required": [field]}
    return {"table.resumed": {"$defs": {"Data": data}, "properties": properties}}


@pytest.mark.parametrize(
    ("new", "upcasts", "allowed"),
    [
        (event(2, "renamed"), [1], True),
        (event(3, "renamed"), [1, 2], True),
        (event(2, "first"), [], False),
        (event(3, "renamed"), [2], False),
        (event(3, "renamed"), [1], False),
        (event(1, "renamed"), [1], False),
        (event(2, "renamed", actor="integer"), [1], False),
    ],
)
def test_an_event_may_change_only_if_every_old_version_is_upcast(
    new, upcasts, allowed, monkeypatch
):
    steps = dict.fromkeys(upcasts, dict)
    monkeypatch.setattr(EVENTS["table.resumed"], "upcasts", steps, raising=False)
    assert (not list(breaks(event(1, "first"), new))) == allowed
