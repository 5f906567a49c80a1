"""Day packs, from an honest venue and from one that holds the keys and signs again."""

import io
import re
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from croupier.application import BadInput, Denied, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.application.proof.day_packs import layout, reading
from croupier.application.proof.day_packs.check import check_day_packs, open_day_packs
from croupier.application.replay.dossier import gather
from croupier.application.replay.story import tell
from croupier.infrastructure.crypto.checkpoints import parse_note
from support.audited import DAY, NEXT, THIRD, count, sign
from support.cli import croupier
from support.console import signed_in
from support.dishonest_venue import DishonestVenue
from support.house import House
from support.played_days import PlayedDays
from support.serving import serving
from support.tamper import forge

pytestmark = pytest.mark.slow

QUIET, OPEN = "2026-03-17", "2026-03-18"
DAYS = (DAY, NEXT, THIRD, QUIET)
REASON = "Simulated misdeal at the table"


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    """At T4 a coup spans the first cut-off and a shoe spans two. The second day voids T1-1-1."""
    with House(new_database(), tmp_path_factory.mktemp("home"), controls="standard") as house:
        house.signer = house.casino.sign_in(house.hire("auditor"))
        played = PlayedDays(house)
        house.open_table("T4")
        house.new_shoe("T4")
        customer = house.seat("T4")
        house.bet(customer, "player", "20.00", "T4")
        house.deal("T4")
        house.bet(customer, "banker", "20.00", "T4")
        house.dealer.do(c.CloseBets(coup=house.coup("T4")))
        played.play(1, end_days=True)
        house.deal("T4")
        house.supervisor.do(c.ChangeRules(table="T1", rules={"minimum": "5.00"}))
        house.agreed(house.supervisor.do(c.RequestVoid(coup="T1-1-1", reason=REASON)))
        house.kept = house.casino.checkpoint()
        house.auditor.do(c.StartSigning(day=DAY))
        count(house)
        sign(house)
        played.play(1, end_days=True)
        sign(house, NEXT)
        house.supervisor.do(c.RetireShoe(table="T4", reason=REASON))
        house.new_shoe("T4")
        house.bet(customer, "banker", "20.00", "T4")
        house.deal("T4")
        played.play(1, end_days=True).idle(end_days=True)
        house.key, house.folder = house.casino.public_key(), tmp_path_factory.mktemp("packs")
        house.packs = [export(house, house.folder / f"{day}.zip", day) for day in DAYS]
        (house.folder / "venue.key").write_text(house.key)
        yield house


def export(house, path, day, **options):
    with path.open("wb") as out:
        house.auditor.day_pack(day, out, **options)
    return path


def codes(result, listing="findings"):
    return {item["code"] for item in result[listing]}


def said(result):
    assert not result["ok"]
    return "\n".join(f"{item['code']}: {item['message']}" for item in result["findings"])


def test_each_day_passes_alone_and_counts_only_its_own_events(house):
    listed = {day["day"]: day for day in house.casino.days()}
    for day, pack in zip(DAYS, house.packs, strict=True):
        result = check_day_packs([pack], house.key)
        assert (result["findings"], result["events"]) == ([], listed[day]["events"])
        assert [(one["day"], one["status"]) for one in result["days"]] == [
            (day, listed[day]["status"])
        ]
        assert ("earlier_days" in codes(result, "unchecked")) == (day != DAY)
        assert ("unsigned_days" in codes(result, "unchecked")) == (day > NEXT)
        # T4's first shoe is retired on the third day, and the earlier packs carry its seed.
        assert ("live_shoes" in codes(result, "unchecked")) == (day > NEXT)


def test_packs_chain_in_any_order_and_a_run_of_days_gives_the_same(house, tmp_path):
    result = check_day_packs(house.packs[::-1], house.key)
    assert result["ok"]
    assert "earlier_days" not in codes(result, "unchecked")
    run = export(house, tmp_path / "run.zip", DAY, until=QUIET)
    assert check_day_packs([run], house.key) == result
    gap = check_day_packs([house.packs[0], house.packs[2]], house.key)
    assert gap["ok"]
    assert f"no pack of {NEXT} was given" in str(gap["unchecked"])
    with pytest.raises(BadInput, match="packs_overlap"):
        check_day_packs([run, house.packs[1]], house.key)


