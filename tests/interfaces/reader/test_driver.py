import os
import signal
import subprocess
import sys

import pytest

from croupier.application import commands as c
from croupier.domain.refusal import BadInput
from croupier.infrastructure.errors import Unavailable
from croupier.interfaces.reader.api import Api
from croupier.interfaces.reader.driver import Driver
from croupier.interfaces.reader.kept import sole_use
from support.angel_eye import BANKER, PLAYER, Shoe, code
from support.cli import PROGRAM, croupier
from support.serving import serving

NATURAL, OTHER = "9h 2c Kd 3s", "6h 2d Ks 3c - 4d"


class Line(Api):
    """The real service, over a connection that can fail before or after a command is done."""

    away = loses_answers = False

    def table(self, name):
        if self.away:
            raise Unavailable("service_away", "away")
        return super().table(name)

    def send(self, request):
        reply = super().send(request)
        if self.loses_answers:
            raise Unavailable("service_away", "away")
        return reply


class Pit:
    def __init__(self, house, url, file):
        self.house, self.url, self.file = house, url, file
        self.shoe, self.said = Shoe(), []

    def open(self, **rules):
        self.house.open_table(shoe="physical", **{"burn": False, **rules})
        self.house.new_shoe()
        self.restart()
        return self.shoe

    def restart(self, role="dealer"):
        self.line = Line(self.url, self.house.tokens[role])
        self.driver = Driver("T1", self.file, self.line, self.said.append)

    def hear(self, data=b""):
        self.driver.hear(data)
        while self.driver.work():
            pass

    def events(self, topic):
        events = (recorded.event for recorded in self.house.events("table:T1"))
        return [event for event in events if event.topic == f"table.{topic}"]

    def dealt(self, coup):
        return " ".join(event.card for event in self.events("card_dealt") if event.coup == coup)


@pytest.fixture
def pit(house, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(house.reopen()) as served:
        yield Pit(house, served.url, tmp_path / "kept.json")


def test_withheld_faces_are_sent_in_the_order_of_the_deal_once_they_are_turned(pit):
    shoe = pit.open()
    pit.hear(shoe.cards("? ? ? ?"))
    assert (len(pit.events("bets_closed")), pit.dealt("T1-1-1")) == (1, "")

    pit.hear(shoe.cards("9h - Kd", "I") + shoe.cards("- 2c - 3s", "I") + shoe.frame("G", PLAYER))

    assert (pit.dealt("T1-1-1"), pit.house.coup()) == (NATURAL, "T1-1-2")


@pytest.mark.slow
def test_cards_wait_on_disk_and_none_is_sent_twice_though_every_answer_is_lost(pit):
    shoe = pit.open(burn=True)
    pit.line.away = True
    pit.hear(shoe.burn("2s", "Qc Jc") + shoe.coup(NATURAL, PLAYER) + shoe.coup(OTHER, PLAYER))
    assert not {"Qc", "Jc"} & set(pit.file.read_text().split('"'))

    while pit.driver.kept.waiting:
        for loses_answers in (True, False):
            pit.restart()
            pit.line.loses_answers = loses_answers
            pit.driver.work()
            assert not pit.driver.stopped

    assert (pit.dealt("T1-1-1"), pit.dealt("T1-1-2")) == (NATURAL, "6h 2d Ks 3c 4d")
    assert [event.card for event in pit.events("card_burned")] == ["2s", None, None]
    (flag,) = pit.events("shoe_result_differed")
    assert (flag.coup, flag.by_shoe.winner, flag.by_cards.winner) == ("T1-1-2", "player", "banker")
    assert pit.house.coup() == "T1-1-3"


def test_a_card_whose_answer_was_lost_is_not_sent_again_under_another_token(pit):
    pit.open()
    pit.driver.hear(pit.shoe.cards("9h"))
    pit.driver.work()
    pit.line.loses_answers = True
    pit.hear()

    pit.restart("supervisor")
    pit.hear()

    assert pit.dealt("T1-1-1") == "9h"
    assert "the table is at card 2" in pit.driver.stopped


def test_a_discarded_card_is_burned_with_no_face(pit):
    shoe = pit.open(card_too_many="burned")
    extra = shoe.cards(NATURAL) + shoe.frame("d", 0xA0, code("Qh"))
    pit.hear(extra + shoe.frame("i", 0x81, code("Qh")) + shoe.frame("G", PLAYER))
    pit.hear(shoe.coup(OTHER, BANKER))

    assert [(burn.position, burn.card) for burn in pit.events("card_burned")] == [(5, None)]
    assert pit.house.coup() == "T1-1-3"


def test_a_card_that_opens_the_next_coup_is_secret_while_bets_are_taken(pit):
    shoe = pit.open(card_too_many="opens_next_coup")
    pit.hear(shoe.coup(OTHER, BANKER) + shoe.frame("d", 0xA0, code("9h")))
    pit.hear(shoe.frame("R", 0x81, code("9h")))
    assert [event.card for event in pit.events("card_overdrawn")] == [None]
    assert "9h" not in pit.file.read_text()
    pit.house.bet(pit.house.seat(), "player", "10.00")

    pit.hear(shoe.cards("2c Kd 3s", start=1) + shoe.frame("G", PLAYER))

    assert (pit.dealt("T1-1-2"), pit.house.coup()) == (NATURAL, "T1-1-3")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda shoe: shoe.frame("S"), "switched on again"),
        (lambda shoe: shoe.frame("P")[:-1][-6:], "frames were lost"),
    ],
)
def test_after_a_broken_coup_nothing_is_sent_until_a_person_names_the_coup(pit, fault, cause):
    shoe = pit.open()
    pit.hear(shoe.cards("5h 5c") + fault(shoe) + shoe.coup(NATURAL, PLAYER))
    assert cause in pit.said[-1]
    with pytest.raises(BadInput, match="finish or void T1-1-1"):
        pit.driver.resume_at("T1-1-2", 1)
    pit.house.supervisor.do(c.VoidCoup(coup="T1-1-1", reason="The shoe failed"))
    pit.restart()
    pit.hear()
    assert (pit.dealt("T1-1-1"), pit.dealt("T1-1-2")) == ("5h 5c", "")
    assert "Player 9h. Banker 2c." in croupier({}, "reader", "t1", "--show", "--file", pit.file).out
    with pytest.raises(BadInput, match="is at T1-1-2"):
        pit.driver.resume_at("T1-1-3", 1)

    pit.driver.resume_at("T1-1-2", 1)
    pit.hear()

    assert (pit.dealt("T1-1-2"), pit.house.coup()) == (NATURAL, "T1-1-3")


