"""Offering another pay table in place of many wrong payouts."""

from collections.abc import Sequence

from ...application.hand_logs.pay_tables import OtherPayTable
from ...domain.refusal import BadInput
from ..spreadsheets.sheet import quoted
from .options import AuditOptions

#: With fewer, the findings are given, and the other pay table is a note.
_MENDED_TO_STOP = 10
_MOST_TOLD = 5


def pay_table_notes(
    others: Sequence[OtherPayTable], preset: str | None, options: AuditOptions
) -> list[str]:
    """Refuses if another pay table mends many payouts, unless the person chose this one."""
    if not others:
        return []
    others = sorted(others, key=lambda each: each.left - each.wrong)[:_MOST_TOLD]
    said = ", and ".join(map(_said, others))
    flags = " ".join(_flag(each) for each in others if not each.table)
    advice = f"give {flags}" if flags else "mark such a table in a --profile or audit it apart"
    if others[0].wrong - others[0].left >= _MENDED_TO_STOP and not (
        options.preset or options.rules
    ):
        raise BadInput(
            "ambiguous_reading",
            f"{said}; {advice} if that is the game, or give --preset {preset} to see the findings",
        )
    return [f"Another pay table fits better: {said}. If that is the game, {advice}."]


def _said(other: OtherPayTable) -> str:
    where = f" at table {quoted(other.table)}" if other.table else ""
    setting = "the preset " if other.setting == "preset" else f"{other.setting}="
    return (
        f"{other.wrong} of {other.tried} {other.kind} payouts tried{where} are wrong, "
        f"but {other.left or 'none'} with {setting}{other.value}"
    )


def _flag(other: OtherPayTable) -> str:
    if other.setting == "preset":
        return f"--preset {other.value}"
    return f"--rule {other.setting}={other.value}"
