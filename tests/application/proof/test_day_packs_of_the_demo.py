"""The demo uses every feature, so a new kind of event that packs mishandle fails here."""

import pytest

from croupier.application.proof.day_packs import reading
from croupier.application.proof.day_packs.check import check_day_packs, open_day_packs
from croupier.application.replay.dossier import gather
from croupier.application.replay.story import tell
from croupier.application.simulation.demo import play_demo
from croupier.infrastructure.settings import Settings

pytestmark = pytest.mark.slow


def test_the_demos_packs_pass_and_give_its_replays_and_its_ledger(database_url, home, tmp_path):
    settings = Settings(home=home, database_url=database_url)
    with play_demo(settings, coups=60, seed=1, progress=lambda done, total: None) as casino:
        key, days = casino.public_key(), [day for day in casino.days() if day["status"] != "open"]
        paths, last_day = [tmp_path / f"{day['day']}.zip" for day in days], days[-1]["day"]
        for day, path in zip(days, paths, strict=True):
            with path.open("wb") as out:
                casino.day_pack(day["day"], out)
            result = check_day_packs([path], key)
            assert (result["findings"], result["events"]) == ([], day["events"])
            assert path.stat().st_size <= 100 * day["events"]
        coups = [record for record in casino.coups() if record["gaming_day"] <= last_day]
        assert {record["game"] for record in coups} == {"punto_banco", "chemin_de_fer", "banque"}
        with open_day_packs(paths, key) as packs:
            assert packs.view()["findings"] == []
            assert list(reading.ledger(packs)) == list(casino.report("ledger", until=last_day))
            for record in coups:
                # Told with no texts, since a pack has no names and no reasons.
                live = tell(gather(casino.context, record["coup"]), {})
                assert reading.replay(packs, record["coup"]) == live
