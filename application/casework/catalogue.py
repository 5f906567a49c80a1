"""Casework's commands by their stable names, from which the interfaces make their own."""

from . import commands
from .command import CaseworkCommand

CASEWORK_COMMANDS: dict[str, type[CaseworkCommand]] = {
    command.name: command for command in (getattr(commands, name) for name in commands.__all__)
}
