"""Everything that a release promises, as JSON, and the rule that it may only grow."""

import ast
import inspect
import json
import re
from importlib import import_module

import click
from pydantic import TypeAdapter

from croupier import application
from croupier.application import commands
from croupier.application.casework import readings
from croupier.application.casework.catalogue import CASEWORK_COMMANDS
from croupier.application.casework.session import Casework
from croupier.application.reports.catalogue import REPORTS
from croupier.domain.casework.registry import CASEWORK_EVENTS
from croupier.domain.registry import EVENTS
from croupier.infrastructure.eventstore.bodies import body_type
from croupier.interfaces.cli.main import croupier
from croupier.interfaces.hand_logs.profiles.profile import Profile
from croupier.interfaces.service.app import make_app
from croupier.interfaces.service.service import Options, Service
from support.outside import REPOSITORY

_WORDING = {"description", "summary", "title", "tags"}
_UPPER_LIMITS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
_LOWER_LIMITS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
_ALL_EVENTS = EVENTS | CASEWORK_EVENTS

#: The modules that word the steps on the page of a coup's pack.
_SENTENCES = (
    "application/replay/*sentences.py",
    "application/replay/scene.py",
    "application/proof/evidence/page.py",
    "domain/games/punto_banco/draws.py",
)


def surface_of(casino):
    """Each snapshot, by its file's name."""
    return {
        "events": {topic: body_type(topic).json_schema() for topic in sorted(EVENTS)},
        "openapi": make_app(Service(casino, Options())).openapi(),
        "names": {
            "views": _views(casino),
            "reports": {
                name: {
                    "columns": {column.name: column.kind for column in report.columns},
                    "filters": dict.fromkeys(report.filters, True),
                }
                for name, report in REPORTS.items()
            },
            "library": _library(),
            "commands": {name: getattr(commands, name).name for name in _command_classes()},
            "command_line": dict(_flags(croupier, "croupier")),
            "casework_commands": {one.__name__: name for name, one in CASEWORK_COMMANDS.items()},
        },
        "casework_events": {topic: _body(CASEWORK_EVENTS[topic]) for topic in CASEWORK_EVENTS},
        "profile": Profile.model_json_schema(),
        "page_wording": dict.fromkeys(sorted(_page_wording()), True),
    }


def _body(event):
    data = TypeAdapter(event).json_schema()
    return {"properties": {"schema": {"const": event.schema_version}, "data": data}}


def _page_wording():
    """The phrases that a pack's page can hold. It is checked by drawing it again, so all must stay.

    The frozen packs show only the sentences that their coups happened to need.
    """
    template = (REPOSITORY / "application/proof/evidence/page.html").read_text("utf-8")
    phrases = {line.strip() for line in template.splitlines()}
    for path in (path for pattern in _SENTENCES for path in REPOSITORY.glob(pattern)):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        constants = (one for one in nodes if isinstance(one, ast.Constant))
        phrases |= {one.value for one in constants if one not in docstrings}
    return {phrase for phrase in phrases if isinstance(phrase, str) and " " in phrase}


def reply_shapes(casino):
    """The path and type of each field that a frozen venue's replies hold."""
    replies = {
        "venue": casino.venue(),
        "staff": casino.staff(),
        "table": [casino.table("LIVE"), *(casino.table(t, version=150) for t in ("T7", "T9"))],
        "events": [casino.table_events(table) for table in casino.tables()],
        "bank": casino.bank("T7", 1),
        "account": casino.account("C1"),
        "replay": [casino.replay(f"{table}-1-1") for table in casino.tables()],
        "shoe": casino.shoe("T3-1"),
        "dispute": casino.dispute("D2"),
        "corrections": casino.corrections(),
        "verify": casino.verify(),
    }
    return sorted(set(_paths(json.loads(json.dumps(replies)), "")))


def _paths(value, path):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _paths(inner, f"{path}/{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}/*")
    elif value is not None:
        yield f"{path}: {type(value).__name__}"


def _command_classes():
    return [name for name in commands.__all__ if name != "Command"]


def _views(casino):
    page = (REPOSITORY / "docs/reference/views.md").read_text()
    documented = [re.findall(r"`(\w+)`", line) for line in page.splitlines() if line[:3] == "| `"]
    found = casino.context.database.rows(
        b"SELECT table_name, column_name, data_type FROM information_schema.columns"
        b" WHERE table_schema = current_schema()"
    )
    types = {(view, column): kind for view, column, kind in found}
    return {view: {name: types[view, name] for name in names} for view, *names in documented}


def _library():
    names = dict.fromkeys(application.__all__, True)
    for owner in (application.Casino, application.Session, readings.CashReports):
        for name, member in inspect.getmembers(owner, inspect.isroutine):
            if not name.startswith("_"):
                names[f"{owner.__name__}.{name}"] = _arguments(inspect.signature(member))
    page = (REPOSITORY / "docs/reference/library.md").read_text()
    functions = re.findall(r"(?m)^\| `(\w+)` \| `(croupier[.\w]+)` \|", page)
    functions += [(name, readings.__name__) for name in readings.__all__]
    calls = {f"{home}.{name}": getattr(import_module(home), name) for name, home in functions}
    calls |= {"Casework.do": Casework.do, "Casework.verify": Casework.verify}
    return names | {name: _arguments(inspect.signature(call)) for name, call in calls.items()}


