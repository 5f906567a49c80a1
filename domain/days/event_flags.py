"""The exceptions that a day's events raise by themselves, with no count and no earlier figures."""

from collections.abc import Callable
from typing import Any

from ..events import Recorded
from ..table.rules import Rules
from .record import Flag, FlagKind

#: The events by which an approved correction acts.
_CORRECTING = frozenset(
    {
        "corrections.coup_corrected",
        "corrections.correction_posted",
        "corrections.reversal_posted",
        "corrections.adjustment_posted",
        "corrections.write_off_posted",
        "table.fill_reversed",
        "table.credit_reversed",
    }
)
_ACCESS = frozenset(
    {
        "staff.added",
        "staff.role_granted",
        "staff.role_revoked",
        "staff.removed",
        "credentials.token_issued",
        "credentials.token_revoked",
        "provider_link.linked",
        "provider_link.unlinked",
    }
)


class EventFlags:
    """``rules_before`` gives the rules that a table's stream had before the day."""

    def __init__(self, rules_before: Callable[[str], Rules | None]) -> None:
        self._rules_before = rules_before
        self._rules: dict[str, Rules] = {}
        self._flags: dict[str, Flag] = {}
        #: The opening of each table's coup in play, by the table's name.
        self._open: dict[str, Recorded] = {}
        self._last_approved = ""
        #: The command that approved the latest undo. A fill or credit in it is a correction.
        self._undoing: str | None = None

    def fold(self, recorded: Recorded) -> None:
        event: Any = recorded.event
        topic, (kind, _, name) = event.topic, recorded.stream.partition(":")
        if topic == "table.coup_opened":
            self._open[name] = recorded
        elif topic in ("table.coup_settled", "table.coup_voided"):
            self._open.pop(name, None)
        elif topic == "table.void_declared":
            self._raise("void", event.coup, recorded, name)
        elif topic == "table.rule_breached":
            self._raise("forbidden_draw", event.coup, recorded, name)
        elif topic == "table.shoe_result_differed":
            self._raise("shoe_result_differs", event.coup, recorded, name)
        elif topic in ("mispays.recorded", "mispays.status_changed"):
            flag = _mispay_flag(recorded)
            self._flags[flag.id] = flag
        elif topic == "corrections.approved":
            self._last_approved = event.correction
            self._undoing = recorded.command if event.undoes else None
        elif topic in _CORRECTING or (kind == "table" and recorded.command == self._undoing):
            table = name if kind == "table" else event.__dict__.get("table")
            self._raise("correction", self._last_approved, recorded, table)
        elif topic in ("table.opened", "table.rules_changed"):
            before = self._rules.get(name) or self._rules_before(recorded.stream)
            if topic == "table.rules_changed" or before not in (None, event.rules):
                self._raise("rules_changed", name, recorded, name)
            self._rules[name] = event.rules
        elif topic == "controls.set":
            self._raise("controls_changed", str(recorded.position), recorded)
        elif topic in _ACCESS and name.startswith("S"):  # A customer's token is no exception.
            self._raise("access_changed", name, recorded)
        elif topic == "quarantine.row_quarantined":
            self._raise("quarantine", str(event.event), recorded)
        elif topic == "witness_refusal.recorded":
            flag = Flag(
                id=f"witness_refused.{event.key_id}.{event.epoch}.{event.status}",
                kind="witness_refused",
                subject=event.witness,
                event=recorded.position,
                numbers={"status": event.status},
            )
            self._flags.setdefault(flag.id, flag)
        elif topic == "audit.amended":
            flag = Flag(
                id=f"signed_day_amended.{name}.{recorded.version}",
                kind="signed_day_amended",
                table=event.table,
                subject=name,
                event=recorded.position,
                numbers={"difference": event.difference}
                | ({"win": event.win} if event.win else {}),
            )
            self._flags[flag.id] = flag

    def _raise(self, kind: FlagKind, subject: str, at: Recorded, table: str | None = None) -> None:
        """The day has one exception for each kind and subject, at the first such event."""
        flag = _flag(kind, subject, at, table)
        self._flags.setdefault(flag.id, flag)

    def flags(self) -> tuple[Flag, ...]:
        left_open = (
            _flag("coup_left_open", opening.event.__dict__["coup"], opening, table)
            for table, opening in sorted(self._open.items())
        )
        return (*self._flags.values(), *left_open)


def _mispay_flag(recorded: Recorded) -> Flag:
    """Its subject is the coup and the person, and after a change the status, with spaces."""
    event: Any = recorded.event
    is_new = event.topic == "mispays.recorded"
    kind: FlagKind = "mispay" if is_new else "mispay_changed"
    return Flag(
        id=f"{kind}.{event.coup}.{recorded.version}",
        kind=kind,
        table=event.coup.partition("-")[0],
        subject=f"{event.coup} {event.customer}" + ("" if is_new else f" {event.status}"),
        event=recorded.position,
        numbers={"owed": event.owed, "paid": event.paid} if is_new else {},
    )


def _flag(kind: FlagKind, subject: str, at: Recorded, table: str | None) -> Flag:
    return Flag(id=f"{kind}.{subject}", kind=kind, table=table, subject=subject, event=at.position)
