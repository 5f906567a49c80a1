import random

import pytest

from croupier.interfaces.reader.frames import Decoder, Frame, Gap
from support.angel_eye import Shoe


def test_the_published_example_is_a_power_on():
    assert Decoder().feed(bytes.fromhex("05 30 53 03 36 30")) == [Frame(0, "S")]


def test_a_frame_does_not_show_its_data():
    assert repr(Frame(1, "D", b"\xd1\xb2")) == "Frame(sequence=1, kind='D')"


def test_a_decoder_that_continues_knows_a_repeat_and_a_gap():
    shoe = Shoe()
    first, _, third = (shoe.frame("P") for _ in range(3))
    assert Decoder(1, "P").feed(first + third) == [Gap(1), Frame(3, "P")]


@pytest.mark.parametrize("seed", range(10))
def test_each_frame_comes_once_and_each_loss_is_a_gap_however_the_line_behaves(seed):
    chance, shoe = random.Random(seed), Shoe(repeats=1)
    line, expected, lost = shoe.frame("S"), [Frame(0, "S")], 0
    for _ in range(1000):
        kind = chance.choice("DIGEedRiPLM")
        data = bytes(chance.randrange(128, 256) for _ in range(chance.randrange(3)))
        sent = shoe.frame(kind, *data)
        damaged = bytearray(sent)
        damaged[chance.randrange(len(sent))] ^= 1 << chance.randrange(8)
        # A cut frame ends in a stray byte, so that noise cannot finish it.
        copies = [bytes(damaged), sent[: chance.randrange(len(sent))] + b"\x00"]
        copies = chance.sample(copies, chance.randrange(3))
        if lost < 8 and chance.random() < 0.2:
            lost += 1
        else:
            copies += [sent] * chance.randint(1, 3)
            expected += [Gap(lost)] * bool(lost) + [Frame(shoe.sequence, kind, data)]
            lost = 0
        chance.shuffle(copies)
        for copy in copies:
            line += bytes(chance.choices(b"\x00\x03\x051D\x81\xff", k=chance.randrange(4))) + copy

    decoder, found, at = Decoder(), [], 0
    while at < len(line):
        size = chance.choice([1, 1, 2, 3, 7, 8, 9, 40])
        found += decoder.feed(line[at : at + size])
        at += size

    assert found == expected == Decoder().feed(line)
    assert decoder.bad_checksums
