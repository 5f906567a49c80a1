"""Checkpoints, and the keys that sign them."""

from base64 import b64encode
from typing import TextIO

import click

from ...application.proof import sealing
from ...infrastructure.crypto.checkpoints import MAX_LENGTH
from ...infrastructure.crypto.keys import PURPOSES, Purpose
from .options import open_casino, venue_option
from .printing import say

keys = click.Group("keys", help="Print the public key; rotate keys.")


def _print_exactly(text: str) -> None:
    """Print a signed note as UTF-8. Another encoding would corrupt its signature line."""
    click.echo(text.encode(), nl=False)


@click.command()
@click.option(
    "--since",
    type=click.File(encoding="utf-8", errors="replace"),
    metavar="FILE",
    help="An earlier checkpoint. Its size and the consistency proof come before the new one.",
)
@venue_option
def checkpoint(since: TextIO | None) -> None:
    """Seal the log, and print the signed checkpoint. Give it to someone outside the venue."""
    context = open_casino().context
    if since is None:
        _print_exactly(context.cosigned(sealing.seal(context)))
        return
    earlier, proof, note = sealing.seal_since(context, since.read(MAX_LENGTH + 1))
    steps = "".join(f"{b64encode(step).decode()}\n" for step in proof)
    _print_exactly(f"old {earlier.size}\n{steps}\n{note}")


@keys.command()
@click.option(
    "--origin",
    is_flag=True,
    help="Name each key as this epoch's origin, as a witness or a policy's `log` line needs it.",
)
@venue_option
def public(origin: bool) -> None:
    """Print the key that verifies checkpoints. After a rotation there are several, one a line."""
    context = open_casino(keys_optional=True).context
    _print_exactly(sealing.origin_keys(context) if origin else sealing.public_keys(context))
    if context.keyless:
        say("This is the database's copy of the key: confirm it with the venue.")


@keys.command()
@click.argument("purpose", type=click.Choice(PURPOSES))
@click.option(
    "--lost",
    type=click.IntRange(min=1),
    metavar="ID",
    help="A shoe key that no host or backup has. Its live shoes can then be abandoned, unproved.",
)
@venue_option
def rotate(purpose: Purpose, lost: int | None) -> None:
    """Add a new key for a purpose. The earlier ones are still needed, so keep them."""
    if lost and purpose != "shoe":
        raise click.BadParameter("only a shoe key can be declared lost", param_hint="--lost")
    context = open_casino().context
    if lost:
        context.store.records.require_keys().declare_lost(lost)
        say(f"Shoe key {lost} is recorded as lost. Retire each shoe that it sealed.")
    present = context.keys.ids(purpose)
    key_id = sealing.rotate(context, purpose)
    verb = "Took up the unused" if key_id in present else "Made"
    say(f"{verb} {purpose} key {key_id} in {context.keys.folder}.")
    say("Back it up, copy it to every host of this venue, and then restart their services.")
    if purpose == "seal":
        say("Send the output of `croupier keys public` to whoever checks your checkpoints.")
