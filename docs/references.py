"""Writes the reference pages that are made from the code: ``python docs/references.py``."""

import inspect
from pathlib import Path
from typing import get_args

from croupier.application.auth.permissions import READING
from croupier.application.commands.catalogue import COMMANDS
from croupier.domain.events import Posting
from croupier.domain.registry import EVENTS
from croupier.domain.venue.staff import Role

EVENTS_HEAD = """\
# Events

Each event is stored under the name given here, in the stream of the aggregate that its name starts
with. Its body holds `schema`, `time` (UTC), `day` (the gaming day), `actor`, `command` and `data`,
whose fields are listed below. Amounts are integers of minor units. A `reason`, `note`, `details`
or `identity` is the salted hash of text that is kept outside the log.

An event with a **transfer kind** posts one transfer, and also has the fields `transfer`, `debit`,
`credit` and `amount`. `docs/references.py` writes this page from the code.
"""

COMMANDS_HEAD = """\
# Commands

Every change to a venue's log goes through one of these; [casework](library.md#casework) has its
own. `table.buy-in` is the class `BuyIn` in
`croupier.application.commands`, and `croupier table buy-in` on the command line. Fields in brackets
may be left out. The role `customer` is a customer's own token, which acts only for that customer. A
dealer acts only at the table to which they are assigned. `docs/references.py` writes this page from
the code.
"""

ROLES = """\
# Roles

Staff are known by a token or by their identity at the [provider](../guides/sign-in.md), never by a
typed name. The application layer makes these checks, so the
library, command line, API and console all get the same. `docs/references.py` writes this page from
the code.

## Who may do what

{doing}

- Nobody grants themselves a role, or takes away their own as administrator. An administrator can
  still issue a token for anyone on the staff and keep it, so review `croupier report changes`.
  Each command's receipt holds the number of the token that sent it. With the control
  `provider_approvals`, no token approves anything.
- Revoking the role `dealer` or `supervisor` also empties that person's posts in it at every table.
  A coup whose bets have closed can still be finished by a supervisor. Any other waits for a dealer.
- `staff remove` ends a person's roles, posts, tokens and sign-ins in one step, and nobody can then
  grant them a role or issue them a token. No administrator removes themselves, so one remains. A
  removal is final: after a mistake, `staff add` the person again, under a new id.
- A correction's approver is never the person who asked for it. Under the standard controls it is
  also nobody who dealt or supervised the coup, and only compliance closes a dispute that it opened.
- A dealer who is not also a supervisor acts only at the table to which they are assigned.

## Who may see what

{seeing}

A customer sees any table, but no stack except their own, and face-down cards only while they hold
them. They can list and replay only the coups in which they had a part. A refused bet is a part only
if they were at the table during that coup. A replay names no actor to them but themselves. In a
table's events, somebody who is excluded has simply stood.

Reading, exporting and verifying from the command line or a `Casino` need no token: whoever has that
much access to the database could read it anyway. [Storage](storage.md) has the database's roles.
[Casework](../operations/casework-log.md) is the exception: it always needs a token of compliance.

## Tokens

`venue create` prints the first administrator's token once, and `staff add` each person's first. A
token is `HOLDER.NUMBER.SECRET`, and only its SHA-256 is stored. It lasts 365 days for staff and one
day for a customer, unless `--days` says otherwise, and can be revoked at any time. It derives from
a venue key and from the idempotency key of the command that issued it, so make that one
unguessable. The command line and the library do unless you give your own.

Keep two administrators. If none has a live token left, whoever holds the venue's keys can add one
with `croupier venue recover`, which the log records as done by `system`.

## The record of access

`croupier report access` lists sign-ins, denied requests, identity look-ups and exports, with
the ids and filters that each named (up to 1,000 customers, and then `many`). An export
is an evidence pack, or a report in any form but a table on the terminal. With no token, the actor
is `database` and the PostgreSQL login is given. Failed sign-ins are recorded up to ten an hour for
each holder in each process. A reader who cannot write, such as the auditor role or a replica's
user, is told that their reading went unrecorded.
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


def roles() -> str:
    names = [*get_args(Role), "customer"]

    def table(first: str, rows: dict[str, frozenset[str]]) -> str:
        lines = [f"| {first} | {' | '.join(names)} |", "|---" * (len(names) + 1) + "|"]
        for label, allowed in rows.items():
            marks = (("own" if n == "customer" else "yes") if n in allowed else "" for n in names)
            lines.append(f"| {label} | {' | '.join(marks)} |")
        return "\n".join(lines)

    groups: dict[frozenset[str], list[str]] = {}
    for name, command in sorted(COMMANDS.items()):
        groups.setdefault(command.roles, []).append(f"`{name}`")
    doing = {", ".join(commands): allowed for allowed, commands in groups.items()}
    seeing = dict(READING.values())
    return ROLES.format(doing=table("Commands", doing), seeing=table("Reading", seeing))


PAGES = {"roles.md": roles, "events.md": events, "commands.md": commands}

if __name__ == "__main__":
    for page, make in PAGES.items():
        (Path(__file__).parent / "reference" / page).write_text(make())
