"""Export the sample packs of the evidence page's layout again, from a new demo venue.

Run it only while that layout is unreleased. Once it is released its samples never change, and a
change to the page needs a new layout.

    .venv/bin/pytest tests/application/proof/export_layout_samples.py

The file's name keeps it out of an ordinary test run. pytest supplies the database.
"""

from pathlib import Path

from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.export import export
from croupier.application.simulation.demo import play_demo
from croupier.infrastructure.settings import Settings

SAMPLES = Path(__file__).with_name("layout_2")


def sample_coups(casino):
    """Each table's last settled coup, and one that is void, corrected, disputed or mispaid."""
    coups = set(
        {record["table"]: record["coup"] for record in casino.coups(status="settled")}.values()
    )
    for status in ("void", "corrected"):
        coups.update(record["coup"] for record in casino.coups(status=status, limit=1))
    coups.update(row["coup"] for row in casino.report("mispays"))
    return coups | {dispute["coup"] for dispute in casino.disputes(limit=1) if dispute["coup"]}


def test_the_samples_are_exported_again_and_pass(database_url, home):
    settings = Settings(home=home, database_url=database_url)
    with play_demo(settings, coups=80, seed=1, progress=lambda done, total: None) as casino:
        key = casino.public_key()
        packs = {coup: export(casino.context, coup) for coup in sample_coups(casino)}

    assert all(check_pack(pack, key)["ok"] for pack in packs.values())
    for old in SAMPLES.glob("*.zip"):
        old.unlink()
    for coup, pack in packs.items():
        (SAMPLES / f"{coup}.zip").write_bytes(pack)
    (SAMPLES / "venue.key").write_text(key.strip() + "\n")
