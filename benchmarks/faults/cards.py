"""Checks the dealt cards against an independent shuffle, written from docs/rules/shoe.md."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from itertools import count

from .audit import Finding, Logged
from .journal import Journal

_METHOD = b"croupier-shuffle-v1"


def _order(seed: bytes, decks: int, cut: int) -> list[str]:
    cards = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"] * decks
    blocks = (sha256(_METHOD + seed + block.to_bytes(8)).digest() for block in count())
    words = (int.from_bytes(block[at : at + 4]) for block in blocks for at in range(0, 32, 4))
    for size in range(len(cards), 1, -1):
        chosen = next(word for word in words if word < 2**32 - 2**32 % size) % size
        cards[size - 1], cards[chosen] = cards[chosen], cards[size - 1]
    return cards[cut:] + cards[:cut]


def _commitment(*fields: bytes) -> str:
    return sha256(b"".join(len(field).to_bytes(4) + field for field in fields)).hexdigest()


def _shoe_of(coup: str) -> str:
    return coup.rpartition("-")[0]


def check_cards(journal: Journal, log: list[Logged]) -> Iterator[Finding]:
    """Each position is drawn once, and has one face in the seed, the log and every answer."""
    faces: dict[tuple[str, int], set[str]] = defaultdict(set)
    drawn: dict[str, list[int]] = defaultdict(list)
    hands: dict[tuple[str, str], list[int]] = defaultdict(list)
    for event in log:
        data = event.data
        if event.name in ("table.card_dealt", "table.card_burned", "table.card_shown"):
            shoe = f"{event.table}-{data['shoe']}" if "shoe" in data else _shoe_of(data["coup"])
            if event.name != "table.card_shown":
                drawn[shoe].append(data["position"])
            if event.name == "table.card_dealt":
                hands[data["coup"], data["hand"]].append(data["position"])
            if data.get("card"):
                faces[shoe, data["position"]].add(data["card"])
    for shoe, positions in drawn.items():
        if positions != list(range(1, len(positions) + 1)):
            yield "redrawn", f"the cards of shoe {shoe} did not come out once each, in order"
    for coup, position, card in _seen(journal, hands):
        if not faces[_shoe_of(coup), position]:
            yield "lost", f"the log lacks the card that {coup} showed at position {position}"
        faces[_shoe_of(coup), position].add(card)
    for shoe, order in _revealed(journal, log):
        if order is None:
            yield "redrawn", f"shoe {shoe} is not the one that was committed to"
        for position, card in enumerate(order or (), 1):
            faces[shoe, position].add(card)
    for (shoe, position), found in faces.items():
        if len(found) > 1:
            yield "redrawn", f"position {position} of shoe {shoe} was {' and '.join(sorted(found))}"


def _seen(
    journal: Journal, hands: dict[tuple[str, str], list[int]]
) -> Iterator[tuple[str, int, str]]:
    for entry in journal.entries:
        if entry.accepted and entry.name == "coup.card":
            yield entry.fields["coup"], entry.answer["position"], entry.fields["card"]
        if entry.accepted and entry.name == "coup.turn-hand":
            coup, turned = entry.fields["coup"], (entry.fields["first"], entry.fields["second"])
            for position, card in zip(hands[coup, entry.fields["hand"]], turned, strict=False):
                yield coup, position, card
        if ended := entry.answer.get("ended"):
            known = (one for one in ended["cards"] if one["card"])
            yield from ((ended["coup"], one["position"], one["card"]) for one in known)
    for coup, hand, cards in journal.looks:
        for number, card in enumerate(cards):
            positions = hands[coup, hand]
            yield coup, positions[number] if number < len(positions) else 0, card


def _revealed(journal: Journal, log: list[Logged]) -> Iterator[tuple[str, list[str] | None]]:
    """Each committed shoe's order, from its seed and the acknowledged commitment and cut."""
    entries = {entry.id: entry for entry in journal.entries}
    venue = log[0].data["venue_id"]
    for event in log:
        if event.name == "table.shoe_shuffled":
            shoe, decks = event.data["shoe"], event.data["decks"]
            own = {
                other.name: other
                for other in log
                if other.stream == event.stream and other.data.get("shoe") == shoe
            }
            seed = bytes.fromhex(own["table.shoe_retired"].data["seed"])
            cut = entries[own["table.shoe_cut"].command] if "table.shoe_cut" in own else None
            texts = (str(text).encode() for text in (venue, event.table, shoe, decks))
            kept = entries[event.command].answer["commitment"] == _commitment(_METHOD, *texts, seed)
            order = _order(seed, decks, cut.fields["cards"] if cut else 0)
            yield f"{event.table}-{shoe}", order if kept else None
