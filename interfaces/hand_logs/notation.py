"""Working out from a sample of a log how it writes its cards."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...domain.refusal import BadInput
from ..spreadsheets.sheet import quoted
from ..spreadsheets.text import folded
from .cards import PADDED, Cards, Notation
from .options import CARD_CODES
from .words import is_blank, plain_number


def notation_of(
    cells: Sequence[str], codes: str | None, *, whole_hands: bool
) -> tuple[Notation, list[str]]:
    """The notation, and a sentence for each thing that was inferred."""
    texts = [plain_number(folded(text)) for text in cells if not is_blank(text)]
    long = [text for text in texts if re.fullmatch(r"(\d\d){2,6}", text)]
    digits = sum(text.isdecimal() and len(text) > 2 for text in texts)
    padded = whole_hands and 10 * digits > 9 * len(texts) and 2 * len(long) >= digits
    padded = padded and (bool(codes) or _are_padded(long))
    number = re.compile(r"\d\d?(?=(?:\d\d)*$)" if padded else "[0-9]+")
    pieces = [piece for text in texts for piece in number.findall(text)]
    numbers = Counter(map(int, pieces))
    if codes is not None:
        if codes not in CARD_CODES:
            raise BadInput("bad_card_codes", f"the card codes are {', '.join(CARD_CODES)}")
        # Where 0 is a card, 00 is that card only if other codes are padded and it is as rare.
        zeros = pieces.count("00")
        filler = any(len(n) == 1 for n in pieces) or zeros > max(3, len(pieces) / 12)
        notation = Notation(codes, packed=PADDED if padded else None, double_zero_is_no_card=filler)
        notes = ["00 was read as no card."] if zeros and (filler or codes[0] == "1") else []
        return replace(notation, suits=max(numbers, default=0) > 13), notes
    notation, notes = Notation(), []
    run_together = [text for text in texts if re.fullmatch("[0-9atjqk]{2,12}", text)]
    if padded:
        _refuse_codes(texts, numbers)
        notation = Notation(packed=PADDED)
        notes.append("Nothing stands between the cards, so each two digits were read as a card.")
    elif whole_hands and 2 * len(run_together) > len(texts):
        points = any(re.search("(?<!1)0", text) for text in run_together)
        notation = Notation(packed=re.compile(r"\d" if points else r"10|\d"))
        notes.append(
            "Nothing stands between the cards, so "
            + ("each digit was read as a card." if points else "10 was read as a ten.")
        )
    else:
        _refuse_codes(texts, numbers)
        if numbers[14] > 1 and not numbers[1] and not any("a" in text for text in texts):
            notation = Notation(fourteen_is_ace=True)
            notes.append("The log has no 1 and no A, so 14 was read as an ace.")
    if 2 * sum(bool(re.search(r"\w\?|\?\w", text)) for text in texts) > len(texts):
        notation = replace(notation, lost_suits=True)
        notes.append("The suits were saved as question marks, so only ranks were read.")
    letters = Counter(word for text in texts for word in re.findall("[a-z]+", text))
    if letters["r"] + letters["v"] > 1 and not any(re.search("[jk]", word) for word in letters):
        notation = replace(notation, french=True)
        notes.append("V, D and R were read as jack, queen and king.")
    reader = Cards(notation)
    cards = [card for text in cells for card in reader.read(text) or ()]
    ranks = Counter(card[0] for card in cards)
    if ranks["T"] >= 8 and not ranks["J"] + ranks["Q"] + ranks["K"]:
        notation = replace(notation, tens_are_points=True)
        notes.append("The log names no court card, so 10 was read as any card that counts 0.")
    # In a log of ranks alone, "As" is French or Spanish for an ace of any suit.
    suited = {card for card in cards if len(card) == 2}
    return replace(notation, suits=suited != {"As"}), notes


def _are_padded(texts: Sequence[str]) -> bool:
    """A whole coup of one digit a card is also four or six digits, but has pairs above 52."""
    pairs = [pair for text in texts for pair in PADDED.findall(text)]
    return 10 * sum(pair > "52" for pair in pairs) < len(pairs)


def _refuse_codes(texts: Sequence[str], numbers: Counter[int]) -> None:
    bare = [text for text in texts if re.fullmatch(r"[\d\W]+", text)]
    high = sum(count for number, count in numbers.items() if 14 < number <= 52)
    from_zero = numbers[11] + numbers[12] > 5 < numbers[0] and not numbers[13]
    if 2 * len(bare) > len(texts) and ((high > 1 and 4 * high > numbers.total()) or from_zero):
        example = max(bare, key=lambda text: max(map(int, re.findall(r"\d+", text)), default=0))
        raise BadInput(
            "ambiguous_cards",
            f"the cards are codes, such as {quoted(example)}, and systems number a deck in "
            f"different ways; say which with --card-codes: {', '.join(CARD_CODES)}",
        )