def test_a_pack_holds_no_name_note_token_or_live_seed(house):
    secrets = [
        "Simulated",
        "Looked into",
        *(token.split(".")[-1] for token in house.tokens.values()),
    ]
    made = [one.event for one in house.events("table:T4") if one.event.topic.endswith("shuffled")]
    retired, live = (
        house.context.seeds.open_unless_lost("T4", m.shoe, m.sealed_seed) for m in made
    )
    text = ""
    for pack in house.packs:
        with ZipFile(pack) as archive:
            text += "".join(archive.read(name).decode() for name in archive.namelist())
    assert retired.hex() in text
    assert [secret for secret in (*secrets, live.hex()) if secret in text] == []


def test_a_pack_holds_no_card_that_is_still_face_down(controlled, tmp_path):
    house = controlled
    house.open_table("T2", "chemin_de_fer", "casino")
    banker, punter = house.seat("T2"), house.seat("T2")
    house.new_shoe("T2")
    if house.dealer.do(c.OfferBank(table="T2"))["turn"]["customer"] != banker:
        banker, punter = punter, banker
    house.dealer.do(c.TakeBank(table="T2", customer=banker, amount="100.00"))
    house.bet(punter, "punter", "20.00", "T2")
    house.dealer.do(c.Deal(coup=house.coup("T2")))
    house.clock.advance(days=1)
    house.casino.end_days()
    with ZipFile(pack := export(house, tmp_path / "a.zip", DAY)) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    assert text.count('"table.card_dealt"') == 4
    # The only face is the one that was turned to say how many cards to burn.
    events = [one.event for one in house.events("table:T2")]
    turned = [str(e.card) for e in events if "burn" in e.topic and getattr(e, "card", None)]
    assert len(turned) <= 1
    assert re.findall(r'"([2-9TJQKA][cdhs])\\?"', text) == turned
    result = check_day_packs([pack], house.casino.public_key())
    assert result["ok"]
    assert {"face_down", "live_shoes"} <= codes(result, "unchecked")


def test_exporting_and_checking_report_their_progress(house, tmp_path):
    exported, checked = [], []
    pack = export(
        house, tmp_path / "a.zip", DAY, until=THIRD, progress=lambda *at: exported.append(at)
    )
    events = check_day_packs([pack], house.key, progress=lambda *at: checked.append(at))["events"]
    for steps in (exported, checked):
        assert steps == sorted(steps)
        assert steps[0][0] < steps[-1][0] <= events
        assert {total for _, total in steps} == {events}


def test_only_compliance_and_auditors_export_and_each_export_is_recorded(house):
    with pytest.raises(Denied):
        house.supervisor.day_pack(DAY, io.BytesIO())
    house.compliance.day_pack(DAY, io.BytesIO(), until=NEXT)
    last = list(house.casino.report("access"))[-1]
    assert (last["actor"], last["subject"]) == (house.compliance.name, f"day pack {DAY} to {NEXT}")
    for day, until, error, code in [
        (OPEN, None, Refusal, "day_not_ended"),
        ("2001-01-01", None, NotFound, "unknown_day"),
        (NEXT, DAY, BadInput, "bad_"),
        (DAY, "2028-01-01", BadInput, "bad_period"),
        ("soon", None, BadInput, "bad_request"),
    ]:
        with pytest.raises(error, match=code):
            house.auditor.day_pack(day, out := io.BytesIO(), until=until)
        assert not out.getvalue()


