"""The page that checks a pack in a browser gives the verdicts that the full check gives."""

import json
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from croupier.application import BadInput
from croupier.application import commands as c
from croupier.application.proof.day_packs.layout import LABEL as DAY_PACK
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.checker import checker_page
from croupier.application.proof.evidence.export import export
from croupier.application.simulation.demo import play_demo
from croupier.domain.games.presets import PRESETS
from croupier.domain.games.punto_banco.rules import PuntoBancoRules
from croupier.domain.registry import EVENTS
from croupier.infrastructure.settings import Settings
from support import guests, hostile_zips
from support.coup_packs import files_of, signed_again
from support.credit import agree, borrower, issue
from support.house import House
from support.misread import WHY, correct, deal_two_coups, resettle
from support.pack_cases import ANN, BEN, changing_rules, coup_of, pack_cases, sealed_again

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.cases = pack_cases(house)
        yield house


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install chromium, or let ./run test do it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, tmp_path):
    """The checker, opened offline from a file. Any request or script error fails the test."""
    file, trouble = tmp_path / "checker.html", []
    file.write_bytes(checker_page())
    page = browser.new_page(offline=True)
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(file.as_uri())
    page.on("request", lambda request: trouble.append(request.url))
    page.click("summary")
    page.pack_file = tmp_path / "pack.zip"
    yield page
    page.close()
    assert trouble == []


def result(page):
    """The verdict, and the words that go with it."""
    shown = page.wait_for_selector(
        "#result:not([data-verdict=waiting]):not([data-verdict=checking])"
    )
    return shown.get_attribute("data-verdict"), " ".join(shown.inner_text().split())


def in_browser(page, pack, key, policy=""):
    page.set_input_files("#pack", [])
    page.fill("#key", key)
    page.fill("#witnesses", policy)
    page.pack_file.write_bytes(pack)
    page.set_input_files("#pack", page.pack_file)
    return result(page)


def in_python(case):
    try:
        ok = check_pack(case.pack, case.key, policy=case.policy or None)["ok"]
    except BadInput as error:
        return {"not_a_pack": "no_pack", "newer_pack": "unknown"}.get(error.code, "bad_input")
    return "passes" if ok else "fails"


@slow
def test_a_coup_in_which_a_marker_is_issued_and_voided_passes(house, page):
    house.open_table()
    house.new_shoe()
    customer = house.seat(customer=borrower(house), stack="100")
    house.bet(customer, "player", "10")
    issue(house, customer, "300", "T1")
    agree(house, c.ReverseMarker, customer=customer, marker="M1")
    coup = house.deal()
    house.supervisor.do(c.RetireShoe(table="T1", reason="Simulated reason"))
    pack, key = house.casino.evidence(coup), house.casino.public_key()
    assert check_pack(pack, key)["ok"]
    assert in_browser(page, pack, key)[0] == "passes"


def test_the_page_knows_every_event_and_punto_banco_rule_that_a_pack_can_hold():
    source = checker_page().decode()

    def listed(before):
        return set(re.search(f"{before}`(.*?)`", source, re.S)[1].split())

    for kind in ("table", "bank", "corrections"):
        events = {name: event for name, event in EVENTS.items() if name.startswith(f"{kind}.")}
        assert {f"{kind}.{name}" for name in listed(f"  {kind}: ")} == events.keys()
        assert {event.schema_version for event in events.values()} == {1}
    assert listed("KNOWN_RULES = ") == PuntoBancoRules.model_fields.keys()


def test_the_browser_marks_a_supplied_card_and_passes_a_pack_with_an_adjustment(house, page):
    correct(deal_two_coups(house), resettle(5, "8h"))
    house.supervisor.do(c.OpenDispute(coup="T1-1-1", customer="C2", note="Simulated complaint"))
    correct(house, c.RequestAdjustment(customer="C2", amount="5.00", dispute="D1", **WHY))

    verdict, words = in_browser(page, export(house.context, "T1-1-1"), house.casino.public_key())
    assert verdict == "passes"
    assert re.findall(r"position (\d) supplied by staff", words) == ["5"]


@slow
def test_the_full_check_gives_each_case_its_verdict(venue):
    verdicts = {name: case.verdict for name, case in venue.cases.items()}
    assert {name: in_python(case) for name, case in venue.cases.items()} == verdicts


@slow
def test_the_browser_gives_each_case_its_verdict_and_says_why(venue, page):
    wrong = {}
    for name, case in venue.cases.items():
        verdict, words = in_browser(page, case.pack, case.key, case.policy)
        if verdict != case.verdict or case.says not in words:
            wrong[name] = words[:200]
    assert wrong == {}


