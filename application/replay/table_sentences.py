"""Sentences for the events that every game shares."""

from ...domain.cards import burn_count, total
from ...domain.table import coup_events as coup
from ...domain.table import floor_events as room
from ...domain.table import shoe_events as shoe
from ...domain.table.coups import spot_name
from ...domain.table.state import Hand
from . import (
    banked_sentences,
    dealing_error_sentences,  # noqa: F401  (It fills SENTENCES.)
    punto_sentences,
)
from .scene import Scene, Telling, tells, words

#: The words that explain a card, a result or a payment, by game and edition. Any other edition is
#: told without them, because they state rules that it may have changed.
_REASONS = {
    ("punto_banco", 1): punto_sentences,
    ("chemin_de_fer", 1): banked_sentences,
    ("banque", 1): banked_sentences,
}

_RETURNS = {
    "taken_back": "was taken back",
    "won": "won, and goes back to the stack",
    "push": "is a push, and returns",
    "suspended": "returns, because the table is suspended",
    "stood": "returns, because the customer has left",
    "excluded": "returns, because the customer is excluded",
    "table_closed": "returns, because the table is closing",
    "void": "returns, because the coup is void",
    "banco": "returns, because a banco displaces it",
    "above_bank": "comes off, because the bank does not cover it",
    "bystander": "comes off, because a bystander has only what the seated leave",
    "exposed_card": "returns, because a card was exposed and the coup takes no bets",
}
_ACQUISITIONS = {
    "table_opened": "The table has opened",
    "rotation": "Theirs is the first seat in the rotation that would take it",
    "suite": "La suite: they are the first in order to stake the same amount",
    "auction": "Theirs is the best bid that is in its bidder's stack",
    "first_name": "They are the first on the list to accept it",
    "succession": "They are the first in order of play to stake the same amount",
}
_ENDINGS = {
    "table_closed": "the table is closing",
    "lost": "the bank has fallen",
    "passed": "the banker has passed it",
    "retired": "the banker has retired",
    "shoe_ended": "the shoe has ended",
    "stood": "the banker has left",
    "excluded": "the banker is excluded",
}
_VOIDS = {
    "supervisor": "by the supervisor",
    "forbidden_draw": "by the house rule on forbidden draws",
    "out_of_cards": "because the shoe has run out",
    "shoe_retired": "because the shoe is being retired",
    "table_closed": "because the table is closing",
    "bank_withdrawn": "because the banker has withdrawn before the close",
    "history_lost": "because events were lost in a restore, and its cards may have been seen",
}


@tells(room.TableOpened, room.RulesChanged)
def _rules(e: room.RulesChanged, s: Scene) -> Telling:
    what = "The table opens for" if isinstance(e, room.TableOpened) else "The rules change:"
    return f"{what} {words(e.rules.game)}, preset {e.rules.preset}."


@tells(room.StaffAssigned)
def _assigned(e: room.StaffAssigned, s: Scene) -> Telling:
    return f"{s.person(e.staff)} takes over as {e.post}."


@tells(room.StaffRelieved)
def _relieved(e: room.StaffRelieved, s: Scene) -> Telling:
    return f"{s.person(e.staff)} is relieved as {e.post}."


@tells(room.TableSuspended)
def _suspended(e: room.TableSuspended, s: Scene) -> Telling:
    return f"The table is suspended.{s.reason(e.reason)}", "Bets and calls not yet closed lapse"


@tells(room.TimersSet)
def _timed(e: room.TimersSet, s: Scene) -> Telling:
    if e.timers is None:
        return "The timers are turned off."
    return f"Timers allow {e.timers.betting} s for bets and {e.timers.decision} s for a decision."


@tells(room.TableResumed)
def _resumed(e: room.TableResumed, s: Scene) -> Telling:
    return "The table resumes."


@tells(room.ClosingBegun)
def _closing(e: room.ClosingBegun, s: Scene) -> Telling:
    return "The table begins to close."


@tells(room.TableClosed)
def _closed(e: room.TableClosed, s: Scene) -> Telling:
    return "The table is closed."


@tells(room.CustomerJoined)
def _joined(e: room.CustomerJoined, s: Scene) -> Telling:
    if e.seat is None:
        return f"{e.customer} comes as a bystander."
    return f"{e.customer} {'draws' if e.by_lot else 'takes'} seat {e.seat}."


@tells(room.CustomerDeparted)
def _departed(e: room.CustomerDeparted, s: Scene) -> Telling:
    how = {"stood": "stands up", "excluded": "is excluded", "table_closed": "must leave"}
    return f"{e.customer} {how[s.cause(e.cause)]}."


@tells(room.CustomerLeft)
def _left(e: room.CustomerLeft, s: Scene) -> Telling:
    return f"{e.customer} has nothing left at the table."