def test_every_coup_is_told_as_the_venue_tells_it_and_the_ledger_is_the_same(house):
    coups = [record["coup"] for record in house.casino.coups()]
    with open_day_packs(house.packs, house.key) as packs:
        for coup in coups:
            assert reading.replay(packs, coup) == tell(gather(house.context, coup), {})
        assert list(reading.ledger(packs)) == list(house.casino.report("ledger"))
        assert reading.replay(packs, "t1-1-1")["corrections"]
    for pack, day in zip(house.packs[:2], DAYS, strict=False):
        with open_day_packs([pack], house.key) as packs:
            assert reading.replay(packs, "T4-1-2") == house.casino.replay("T4-1-2") | {
                "steps": tell(gather(house.context, "T4-1-2"), {})["steps"]
            }
            assert list(reading.ledger(packs)) == list(house.casino.report("ledger", day=day))
            with pytest.raises(NotFound, match="unknown_coup"):
                reading.replay(packs, "T4-2-1")


@pytest.fixture
def venue(house):
    return DishonestVenue(house)


@pytest.fixture
def judged(house, venue, tmp_path):
    def check(*others, day=NEXT, kept=None, **options):
        pack = venue.pack(tmp_path / "forged.zip", day, **options)
        return check_day_packs([pack, *others], house.key, kept)

    return check


def test_the_dishonest_venue_passes_while_it_changes_nothing(house, venue, judged):
    venue.close_again()
    assert judged(house.packs[0], house.packs[2])["findings"] == []


@pytest.mark.parametrize("place", [0, 100, -1])
def test_an_event_that_a_pack_hides_is_named(venue, judged, place):
    event = venue.of(NEXT)[place]
    assert f"event_left_out: forged.zip: leaf {venue.log.index(event)}," in said(
        judged(hidden=[event])
    )


@pytest.mark.parametrize("place", [0, 100, -1])
def test_an_event_dropped_from_the_log_is_found_though_all_is_signed_again(
    house, venue, judged, place
):
    venue.drop([one for one in venue.of(NEXT) if one.name != "day.started"][place])
    assert "wrong_closing" in said(judged())
    venue.close_again()
    assert codes(judged()) & {"missing_event", "no_receipt", "against_rules", "wrong_audit"}
    assert codes(judged(house.packs[2])) == {"history_rewritten"}


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("table.bet_placed", "missing_event: .* of table:T1"),
        ("table.rules_changed", "missing_event: .* of table:T1"),
        ("corrections.approved", "wrong_audit: .*give other figures"),
    ],
)
def test_a_whole_command_left_out_is_named(venue, judged, name, named):
    venue.drop_command(venue.of(NEXT, name)[0])
    venue.close_again()
    assert re.search(named, said(judged()))


def test_an_event_cannot_be_passed_to_the_day_on_either_side(venue, judged):
    before, own = (venue.closing(day).body["data"] for day in (DAY, NEXT))
    own |= venue.ending_at(own["first_leaf"] + own["leaves"] - 1) | {"leaves": own["leaves"] - 1}
    assert f"the events of {NEXT} do not end where it says" in said(judged())
    before |= venue.ending_at(own["first_leaf"] + 1) | {"leaves": before["leaves"] + 1}
    own |= {"first_leaf": own["first_leaf"] + 1, "leaves": own["leaves"] - 1}
    own |= venue.ending_at(own["first_leaf"] + own["leaves"])
    assert f"is left out of its day, {NEXT}" in said(judged())


@pytest.mark.parametrize("name", ["controls.", "table.card_dealt", "staff.", "audit.prepared"])
def test_an_outside_event_that_the_day_needs_cannot_be_left_out(venue, judged, name):
    hidden = [one for one in venue.log if one.name.startswith(name) and one.body["day"] != NEXT]
    assert hidden
    assert "is needed, and is left out" in said(judged(hidden=hidden))


def test_a_balance_changed_in_a_closing_state_is_found(house, venue, judged):
    def enrich(day, state):
        if day == NEXT:
            state.balances["account:C1"] += 100
            state.balances["cage:wire"] -= 100

    venue.close_again(enrich)
    assert "the day's events do not arrive at its closing state" in said(judged())
    # The day after follows from that state, and only the pack before exposes it.
    assert "earlier_days" in codes(judged(day=THIRD), "unchecked")
    assert codes(judged(house.packs[1], day=THIRD)) == {"history_rewritten"}


