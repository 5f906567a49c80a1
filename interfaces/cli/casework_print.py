"""Adds ``print`` to the ``case`` group."""

from pathlib import Path
from typing import Any

import click

from ...application.casework.case_money import MoneyPeriod
from ..exports.casework import export_case
from .casework_cases import case
from .casework_group import open_casework
from .disputes import output_option, write_pdf
from .options import given, request_options, token_option, venue_option

__all__ = ["case"]


@case.command("print", params=request_options(MoneyPeriod))
@click.argument("name", metavar="CASE")
@venue_option
@token_option
@output_option
def print_case(name: str, output: Path | None, **period: Any) -> None:
    """Write a case and its money as a PDF, marked as secret."""
    write_pdf(output, lambda: export_case(open_casework(), name, **given(period)))
