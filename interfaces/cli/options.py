"""Options that subcommands share, and options made from the fields of a request."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from ...application import BadInput, BadToken, Casino, CroupierError, Session
from ...application.proof import sealing
from ...application.request import Request
from ...infrastructure.crypto.keys import MissingKey
from ...infrastructure.crypto.policy import policy_text
from ...infrastructure.settings import Settings

#: How long a command that has written something waits for witnesses before it ends.
_WITNESS_SECONDS = 1

F = TypeVar("F", bound=Callable[..., Any])

#: Fields whose option has a more usual name.
_SPELLINGS = {
    "controls": "control",
    "full_name": "name",
    "rules": "rule",
    "grant": "role",
    "next_cards": "next-card",
    "alerts": "alert",
    "people": "person",
    "coups": "coup",
    "transfers": "transfer",
}
_ALIASES = {"since": ["--from"], "until": ["--to"]}


def _remember(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.meta[str(option.name)] = value


venue_option = click.option(
    "--venue", expose_value=False, callback=_remember, help="Where the database holds several."
)
token_option = click.option(
    "--token",
    envvar="CROUPIER_TOKEN",
    expose_value=False,
    callback=_remember,
    help="Who is acting. Prefer CROUPIER_TOKEN, which other users cannot see.",
)


def format_option(*formats: str) -> Callable[[F], F]:
    choice = click.Choice(formats)
    return click.option("--format", "form", type=choice, default=formats[0], show_default=True)


def settings() -> Settings:
    venue = click.get_current_context().meta.get("venue")
    return Settings(venue=venue) if venue else Settings()


def open_casino(*, keyless: bool = False, keys_optional: bool = False) -> Casino:
    """Open the venue. When the subcommand ends, seal what it wrote and close the venue.

    With ``keys_optional``, any login on a host without the keys reads as an outsider does.
    """
    ctx = click.get_current_context()
    try:
        casino = Casino.open(settings().venue, keyless=keyless)
    except MissingKey as error:
        if error.code == "key_wrong":
            raise
        # An auditor's database role reads without keys. For others, missing keys are an error.
        casino = Casino.open(settings().venue, keyless=True)
        if casino.context.may_write() and not (keys_optional and error.code == "key_missing"):
            casino.close()
            raise
    ctx.with_resource(casino)
    ctx.call_on_close(lambda: _seal(casino))
    if token := ctx.meta.get("token") or os.environ.get("CROUPIER_TOKEN"):
        with suppress(BadToken):
            casino.guard.read_as(token)
    return casino


def _policy_text(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> str | None:
    return policy_text(path) if path else None


policy_option = click.option(
    "--policy",
    type=click.Path(path_type=Path, dir_okay=False),
    callback=_policy_text,
    help="A policy file. Exit 1 unless its quorum of witnesses has cosigned.",
)


def _seal(casino: Casino) -> None:
    undone = "sealed"
    try:
        if casino.writer.has_written:
            note = sealing.seal(casino.context)
            undone = "cosigned"
            casino.context.cosigned(note, _WITNESS_SECONDS)
    except CroupierError as error:
        click.echo(f"croupier: this is stored, but not yet {undone}: {error}", err=True)


def sign_in(casino: Casino) -> Session:
    token = click.get_current_context().meta.get("token")
    if not token:
        raise BadInput("no_token", "set CROUPIER_TOKEN to the token of whoever is acting")
    return casino.sign_in(token)


def request_options(model: type[Request], skip: Iterable[str] = ()) -> list[click.Parameter]:
    schema = model.model_json_schema()
    return [
        _option(model, name, described, name in schema.get("required", ()))
        for name, described in schema["properties"].items()
        if name not in skip
    ]


def _option(model: type[Request], name: str, schema: dict[str, Any], needed: bool) -> click.Option:
    flag = "--" + _SPELLINGS.get(name, name).replace("_", "-")
    shape = schema.get("anyOf", [schema])[0]
    details: dict[str, Any] = {"help": model.describe(name), "required": needed}
    if shape.get("type") == "boolean":
        flags = f"{flag}/--no-{flag[2:]}" if needed or schema.get("default") else flag
        return click.Option([flags, name], is_flag=True, default=None, **details)
    if shape.get("type") == "object":
        details |= {"multiple": True, "metavar": "NAME=VALUE", "callback": pairs}
    elif shape.get("type") == "array":
        details["multiple"], shape = True, shape["items"]
    if "enum" in shape:
        details["type"] = click.Choice(shape["enum"])
    elif shape.get("type") == "integer":
        details["type"] = int
    if schema.get("default"):
        details["help"] += f" [default: {schema['default']}]"
    return click.Option([flag, *_ALIASES.get(name, ()), name], **details)


def pairs(ctx: click.Context, option: click.Parameter, given: Iterable[str]) -> dict[str, Any]:
    """``NAME=VALUE`` options. A value is text unless it is JSON, whose numbers stay exact."""
    values: dict[str, Any] = {}
    for pair in given:
        name, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {pair!r} as NAME=VALUE")
        try:
            values[name.replace("-", "_")] = json.loads(text, parse_float=str, parse_constant=str)
        except ValueError:
            values[name.replace("-", "_")] = text
    return values


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Only the options that the user gave."""
    return {name: value for name, value in values.items() if value not in (None, (), {})}
