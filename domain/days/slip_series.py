"""Accounting for every number of the slips of fills and credits.

A slip such as ``F-1042`` is a prefix and a number. Fills and credits with one prefix may share a
series of numbers, or have one each.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise

from ..events import Value
from .record import Flag, Minor, Slip

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})")
#: Numbers of one prefix that are this close belong to one series, whatever their kinds.
_NEAR = 100
_FORGOTTEN_AFTER = timedelta(days=90)
_KINDS = ("fill", "credit")


class Series(Value):
    """The numbers that one kind and prefix has reached, and the day when it was last used."""

    first: Minor
    last: Minor
    day: date


def account_for(
    day: date, register: Sequence[Slip], before: Mapping[str, Series]
) -> tuple[list[Flag], dict[str, Series]]:
    """The day's exceptions, and each series as the day leaves it. A series is ``KIND:PREFIX``."""
    reversed_ = {slip.reference for slip in register if slip.kind not in _KINDS}
    flags: list[Flag] = []
    seen = Counter[tuple[str, str]]()
    #: By series, the numbers that stand. A reversed slip is in ``spoiled``, by prefix.
    used: dict[str, set[int]] = defaultdict(set)
    spoiled: dict[str, set[int]] = defaultdict(set)
    for slip in (slip for slip in register if slip.kind in _KINDS):
        reference = (slip.reference or "").upper()
        parts = _NUMBERED.fullmatch(reference)
        if slip.transfer in reversed_:
            if parts:
                spoiled[parts[1]].add(int(parts[2]))
            continue
        if not reference:
            flags.append(_about(slip, is_missing=True))
            continue
        seen[slip.kind, reference] += 1
        series = before.get(f"{slip.kind}:{parts[1]}") if parts else None
        if seen[slip.kind, reference] > 1:
            flags.append(_about(slip))
        elif parts and series and series.first <= int(parts[2]) <= series.last:
            flags.append(_about(slip, reached=series.last))
        if parts:
            used[f"{slip.kind}:{parts[1]}"].add(int(parts[2]))
    for prefix in sorted({name.partition(":")[2] for name in used}):
        flags += _gaps(prefix, used, spoiled[prefix], before)
    after = {name: one for name, one in before.items() if day - one.day < _FORGOTTEN_AFTER}
    for name, numbers in used.items():
        after[name] = _advanced(before.get(name), numbers, day)
    return flags, after


def _about(slip: Slip, *, is_missing: bool = False, **numbers: int) -> Flag:
    return Flag(
        id=f"{'missing' if is_missing else 'repeated'}_slip.{slip.transfer}",
        kind="missing_slip" if is_missing else "repeated_slip",
        table=slip.table,
        subject=slip.transfer if is_missing else slip.reference,
        event=slip.event,
        numbers=numbers,
    )


def _gaps(
    prefix: str, used: Mapping[str, set[int]], spoiled: set[int], before: Mapping[str, Series]
) -> Iterator[Flag]:
    names = [f"{kind}:{prefix}" for kind in _KINDS]
    today = {number: name for name in names for number in used.get(name, ())}
    reached = {before[name].last: name for name in names if name in before}
    lowest = {name: number for number, name in sorted((today | reached).items(), reverse=True)}
    known = sorted({*today, *reached, *spoiled})
    highest = max(today)
    for below, number in pairwise(known):
        if number - below == 1 or number > highest or number in reached:
            continue
        continues_its_kind = number in today and lowest[today[number]] < number
        if continues_its_kind or number - below <= _NEAR:
            yield Flag(
                id=f"missing_slip.{prefix}{below + 1}",
                kind="missing_slip",
                subject=prefix,
                numbers={"first": below + 1, "last": number - 1},
            )


def _advanced(series: Series | None, numbers: set[int], day: date) -> Series:
    """A series that falls far back starts again, so that one mistyped number is flagged once."""
    first, last = min(numbers), max(numbers)
    if series and series.last - last <= _NEAR:
        first, last = min(first, series.first), max(last, series.last)
    return Series(first=first, last=last, day=day)