def test_two_days_swapped_are_found(venue, judged):
    assert "does not close the events that the pack gives" in said(judged(day=THIRD, called=NEXT))
    second, third = ([e for e in venue.of(day) if e.name != "day.ended"] for day in (NEXT, THIRD))
    places = [(venue.log.index(one), one.position) for one in second + third]
    for one, (index, position) in zip(third + second, places, strict=True):
        venue.log[index], one.position = one, position
    venue.close_again()
    assert f"filed under gaming day {NEXT}, and its body says {THIRD}" in said(judged())


def test_a_rewritten_history_passes_alone_but_not_beside_another_pack_or_a_checkpoint(
    house, venue, judged
):
    venue.of(NEXT, "receipt.")[0].body["data"]["token"] = 99
    venue.close_again()
    assert "outside_checkpoint" in codes(alone := judged(), "unchecked")
    assert alone["ok"]
    assert codes(judged(house.packs[2])) == {"history_rewritten"}
    assert "does not begin with the one that your checkpoint seals" in said(judged(kept=house.kept))


def test_a_wrong_card_and_wrong_figures_are_found(venue, judged):
    venue.of(THIRD, "audit.signed")[0].body["data"]["figures"] = "0" * 64
    dealt = next(one for one in venue.of(NEXT, "table.card_dealt") if one.stream == "table:T4")
    data = dealt.body["data"]
    data["card"] = data["card"][0] + ("s" if data["card"][1] != "s" else "h")
    venue.close_again()
    assert {"wrong_card", "wrong_audit"} <= codes(judged())


def test_a_new_epoch_must_show_its_loss(venue, judged):
    venue.epoch = 2
    assert codes(judged()) == {"loss_left_out"}


def test_a_kept_checkpoint_is_compared_once_the_pack_is_linked_to_it(house, tmp_path):
    linked = export(house, tmp_path / "linked.zip", THIRD, checkpoint=house.kept)
    assert check_day_packs([linked], house.key, house.kept)["ok"]
    assert check_day_packs([house.packs[1]], house.key, house.kept)["ok"]
    assert "nothing links it" in said(check_day_packs([house.packs[3]], house.key, house.kept))


def test_a_pack_carries_each_loss_and_quarantine(controlled, tmp_path):
    house = controlled
    house.open_table()
    house.casino.checkpoint()
    junk = forge(house, "table.staff_assigned", "table:T1", skip=2, body=b"\xff\n")
    house.agreed(house.administrator.do(c.QuarantineRow(event=junk, reason=REASON)))
    house.new_shoe()
    for _ in range(2):
        house.bet(house.seat(), "player", "20.00")
        house.deal()
        house.clock.advance(days=1)
        house.casino.end_days()
    sealed = parse_note(house.casino.checkpoint())
    lost = sealing.signer(house.context).sign(replace(sealed, size=sealed.size + 50))
    house.administrator.do(c.RecordLoss(reason=REASON, checkpoint=lost))
    for day, noted in ((DAY, {"loss_recorded", "quarantined"}), (NEXT, {"loss_recorded"})):
        result = check_day_packs(
            [export(house, tmp_path / "a.zip", day)], house.casino.public_key()
        )
        assert (result["findings"], codes(result, "notes") - {"seed_lost"}) == ([], noted)


def zipped_again(pack, path, change=lambda name, content: content, folder=""):
    with ZipFile(pack) as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(folder + name, change(name, old.read(name)))
    return path


def test_a_pack_zipped_again_passes_and_an_altered_one_fails(house, tmp_path):
    pack, copy = house.packs[1], tmp_path / "copy.zip"
    assert check_day_packs([zipped_again(pack, copy, folder="day/")], house.key)["ok"]
    for file in ("log.jsonl", "copies.jsonl", "checkpoint.txt", "manifest.txt"):
        zipped_again(
            pack, copy, lambda n, data, file=file: data.replace(b"2", b"3") if n == file else data
        )
        assert not check_day_packs([copy], house.key)["ok"]


