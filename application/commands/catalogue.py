"""The public commands by their stable names, from which the interfaces make their own."""

from .. import commands
from . import Command

COMMANDS: dict[str, type[Command]] = {
    command.name: command
    for command in (getattr(commands, name) for name in commands.__all__)
    if command is not Command
}
