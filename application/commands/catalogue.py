"""The public commands by their stable names, from which the interfaces make their own."""

from .. import commands
from ..replies.cases import CorrectionPreview, CorrectionReply
from ..replies.play import CardReply, HouseBankReply, SeatReply, TableReply
from . import Command

COMMANDS: dict[str, type[Command]] = {
    command.name: command
    for command in (getattr(commands, name) for name in commands.__all__)
    if command is not Command
}

_TABLE_AND_CORRECTION_REPLIES: dict[str, type] = {
    "table.sit": SeatReply,
    "bank.fill": HouseBankReply,
    "bank.credit": HouseBankReply,
    "coup.card": CardReply,
    "correction.reject": CorrectionReply,
}


def reply_of(command: type[Command]) -> type:
    """Its ``reply``. Commands at a table and corrections need not declare one."""
    usual = CorrectionPreview if command.name.startswith("correction.") else TableReply
    return getattr(command, "reply", _TABLE_AND_CORRECTION_REPLIES.get(command.name, usual))
