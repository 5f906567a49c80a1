import json

import pytest

from croupier.domain.refusal import BadInput
from croupier.interfaces.hand_logs.hand_log import audit_log, explain_row
from support.angel_eye import BANKER, FORCED, PLAYER, Shoe, code
from support.cli import croupier

NATURAL = "9h 2c Kd 3s"


def test_a_capture_is_audited_with_no_option(tmp_path):
    shoe, file = Shoe(), tmp_path / "shoe.log"
    sent = b"\xff\x00" + shoe.frame("S") + shoe.coup(NATURAL, PLAYER)
    sent += shoe.burn("2d", "Qc Jc") + shoe.coup(NATURAL, BANKER)
    sent += shoe.cards("? ? ? ? - ?") + shoe.cards("6h 2c Kd 3s - 4d", "I")
    sent += shoe.frame("G", BANKER) + shoe.coup("2h 7c Kd Qs", BANKER)
    file.write_bytes(sent)

    told = croupier({}, "audit", file, "--format", "json", expect=1).json

    assert (told["format"], told["coups"]) == ("a capture of an Angel Eye shoe", 4)
    assert told["shoes"] == 1
    found = [(finding["row"], finding["rule"]) for finding in told["findings"]]
    assert found == [(2, "wrong_winner"), (4, "player_missed_draw")]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (lambda shoe: b"", "the capture ends"),
        (lambda shoe: shoe.frame("S"), "switched on again"),
        (lambda shoe: shoe.frame("G", FORCED), "ended by force"),
        (lambda shoe: shoe.frame("G", PLAYER), "before every card"),
        (lambda shoe: shoe.frame("P")[:0] + shoe.frame("P"), "frames were lost"),
        (lambda shoe: shoe.frame("D", 0x82, 0x8F), "no card"),
        (lambda shoe: shoe.frame("D", 0x93, code("2c")), "out of turn"),
        (lambda shoe: shoe.frame("D", 0x82), "wrong length"),
        (lambda shoe: shoe.coup(NATURAL, PLAYER), "next coup began"),
    ],
)
def test_an_unfinished_coup_is_a_note_and_not_a_finding(ending, cause):
    shoe = Shoe()
    told = audit_log(shoe.coup(NATURAL, PLAYER) + shoe.cards("5h 5c") + ending(shoe), "capture")

    assert told["findings"] == []
    (note,) = [note for note in told["notes"] if note.startswith("Unfinished")]
    assert cause in note
    assert note.endswith("at coup 2.")


def test_no_secret_face_is_told():
    shoe = Shoe()
    sent = shoe.burn("2d", "Qc Jc") + shoe.coup(NATURAL, PLAYER)
    sent += shoe.frame("d", 0xA0, code("Qh")) + shoe.frame("i", 0x81, code("Qh"))
    sent += shoe.frame("d", 0xA0, code("9h")) + shoe.frame("R", 0x81, code("9h"))
    sent += shoe.cards("2c Kd 3s", start=1) + shoe.frame("G", PLAYER)
    sent += shoe.frame("d", 0xA0, code("Js")) + shoe.frame("R", 0x81, code("Js"))

    told = audit_log(sent, "capture")
    everything = json.dumps([told, explain_row(sent, "capture", 1), explain_row(sent, "", 2)])

    assert (told["coups"], told["findings"]) == (2, [])
    assert "9h Kd" in everything
    assert not [face for face in ("Qc", "Jc", "Qh", "Js") if face in everything]


def test_a_capture_with_no_finished_coup_says_so():
    with pytest.raises(BadInput, match="no finished coup.*ends in the middle"):
        audit_log(Shoe().cards("5h 5c"), "capture")
