"""The driver for baccarat banque. Seat 0 is whoever banks, or banked last."""

from croupier.domain.games.banque import actions as banque

from .banked_felt import BankedFelt
from .felt import EUR, faces


def dealt(right, left, banker, thirds=""):
    """Each hand's two cards, and then any third cards, as one line in the order dealt."""
    rounds = zip(faces(right), faces(left), faces(banker), strict=True)
    return " ".join([*(card for cards in rounds for card in cards), *faces(thirds)])


#: Coups that naturals end at the deal.
BANK_WINS = dealt("2 K", "3 K", "9 K")
SIDES_WIN = dealt("9 K", "8 K", "2 K")
RIGHT_WINS = dealt("9 K", "2 K", "8 K")
LEFT_WINS = dealt("2 K", "9 K", "8 K")
ALL_TIE = dealt("8 K", "8 K", "8 K")
#: Each hand has a decision. By custom all stand, and the bank wins.
ALL_DECIDE = dealt("6 K", "6 K", "7 K")


class BanqueFelt(BankedFelt):
    game = "banque"

    # Finding a banker

    def bid(self, seat, amount, open_bank=False):
        self.perform(
            lambda session: banque.bid(
                session, self.who(seat), EUR.parse(amount), open_bank=open_bank
            )
        )

    def close_auction(self):
        self.perform(banque.close_auction)

    def win_auction(self, seat, amount, open_bank=False):
        self.bid(seat, amount, open_bank)
        self.close_auction()

    # A coup

    def stake(self, seat, amount, spot=None, coup=None):
        """With no spot, on the seat's own side."""
        super().stake(seat, amount, spot or ("right" if seat <= 5 else "left"), coup)

    # What there is to see

    def waits_for(self):
        turn = self.turn()
        return turn.action, turn.customer

    def seats(self):
        return {patron.customer: patron.seat for patron in self.table.patrons.values()}

    def holders(self):
        """Who has the right's cards, and who the left's."""
        return self.holder("right"), self.holder("left")
