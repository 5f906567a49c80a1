"""A subcommand for each command of the application, made from its model."""

from typing import Any

import click

from ...application.commands.catalogue import COMMANDS
from ...application.commands.command import SUBJECTS, Command
from ...application.replies.cases import CorrectionPreview
from ..exports.requests import approvers_of
from . import options
from .preview_text import print_preview
from .printing import print_view, print_with_controls, say

#: By command, its argument where that may be left out or is not among the usual subjects.
_OTHER_ARGUMENTS = {
    "dispute.open": ["coup"],
    "exclusion.erase": ["entry"],
    "exclusion.keep": ["entry"],
    "exclusion.lift": ["entry"],
}


class Acting(click.Group):
    """Its own subcommands, and the commands whose names start with its name."""

    def _verbs(self) -> dict[str, type[Command]]:
        prefix = f"{self.name}."
        return {
            name.removeprefix(prefix): model
            for name, model in COMMANDS.items()
            if name.startswith(prefix) and name.removeprefix(prefix) not in self.commands
        }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *self._verbs()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        model = self._verbs().get(cmd_name)
        return _subcommand(cmd_name, model) if model else self.commands.get(cmd_name)


def _say_how_to_approve(model: type[Command], request: str) -> None:
    roles = " or ".join(sorted(approvers_of(model.name)))
    say(f"Nothing has changed yet: {request} waits for a second person with the role {roles}.")
    say(f"They read it with `croupier correction show {request}`,")
    say(f"and carry it out with `croupier correction approve {request}`.")


def _subcommand(verb: str, model: type[Command]) -> click.Command:
    fields = model.model_fields
    # The first that it needs is its argument. Its other fields are options.
    subject = [name for name in SUBJECTS if name in fields and fields[name].is_required()][:1]
    subject = subject or _OTHER_ARGUMENTS.get(model.name, [])

    @options.venue_option
    @options.token_option
    @click.option("--idempotency-key", "key", help="The same key and command act only once.")
    @options.format_option("text", "json")
    def send(key: str | None, form: str, **values: Any) -> None:
        command = model(**options.given(values))
        reply = options.sign_in(options.open_casino()).do(command, key)
        if model.reply is CorrectionPreview:
            print_preview(reply, form)
        else:
            (print_with_controls if "left_open" in reply else print_view)(reply, form)
        if reply.get("status") == "pending" and "correction" in reply:
            _say_how_to_approve(model, reply["correction"])

    params = [
        *(click.Argument([name], required=fields[name].is_required()) for name in subject),
        *options.request_options(model, subject),
    ]
    text = f"{model.__doc__}\n\nRoles: {', '.join(sorted(model.roles))}."
    return click.command(verb, params=params, help=text)(send)
