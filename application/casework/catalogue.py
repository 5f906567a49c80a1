"""Casework's commands by their stable names, from which the interfaces make their own."""

from types import ModuleType

from . import case_commands, decision_commands, review_commands, upkeep
from .cash_reports import commands as cash_report_commands
from .command import CaseworkCommand

#: Add each module that defines casework commands.
_MODULES: tuple[ModuleType, ...] = (
    review_commands,
    case_commands,
    decision_commands,
    upkeep,
    cash_report_commands,
)

CASEWORK_COMMANDS: dict[str, type[CaseworkCommand]] = {
    member.name: member
    for module in _MODULES
    for member in vars(module).values()
    if isinstance(member, type) and issubclass(member, CaseworkCommand) and "name" in vars(member)
}