@slow
def test_every_preset_passes_and_other_games_are_only_checked_in_part(new_database, home, page):
    settings, seen = Settings(home=home, database_url=new_database()), set()
    with play_demo(settings, 27, 3, lambda done, total: None) as casino:
        for coup in casino.coups():
            pack = export(casino.context, coup["coup"])
            verdict, words = in_browser(page, pack, casino.public_key())
            assert verdict == ("passes" if coup["game"] == "punto_banco" else "partly"), words
            for wager in coup["wagers"]:
                assert wager["net"].replace("-", "−") in words.replace(",", "")
            seen.add((coup["game"], coup["preset"]))
    assert seen == {(game, preset) for game, presets in PRESETS.items() for preset in presets}


@slow
def test_a_hostile_zip_is_refused_with_its_cause_and_a_day_pack_is_named(venue, page):
    key, zipped = venue.casino.public_key(), hostile_zips.zipped
    bomb = zipped(("manifest.txt", bytes(20 * 2**20)))
    zips = [(why, make()) for why, make in hostile_zips.HOSTILE.items()]
    zips += [("is damaged", hostile_zips.claiming(bomb, hostile_zips.SIZE, 100))]
    for name in hostile_zips.UNSAFE_NAMES:
        zips.append(("unsafe name", zipped(hostile_zips.MANIFEST, (name, b""))))
    for why, data in zips:
        verdict, words = in_browser(page, data, key)
        assert (verdict, why in words.lower().replace("mib", "MiB")) == ("no_pack", True), words

    day = zipped(("manifest.txt", f"{DAY_PACK}\n"), ("log.jsonl", b""))
    large = hostile_zips.claiming(day, hostile_zips.SIZE, 2**30)
    assert [in_browser(page, data, key)[0] for data in (day, large)] == ["day_pack"] * 2


@slow
@pytest.mark.parametrize(
    "rule", [{"jackpot": 5}, {"banker_pays": "double"}, {"side_bets": ["tiger"]}]
)
def test_a_rule_that_the_page_does_not_know_is_not_judged(venue, page, rule):
    case = venue.cases["a physical shoe"]
    verdict, words = in_browser(
        page, sealed_again(venue, case.pack, changing_rules(**rule)), case.key
    )
    assert (verdict, "does not know the rule" in words) == ("unknown", True)


@slow
def test_the_coup_is_drawn_from_the_events_with_its_correction_first(venue, page):
    case = venue.cases["settled again"]
    files = files_of(case.pack) | {"coup.html": b"<h1>Tie at 3</h1>"}

    _, words = in_browser(page, signed_again(venue, files, coup_of(files)), case.key)

    assert page.locator(".felt h3").all_inner_texts() == [
        "Banker wins, 8 to 7",
        "Player wins, 9 to 8",
    ]
    assert page.get_by_role("img").first.get_attribute("aria-label") == "7 of hearts"
    assert re.search(
        "As it stands.* Player 50.00 −50.00 .*As played.* Player 50.00 \\+50.00", words
    )
    assert "Tie at 3" not in words


@slow
def test_a_pack_is_dropped_and_keys_are_read_from_files_saved_on_windows(venue, page):
    case = venue.cases["no quorum"]

    def choose(field, text):
        saved = text.replace("\n", "\r\n").encode("utf-16")
        page.set_input_files(field, {"name": "a.txt", "mimeType": "text/plain", "buffer": saved})

    choose("#key-file", case.key)
    choose("#witnesses-file", f"{ANN.key}\n{BEN.key}\n")
    dropped = page.evaluate_handle(
        """(bytes) => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([new Uint8Array(JSON.parse(bytes))], "pack.zip"));
            return dropped;
        }""",
        json.dumps(list(case.pack)),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})

    verdict, words = result(page)
    assert (verdict, f"Cosigned by {ANN.key.name}." in words) == ("passes", True)
    page.fill("#witnesses", str(BEN.key))
    assert result(page)[0] == "fails"


@slow
def test_the_content_policy_lets_the_page_fetch_nothing(page):
    fetched = "fetch('data:,x').then(() => 'fetched', () => 'refused')"
    assert page.evaluate(fetched) == "refused"


def test_the_browser_passes_a_corrected_coup_in_which_guests_staked(house, page):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.bet(guests.guest(house), "player", "100")
    house.bet(guests.guest(house), "banker", "40")
    coup = house.deal(cards=guests.PLAYER_WINS)
    guests.corrected(house, c.RequestVoid, coup=coup)
    verdict, _ = in_browser(page, house.auditor.evidence(coup), house.casino.public_key())
    assert verdict == "passes"
