"""A real venue, the real command line and a real witness, from enrolment to a checked pack."""

import copy
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from croupier.application import commands as c
from support.audited import BANKER_WINS, PLAYER_WINS, count, open_physical, sign
from support.cli import croupier
from support.dumps import dump_and_restore
from support.house import ROLES, House
from support.running_witness import running_witness

pytestmark = pytest.mark.slow

COUP = "T1-1-1"


class Scene:
    """Yesterday a customer bet on Player. A copy of the venue was made just before the deal."""

    def __init__(self, house, witness, folder, copy_url):
        self.house, self.witness, self.folder, self._copy_url = house, witness, folder, copy_url
        self.key, self.policy = folder / "venue.key", folder / "policy.txt"
        self.key.write_text(croupier(house.environment(), "keys", "public").out)
        self.origin = witness.run("enrol", self.key).out.strip()
        self.policy.write_text(witness.run("policy", "--url", witness.url).out)
        calendar = house.context.charter.calendar
        self.yesterday = str(calendar.day_of(house.clock.now))
        self.today = str(calendar.day_of(house.clock.now + timedelta(days=1)))
        house.tokens["signer"] = house.hire("auditor")
        house.signer = house.casino.sign_in(house.tokens["signer"])
        open_physical(house)
        house.bet(house.seat(), "player", "100.00")
        self.run(house, "checkpoint")
        dump_and_restore(house.database_url, copy_url)
        shutil.copytree(house.home, folder / "home-copy")
        self._copied_at = house.clock.now

    def run(self, house, *arguments, role=None, expect=0):
        environment = house.environment(role) | {"CROUPIER_WITNESSES": str(self.policy)}
        return croupier(environment, *arguments, expect=expect)

    def finish_yesterday(self, house, cards):
        house.deal(cards=cards)
        house.clock.advance(days=1)
        house.auditor.do(c.StartSigning(day=self.yesterday))
        count(house, day=self.yesterday)
        sign(house, self.yesterday)

    @contextmanager
    def restored(self, home):
        """The venue as the copy has it, with all its keys."""
        house = copy.copy(self.house)
        house.database_url, house.home, house.clock = self._copy_url, home, copy.copy(house.clock)
        house.clock.now = self._copied_at
        with house.reopen() as house.casino:
            house.context = house.casino.context
            for role in ("administrator", "signer", *ROLES):
                setattr(house, role, house.casino.sign_in(house.tokens[role]))
            yield house

    def packs(self, house, name):
        """Yesterday's pack, and the coup's."""
        day, coup = self.folder / f"{name}-day.zip", self.folder / f"{name}-coup.zip"
        self.run(house, "evidence", "export", "--day", self.yesterday, "--output", day)
        self.run(house, "evidence", "export", COUP, "--output", coup)
        return day, coup

    def check(self, *arguments, expect=0):
        """As an outsider does, with no setting at all."""
        return croupier({}, "evidence", "verify", *arguments, "--key", self.key, expect=expect).out


@pytest.fixture
def scene(new_database, home, tmp_path):
    # The command line reads the real clock, so yesterday is real, and the cut-off is far off.
    now = datetime.now(UTC)
    venue = {"time_zone": "UTC", "cutoff": f"{(now.hour + 12) % 24:02}:00"}
    start = now - timedelta(days=1, minutes=10)
    with (
        House(new_database(), home, start=start, controls="standard", **venue) as house,
        running_witness(tmp_path / "witness") as witness,
    ):
        scene = Scene(house, witness, tmp_path, new_database(template=False))
        scene.finish_yesterday(house, PLAYER_WINS)
        scene.true_packs = scene.packs(house, "true")
        yield scene


def test_an_honest_venues_packs_pass_the_policy_and_no_other_witnesss(scene, tmp_path):
    other = ("--folder", tmp_path / "other")
    scene.witness.run("init", "auditor.example/witness", *other)
    (strangers := tmp_path / "other.txt").write_text(scene.witness.run("policy", *other).out)
    (kept := tmp_path / "kept.note").write_text(scene.witness.run("latest", scene.origin).out)

    for pack in scene.true_packs:
        assert "existed by" in scene.check(pack, "--policy", scene.policy)
        assert "quorum" in scene.check(pack, "--policy", strangers, expect=1)
    scene.run(scene.house, "verify", "--policy", scene.policy, "--checkpoint", kept)
    assert scene.witness.run("conflicts", "--format", "json").json == []


