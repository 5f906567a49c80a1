import re
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest

from croupier.domain import shuffle
from croupier.domain.cards import DECK

PAGE = (Path(__file__).parents[2] / "docs/rules/shoe.md").read_text(encoding="utf-8")
VECTOR = dict(re.findall(r"^\| (.+?) \| `(.+)` \|$", PAGE.partition("## Test vector")[2], re.M))
SEED = bytes.fromhex(VECTOR["Seed"])
PLACE = (VECTOR["Venue id"], VECTOR["Table"], int(VECTOR["Shoe"]), int(VECTOR["Decks"]))


def commitment_by_the_docs(venue, table, shoe, decks, seed):
    texts = ["croupier-shuffle-v1", venue, table, f"{shoe}", f"{decks}"]
    digest = sha256()
    for field in [text.encode("utf-8") for text in texts] + [seed]:
        digest.update(len(field).to_bytes(4, "big") + field)
    return digest.hexdigest()


def shuffled_by_the_docs(seed, decks):
    """A second implementation, which shares no code with the first."""
    cards = ["A23456789TJQK"[n % 13] + "cdhs"[n // 13 % 4] for n in range(52 * decks)]
    stream = b"".join(
        sha256(b"croupier-shuffle-v1" + seed + block.to_bytes(8, "big")).digest()
        for block in range(100)
    )
    i, read = len(cards) - 1, 0
    while i >= 1:
        word, read = int.from_bytes(stream[read : read + 4], "big"), read + 4
        if word < (i + 1) * (2**32 // (i + 1)):
            j = word % (i + 1)
            cards[i], cards[j] = cards[j], cards[i]
            i -= 1
    return cards


@pytest.mark.parametrize("commit", [shuffle.commitment, commitment_by_the_docs])
def test_the_commitment_is_the_published_one(commit):
    assert commit(*PLACE, SEED) == VECTOR["Commitment"]


@pytest.mark.parametrize("shuffled", [shuffle.shuffled, shuffled_by_the_docs])
def test_the_order_is_the_published_one(shuffled):
    cards = shuffled(SEED, 8)

    assert " ".join(cards[:10]) == VECTOR["First ten cards"]
    assert sha256(" ".join(cards).encode()).hexdigest() == VECTOR["SHA-256 of all the cards"]


def test_the_cut_moves_cards_from_front_to_back():
    cards, cut = shuffled_by_the_docs(SEED, 8), shuffle.dealing_order(SEED, 8, 100)

    assert cut == cards[100:] + cards[:100]
    assert " ".join(cut[:10]) == VECTOR["Positions 1 to 10 after a cut of 100"]


@pytest.mark.parametrize("decks", range(1, 13))
def test_a_shoe_of_any_size_holds_its_decks_in_the_documented_order(decks):
    seed = sha256(bytes([decks])).digest()
    cards = shuffle.shuffled(seed, decks)

    assert Counter(cards) == dict.fromkeys(DECK, decks)
    assert cards == shuffled_by_the_docs(seed, decks)


def test_a_word_that_would_favour_low_numbers_is_passed_over():
    limit = 416 * (2**32 // 416)

    assert shuffle._below(416, iter([limit, 2**32 - 1, limit - 1])) == 415


def test_a_commitment_fits_one_venue_table_shoe_size_and_seed():
    shoes = [
        ("v", "T1", 11, 8, SEED),
        ("w", "T1", 11, 8, SEED),
        ("v", "T11", 1, 8, SEED),
        ("v", "T1", 12, 8, SEED),
        ("v", "T1", 11, 6, SEED),
        ("v", "T1", 11, 8, bytes(32)),
    ]

    assert len({shuffle.commitment(*shoe) for shoe in shoes}) == len(shoes)


def test_the_words_begin_with_the_published_block():
    words = shuffle._words(SEED)

    assert "".join(f"{next(words):08x}" for _ in range(8)) == VECTOR["Block 0"]
