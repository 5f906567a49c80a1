"""Driving a table from an electronic shoe. It needs the service, and no database."""

import os
import re
import signal
import sys
import time
from pathlib import Path
from threading import Event
from typing import Any

import click

from ...domain.refusal import BadInput
from ...infrastructure.errors import Unavailable
from ...infrastructure.settings import Settings
from ..exports.columns import harmless
from ..reader.api import Api
from ..reader.driver import Driver
from ..reader.kept import load, sole_use
from .main import FOUND_SOMETHING

_BAUD = 4800
#: How long a quiet port is waited on before the service is asked again.
_QUIET_SECONDS = 0.5


@click.command()
@click.argument("table")
@click.option("--port", help="The shoe's serial port, such as /dev/ttyUSB0.")
@click.option("--url", default="http://127.0.0.1:8000", show_default=True, help="The service.")
@click.option(
    "--file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where unsent cards are kept. Without it, reader/TABLE.json in CROUPIER_HOME.",
)
@click.option("--show", is_flag=True, help="Print the cards that are kept, and do nothing else.")
@click.option(
    "--resume-at", metavar="COUP", help="Set the kept cards aside. The next coup dealt is COUP."
)
@click.option(
    "--keep",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="With --resume-at, send the last N kept coups. The first of them is COUP.",
)
def reader(
    table: str,
    port: str | None,
    url: str,
    file: Path | None,
    show: bool,
    resume_at: str | None,
    keep: int,
) -> None:
    """Send an Angel Eye shoe's cards to a punto banco table, until it is interrupted.

    CROUPIER_TOKEN holds a dealer's token. It exits 1 if it leaves cards unsent.
    """
    table = table.strip().upper()
    if not re.fullmatch(r"\w+", table):
        raise click.BadParameter("give a table's name, such as T3", param_hint="TABLE")
    file = file or Settings().home / "reader" / f"{table}.json"
    if show:
        kept = load(file, table)
        click.echo("\n".join((kept and kept.describe()) or [f"No cards wait in {file}."]))
        return
    if not port:
        raise click.UsageError("give --port")
    if keep and not resume_at:
        raise click.UsageError("--keep needs --resume-at")
    if not re.match("https?://.", url):
        raise click.BadParameter("it starts with http:// or https://", param_hint="--url")
    token = os.environ.get("CROUPIER_TOKEN", "").strip()
    if not re.fullmatch("[!-~]+", token):
        raise BadInput("no_token", "put a dealer's token in CROUPIER_TOKEN")
    with sole_use(file), _open(port) as line:
        driver = Driver(table, file, Api(url, token), _say)
        if resume_at:
            driver.resume_at(resume_at.strip().upper(), keep)
        else:
            driver.stop_if_long_absent()
        _listen(line, driver)
    if driver.kept.waiting:
        _say(f"Unsent cards are kept in {file}.")
        sys.exit(FOUND_SOMETHING)


def _say(text: str) -> None:
    click.echo(f"{time.strftime('%H:%M:%S')} {harmless(text)}")


def _open(port: str) -> Any:
    try:
        import serial
    except ModuleNotFoundError:
        raise BadInput(
            "no_pyserial", "the reader needs pyserial: install Croupier with its extra, [reader]"
        ) from None
    try:
        return serial.Serial(port, _BAUD, timeout=_QUIET_SECONDS, exclusive=True)
    except serial.SerialException as error:
        raise Unavailable("port_unavailable", f"cannot use {port}: {error}") from None


def _listen(line: Any, driver: Driver) -> None:
    ending, busy = Event(), False
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: ending.set())
    _say(f"Listening. The next card belongs to {driver.kept.coup or 'a new shoe'}.")
    while not ending.is_set():
        driver.hear(_read(line, wait=not busy))
        busy = driver.work()
    driver.hear(_read(line, wait=False))


def _read(line: Any, *, wait: bool) -> bytes:
    try:
        first = line.read(1) if wait else b""
        return bytes(first + line.read(line.in_waiting))
    except OSError:
        cause = f"{line.port} was disconnected; unsent cards are kept for the next start"
        raise Unavailable("port_unavailable", cause) from None
