"""A pack's page must be the one that its events give."""

from pathlib import Path

import pytest

from croupier.application import BadInput
from croupier.application.proof.evidence import page
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.export import export
from croupier.domain.games.punto_banco.rules import PuntoBancoRules
from croupier.domain.table.catalogue import EDITIONS
from support.coup_packs import files_of, signed_again
from support.house import House
from support.pack_cases import FORMAT_1, changing, sealed_again

#: Packs that export_layout_samples.py wrote. Once the layout is released, never remake them.
LAYOUT_2 = Path(__file__).with_name("layout_2")


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table(shoe="physical", burn=False)
        house.new_shoe()
        house.bet(house.seat(), "player", "50.00")
        house.pack = export(house.context, house.deal(cards="9h 8c Kd Ks"))
        yield house


def check(venue, files):
    return check_pack(signed_again(venue, files, "T1-1-1"), venue.casino.public_key())


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("+50.00", "+5.00"),
        ("9 of hearts", "7 of hearts"),
        ("♥", "♦"),
        ("Player wins", "Banker wins"),
        ("</main>", "<p>The payout was taken back.</p></main>"),
        ("<table>", "<table hidden>"),
        ("</style>", ".sum::after { content: '0' }</style>"),
        ("</html>", "</html>\nBanker won"),
    ],
)
def test_a_signed_page_that_shows_anything_else_fails(venue, true, false):
    files = files_of(venue.pack)
    files["coup.html"] = files["coup.html"].replace(true.encode(), false.encode(), 1)

    [finding] = check(venue, files)["findings"]
    assert finding.startswith("coup.html is not the page that the events give: line ")


def test_a_pack_that_names_no_layout_is_on_trust_only_for_a_coup_of_the_first_release(venue):
    def relabelled(software):
        opening = changing("table.coup_opened", software=software)
        files = files_of(sealed_again(venue, venue.pack, opening))
        assert "not checked" not in " ".join(check(venue, files)["notes"])
        del files["layout.txt"]
        return check(venue, files | {"coup.html": b"Banker won"})

    assert "layout.txt is missing" in relabelled("1.1.0")["findings"][0]
    old = check_pack((FORMAT_1 / "pack.zip").read_bytes(), (FORMAT_1 / "venue.key").read_text())
    for result in (relabelled("1.0.0"), old):
        assert result["ok"]
        assert "coup.html is signed, not checked" in " ".join(result["notes"])


def test_a_release_with_a_new_layout_passes_both_and_an_older_one_judges_only_its_own(
    venue, monkeypatch
):
    with monkeypatch.context() as later:
        later.setitem(page.LAYOUTS, b"99\n", lambda *_: b"Restyled")
        restyled = files_of(export(venue.context, "T1-1-1"))
        assert restyled["coup.html"] == b"Restyled"
        assert check(venue, restyled)["ok"]
        assert check(venue, files_of(venue.pack))["ok"]

    with pytest.raises(BadInput, match="newer_pack: .*unknown layout"):
        check(venue, restyled)


def test_a_house_rule_that_a_later_release_adds_changes_no_page(venue, monkeypatch):
    class LaterRules(PuntoBancoRules):
        added_later: bool = False

    monkeypatch.setattr(type(EDITIONS["punto_banco", 1]), "rules", LaterRules)

    assert venue.events("table:T1")[0].event.rules.added_later is False
    assert check(venue, files_of(venue.pack))["findings"] == []


def test_packs_drawn_in_layout_2_go_on_passing():
    key = (LAYOUT_2 / "venue.key").read_text()
    results = [check_pack(pack.read_bytes(), key) for pack in LAYOUT_2.glob("*.zip")]

    assert [finding for result in results for finding in result["findings"]] == []
    games = {result["record"]["game"] for result in results}
    assert games == {"punto_banco", "chemin_de_fer", "banque"}
    wagers = [wager for result in results for wager in result["record"]["wagers"]]
    assert any(wager["customer"].startswith("G") for wager in wagers)