def test_a_venue_that_rewrites_yesterday_gets_no_cosignature_and_its_packs_fail(scene, tmp_path):
    cosigned = scene.witness.run("latest", scene.origin).out
    with scene.restored(tmp_path / "home-copy") as house:
        scene.finish_yesterday(house, BANKER_WINS)
        house.customer()  # The false log outgrows the true one.

        assert scene.witness.witness.key.cosignature(scene.run(house, "checkpoint").out) is None
        false_packs = scene.packs(house, "false")
        scene.run(house, "verify")
        scene.run(house, "verify", "--policy", scene.policy, expect=1)
        today = scene.run(house, "day", "show", scene.today, "--format", "json").json

    assert [one["explained"] for one in today["exceptions"] if "witness" in one["kind"]] == [False]
    for pack in false_packs:
        scene.check(pack)  # Nothing in the pack itself gives the rewriting away.
        assert "quorum" in scene.check(pack, "--policy", scene.policy, expect=1)
    assert scene.witness.run("latest", scene.origin).out == cosigned
    conflicts = scene.witness.run("conflicts", "--format", "json", expect=1).json
    assert {one["kind"] for one in conflicts} == {"other_history"}
    scene.witness.run("export", conflicts[0]["number"], "--output", tmp_path / "fork.json")
    checked = croupier({}, "witness", "check", tmp_path / "fork.json", "--key", scene.key, expect=1)
    assert "This proves a fork" in checked.out


def test_a_venue_that_goes_back_to_a_cosigned_checkpoint_is_caught_by_the_latest(scene, tmp_path):
    (kept := tmp_path / "kept.note").write_text(scene.witness.run("latest", scene.origin).out)
    with scene.restored(tmp_path / "home-copy") as house:
        scene.run(house, "verify", "--policy", scene.policy)
        scene.run(house, "verify", "--policy", scene.policy, "--checkpoint", kept, expect=1)
        house.customer()

        assert scene.witness.witness.key.cosignature(scene.run(house, "checkpoint").out) is None

    conflicts = scene.witness.run("conflicts", "--format", "json").json
    assert {(one["kind"], one["proves_fork"]) for one in conflicts} == {("shorter", False)}


def test_a_new_epoch_is_no_way_round_a_witness(scene, tmp_path):
    witness, first_policy = scene.witness, shutil.copy(scene.policy, tmp_path / "first.txt")
    with scene.restored(scene.house.home) as house:
        house.administrator.do(c.RecordLoss(reason="Simulated restore from a backup"))
        house.clock.advance(days=1)
        house.casino.end_days()
        unenrolled = scene.packs(house, "unenrolled")

        refused = witness.run("enrol", scene.key, "--epoch", 2, expect=2)
        [last] = witness.run("list", "--format", "json").json
        assert f"In epoch 1, {last['events']} events were last cosigned" in refused.err
        origin = witness.run("enrol", scene.key, "--epoch", 2, "--accept-loss").out.strip()
        scene.policy.write_text(witness.run("policy", "--url", witness.url, "--origin", origin).out)
        enrolled = scene.packs(house, "enrolled")
        scene.run(house, "verify", "--policy", first_policy, expect=1)
        scene.run(house, "verify", "--policy", scene.policy)

    for pack in unenrolled:
        assert "quorum" in scene.check(pack, "--policy", scene.policy, expect=1)
    for pack in enrolled:
        assert "no `log` line" in scene.check(pack, "--policy", first_policy, expect=1)
        assert "epoch 2" in scene.check(pack, "--policy", scene.policy)
    both = scene.check(scene.true_packs[0], enrolled[0], "--policy", scene.policy, expect=1)
    assert f"{scene.yesterday} was signed in epoch 1, and a recorded loss removed" in both
