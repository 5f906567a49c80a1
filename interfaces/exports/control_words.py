"""A venue's controls in words, for the command line and the console."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from ...domain.venue.controls import NAMES, meaning


class ControlLine(NamedTuple):
    name: str
    meaning: str
    #: "On", "Off", an age or an amount.
    value: str


def control_lines(controls: Mapping[str, Any]) -> list[ControlLine]:
    """``controls`` is as ``Casino.venue`` gives them."""
    return [ControlLine(name, meaning(name), _in_words(controls[name])) for name in NAMES]


def _in_words(value: bool | int | str | None) -> str:
    if not value:
        return "Off"
    return "On" if value is True else format(Decimal(value), ",f")
