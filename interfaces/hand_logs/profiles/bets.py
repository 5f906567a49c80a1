"""A record's bets, read as a profile says."""

from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, cast, get_args

from ....application.hand_logs.entries import PLACES, Wager
from ....application.hand_logs.wagers import plain_amount
from ....domain.cards import total
from ....domain.games.punto_banco.rules import PuntoSpot
from ...spreadsheets.amounts import Amounts
from ...spreadsheets.sheet import Number, quoted
from ..words import Vocabulary
from . import profile
from .conditions import condition
from .coups import Result
from .paths import Getter, Misfit, getter, opened, text, whole

_UNIT: int = 10**PLACES


class Bet(NamedTuple):
    id: str
    #: The vendor's code for the spot.
    code: str
    stake: int
    net: int
    #: None for a spot that the profile does not name.
    spot: PuntoSpot | None
    no_commission: bool

    def wager(self) -> Wager | None:
        return self.spot and Wager(self.spot, self.stake, self.net, self.no_commission)


class BetReader:
    def __init__(self, bets: profile.Bets, decimal_mark: str | None, words: Vocabulary) -> None:
        self._profile, self._own = bets, lru_cache(1_000)(words.own)
        self.id, self.customer = getter(bets.id), getter(bets.customer)
        self.currency, self._each = getter(bets.currency), getter(bets.each)
        self._spot, self._stake, self._paid = map(getter, (bets.spot, bets.stake, bets.paid))
        self._stakes, self._payments = getter(bets.stakes), getter(bets.payments)
        self._total_stake, self._total_paid = getter(bets.total_stake), getter(bets.total_paid)
        self._no_commission = condition(bets.no_commission)
        self._spots: dict[str, tuple[PuntoSpot | None, bool]] = {
            code.casefold(): (spot, without)
            for without, spots in ((False, bets.spots), (True, bets.spots_without_commission))
            for spot, codes in spots.items()
            for code in codes
        }
        self._read_amount = lru_cache(10_000, typed=True)(Amounts(decimal_mark or ".").read)

    def read(
        self, holder: dict[str, Any], scope: dict[str, Any], result: Result | None
    ) -> tuple[list[Bet], str]:
        """The bets in ``holder``, and how its totals differ from their sums, if they do.

        ``scope`` also has the fields of the record around it. Amounts never come from there.
        """
        without = self._no_commission(scope)[0]
        if self._profile.stakes:
            return self._by_spot(holder, without, result)
        if self._profile.each and self._each(holder) is None:
            raise Misfit(f"it has no list of bets in {self._profile.each}")
        bets = []
        for bet in objects(self._each, holder) if self._profile.each else [holder]:
            if not (code := whole(text(self._spot(bet)))):
                raise Misfit(f"a bet has no {self._profile.spot}")
            stake = self._amount(self._stake(bet), self._profile.stake)
            paid = self._amount(self._paid(bet), self._profile.paid)
            if stake or paid:
                bets.append(self._bet(text(self.id(bet)), code, stake, paid, without))
        return bets, ""

    def moved_money(self, holder: dict[str, Any]) -> bool:
        """Whether a record that has no result still shows a win or a loss."""
        paid = self._paid(holder) if self._profile.paid else self._total_paid(holder)
        stake = self._stake(holder) if self._profile.paid else self._total_stake(holder)
        amount = self._read_amount(text(paid))
        refund = self._read_amount(text(stake)) if self._profile.paid_includes_stake else 0
        return bool(amount) and amount != refund

    def _by_spot(
        self, holder: dict[str, Any], without: bool, result: Result | None
    ) -> tuple[list[Bet], str]:
        paths = self._profile
        stakes, paid = self._stakes_and_payments(holder)
        total_stake = self._amount_if_given(self._total_stake(holder), paths.total_stake)
        total_paid = self._amount_if_given(self._total_paid(holder), paths.total_paid)
        if paths.paid_includes_stake and result and total_paid not in (None, sum(paid.values())):
            # Stakes that come back on a tie may show only in the total.
            pushed = {
                code: stake
                for code, stake in stakes.items()
                if code not in paid and self._known(code)[0] in ("player", "banker")
            }
            is_tie = total(result.player) == total(result.banker)
            if is_tie and total_paid == sum(paid.values()) + sum(pushed.values()):
                paid |= pushed
        bets, name = [], text(self.id(holder))
        for code in stakes | paid:
            stake = stakes.get(code, 0)
            back = paid.setdefault(code, 0 if paths.paid_includes_stake else -stake)
            if stake or back:
                bets.append(self._bet(name, code, stake, back, without))
        said, added = (total_stake, total_paid), (sum(stakes.values()), sum(paid.values()))
        if said == added:
            return bets, ""
        totals = zip((paths.total_stake, paths.total_paid), said, added, strict=True)
        return bets, "; ".join(
            f"{path} is {plain_amount(given)}, but the spots add up to {plain_amount(due)}"
            for path, given, due in totals
            if given is not None and given != due
        )

    def _stakes_and_payments(self, holder: dict[str, Any]) -> tuple[dict[str, int], dict[str, int]]:
        paths, suffix = self._profile, self._profile.payment_suffix
        stakes = self._amounts(self._stakes(holder), paths.stakes)
        if paths.stakes == paths.payments:
            paid = {c.removesuffix(suffix): stakes.pop(c) for c in [*stakes] if c.endswith(suffix)}
        else:
            paid = self._amounts(self._payments(holder), paths.payments, suffix)
        if not stakes:
            raise Misfit(f"it has no stakes in {paths.stakes}")
        return stakes, paid

    def _known(self, code: str) -> tuple[PuntoSpot | None, bool]:
        if known := self._spots.get(code.casefold()):
            return known
        own = self._own(code)
        return cast(PuntoSpot, own) if own in get_args(PuntoSpot) else None, False

    def _bet(self, name: str, code: str, stake: int, paid: int, without: bool) -> Bet:
        if stake < 0:
            raise Misfit(f"the stake on {quoted(code)} is negative")
        spot, never_commission = self._known(code)
        net = paid - stake if self._profile.paid_includes_stake else paid
        return Bet(name, code, stake, net, spot, without or never_commission)

    def _amounts(self, value: Any, path: str | None, suffix: str = "") -> dict[str, int]:
        by_spot = value if type(value) is dict else opened(value) or {}
        if type(by_spot) is not dict:
            raise Misfit(f"{path} does not give an amount for each spot")
        amounts = {}
        for code, given in by_spot.items():
            if (amount := self._amount_if_given(given, f"{path}.{code[:50]}")) is not None:
                amounts[code.removesuffix(suffix)] = amount
        return amounts

    def _amount(self, value: Any, path: str | None) -> int:
        if (amount := self._amount_if_given(value, path)) is None:
            raise Misfit(f"a bet has no {path}")
        return amount

    def _amount_if_given(self, value: Any, path: str | None) -> int | None:
        if type(value) is int and abs(value) < 10**15:
            return value * _UNIT
        if type(value) is Decimal and value.is_finite() and value.adjusted() < 15:
            return round(value * _UNIT)
        if not (said := text(value)):
            return None
        amount = self._read_amount(said if type(value) is str else Number(said))
        if amount is None:
            raise Misfit(f"{path} is {quoted(said)}, which is not an amount")
        return amount


def objects(get: Getter, holder: dict[str, Any]) -> list[dict[str, Any]]:
    """A list of objects. XML writes a list of one as the object alone."""
    value = opened(get(holder)) or []
    items: list[Any] = [opened(item) for item in value] if type(value) is list else [value]
    if any(type(item) is not dict for item in items):
        raise Misfit("it has a single value where a list of bets or customers belongs")
    return items
