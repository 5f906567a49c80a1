"""Checking another system's hand log. It starts without the database's code."""

import gc
import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from ...application.plurals import counted
from ...domain.games.presets import PRESETS
from ..exports.columns import harmless
from ..hand_logs.archives import MAX_HISTORY_BYTES
from ..hand_logs.hand_log import audit_files, explain_in_files
from ..hand_logs.options import CARD_CODES, ROLES, AuditOptions
from ..hand_logs.profiles.loading import MAX_PROFILE_BYTES, load_profile, shipped, with_profile
from ..hand_logs.profiles.profile import Profile
from ..spreadsheets.sheet import MAX_BYTES, MAX_ROWS
from .audit_output import output_option, write_output
from .main import FOUND_SOMETHING

_PLACES = (("file", ""), ("row", "Row "), ("round_id", "round "), ("bet_id", "bet "))


def _pairs(_: click.Context, option: click.Option, given: Iterable[str]) -> list[tuple[str, str]]:
    pairs = []
    for pair in given:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {pair!r} as {option.metavar}")
        pairs.append((name.strip(), value))
    return pairs


def _rules(ctx: click.Context, option: click.Option, given: tuple[str, ...]) -> dict[str, Any]:
    if not given:
        return {}
    from .options import pairs

    return pairs(ctx, option, given)


def _profile(ctx: click.Context, option: click.Option, given: str | None) -> Profile | None:
    if given is None or given in shipped():
        return shipped().get(given) if given else None
    file = click.File("rb").convert(given, option, ctx)
    return load_profile(file.read(MAX_PROFILE_BYTES + 1), given)


def _place(_: click.Context, __: click.Option, given: str | None) -> tuple[str, int] | None:
    if given is None:
        return None
    file, _colon, row = given.rpartition(":")
    return file, click.INT(row)


def _read(paths: Iterable[str]) -> list[tuple[str, bytes]]:
    """Stops reading one byte past the limit, which the audit then refuses."""
    files, room = [], MAX_HISTORY_BYTES + 1
    for path in paths:
        with click.open_file(path, "rb") as file:
            files.append(("<stdin>" if path == "-" else path, data := file.read(room)))
        room -= len(data)
    return files


@click.command(
    epilog=f"A log may have {MAX_BYTES // 10**6} MB and {MAX_ROWS:,} rows, and a vendor's history "
    f"{MAX_HISTORY_BYTES // 10**6} MB."
)
@click.argument(
    "file",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
)
@click.option(
    "--profile",
    metavar="FILE",
    callback=_profile,
    help="How to read the log: a TOML file, or a shipped profile's name, such as evolution.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADER",
    callback=_pairs,
    help=f"#3 is the third column. The roles: {', '.join(ROLES)}.",
)
@click.option(
    "--word",
    "words",
    multiple=True,
    metavar="TEXT=MEANING",
    callback=_pairs,
    help="The log's own name for a winner or spot, such as 1=banker. Big=unchecked leaves "
    "a spot out.",
)
@click.option("--card-codes", type=click.Choice(CARD_CODES), help="How the log numbers a deck.")
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="Settles amounts like 1.250.")
@click.option("--encoding", help="Such as cp1252. Without it, detected.")
@click.option("--sheet", help="Where a workbook holds several logs.")
@click.option("--preset", type=click.Choice(list(PRESETS["punto_banco"])), help="The pay table.")
@click.option("--decks", type=click.IntRange(1, 12), help="Without it, the preset's.")
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_rules,
    help="Such as tie_pays=9.",
)
@click.option(
    "--explain",
    "row",
    metavar="[FILE:]ROW",
    callback=_place,
    help="Tell one row's coup step by step.",
)
@click.option(
    "--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True
)
@output_option
def audit(
    file: tuple[str, ...],
    row: tuple[str, int] | None,
    form: str,
    words: list[tuple[str, str]],
    **given: Any,
) -> None:
    """Check the draws, totals, winners, payouts and shoes in a punto banco hand log.

    FILE is CSV, TSV, xlsx, JSON, JSON Lines or a raw capture of an Angel Eye shoe, or - for
    standard input. It may also be a live-dealer vendor's history in JSON or XML. Several files,
    or a zip, are audited as one log. Nothing is stored.
    """
    output = given.pop("output")
    options = AuditOptions(words=dict(words), **given)
    files = _read(file)
    gc.disable()  # Searching a large log's objects for cycles takes a fifth of the time.
    try:
        result = explain_in_files(files, *row, options) if row else audit_files(files, options)
    finally:
        gc.enable()
    if output:
        write_output(output, result, [name for name, _ in files], with_profile(options).rules)
    if form == "json":
        click.echo(json.dumps(result, indent=2))
    else:
        lines = _report(result) if row is None else (*result["steps"], "", *_findings(result))
        click.echo("\n".join(map(harmless, lines)))
    if result["findings"] or not result.get("passed", True):
        sys.exit(FOUND_SOMETHING)


def _report(result: dict[str, Any]) -> Iterator[str]:
    by = f", by the profile {result['profile']}" if "profile" in result else ""
    yield f"Read as {result['format']}{by}."
    if result.get("unconfirmed"):
        yield f"Unconfirmed in this profile: {'; '.join(result['unconfirmed'])}."
    taken = result["columns"] | {"not used": result["ignored_columns"]}
    yield from (f"  {role:<13} {', '.join(names)}" for role, names in taken.items() if names)
    yield from result["notes"]
    checked = [counted(result["coups"], "coup")]
    if result["totals_only"]:
        checked.append(f"{counted(result['totals_only'], 'row')} of totals alone")
    if result["wagers"]:
        checked.append(f"{counted(result['wagers'], 'payout')} by the preset {result['preset']}")
    if result["shoes"]:
        checked.append(f"{counted(result['shoes'], 'shoe')} of {counted(result['decks'], 'deck')}")
    yield f"Checked {', '.join(checked)}."
    for subject, part in result["checked"].items():
        if part["why"]:
            yield f"  {subject:<13} {part['text']}"
    yield ""
    yield from _findings(result)


def _findings(result: dict[str, Any]) -> Iterator[str]:
    for finding in result["findings"]:
        where = "".join(f"{label}{finding[key]}, " for key, label in _PLACES if finding.get(key))
        yield f"{where}{finding['rule']}: {finding['message']}."
    if result["findings"]:
        yield f"{counted(len(result['findings']), 'finding')}."
    else:
        yield result["verdict"] if result.get("outcome") == "incomplete" else "No findings."
