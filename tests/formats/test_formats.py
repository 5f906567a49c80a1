"""What each released format stored still opens, and what it promised still holds."""

import json
import lzma
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import psycopg
import pytest

from croupier.application import Casino
from croupier.application import commands as c
from croupier.application.auth import tokens
from croupier.domain.registry import EVENTS
from support.cli import croupier
from support.surface import breaks, reply_shapes, surface_of

FORMATS = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())

#: Kinds of alert that format 1's release did not have. Every other row is compared.
LATER_ALERTS = (
    "structuring",
    "pass_through",
    "opposed_pair",
    "one_way_losses",
    "dealer_win",
    "favouring_mispays",
)


@pytest.fixture(params=FORMATS, ids=lambda path: path.name)
def frozen(request):
    return request.param


@pytest.fixture
def casino(frozen, database_url, home):
    with psycopg.connect(database_url) as connection:
        connection.execute(lzma.decompress((frozen / "venue.sql.xz").read_bytes()))
    shutil.copytree(frozen / "throwaway-home", home)
    croupier({"CROUPIER_DATABASE_URL": database_url, "CROUPIER_HOME": str(home)}, "db", "migrate")
    with Casino.open(home=home, database_url=database_url) as casino:
        yield casino


def verified(casino, frozen):
    note, key = ((frozen / name).read_text("utf-8") for name in ("venue.note", "venue.key"))
    return casino.verify(checkpoints=[note], public_key=key)["findings"] == []


def narrowed(rows, expected):
    """Later releases may add columns."""
    return [{name: row[name] for name in old} for row, old in zip(rows, expected, strict=True)]


def test_the_dump_verifies_and_reports_the_same_before_and_after_a_rebuild(casino, frozen):
    expected = json.loads(lzma.decompress((frozen / "expected.json.xz").read_bytes()))
    assert len(expected["reports"]["ledger"]) > 1000
    assert set(expected["replies"]) <= set(reply_shapes(casino))
    for _ in range(2):
        assert verified(casino, frozen)
        assert narrowed(list(casino.coups()), expected["coups"]) == expected["coups"]
        for name, rows in expected["reports"].items():
            found = [row for row in casino.report(name) if row.get("kind") not in LATER_ALERTS]
            assert narrowed(found, rows) == rows, name
        casino.rebuild()


@pytest.mark.slow
def test_the_dumps_past_days_end_and_each_verifies_by_itself(casino, frozen):
    played = {one["day"]: one["events"] for one in casino.days() if one["events"]}
    tomorrow = datetime.fromisoformat(f"{max(played)}T12:00Z") + timedelta(days=1)
    casino.context.clock = lambda: tomorrow
    casino.end_days()

    assert len(played) > 1
    for day, events in played.items():
        result = casino.verify(day=day)
        assert (result["findings"], result["first_day"], result["events"]) == ([], day, events)
        assert casino.day(day)["status"] == "ended"
    assert verified(casino, frozen)


def test_the_dump_plays_on_from_cards_that_lay_face_down(casino, frozen, monkeypatch):
    table = casino.table("LIVE")
    # The demo's tokens last a year.
    monkeypatch.setattr(tokens, "wall_clock", lambda: datetime.fromisoformat(table["time"]))
    staff = json.loads((casino.context.folder / "demo-tokens.json").read_text())
    supervisor, guest = casino.sign_in(staff["supervisor"]), table["customers"][0]["customer"]
    bet = c.PlaceBet(coup="LIVE-1-2", customer=guest, spot="player", amount="20")

    again = supervisor.do(bet, key="before the dump")
    assert again["stack"] == "480.00"
    new = supervisor.do(c.BuyIn(table="LIVE", customer=guest, amount="1"))
    assert again.keys() <= new.keys()
    while "ended" not in supervisor.do(c.ShowCards(coup="LIVE-1-2")):
        pass
    supervisor.do(c.PlaceBet(coup="LIVE-1-3", customer=guest, spot="banker", amount="20"))
    supervisor.do(c.CloseTable(table="LIVE"))

    story = casino.replay("LIVE-1-2")
    assert (story["same_result"], story["shuffle"]) == (True, "proved")
    assert casino.checkpoint() != (frozen / "venue.note").read_text("utf-8")
    assert verified(casino, frozen)


def test_the_evidence_pack_still_verifies(frozen):
    ran = croupier({}, "evidence", "verify", frozen / "pack.zip", "--key", frozen / "venue.key")
    assert "simulation" in ran.out.lower()


def test_events_routes_views_flags_and_calls_change_only_by_addition(house, frozen):
    now = json.loads(json.dumps(surface_of(house.casino)))
    snapshots = {path.stem: json.loads(path.read_text("utf-8")) for path in frozen.glob("*.json")}
    assert {"events", "openapi", "names"} <= snapshots.keys()
    for name, then in snapshots.items():
        assert list(breaks(then, now[name], name)) == []
    # Two classes of one name are told apart by their modules, which are not to be promised.
    assert [name for name in now["openapi"]["components"]["schemas"] if "__" in name] == []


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
