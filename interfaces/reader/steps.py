"""What happened at the shoe, from its frames. No step holds the face of an unturned card."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...domain.cards import RANKS, Card, burn_count, is_pair, total
from .frames import POWER_ON, Frame, Gap

#: A coup's places in the order of the deal. Either third card may be left out.
_PLACES = (0x81, 0x91, 0x82, 0x92, 0x83, 0x93)
_TURNED_FOR_BURN = 0xC0
_NO_FACE = 0x80
_SUITS = {1: "d", 2: "c", 3: "s", 4: "h"}
_WINNERS = {1: "player", 2: "tie", 4: "banker", 5: "banker"}
_FORCED_END = 7
_ERRORS = {
    1: "a card that it cannot read",
    2: "a card too many",
    3: "a wrong use of the result button",
    4: "a card pushed back",
    5: "a card pushed back",
    6: "a wrong setting",
    7: "a time-out",
}
#: How many data bytes a frame of each type that matters has.
_LENGTHS = {"D": 2, "I": 2, "R": 2, "G": 1, "E": 1}


class Result(NamedTuple):
    winner: str
    player_pair: bool
    banker_pair: bool

    def __str__(self) -> str:
        pairs = (("Player's", self.player_pair), ("Banker's", self.banker_pair))
        return " and ".join([self.winner.capitalize(), *(f"{of} pair" for of, has in pairs if has)])


@dataclass(frozen=True, slots=True)
class Step:
    """One of:

    - ``burn``: ``card`` is turned for the burn, which starts a shoe.
    - ``begin``: a coup's deal has begun.
    - ``card``: ``card`` is turned, and is ``hand``'s.
    - ``result``: the coup of ``player`` and ``banker`` is over, and the shoe says ``result``.
    - ``discard`` or ``carry``: a card too many is thrown away, or opens the next coup.
    - ``break``: the cards cannot be followed, for the reason in ``text``, until the next coup.
    - ``note``: ``text`` is worth telling, and changes nothing.
    """

    kind: Literal["burn", "begin", "card", "result", "discard", "carry", "break", "note"]
    card: Card | None = None
    hand: str = ""
    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()
    result: Result | None = None
    text: str = ""

    def result_by_cards(self) -> Result:
        player, banker = total(self.player), total(self.banker)
        winner = "tie" if player == banker else "player" if player > banker else "banker"
        return Result(winner, is_pair(self.player), is_pair(self.banker))


@dataclass(slots=True)
class Position:
    """How far the deal has got. It holds no secret, so it may be stored."""

    #: The places drawn in this coup, in order, with the faces that have been turned.
    drawn: dict[int, Card | None] = field(default_factory=dict)
    #: How many of those have been given as steps.
    told: int = 0
    #: A card too many is out, and the shoe has not said what becomes of it.
    extra_out: bool = False
    #: The steps of cards too many, which follow the result of the coup in play.
    after_result: list[Step] = field(default_factory=list)
    #: The last card too many is the next coup's first.
    carried: bool = False
    #: How many burned cards are still to come.
    to_burn: int = 0
    #: After a break, until a coup or a shoe begins.
    lost: bool = False


class _Break(Exception):
    pass


class Follower:
    def __init__(self, position: Position | None = None) -> None:
        self.position = position or Position()
        #: Bets may be open while a carried card lies face down, so its face is only in memory.
        self._carried_face: int | None = None

    def follow(self, heard: Frame | Gap) -> list[Step]:
        steps: list[Step] = []
        try:
            for step in self._steps(heard):
                steps.append(step)
        except _Break as cause:
            steps.append(self._break(str(cause)))
        return steps

    def _break(self, text: str) -> Step:
        self.position, self._carried_face = Position(lost=True), None
        return Step("break", text=text)

    def _steps(self, heard: Frame | Gap) -> Iterator[Step]:
        if isinstance(heard, Gap):
            raise _Break(f"the sequence skips, so at least {heard.missing} of its frames were lost")
        kind, data, now = heard.kind, heard.data, self.position
        if len(data) != _LENGTHS.get(kind, len(data)):
            raise _Break(f"a frame of type {kind} has the wrong length")
        if kind == POWER_ON:
            if now.drawn or now.extra_out or now.carried:
                raise _Break("the shoe was switched on again in the middle of a coup")
        elif kind == "E":
            error = _ERRORS.get(data[0] & 0x3F, f"error {data[0] & 0x3F}")
            yield Step("note", text=f"the shoe reports {error}")
        elif kind in "DI" and data[0] >= _TURNED_FOR_BURN:
            yield from self._burn(kind, *data)
        elif kind == "D":
            yield from self._draw(*data)
        elif kind == "R":
            yield from self._carry(*data)
        elif now.lost:
            return
        elif kind == "I":
            yield from self._turn(*data)
        elif kind == "G":
            yield from self._end(data[0])
        elif kind == "d":
            if now.extra_out:
                raise _Break("a second card too many was drawn")
            now.extra_out = True
        elif kind == "i":
            now.extra_out = False
            if now.drawn:
                now.after_result.append(Step("discard"))
            else:
                yield Step("discard")

    def _burn(self, kind: str, place: int, code: int) -> Iterator[Step]:
        if self.position.drawn:
            yield self._break("a burn began in the middle of a coup")
        if place != _TURNED_FOR_BURN:
            self.position.to_burn -= kind == "D"
        elif card := _face(code):
            self.position = Position(to_burn=burn_count(card))
            yield Step("burn", card=card)

    def _carry(self, place: int, code: int) -> Iterator[Step]:
        if self.position.drawn:
            yield self._break("the next coup began before the shoe gave a result")
        if place != _PLACES[0]:
            raise _Break("a card too many was put in a place other than Player's first")
        self.position, self._carried_face = Position(carried=True), code
        yield Step("carry")

    def _draw(self, place: int, code: int) -> Iterator[Step]:
        if place == _PLACES[0]:
            if self.position.drawn or self.position.carried:
                yield self._break("the next coup began before the shoe gave a result")
            elif self.position.extra_out:
                yield self._break("the shoe did not say what became of a card too many")
            elif self.position.to_burn:
                yield Step("note", text="the number of cards burned is not the burn card's value")
            self.position = Position()
            yield Step("begin")
        elif self.position.lost:
            return
        elif self.position.carried and place == _PLACES[1]:
            carried, self._carried_face = self._carried_face, None
            yield Step("begin")
            self.position = Position(drawn={_PLACES[0]: _face(carried or _NO_FACE)})
        drawn = self.position.drawn
        due = _PLACES[len(drawn) :][: 2 if len(drawn) == 4 else 1]
        if place not in due or _PLACES[-1] in drawn:
            raise _Break("a card came out of turn, so the start of its coup was not heard")
        drawn[place] = _face(code)
        yield from self._turned_cards()

    def _turn(self, place: int, code: int) -> Iterator[Step]:
        drawn, card = self.position.drawn, _face(code)
        if place not in drawn or drawn[place] not in (None, card):
            raise _Break("the shoe gave a face that does not fit the cards drawn")
        drawn[place] = card
        yield from self._turned_cards()

    def _turned_cards(self) -> Iterator[Step]:
        """Cards are told in the order of the deal, in whatever order they are turned."""
        for place, card in list(self.position.drawn.items())[self.position.told :]:
            if card is None:
                return
            self.position.told += 1
            yield Step("card", card=card, hand=_hand(place))

    def _end(self, code: int) -> Iterator[Step]:
        now, outcome = self.position, code >> 4 & 7
        if outcome == _FORCED_END:
            raise _Break("the coup was ended by force at the shoe")
        if len(now.drawn) < 4 or now.told < len(now.drawn):
            raise _Break("the shoe gave a result before every card of the coup was known")
        player, banker = (
            tuple(card for place, card in now.drawn.items() if card and _hand(place) == hand)
            for hand in ("player", "banker")
        )
        result = None
        if outcome in _WINNERS:
            result = Result(_WINNERS[outcome], bool(code & 1), bool(code & 2))
        else:
            yield Step("note", text=f"the shoe's result has the unknown code {outcome}")
        self.position = Position(extra_out=now.extra_out)
        yield Step("result", player=player, banker=banker, result=result)
        yield from now.after_result


def _hand(place: int) -> str:
    return "banker" if place & 0x10 else "player"


def _face(code: int) -> Card | None:
    if code == _NO_FACE:
        return None
    suit, rank = code >> 4 & 7, code & 0x0F
    if suit not in _SUITS or not 1 <= rank <= len(RANKS):
        raise _Break("the shoe gave a code that is no card")
    return RANKS[rank - 1] + _SUITS[suit]
