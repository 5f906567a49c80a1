"""A day's figures, with no database."""

from datetime import date

from croupier.domain.days.count_results import Counted
from croupier.domain.days.figures import HashedRecord, figures_of
from croupier.domain.days.record import DayRecord, Holdings, TableRecord, encode


def figures(day, previous=None, closer=18_500_000, threshold=2500):
    table = TableRecord(
        table="T1",
        house_banked=True,
        moved=True,
        opener=20_000_000,
        fills=5_000_000,
        credits=1_000_000,
        closer=18_510_000,
        drop=8_000_000,
        win=2_510_000,
        turnover=2_510_000,
        spread=2_510_000**2,
        opened_with=None,
        stays_open=True,
        amended=0,
    )
    record = DayRecord(
        day=date.fromisoformat(day),
        tables=(table,),
        slips=(),
        customers={},
        all_customers=Holdings(**dict.fromkeys(Holdings.model_fields, 0)),
        accounts={},
        movers=("S2",),
        flags=(),
    )
    counts = {"T1": Counted(closer=closer, drop=8_000_000)}
    return figures_of(HashedRecord.of(record), counts, previous, (), threshold, {})


def test_the_encoding_never_changes():
    worked = figures("2026-03-14")
    assert encode(worked).startswith(
        b'{"closers":{},"counts":{"T1":{"closer":"18500000","drop":"8000000"}},"day":"2026-03-14",'
    )
    assert worked.digest == "99386304060a37cf955c8a1feb3ef21dcb99e858764071820fd6498e232d9fb7"


def test_a_month_and_a_year_to_date_each_start_again_on_their_first_day():
    march = figures("2026-03-31", figures("2026-03-30"))
    april = figures("2026-04-01", march)
    assert (april.month.since, april.month.tables["T1"].win) == (date(2026, 4, 1), 2_500_000)
    assert (april.year.since, april.year.tables["T1"].win) == (date(2026, 3, 30), 7_500_000)
    assert figures("2027-01-01", figures("2026-12-31")).year.since == date(2027, 1, 1)


def test_a_variance_is_an_exception_above_the_threshold_and_with_none_always():
    assert not figures("2026-03-14", closer=18_507_500).exceptions
    assert figures("2026-03-14", closer=18_507_499).exceptions[0].id == "variance.T1.short.2501"
    assert figures("2026-03-14", closer=18_510_001, threshold=None).exceptions[0].kind == "variance"
