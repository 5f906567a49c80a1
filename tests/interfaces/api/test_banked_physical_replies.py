"""The replies about a physical shoe in the banked games fit the OpenAPI document."""

import pytest

from support.physical_banked import open_physical
from support.replies import Checker
from support.serving import serving


@pytest.mark.slow
def test_a_terminal_follows_a_physical_coup_by_its_replies(house):
    open_physical(house)
    coup = house.bet("C2", "punter", "100.00")["coup"]
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["dealer"])
        replies = [
            api.do("coup.close-bets", coup=coup),
            api.do("coup.deal-down", coup=coup),
            api.do("coup.decide-for", coup=coup, hand="punter", draw=True),
            api.do("coup.card", coup=coup, card="5h"),
            api.do("coup.decide", coup=coup, customer="C1", draw=False),
            api.do("coup.turn-hand", coup=coup, hand="punter", first="Kh", second="3c"),
            api.do("coup.turn-hand", coup=coup, hand="banker", first="Kd", second="7c"),
        ]
    awaited = [reply["turn"]["action"] for reply in replies]
    assert awaited == ["deal_down", "draw", "card", "draw", "turn_hand", "turn_hand", "settle"]
    assert replies[-1]["impossible"] is False
