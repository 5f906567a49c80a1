"""What custom, and the rule where one binds, lets each hand do."""

from collections.abc import Callable, Sequence

from ...cards import Card, points
from ...table.state import Hand
from ..punto_banco.draws import banker_draws

#: Gives a hand's faces. It is asked only for those that a decision depends on.
Look = Callable[[Hand], Sequence[Card]]
#: The choices open to a hand: True is to draw.
Choices = frozenset[bool]
EITHER: Choices = frozenset({True, False})

#: A bound banker's total, and the punter's third card, at which the banker may choose.
_BANKER_MAY_CHOOSE = ((3, 9), (5, 4))


def punter_choices(total: int) -> Choices:
    return EITHER if total == 5 else frozenset({total < 5})


def banker_choices(total: int, punter_third: Card | None) -> Choices:
    if punter_third and (total, points(punter_third)) in _BANKER_MAY_CHOOSE:
        return EITHER
    return frozenset({banker_draws(total, punter_third)})