def test_a_coup_that_was_keyed_meanwhile_does_not_go_into_the_next(pit):
    shoe = pit.open()
    pit.line.away = True
    pit.hear(shoe.coup(NATURAL, PLAYER))
    pit.house.deal(cards=NATURAL)
    pit.line.away = False
    pit.hear()
    assert "belong to T1-1-1, but the table is at T1-1-2" in pit.driver.stopped

    pit.driver.resume_at("T1-1-2", 0)
    pit.hear(shoe.coup(OTHER, BANKER))

    assert pit.dealt("T1-1-2") == "6h 2d Ks 3c 4d"
    (set_aside,) = pit.file.parent.glob("kept.json.*")
    assert "9h" in set_aside.read_text()


def test_a_coup_of_nine_frames_dealt_while_the_reader_was_off_is_not_passed_over(pit):
    shoe = pit.open()
    pit.line.away = True
    pit.hear(shoe.coup(NATURAL, PLAYER))
    shoe.cards("? ? ? ?"), shoe.cards(NATURAL, "I"), shoe.frame("G", PLAYER)
    os.utime(pit.file, (0, 0))

    pit.restart()
    pit.driver.stop_if_long_absent()
    pit.hear(shoe.coup(OTHER, BANKER))

    assert (pit.dealt("T1-1-1"), pit.dealt("T1-1-2")) == (NATURAL, "")
    assert "may have missed a coup" in pit.driver.stopped


def test_a_refusal_is_told_and_the_step_is_tried_again_after_a_restart(pit, monkeypatch):
    shoe = pit.open()
    before = pit.line.table("T1")
    monkeypatch.setattr(pit.line, "table", lambda name: before)
    pit.house.supervisor.do(c.Suspend(table="T1", reason="A spilled drink"))
    pit.hear(shoe.coup(NATURAL, PLAYER))
    assert "the table refused: table_suspended" in pit.said[-1]

    pit.restart()
    pit.hear()
    assert "Waiting: T1 is suspended" in pit.said[-1]
    pit.house.supervisor.do(c.Resume(table="T1"))
    pit.hear()

    assert pit.dealt("T1-1-1") == NATURAL


