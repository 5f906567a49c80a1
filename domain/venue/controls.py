"""Controls are to a venue what house rules are to a table: data, recorded in full, with a preset.

A venue that has recorded none has every control off.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo

from ..events import Aggregate, Event, Value
from ..money import Currency
from ..refusal import BadInput

#: A venue's log holds one stream of controls, under this name.
THE_CONTROLS = "main"


def _minor_units(value: object, info: ValidationInfo) -> object:
    """Overrides come as decimal strings, with the currency as context. The log holds integers."""
    if value is None or not isinstance(info.context, Currency):
        return value
    try:
        return info.context.parse(str(value), least=0)
    except BadInput as error:
        raise ValueError(error.message) from None


_Threshold = Annotated[int | None, BeforeValidator(_minor_units)]


def _control(off: Any, does: str, leaves_open: str, **limits: Any) -> Any:
    return Field(default=off, description=does, title=leaves_open, **limits)


class Controls(Value):
    """Each default is the control turned off."""

    preset: str = "none"
    birth_date_required: bool = _control(
        False, "An account needs a birth date.", "An account can be opened with no birth date."
    )
    minimum_age: int = _control(
        0,
        "Nobody younger opens an account or plays.",
        "A child can open an account and play.",
        ge=0,
        le=100,
        strict=True,
    )
    screening: bool = _control(
        False,
        "Everyone is screened against the exclusion register.",
        "An excluded person is recognised only by a document or patron number.",
    )
    unique_references: bool = _control(
        False,
        "A slip or bank reference posts once for its kind.",
        "One slip can be posted many times.",
    )
    approve_opening_balances: bool = _control(
        False,
        "A second person approves every opening balance.",
        "One cashier can bring forward any sum.",
    )
    approve_bank_above: _Threshold = _control(
        None,
        "A second person approves an opener, fill or credit above this amount.",
        "One supervisor can move any sum to or from a table.",
    )
    approve_identity_changes: bool = _control(
        False,
        "A second person approves a change of identity on a held or excluded account.",
        "One cashier can change who a held or excluded customer is.",
    )
    approve_quarantines: bool = _control(
        False,
        "A second person approves a quarantine.",
        "One administrator can set an unsealed row of the log aside.",
    )
    approve_loosening: bool = _control(
        False,
        "A second person approves any loosening of the controls.",
        "One person can turn the controls off.",
    )
    compliance_decides: bool = _control(
        False,
        "Only compliance lifts its own hold, or closes a dispute that it opened.",
        "A supervisor can lift compliance's hold and close its dispute.",
    )
    independent_approvers: bool = _control(
        False,
        "Nobody approves a correction of a coup that they dealt or supervised.",
        "Staff can approve the correction of their own coup.",
    )
    independent_auditors: bool = _control(
        False,
        "Nobody prepares or signs a gaming day whose money they moved.",
        "Staff can sign a day whose money they moved.",
    )
    explain_variance_above: _Threshold = _control(
        None,
        "Only a count that is over or short by more than this amount needs an explanation.",
        "The smallest over or short needs an explanation, which can bury a large one.",
    )
    dispute_reply_days: int | None = _control(
        None,
        "A dispute is overdue unless it is decided within this many days.",
        "A dispute has no deadline.",
        ge=1,
        le=3650,
        strict=True,
    )
    report_disputes_from: _Threshold = _control(
        None,
        "The regulator is told of a dispute that claims this amount or more, before it is closed.",
        "A dispute of any size can be closed without telling the regulator.",
    )
    provider_approvals: bool = _control(
        False,
        "An approval counts only from a sign-in at the identity provider.",
        "An administrator can issue a colleague's token, and be both people.",
    )

    def holds_for_approval(self, amount: int) -> bool:
        """Whether an opener, fill or credit of this amount needs a second person."""
        return self.approve_bank_above is not None and amount > self.approve_bank_above


#: Every control, in the order in which they are shown.
NAMES = tuple(name for name in Controls.model_fields if name != "preset")
#: Amounts above which something more is needed. The higher, the looser, and None is the loosest.
_THRESHOLDS = frozenset({"approve_bank_above", "report_disputes_from"})
#: Numbers of days. The more, the looser, and None is the loosest.
_DEADLINES = frozenset({"dispute_reply_days"})
#: Amounts up to which something is let pass. The higher, the looser, and None lets nothing pass.
_TOLERANCES = frozenset({"explain_variance_above"})
#: The controls whose values are money.
AMOUNTS = _THRESHOLDS | _TOLERANCES

PRESETS: dict[str, dict[str, object]] = {
    "none": {},
    "standard": {
        "birth_date_required": True,
        "minimum_age": 18,
        "screening": True,
        "unique_references": True,
        "approve_opening_balances": True,
        "approve_bank_above": "25000",
        "approve_identity_changes": True,
        "approve_quarantines": True,
        "approve_loosening": True,
        "compliance_decides": True,
        "independent_approvers": True,
        "independent_auditors": True,
        "explain_variance_above": "25",
        "dispute_reply_days": 14,
        "report_disputes_from": "500",
    },
}


class ControlsSet(Event):
    """The venue's controls were replaced. Every value is given in full."""

    topic = "controls.set"

    controls: Controls

    def apply(self, recorded: "VenueControls") -> None:
        recorded.controls = self.controls


@dataclass(kw_only=True)
class VenueControls(Aggregate):
    kind = "controls"

    controls: Controls = field(default_factory=Controls)


def change(
    current: Controls, preset: str | None, overrides: dict[str, Any], money: Currency
) -> Controls:
    """The current controls, or with a preset that preset, with some values replaced."""
    if preset is not None and preset not in PRESETS:
        raise BadInput("unknown_preset", f"the presets of controls are {', '.join(PRESETS)}")
    for name in overrides.keys() - NAMES:
        raise BadInput(
            "unknown_control", f"there is no control {name[:40]!r}; there are {', '.join(NAMES)}"
        )
    base = outward(current, money) if preset is None else {"preset": preset, **PRESETS[preset]}
    try:
        return Controls.model_validate(base | overrides, context=money)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise BadInput("bad_control", f"{first['loc'][0]}: {cause}") from None


def outward(controls: Controls, money: Currency) -> dict[str, Any]:
    """Every value as JSON would show it, with amounts as decimal strings."""
    return {
        name: money.plain(value) if name in AMOUNTS and value is not None else value
        for name, value in controls
    }


def loosened(before: Controls, after: Controls) -> list[str]:
    """The controls that would let more through."""

    def is_looser(name: str) -> bool:
        was, now = getattr(before, name), getattr(after, name)
        if name in _THRESHOLDS | _DEADLINES:
            return was is not None and (now is None or now > was)
        if name in _TOLERANCES:
            return bool((now or 0) > (was or 0))
        return bool(now < was)

    return list(filter(is_looser, NAMES))


def meaning(name: str) -> str:
    return Controls.model_fields[name].description or name


def left_open(controls: Controls) -> list[str]:
    """What each control that is off leaves possible."""
    fields = Controls.model_fields
    return [
        fields[name].title or name
        for name in NAMES
        if getattr(controls, name) == fields[name].default
    ]