@tells(room.BoughtIn, room.CashedOut)
def _stack_moved(e: room.BoughtIn | room.CashedOut, s: Scene) -> Telling:
    verb = "buys in for" if isinstance(e, room.BoughtIn) else "cashes out"
    return f"{e.customer} {verb} {s.sum(e.amount)}."


@tells(room.TenureBegun)
def _tenure_begun(e: room.TenureBegun, s: Scene) -> Telling:
    if e.seat is None:
        return "The house takes the bank."
    text = f"{e.banker}, in seat {e.seat}, takes {'an open' if e.open_bank else 'the'} bank."
    resumes = f"When it falls, the rotation goes on after seat {e.resumes_after}"
    return text, _ACQUISITIONS[e.acquired_by], *([resumes] if e.resumes_after else [])


@tells(room.TenureEnded)
def _tenure_ended(e: room.TenureEnded, s: Scene) -> Telling:
    return f"Tenure {e.tenure} ends: {_ENDINGS[s.cause(e.ended_by)]}."


@tells(room.BankStaked, room.BankFilled, room.CreditSent, room.BankReturned)
def _bank_moved(e: room.IntoBank | room.OutOfBank, s: Scene) -> Telling:
    way = "goes into the bank from" if isinstance(e, room.IntoBank) else "goes from the bank to"
    source = f"{e.customer}'s stack" if e.customer else "the vault"
    slip = f", slip {e.reference}" if e.reference else ""
    return f"{s.sum(e.amount)} {way} {source} ({words(e.kind)}{slip})."


@tells(room.FillReversed, room.CreditReversed)
def _bank_move_reversed(e: room.FillReversed | room.CreditReversed, s: Scene) -> Telling:
    what, way = ("Fill", "vault") if isinstance(e, room.FillReversed) else ("Credit", "bank")
    return f"{what} {e.reference} was keyed in error: {s.sum(e.amount)} goes back to the {way}."


@tells(shoe.ShoeShuffled)
def _shuffled(e: shoe.ShoeShuffled, s: Scene) -> Telling:
    return f"Shoe {e.shoe} is shuffled, with {e.decks} decks.", f"Commitment {e.commitment}"


@tells(shoe.ShoeLoaded)
def _loaded(e: shoe.ShoeLoaded, s: Scene) -> Telling:
    cards = f"the cards of shoe {e.reuses}" if e.reuses else f"{e.decks} decks"
    return f"Physical shoe {e.shoe} is loaded with {cards}, serial {e.serial} ({e.shuffled_by})."


@tells(shoe.ShoeCut)
def _cut(e: shoe.ShoeCut, s: Scene) -> Telling:
    return f"{e.customer or 'The dealer'} cuts {e.cards} cards."


@tells(shoe.CardBurned)
def _burned(e: shoe.CardBurned, s: Scene) -> Telling:
    if e.reason:
        card = e.card or "an unseen card"
        return f"Position {e.position}: {card} is burned as a misdeal.{s.reason(e.reason)}"
    if e.card:
        return f"Position {e.position}: {e.card} is shown, so {burn_count(e.card)} more are burned."
    return f"Position {e.position}: burned unseen."


@tells(shoe.CardDealt)
def _dealt(e: shoe.CardDealt, s: Scene) -> Telling:
    read = f" ({e.entry})" if e.entry else ""
    text = f"Position {e.position}: {e.card or 'a card face down'} to {e.hand.title()}{read}."
    flag = ("The decks cannot hold another copy of this card",) if e.impossible else ()
    reasons = _REASONS.get((s.rules.game, s.rules.edition))
    return text + _total(e.hand, s), *(reasons.why_dealt(e, s) if reasons else ()), *flag


@tells(shoe.CardShown)
def _shown(e: shoe.CardShown, s: Scene) -> Telling:
    return (
        f"Position {e.position}: {e.hand.title()}'s card is shown as {e.card}.{_total(e.hand, s)}"
    )


def _total(hand: Hand, s: Scene) -> str:
    play = s.table.live_coup
    cards = play.showing(hand)
    whole = len(cards) > 1 and len(cards) == len(play.hand(hand))
    return f" {hand.title()} has {total(cards)}." if whole else ""


@tells(shoe.CutCardReached)
def _cut_card(e: shoe.CutCardReached, s: Scene) -> Telling:
    return f"The cut card comes out: coup {e.last_coup} is the shoe's last."