@pytest.mark.slow
def test_a_service_that_has_stopped_is_waited_for(house, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(house.reopen()) as served:
        pit = Pit(house, served.url, tmp_path / "kept.json")
        pit.open()
    pit.hear(pit.shoe.coup(NATURAL, PLAYER))
    assert "the service does not answer" in pit.said[-1]

    with serving(house.reopen()) as served:
        pit.url = served.url
        pit.restart()
        pit.hear()

    assert pit.dealt("T1-1-1") == NATURAL


def test_a_coup_that_the_shoe_ends_too_soon_is_flagged_and_not_settled(pit):
    pit.hear(pit.open().coup("2h 7c Kd Qs", BANKER))

    assert len(pit.events("shoe_result_differed")) == 1
    assert "due another card" in pit.driver.stopped
    assert pit.house.coup() == "T1-1-1"


def test_the_dealer_may_close_the_bets_and_settle(pit):
    shoe = pit.open()
    pit.house.dealer.do(c.CloseBets(coup="T1-1-1"))
    pit.hear(shoe.cards(NATURAL))
    pit.house.dealer.do(c.Settle(coup="T1-1-1"))

    pit.hear(shoe.frame("G", PLAYER) + shoe.coup(OTHER, BANKER))

    assert pit.house.coup() == "T1-1-3"


@pytest.mark.slow
@pytest.mark.parametrize("burn", [True, False])
def test_the_reader_follows_the_table_to_a_new_shoe(pit, burn):
    shoe = pit.open(burn=burn)
    if burn:
        pit.hear(shoe.burn("As", "Qc") + shoe.burn("Ad", "Jc"))
        assert "retire shoe 1" in pit.said[-1]
    pit.house.supervisor.do(c.RetireShoe(table="T1", reason="New cards"))
    pit.house.new_shoe()
    pit.hear()
    pit.hear()

    pit.hear(shoe.coup(NATURAL, PLAYER))

    assert pit.dealt("T1-2-1") == NATURAL


@pytest.mark.slow
def test_the_command_drives_a_table_through_a_serial_port_and_survives_being_killed(pit):
    shoe, (wire, port) = pit.open(burn=True), os.openpty()
    customer = pit.house.seat()
    arguments = ["reader", "T1", "--port", os.ttyname(port), "--url", pit.url, "--file", pit.file]

    def run(sent, until, ending):
        with subprocess.Popen(
            [PROGRAM, *arguments],
            env=pit.house.environment("dealer"),
            stdout=subprocess.PIPE,
            text=True,
        ) as reader:
            try:
                assert "Listening" in reader.stdout.readline()
                for at in range(0, len(sent), 5):
                    os.write(wire, sent[at : at + 5])
                assert until in reader.stdout.readline()
            finally:
                reader.send_signal(ending)
        return reader.returncode

    noise = b"\xff\x05\x051P\x0300"
    first = noise + shoe.frame("S") + shoe.burn("As", "Qc") + shoe.coup(NATURAL, PLAYER)
    run(first, "T1-1-1 is settled: Player", signal.SIGKILL)
    pit.restart()
    pit.hear()  # It may have been killed before it stored the last answer.
    pit.house.bet(customer, "banker", "100.00")
    repeat = first[-7:]
    assert run(repeat + shoe.coup(OTHER, BANKER), "T1-1-2 is settled", signal.SIGTERM) == 0
    os.close(wire)
    os.close(port)

    assert pit.house.stack(customer) == "1095.00"
    assert {event.entry for event in pit.events("card_dealt")} == {"scanned"}


def test_what_stops_the_command_from_starting_is_named(tmp_path, monkeypatch):
    file, token = tmp_path / "kept.json", {"CROUPIER_TOKEN": "token"}
    start = ("reader", "T1", "--port", tmp_path / "none", "--file", file)

    assert "CROUPIER_TOKEN" in croupier({}, *start, expect=2).err
    assert "port_unavailable" in croupier(token, *start, expect=3).err
    with sole_use(file):
        assert "reader_running" in croupier(token, *start, expect=2).err
    monkeypatch.setitem(sys.modules, "serial", None)
    assert "needs pyserial" in croupier(token, *start, expect=2).err
    file.write_text("{")
    assert "is damaged" in croupier({}, *start, "--show", expect=2).err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "flags"),
    [
        (c.Settle(coup="T1-1-1"), 1),
        (c.VoidCoup(coup="T1-1-1", reason="Simulated reason"), 0),
        (c.CloseTable(table="T1"), 0),
    ],
)
def test_a_result_that_differs_is_flagged_after_a_settlement_and_else_printed(pit, ending, flags):
    shoe = pit.open()
    pit.hear(shoe.cards(NATURAL))
    pit.house.supervisor.do(ending)

    pit.hear(shoe.frame("G", BANKER))

    assert len(pit.events("shoe_result_differed")) == flags
    assert (pit.driver.stopped, pit.driver.kept.waiting) == (None, [])
    assert sum("the shoe says" in line for line in pit.said) == 1
