"""Data to standard output; messages and progress to standard error."""

import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import click

from ...application import BadInput
from ...projections.follower import Progress
from ..exports import text
from ..exports.code_words import code_list
from ..exports.columns import aligned, harmless
from ..exports.control_words import control_lines


def say(message: str) -> None:
    click.echo(message, err=True)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.write(line + "\n")


def print_view(view: Mapping[str, Any], form: str) -> None:
    if form == "json":
        click.echo(json.dumps(view, indent=2))
        return
    width = max(map(len, view), default=0)
    lists = {name: rows for name, rows in view.items() if _is_table(rows)}
    for name, value in view.items():
        if name not in lists and value not in (None, [], {}):
            click.echo(f"{name.replace('_', ' '):<{width}}  {harmless(_inline(value))}")
    for rows in lists.values():
        click.echo()
        print_views(rows, "table")


def print_with_history(view: Mapping[str, Any], form: str) -> None:
    """A view that holds an account's ``history``, whose changes a person reads as words."""
    if form != "json" and view["history"]:
        rows = [row | {"change": code_list(row["change"])} for row in view["history"]]
        view = {**view, "history": rows}
    print_view(view, form)


def print_with_controls(view: Mapping[str, Any], form: str) -> None:
    """A view that holds a venue's ``controls`` and what they leave open."""
    if form == "json":
        print_view(view, form)
        return
    controls, left_open = view["controls"], view["left_open"]
    rest = {name: value for name, value in view.items() if name not in ("controls", "left_open")}
    print_view(rest, form)
    lines = control_lines(controls)
    if len(left_open) == len(lines):
        click.echo("\nThis venue has no controls.")
        click.echo("Turn them on with: croupier venue set-controls --preset standard")
    else:
        click.echo()
        rows = [(line.name, line.value, line.meaning) for line in lines]
        print_lines(aligned(("Control", "Value", "When it is on"), rows))
    if left_open:
        click.echo("\nLeft open:")
        print_lines(f"  - {risk}" for risk in left_open)


def print_views(views: Iterable[Mapping[str, Any]], form: str, nothing: str = "None") -> None:
    if form != "table":
        (text.write_json if form == "json" else text.write_jsonl)(views, sys.stdout)
        return
    rows = list(views)
    if not rows:
        say(nothing)
        return
    headings = [name.replace("_", " ").capitalize() for name in rows[0]]
    print_lines(aligned(headings, ([_inline(value) for value in row.values()] for row in rows)))


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        parts = (f"{k} {_inline(v)}" for k, v in value.items() if v not in (None, [], {}))
        return ", ".join(parts)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return ("; " if _is_table(value) else " ").join(map(_inline, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
        bar.update(task, completed=1, total=1)


@contextmanager
def output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces an older one only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
    elif not path.parent.is_dir():
        raise BadInput("bad_output", f"there is no folder {path.parent}")
    else:
        target = path.resolve()
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".croupier-")
        try:
            with os.fdopen(handle, "wb") as out:
                yield cast(BinaryIO, out)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
