"""``croupier audit --output``: the findings as a workbook or a PDF."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from ..exports.columns import harmless


def _with_known_ending(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".xlsx", ".pdf"):
        raise click.BadParameter("the file's name must end in .xlsx or .pdf")
    return path


output_option = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_with_known_ending,
    help="Also write the verdict, the findings and each customer's sums, as .xlsx or .pdf.",
)


def write_output(
    path: Path, result: Mapping[str, Any], names: Sequence[str], rules: Mapping[str, object]
) -> None:
    """``names`` are the paths of the logs, and ``rules`` the house rules that were changed."""
    # Imported here, so that an audit that writes no file starts without the database's code.
    from ..exports.findings_file import write_findings
    from .printing import output

    if "steps" in result:
        raise click.UsageError("give --output or --explain, not both")
    if path.exists() and any(Path(name).is_file() and path.samefile(name) for name in names):
        raise click.UsageError("--output would replace the log itself; give another name")
    with output(path) as out:
        shown = [Path(name).name for name in names]
        write_findings(result, shown, path.suffix[1:].lower(), out, rules)
    click.echo(harmless(f"Wrote {path}"), err=True)
