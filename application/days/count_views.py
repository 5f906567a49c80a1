"""A table's count for one day, with every figure that has stood."""

from datetime import date

from ...domain.table.count import Count, CountAmended, CountTaken
from ..context import Context
from ..replies.days import CountVersion, TableCount


def count_view(
    context: Context, table: str, day: date, signed_at: int | None, *, until_signed: bool
) -> TableCount:
    """``signed_at`` is the position of the day's second signature, if it has one."""
    money, counters = context.money, list[str]()
    history: list[CountVersion] = []
    for recorded in list(context.aggregates.history(Count.stream_of(f"{table}:{day}"))):
        event, is_late = recorded.event, signed_at is not None and recorded.position > signed_at
        if (is_late and until_signed) or not isinstance(event, CountTaken | CountAmended):
            continue
        if isinstance(event, CountTaken):
            counters.append(event.staff)
            first, reason = event.agrees_with, None
        else:
            first = event.requested_by
            reason = context.texts.notes([event.reason]).get(event.reason, "(erased)")
        if first:
            version: CountVersion = {
                "closer": money.plain(event.closer),
                "drop": money.plain(event.drop),
                "by": [first, recorded.actor],
                "time": context.local(recorded.time),
                "reason": reason,
                "after_signing": is_late,
            }
            history.append(version)
    people = list(dict.fromkeys(counters))
    view: TableCount = {
        "table": table,
        "status": "not_counted",
        "counted_by": people,
        "history": history,
    }
    if history:
        view["status"] = "amended" if len(history) > 1 else "agreed"
    elif people:
        view["status"] = "differs" if len(people) > 1 else "waiting"
    return view
