from datetime import datetime, time

import pytest

from croupier.application import BadInput
from croupier.application.queries.filters import read_time


@pytest.mark.parametrize(
    ("meant", "ways"),
    [
        ("23:40", ["23:40", "2340", "23.40", "23h40", "23 h 40", "11:40 pm", "11.40 P.M."]),
        ("09:05", ["905", "0905", "9:05am", "0905 hrs"]),
        ("23:00", ["11pm", "23h"]),
        ("00:00", ["12 am", "midnight", "0000"]),
        ("12:30", ["12:30 pm", "1230"]),
        ("23:40:15", ["23:40:15", "11:40:15 pm"]),
    ],
)
def test_a_time_is_read_as_people_type_it_with_or_without_a_date(meant, ways):
    for typed in ways:
        assert read_time(typed) == time.fromisoformat(meant), typed
        assert read_time(f"2026-03-14 {typed}") == datetime.fromisoformat(f"2026-03-14 {meant}")


@pytest.mark.parametrize(
    "typed", ["11", "2460", "25:00", "13:40 am", "0:30 pm", "23.4", "2026-03-14", "20260314"]
)
def test_what_is_no_clear_time_is_refused(typed):
    with pytest.raises(BadInput, match="is not a time"):
        read_time(typed)
