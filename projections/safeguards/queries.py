"""The query on holds, exclusions and changes of identity."""

from datetime import date, datetime
from typing import TypedDict

from ..query import Query, statements_of


class Safeguard(TypedDict):
    """``requested_by`` is who asked, where ``actor`` approved it as the second person."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    requested_by: str | None
    customer: str | None
    entry: str | None
    change: str
    reason: str | None
    identity: str | None
    earlier_identity: str | None


safeguards = Query(statements_of(__file__)["safeguards"], Safeguard)
