"""Running the service."""

import logging
from contextlib import suppress
from ipaddress import ip_address

import click

from ...application import CroupierError
from ..service.logs import log, start_logging
from ..service.server import Server, listen
from ..service.service import Options, Service
from .options import open_casino, venue_option

_NO_PROVIDER = (
    "Nothing can be approved here: the control provider_approvals is on, "
    "and CROUPIER_OIDC_ISSUER is not set"
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--seal-every",
    type=click.IntRange(1, 86_400),
    default=10,
    show_default=True,
    help="Seconds between checkpoints.",
)
@click.option(
    "--verify-every",
    type=click.IntRange(0, 10_000),
    default=24,
    show_default=True,
    help="Hours between verifications of a gaming day, from the start. 0 for only when asked.",
)
@click.option(
    "--reread-events",
    type=click.IntRange(0, 10**12),
    default=Options.reread_events,
    show_default=True,
    help="How many events of older gaming days to verify again in an hour. 0 for none.",
)
@venue_option
def serve(host: str, port: int, seal_every: int, verify_every: int, reread_events: int) -> None:
    """Run the API, the console, the projections and the sealer, until interrupted."""
    casino = open_casino()
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        local = ip_address(address).is_loopback
        options = Options(seal_every, verify_every, local=local, reread_events=reread_events)
        service = Service(casino, options)
        server = Server(service)
        start_logging()
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        log(f"The console is at {url}", url=url, venue=casino.venue()["name"])
        with suppress(CroupierError):  # A damaged stream of controls must not stop the service.
            if not service.provider and service.needs_provider():
                log(_NO_PROVIDER, logging.WARNING)
        server.run([listener])
    log("stopped")