def test_a_zip_past_the_limits_is_refused(house, tmp_path, monkeypatch):
    with ZipFile(crowded := tmp_path / "crowded.zip", "w") as archive:
        for number in range(25_000):
            archive.writestr(str(number), b"")
    (cut := tmp_path / "cut.zip").write_bytes(house.packs[0].read_bytes()[:-30])
    for path, why in ((crowded, "more than 32 entries"), (cut, "not a whole zip")):
        with pytest.raises(BadInput, match=why):
            check_day_packs([path], house.key)
    for limit in ("MOST_PACKED", "MOST_UNPACKED", "LONGEST_LINE"):
        with monkeypatch.context() as patch:
            patch.setattr(layout, limit, 1000)
            with pytest.raises(BadInput, match="not_a_pack"):
                check_day_packs(house.packs, house.key)
            with pytest.raises(BadInput, match="pack_too_large"):
                house.auditor.day_pack(DAY, io.BytesIO())


def test_the_command_line_checks_replays_and_writes_the_ledger_with_no_database(
    house, venue, tmp_path, monkeypatch
):
    monkeypatch.setattr("croupier.application.context.wall_clock", house.clock)
    pack, key = tmp_path / "days.zip", ("--key", house.folder / "venue.key")
    asked = ("evidence", "export", "--day", DAY, "--until", NEXT, "--output", pack)
    assert "forbidden" in croupier(house.environment("supervisor"), *asked, expect=2).err
    croupier(house.environment(), *asked)
    croupier(house.environment(), *asked, "T1-1-1", expect=2)

    verify = ("evidence", "verify", pack, house.packs[2], *key)
    result = croupier({}, *verify, "--format", "json").json
    assert (result["ok"], result["events"]) == (
        True,
        sum(d["events"] for d in house.casino.days()[:3]),
    )
    assert "Nothing is wrong" in croupier({}, *verify).out
    replay = ("replay", "T1-1-1", *key, "--pack", house.packs[0])
    assert "Correction" not in croupier({}, *replay).out
    assert "Correction T1-1-1.1" in croupier({}, *replay, "--pack", house.packs[1]).out
    ledger = croupier(house.environment(), "report", "ledger", "--until", NEXT, "--format", "csv")
    assert croupier({}, "evidence", "ledger", pack, *key).out == ledger.out

    forged = venue.pack(tmp_path / "forged.zip", DAY, hidden=venue.of(DAY)[5:6])
    assert "event_left_out" in croupier({}, "evidence", "verify", forged, *key, expect=1).out
    for command in (("replay", "T1-1-1", "--pack"), ("evidence", "ledger")):
        ran = croupier({}, *command, forged, *key, expect=1)
        assert (ran.out, "event_left_out" in ran.err) == ("", True)


def test_the_api_and_the_days_page_give_the_pack(house, tmp_path):
    token, link = house.tokens["auditor"], f"/days/{DAY}/evidence"
    with serving(house.reopen()) as served:
        console = signed_in(served, token)
        assert link in console.get(f"/days/{DAY}").text
        assert link not in signed_in(served, house.tokens["supervisor"]).get(f"/days/{DAY}").text
        answers = [console.get(link), served.client(token).get(f"/v1{link}?until={NEXT}")]
        answers.append(console.get(f"{link}?until={THIRD}"))
        assert "has not been ended" in console.get(f"{link}?until=2026-12-31").text
    for answer, last_day in zip(answers, (DAY, NEXT, THIRD), strict=True):
        assert answer.headers["content-disposition"].endswith(f'{last_day}.zip"')
        (pack := tmp_path / "sent.zip").write_bytes(answer.content)
        result = check_day_packs([pack], house.key)
        assert (result["ok"], result["last_day"]) == (True, last_day)
