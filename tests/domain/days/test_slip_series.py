"""Every slip number is accounted for, within a day and from one day to the next."""

from datetime import date, timedelta

import pytest

from croupier.domain.days.record import Slip
from croupier.domain.days.slip_series import account_for


def last_days_exceptions(*days):
    """Each day is slips such as ``fill:F-1``, whose transfers are T1.1, T1.2 and so on."""
    series = {}
    for number, keyed in enumerate(days):
        register = [
            Slip(
                transfer=f"T1.{place}",
                event=place,
                time="",
                table="T1",
                kind=slip.partition(":")[0],
                amount=1,
                reference=slip.partition(":")[2] or None,
                actor="S1",
            )
            for place, slip in enumerate(keyed.split(), 1)
        ]
        flags, series = account_for(date(2026, 3, 1) + timedelta(number), register, series)
    return [flag.id for flag in flags]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        (["fill:F-1 credit:F-2 fill:F-3"], []),
        (["fill:F-1 credit:F-2", "fill:F-3"], []),
        (["fill:1001 credit:5001", "", "fill:1002 credit:5002"], []),
        (["fill:1 credit:1", "credit:2 credit:3 fill:2"], []),
        (["fill:F-2 fill:F-1", "fill:F-3"], []),
        (["fill:F-1 fill:F-2 fill_reversal:T1.2 fill:F-3"], []),
        (["fill:F-1 fill_reversal:T1.1 fill:F-1"], []),
        (["fill:F-1 fill:F-4"], ["missing_slip.F-2"]),
        (["fill:F-1 credit:F-3"], ["missing_slip.F-2"]),
        (["fill:F-1", "", "fill:F-900"], ["missing_slip.F-2"]),
        (["fill:"], ["missing_slip.T1.1"]),
        (["fill:abc fill:ABC"], ["repeated_slip.T1.2"]),
        (["fill:F-1 fill:F-2", "fill:F-1"], ["repeated_slip.T1.1"]),
        (["fill:F-1 fill:F-2", "fill:F-1", "fill:F-3"], []),
        (["fill:F-1 fill:F-2000", "fill:F-3", "fill:F-4"], []),
    ],
)
def test_a_skipped_or_repeated_number_is_an_exception_and_nothing_else_is(days, expected):
    assert last_days_exceptions(*days) == expected