def _arguments(signature):
    given = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
    return {
        "places": {
            one.name: "keyword" if one.kind == one.KEYWORD_ONLY else place
            for place, one in enumerate(given)
        },
        "required": [one.name for one in given if one.default is one.empty],
    }


def _flags(command, path):
    context = click.Context(command)
    flags = {
        flag: {"enum": list(getattr(param.type, "choices", ()))}
        for param in command.params
        for flag in (*param.opts, *param.secondary_opts)
    }
    yield path, {"flags": flags, "required": [p.opts[0] for p in command.params if p.required]}
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _flags(command.get_command(context, name), f"{path} {name}")


def breaks(old, new, where=""):
    """Each way in which ``new`` is more than an addition to ``old``."""
    return _Comparison(old, new).breaks(old, new, where)


class _Comparison:
    """Besides additions it accepts a typed reply, a widened input, and an upcast event."""

    def __init__(self, old, new):
        self._old, self._new = old, new
        operations = [one for path in old.get("paths", {}).values() for one in path.values()]
        self._replies = _reachable([one["responses"] for one in operations], old)

    def _is_reply(self, where):
        return "/responses/" in where or _component_at(where) in self._replies

    def _is_input(self, where):
        named = "/parameters/" in where or "/requestBody/" in where or _component_at(where)
        return named and not self._is_reply(where)

    def breaks(self, old, new, where):
        key = where.rpartition("/")[2]
        if isinstance(old, dict) and isinstance(new, dict):
            yield from self._object_breaks(old, new, where)
        elif key == "enum":
            yield from (f"{where} has lost {value}" for value in old if value not in new)
        elif key == "parameters":
            yield from self.breaks(_by_name(old), _by_name(new), f"{where}/by name")
        elif isinstance(old, list) and isinstance(new, list):
            yield from self.breaks(dict(enumerate(old)), dict(enumerate(new)), f"{where}/items")
        elif old != new:
            yield f"{where} was {old}, and is {new}"

    def _object_breaks(self, old, new, where):
        key = where.rpartition("/")[2]
        is_schema = key != "properties"
        if key in _ALL_EVENTS and _is_upcast(_ALL_EVENTS[key], old, new):
            old = _without_data(old)
        elif is_schema and self._is_reply(where):
            if _is_open_object(old) and self._is_object(new):
                return
            if "$ref" in old and "$ref" in new and old["$ref"] != new["$ref"]:
                old, new = _resolved(old, self._old), _resolved(new, self._new)
        elif is_schema and self._is_input(where):
            if "anyOf" in new and "anyOf" not in old:
                shared = {name: value for name, value in new.items() if name != "anyOf"}
                if any(not list(self.breaks(old, shared | one, where)) for one in new["anyOf"]):
                    return
            old = {name: value for name, value in old.items() if not _is_relaxed(name, value, new)}
        if isinstance(needed := new.get("required"), list):
            for name in set(needed) - set(old.get("required", ())):
                yield f"{where} now requires {name}"
        for name, value in old.items():
            if is_schema and (name in _WORDING or (name == "required" and isinstance(value, list))):
                continue
            if name in new:
                yield from self.breaks(value, new[name], f"{where}/{name}")
            else:
                yield f"{where}/{name} is gone"

    def _is_object(self, schema):
        if "anyOf" in schema:
            return all(map(self._is_object, schema["anyOf"]))
        return _resolved(schema, self._new).get("type") == "object"


def _component_at(where):
    return where.partition("/components/schemas/")[2].partition("/")[0]


def _resolved(schema, document):
    if "$ref" not in schema:
        return schema
    return document["components"]["schemas"][_component_at(schema["$ref"])]


def _reachable(start, document):
    """The names of the components that ``start`` refers to, directly or not."""
    found, waiting = set(), [start]
    while waiting:
        names = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(waiting.pop())))
        waiting += [document["components"]["schemas"][name] for name in names - found]
        found |= names
    return found


def _is_open_object(schema):
    keywords = {name: value for name, value in schema.items() if name not in _WORDING}
    return keywords == {"type": "object", "additionalProperties": True}


def _is_relaxed(keyword, value, new):
    """Whether ``new`` drops this limit on an input, or sets it further out."""
    if keyword in _UPPER_LIMITS:
        return new.get(keyword, value) >= value
    if keyword in _LOWER_LIMITS:
        return new.get(keyword, value) <= value
    return keyword in ("pattern", "enum") and keyword not in new


def _is_upcast(event, old, new):
    """Whether its schema version rose, and every version from the old one up still loads."""
    first, last = (body["properties"]["schema"]["const"] for body in (old, new))
    return first < last and set(range(first, last)) <= set(getattr(event, "upcasts", {}))


def _without_data(body):
    """The part of an event's body that a new schema version may not change."""
    schema = {
        name: value for name, value in body["properties"]["schema"].items() if name != "const"
    }
    kept = {name: value for name, value in body.items() if name != "$defs"}
    return kept | {"properties": body["properties"] | {"schema": schema, "data": {}}}


def _by_name(parameters):
    return {
        "properties": {f"{one['in']} {one['name']}": one["schema"] for one in parameters},
        "required": [one["name"] for one in parameters if one.get("required")],
    }
