"""Writes the two reference pages that are made from the code: ``python docs/references.py``."""

import inspect
from pathlib import Path

from croupier.application.catalogue import COMMANDS
from croupier.domain.events import Posting
from croupier.domain.registry import EVENTS

EVENTS_HEAD = """\
# Events

Each event is stored under the name given here, in the stream of the aggregate that its name starts
with. Its body holds `schema`, `time` (UTC), `day` (the gaming day), `actor`, `command` and `data`,
whose fields are listed below. Amounts are integers of minor units. A `reason`, `note` or
`identity` is the salted hash of text that is kept outside the log.

An event with a **transfer kind** posts one transfer, and also has the fields `transfer`, `debit`,
`credit` and `amount`. `docs/references.py` writes this page from the code.
"""

COMMANDS_HEAD = """\
# Commands

Every change goes through one of these. `table.buy-in` is the class `BuyIn` in
`croupier.application.commands`, and `croupier table buy-in` on the command line. Fields in brackets
may be left out. The role `customer` is a customer's own token, which acts only for that customer. A
dealer acts only at the table to which they are assigned. `docs/references.py` writes this page from
the code.
"""


def summary(model: type) -> str:
    return " ".join(inspect.cleandoc(model.__doc__ or "").replace("``", "`").split())


def grouped(head: str, columns: str, rows: dict[str, list[str]]) -> str:
    lines, group = [head.rstrip()], None
    for name in sorted(rows, key=lambda name: name.partition(".")[0]):
        if name.partition(".")[0] != group:
            group = name.partition(".")[0]
            lines += [f"\n## {group.title()}\n", columns, "|---" * (columns.count("|") - 1) + "|"]
        lines.append(f"| `{name}` | {' | '.join(rows[name])} |")
    return "\n".join(lines) + "\n"


def events() -> str:
    rows = {}
    for name, event in EVENTS.items():
        posts = issubclass(event, Posting)
        own = [f for f in event.model_fields if not (posts and f in Posting.model_fields)]
        rows[name] = [summary(event), ", ".join(own), event.kind if posts else ""]
    return grouped(EVENTS_HEAD, "| Name | Meaning | Fields | Transfer kind |", rows)


def commands() -> str:
    rows = {}
    for name, command in sorted(COMMANDS.items()):
        fields = [f if i.is_required() else f"[{f}]" for f, i in command.model_fields.items()]
        roles = ", ".join(sorted(command.roles))
        rows[name] = [f"`{command.__name__}`", summary(command), ", ".join(fields), roles]
    return grouped(COMMANDS_HEAD, "| Name | Class | Does | Fields | Roles |", rows)


PAGES = {"events.md": events, "commands.md": commands}

if __name__ == "__main__":
    for page, make in PAGES.items():
        Path(__file__).with_name(page).write_text(make())
