"""What the subcommands of casework share. They need a compliance token, even to read."""

from typing import Any

import click

from ...application import BadInput
from ...application.casework.catalogue import CASEWORK_COMMANDS
from ...application.casework.command import CaseworkCommand
from ...application.casework.session import Casework
from . import options
from .printing import print_view


def open_casework() -> Casework:
    """For a subcommand that has ``venue_option`` and ``token_option``."""
    token = click.get_current_context().meta.get("token")
    if not token:
        raise BadInput("no_token", "set CROUPIER_TOKEN to the token of a compliance officer")
    return options.open_casino().casework(token)


def casework_group(name: str, help_text: str) -> click.Group:
    """A group with a subcommand for each casework command whose name starts with its own."""
    group = click.Group(name, help=help_text)
    for full_name, model in CASEWORK_COMMANDS.items():
        noun, _, verb = full_name.partition(".")
        if noun == name:
            group.add_command(_subcommand(verb, model))
    return group


def _subcommand(verb: str, model: type[CaseworkCommand]) -> click.Command:
    @options.venue_option
    @options.token_option
    @click.option("--idempotency-key", "key", help="The same key and command act only once.")
    @options.format_option("text", "json")
    def send(key: str | None, form: str, **values: Any) -> None:
        print_view(open_casework().do(model(**options.given(values)), key), form)

    arguments = [model.argument] if model.argument else []
    params = [
        *(click.Argument([name]) for name in arguments),
        *options.request_options(model, arguments),
    ]
    return click.command(verb, params=params, help=f"{model.__doc__}\n\nRoles: compliance.")(send)
