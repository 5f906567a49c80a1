"""Running an outside witness, with no PostgreSQL and no venue's home."""

import re
import sys
from pathlib import Path

import click

from ...application.witness.conflicts import MEANINGS, Kind, check_conflict
from ...application.witness.witness import Witness
from . import printing
from .evidence import text_of
from .main import FOUND_SOMETHING
from .options import format_option
from .printing import say

_FILE = click.Path(path_type=Path, dir_okay=False)
_KINDS_IN_WORDS = {
    Kind.TWO_ROOTS: "Two logs of one length",
    Kind.OTHER_HISTORY: "Another history",
    Kind.FAILED_PROOF: "Failed proof",
    Kind.SHORTER: "Shorter log",
}

_folder_option = click.option(
    "--folder",
    envvar="CROUPIER_WITNESS_FOLDER",
    show_envvar=True,
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="Where the witness keeps its key and its database.",
)


@click.group()
def witness() -> None:
    """Run a witness, which cosigns a venue's checkpoints only while its history stays the same."""


@witness.command()
@click.argument("name")
@_folder_option
def init(name: str, folder: Path) -> None:
    """Make the witness's key, and print the public one. NAME is like regulator.example/witness."""
    click.echo(str(Witness.create(folder, name).key).encode())
    say(f"The secret key is in {folder}. Keep that folder safe, and away from every venue.")


@witness.command()
@click.argument("key_file", type=_FILE)
@click.option("--name", default="", help="What to call the venue in lists.")
@click.option("--epoch", type=int, default=1, show_default=True, help="It rises with each loss.")
@click.option("--accept-loss", is_flag=True, help="Change epoch, though events may be gone.")
@_folder_option
def enrol(key_file: Path, name: str, epoch: int, accept_loss: bool, folder: Path) -> None:
    """Enrol a venue, or change its keys. KEY_FILE is what `croupier keys public` printed."""
    enrolled = Witness(folder).enrol(text_of(key_file), epoch, name=name, accept_loss=accept_loss)
    click.echo(enrolled.origin)
    for remark in enrolled.remarks:
        say(remark)
    option = f" --origin {enrolled.origin}" if epoch > 1 else ""
    say(f"Enrolled. Give the venue and its checkers `croupier witness policy{option} --url URL`.")


@witness.command()
@click.argument("origin")
@_folder_option
def withdraw(origin: str, folder: Path) -> None:
    """Stop cosigning an origin. Its checkpoints and conflicts are kept."""
    Witness(folder).withdraw(origin)
    say(f"{origin} is withdrawn.")


def _web_address(ctx: click.Context, option: click.Parameter, url: str | None) -> str | None:
    if url is not None and not re.fullmatch(r"https?://[^\s/#?][^\s#?]*", url):
        raise click.BadParameter("give an address like https://witness.regulator.example")
    return url


@witness.command()
@click.option("--url", callback=_web_address, help="Where the venue reaches this witness.")
@click.option("--origin", help="Add the `log` line that accepts this origin. Needed after epoch 1.")
@_folder_option
def policy(url: str | None, origin: str | None, folder: Path) -> None:
    """Print a policy, for a venue's CROUPIER_WITNESSES and for a checker's --policy."""
    click.echo(Witness(folder).policy(url, origin).encode(), nl=False)
    if not url:
        say("This is enough for a checker. A venue also needs the address: add --url.")


@witness.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8100, show_default=True)
@_folder_option
def serve(host: str, port: int, folder: Path) -> None:
    """Answer venues' requests for cosignatures, until interrupted."""
    # Imported here, so that the other subcommands start without the web framework.
    from ..service.logs import log, start_logging
    from ..service.server import listen
    from ..witness.server import WitnessServer

    opened = Witness(folder)
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        server = WitnessServer(opened)
        start_logging()
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        log(f"The witness is at {url}", url=url, key=str(opened.key))
        server.run([listener])
    log("stopped")


@witness.command("list")
@format_option("table", "json", "jsonl")
@_folder_option
def list_origins(form: str, folder: Path) -> None:
    """List the origins, and the last checkpoint cosigned for each."""
    printing.print_views(Witness(folder).origins(), form, "No venue is enrolled.")


@witness.command()
@click.argument("origin")
@_folder_option
def latest(origin: str, folder: Path) -> None:
    """Print the last checkpoint cosigned for an origin. `verify --checkpoint` takes it."""
    click.echo(Witness(folder).latest(origin).encode(), nl=False)


@witness.command()
@format_option("table", "json", "jsonl")
@_folder_option
def conflicts(form: str, folder: Path) -> None:
    """List signed checkpoints that did not fit. Exit 1 for a fork or a failed proof."""
    found = Witness(folder).conflicts()
    kinds = [Kind(str(row["kind"])) for row in found]
    if form == "table":
        found = [row | {"kind": _KINDS_IN_WORDS[Kind(str(row["kind"]))]} for row in found]
    printing.print_views(found, form, "No conflict has been seen.")
    if form == "table":
        for kind in dict.fromkeys(kinds):
            say(f"\n{_KINDS_IN_WORDS[kind]}: {MEANINGS[kind]}")
    if set(kinds) - {Kind.SHORTER}:
        sys.exit(FOUND_SOMETHING)


@witness.command()
@click.argument("number", type=int)
@click.option("--output", type=_FILE, help="Default: standard output.")
@_folder_option
def export(number: int, output: Path | None, folder: Path) -> None:
    """Write one conflict as JSON: both signed checkpoints, and the proof that was sent."""
    text = Witness(folder).export(number)
    if output and output.resolve().is_relative_to(folder.resolve()):
        raise click.BadParameter("write it outside the witness's folder", param_hint="--output")
    with printing.output(output) as out:
        out.write(text.encode())


@witness.command()
@click.argument("file", type=_FILE)
@click.option("--key", type=_FILE, required=True, help="What `croupier keys public` printed.")
@format_option("text", "json")
def check(file: Path, key: Path, form: str) -> None:
    """Judge an exported conflict, with only the venue's key. Exit 1 if it proves a fork."""
    result = check_conflict(text_of(file), text_of(key))
    if form == "json":
        printing.print_view(result, form)
    else:
        sizes = f"{result['cosigned_events']:,} and {result['shown_events']:,} events"
        click.echo(f"Checkpoints of {result['origin']}, with {sizes}.\n{result['meaning']}")
    if result["proves_fork"]:
        sys.exit(FOUND_SOMETHING)
