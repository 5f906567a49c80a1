"""A simulated Angel Eye shoe. Each method returns the bytes that the shoe would send."""

PLAYER, TIE, BANKER, FORCED = 0x90, 0xA0, 0xC0, 0xF0
PLACES = (0x81, 0x91, 0x82, 0x92, 0x83, 0x93)


def code(card):
    return 0x80 | (" dcsh".index(card[1]) << 4) | " A23456789TJQK".index(card[0])


class Shoe:
    def __init__(self, repeats=3):
        self.sequence, self.repeats = 0, repeats

    def frame(self, kind, *data):
        self.sequence = 0 if kind == "S" else self.sequence % 9 + 1
        body = f"{self.sequence}{kind}".encode() + bytes(data) + b"\x03"
        checksum = 0
        for byte in body:
            checksum ^= byte
        return (b"\x05" + body + b"%02X" % checksum) * self.repeats

    def cards(self, cards, kind="D", start=0):
        """Cards in the order of the deal: ``-`` is a place left out, ``?`` a withheld face."""
        return b"".join(
            self.frame(kind, place, 0x80 if card == "?" else code(card))
            for place, card in zip(PLACES[start:], cards.split(), strict=False)
            if card != "-"
        )

    def coup(self, cards, result):
        return self.cards(cards) + self.frame("G", result)

    def burn(self, shown, hidden):
        sent, faces = self.frame("D", 0xC0, code(shown)), hidden.split()
        for left, card in zip(reversed(range(len(faces))), faces, strict=True):
            sent += self.frame("D", 0xD0 + left, code(card))
        return sent
