"""The count of rows read, on which the tests of growth rest."""

import pytest

from support.played_days import PlayedDays
from support.row_counts import plan_as_if_large, rows_read, rows_read_afresh


@pytest.mark.slow
def test_rows_are_counted_by_table_whether_scanned_or_found_by_an_index(house):
    house.sql("CREATE TABLE numbers AS SELECT generate_series(1, 500) AS n")
    house.sql("CREATE INDEX ON numbers (n)")
    plan_as_if_large(house.database_url)

    def read(query):
        return rows_read(house.database_url, lambda: house.sql(query))

    assert read("SELECT * FROM numbers WHERE n + 0 = 7") == {"numbers": 500}
    assert read("SELECT * FROM numbers WHERE n = 7") == {"numbers": 1}


@pytest.mark.slow
def test_a_venue_goes_on_after_its_rows_were_counted(house):
    played = PlayedDays(house).play(2, end_days=True)

    assert rows_read_afresh(house, lambda casino: casino.verify()).total() > 100
    assert len(played.play(1).coups) == 9
