"""Evidence packs: exporting one, and checking one with no database."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path

import click

from ...application import BadInput
from ...application.proof.day_packs.pack_file import is_day_pack
from ...application.proof.evidence.archive import MOST_PACKED
from ...application.proof.evidence.check import check_pack
from ...application.queries.views import View
from ...infrastructure.crypto.checkpoints import MAX_LENGTH
from ..exports.columns import aligned, harmless
from . import day_packs, printing
from .evidence_checker import checker
from .main import FOUND_SOMETHING
from .options import format_option, open_casino, policy_option, token_option, venue_option
from .replay_text import SUPPLIED, hands, winner

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.group()
def evidence() -> None:
    """Export the pack of a coup or a day, or check one."""


evidence.add_command(checker)


@evidence.command()
@click.argument("coup", required=False)
@click.option("--day", metavar="DAY", help="In place of a coup, an ended gaming day: YYYY-MM-DD.")
@click.option("--until", "--to", metavar="DAY", help="With --day, the last of a run of days.")
@venue_option
@token_option
@click.option("--checkpoint", type=_FILE, help="One that the reader kept, to link the pack to.")
@click.option("--output", "-o", type=_FILE, required=True, help="The zip to write.")
def export(
    coup: str | None, day: str | None, until: str | None, output: Path, checkpoint: Path | None
) -> None:
    """Write the events of a coup, or of whole days, with their proofs, as a signed zip."""
    if (coup is None) == (day is None) or (until and not day):
        raise click.UsageError("give either a coup, or --day and perhaps --until")
    if str(output) == "-" and sys.stdout.isatty():
        raise BadInput("bad_output", "give a file for the zip with --output")
    kept = text_of(checkpoint) if checkpoint else None
    with printing.output(output) as out:
        if coup is not None:
            out.write(open_casino().evidence(coup, checkpoint=kept))
        else:
            with printing.progress_bar("Exporting") as progress:
                open_casino().day_pack(
                    day or "", out, until=until, checkpoint=kept, progress=progress
                )
    about = "Its coup.html is the page to read" if coup else "It is not for customers"
    printing.say(
        f"Wrote {output}. {about}. To check it, give "
        "`croupier evidence verify` the key that `croupier keys public` prints."
    )


@evidence.command()
@click.argument("file", type=_FILE)
@click.argument("more", metavar="[FILE]...", type=_FILE, nargs=-1)
@click.option("--key", type=_FILE, required=True, help="What `croupier keys public` printed.")
@click.option("--checkpoint", type=_FILE, help="One that you kept, which the pack must extend.")
@policy_option
@format_option("text", "json")
def verify(
    file: Path,
    more: tuple[Path, ...],
    key: Path,
    checkpoint: Path | None,
    policy: str | None,
    form: str,
) -> None:
    """Check a coup's pack, or day packs, with no database. Exit 1 at a fault, 2 if no pack."""
    kept = text_of(checkpoint) if checkpoint else None
    if more or is_day_pack(file):
        result, told = day_packs.checked([file, *more], text_of(key), kept, policy), day_packs.told
    else:
        result, told = (
            check_pack(_start_of(file, MOST_PACKED), text_of(key), kept, policy=policy),
            _lines,
        )
    if form == "json":
        printing.print_view(result, form)
    else:
        printing.print_lines(map(harmless, told(result)))
    if not result["ok"]:
        sys.exit(FOUND_SOMETHING)


@evidence.command()
@click.argument("files", metavar="FILE...", type=_FILE, nargs=-1, required=True)
@click.option("--key", type=_FILE, required=True, help="What `croupier keys public` printed.")
@policy_option
@format_option("csv", "json", "jsonl")
@click.option("--output", "-o", type=_FILE, help="A file to write.")
def ledger(
    files: tuple[Path, ...], key: Path, policy: str | None, form: str, output: Path | None
) -> None:
    """Check day packs and write out their ledger, with no database. Exit 1 at a fault."""
    day_packs.write_ledger(files, text_of(key), form, output, policy)


def _start_of(path: Path, most: int) -> bytes:
    """Read up to one byte past the limit: enough to tell that a file is too long."""
    with path.open("rb") as file:
        return file.read(most + 1)


def text_of(path: Path) -> str:
    data = _start_of(path, 4 * MAX_LENGTH)
    # Windows PowerShell's > writes UTF-16.
    wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8", errors="replace")


def _lines(result: View) -> Iterator[str]:
    if record := result["record"]:
        game = record["game"].replace("_", " ")
        yield f"Coup {result['coup']} at {result['venue']}: {game}, {record['status']}"
        yield f"{record['time'][:10]} {record['time'][11:19]}{record['time'][-6:]}"
        yield from _outcome("As played", record)
        for correction in result["corrections"]:
            done = "restored" if "undoes" in correction else "corrected"
            yield from _outcome(f"As {done} by {correction['correction']}", correction)
        yield ""
    if result["ok"]:
        yield "The pack passes: signatures, proofs, unbroken events, bank, draws and payouts."
    else:
        yield "The pack FAILS:"
        yield from (f"  {finding}" for finding in result["findings"])
    if result["notes"]:
        yield ""
        yield from result["notes"]


def _outcome(label: str, outcome: View) -> Iterator[str]:
    said = filter(None, (hands(outcome), winner(outcome) or "Void"))
    yield ""
    yield f"{label}: {'. '.join(said)}."
    if outcome.get("supplied"):
        yield SUPPLIED
    if outcome["wagers"]:
        rows = ([w["customer"], w["spot"], w["stake"], w["net"]] for w in outcome["wagers"])
        yield from aligned(("Customer", "Spot", "Stake", "Net"), rows, {2, 3})