@tells(shoe.ShoeRetired)
def _retired(e: shoe.ShoeRetired, s: Scene) -> Telling:
    if e.cause == "seed_lost":
        lost = "Its seed cannot be opened, so its shuffle cannot be proved"
        return f"Shoe {e.shoe} is abandoned. {lost}.{s.reason(e.reason)}"
    text = f"Shoe {e.shoe} is retired ({words(e.cause)}).{s.reason(e.reason)}"
    return (text, f"Seed {e.seed}") if e.seed else text


@tells(coup.CoupOpened)
def _opened(e: coup.CoupOpened, s: Scene) -> Telling:
    banker = "The house" if e.banker_seat is None else f"{e.banker}, in seat {e.banker_seat},"
    riding = (
        f"{place.customer}'s {s.sum(stake)} rides from the coup before"
        for place in e.places
        for stake in place.stakes.values()
    )
    return f"Coup {e.coup} opens. {banker} banks {s.sum(e.bank)}.", *riding


@tells(coup.BetPlaced)
def _bet(e: coup.BetPlaced, s: Scene) -> Telling:
    text = f"{e.customer} bets {s.sum(e.amount)} on {spot_name(e.spot)}."
    return text, s.timing(e.received, e.coup)


@tells(coup.BetRefused)
def _refused(e: coup.BetRefused, s: Scene) -> Telling:
    other = "" if e.coup == s.coup else f" for {e.coup}"
    bet = f"{e.customer}'s bet of {s.sum(e.amount)} on {spot_name(e.spot)}{other}"
    return f"{bet} is refused: {words(e.code)}.", s.timing(e.received, e.coup)


@tells(coup.StakeReturned)
def _returned(e: coup.StakeReturned, s: Scene) -> Telling:
    text = f"{e.customer}'s {s.sum(e.amount)} on {spot_name(e.spot)} {_RETURNS[s.cause(e.cause)]}."
    if e.cause not in ("above_bank", "bystander"):
        return text
    kept = s.table.patrons[e.customer].stakes.get(e.spot, 0)
    rule = (
        f"The bank of {s.sum(s.table.bank.balance)} covers stakes in order of play, and the excess "
        f"comes off in reverse: {s.sum(kept)} of their {s.sum(kept + e.amount)} plays"
    )
    return text, rule, *banked_sentences.order_of_play(s)


@tells(coup.BetsClosed)
def _bets_closed(e: coup.BetsClosed, s: Scene) -> Telling:
    return f"No more bets. Dealer: {s.person(e.dealer)}. Supervisor: {s.person(e.supervisor)}."


@tells(coup.HandAssigned)
def _hand_assigned(e: coup.HandAssigned, s: Scene) -> Telling:
    why = {
        "largest_stake": "The largest stake holds the cards, the earlier in order among equals",
        "holds_shoe": "They hold the shoe",
        "no_stake": "Nobody who may hold them has a stake",
        "banco": "A banco caller holds the cards",
        "in_turn": "It is their seat's turn on that side",
        "banker": "They hold the bank",
        "no_holder": "Nobody holds the shoe"
        if e.hand == "banker"
        else "No seat on that side has a stake on it",
    }
    return f"{e.hand.title()}'s cards go to {e.customer or 'the dealer'}.", why[e.because]


@tells(coup.CoupDecided)
def _decided(e: coup.CoupDecided, s: Scene) -> Telling:
    verbs = {"win": "beats", "lose": "loses to", "tie": "ties with"}
    results = (
        f"{hand.title()}'s {e.totals[hand]} {verbs[result]} Banker's {e.totals['banker']}."
        for hand, result in e.results.items()
    )
    reasons = _REASONS.get((s.rules.game, s.rules.edition))
    return " ".join(results), *(reasons.why_decided(s) if reasons else ())


@tells(coup.StakeLost)
def _lost(e: coup.StakeLost, s: Scene) -> Telling:
    return f"{e.customer}'s {s.sum(e.amount)} on {spot_name(e.spot)} loses, and goes to the bank."


@tells(coup.WinningsPaid)
def _paid(e: coup.WinningsPaid, s: Scene) -> Telling:
    text = f"The bank pays {e.customer} {s.sum(e.amount)} on {spot_name(e.spot)}."
    reasons = _REASONS.get((s.rules.game, s.rules.edition))
    return (text, reasons.why_paid(e, s)) if reasons else text


@tells(coup.CoupSettled)
def _settled(e: coup.CoupSettled, s: Scene) -> Telling:
    return f"Settled. The bank goes from {s.sum(e.bank_before)} to {s.sum(e.bank_after)}."


@tells(coup.VoidDeclared)
def _void(e: coup.VoidDeclared, s: Scene) -> Telling:
    return f"The coup is declared void {_VOIDS[e.cause]}.{s.reason(e.reason)}"


@tells(coup.CoupVoided)
def _voided(e: coup.CoupVoided, s: Scene) -> Telling:
    return "The coup ends with no result."
