"""Days that a released version played can be exported as day packs."""

from datetime import datetime, timedelta

import pytest
from formats.test_formats import casino, frozen  # noqa: F401

from croupier.application.proof.day_packs import reading
from croupier.application.proof.day_packs.check import open_day_packs


@pytest.mark.slow
def test_the_dumps_days_pass_as_a_pack_and_give_its_ledger(casino, frozen, tmp_path):  # noqa: F811
    played = {one["day"]: one["events"] for one in casino.days() if one["events"]}
    tomorrow = datetime.fromisoformat(f"{max(played)}T12:00Z") + timedelta(days=1)
    casino.context.clock = lambda: tomorrow
    casino.end_days()
    with (path := tmp_path / "days.zip").open("wb") as out:
        casino.day_pack(min(played), out, until=max(played))

    with open_day_packs([path], (frozen / "venue.key").read_text("utf-8")) as packs:
        assert (packs.view()["findings"], packs.view()["events"]) == ([], sum(played.values()))
        assert list(reading.ledger(packs)) == list(casino.report("ledger"))
