"""The venue as a whole, and the checks of its log."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from .cases import MayWait
from .values import Day, Time


class ControlsView(TypedDict):
    """`left_open` says what each control that is off leaves possible."""

    controls: dict[str, Any]
    left_open: list[str]


class ControlsReply(ControlsView, MayWait):
    """The controls that are in force."""


class VenueCharter(TypedDict):
    venue_id: str
    name: str
    currency: str
    currency_digits: int
    time_zone: str
    cutoff: str
    simulation: bool
    retention_years: int


class VenueView(VenueCharter, ControlsView):
    """What the venue's first event fixed, and its controls."""


class LossReply(TypedDict):
    epoch: int
    coups_voided: list[str]
    shoes_retired: list[str]


class FindingView(TypedDict):
    """`event` is null for a fault that lies in no one event."""

    event: int | None
    code: str
    message: str


class Witnessed(TypedDict):
    """What a policy made of a checkpoint of `size` events.

    They are known to have existed by `existed_by`, when the quorum was complete. `cosigned` has
    the time of each good cosignature, by the witness's name in the policy.
    """

    existed_by: Time | None
    size: int
    cosigned: dict[str, Time]


class WitnessView(TypedDict):
    """A witness, and how it last answered.

    It last cosigned a checkpoint of `size` events at `time`. `lag` more have been sealed since.
    """

    name: str
    key: str
    state: Literal["cosigned", "refused", "busy", "slow", "down", "nonsense", "not_asked"]
    message: str
    size: int
    lag: int
    time: Time | None


class Verification(TypedDict):
    """`found` and `noted` count everything. The lists hold only the earliest.

    It read the gaming days from `first_day` to `last_day`, and says nothing of any other.
    """

    ok: bool
    events: int
    position: int
    sealed: int
    first_day: Day | None
    last_day: Day | None
    found: int
    findings: list[FindingView]
    noted: int
    notes: list[FindingView]
    unchecked: list[FindingView]
    witnessed: NotRequired[Witnessed]


class TimedVerification(Verification):
    time: Time


class FailedVerification(TypedDict):
    """A verification that could not run."""

    ok: bool
    error: str
    time: Time


class DayReading(TypedDict):
    """The latest time that a service verified an ended gaming day."""

    day: Day
    time: Time
    ok: bool


class OldestReading(TypedDict):
    """The ended day that has gone unread for longest.

    If it has never been read, `time` is null and the age counts from its cut-off.
    """

    day: Day
    time: Time | None
    age_seconds: int


class ProofView(TypedDict):
    """How far the log is projected, sealed and verified.

    `verified` is this service's latest result, unless that found nothing and the latest reading
    of an ended day was not clean. `latest_readings` has up to ten days, the last read first.
    """

    position: int
    open_day: Day | None
    projected: int
    sealed: int
    verifying: bool
    verified: TimedVerification | FailedVerification | None
    oldest_reading: OldestReading | None
    latest_readings: list[DayReading]
    witnesses: list[WitnessView]


class QuarantineReply(MayWait):
    """The row that was set aside, and the version that its stream has spent on it."""

    event: int
    stream: str | None
    version: int
