"""Money: an integer of minor units inside, a decimal string outside, never a float."""

import re
from dataclasses import dataclass
from decimal import Decimal

from .refusal import BadInput

#: The largest single amount in minor units. It leaves sums far inside PostgreSQL's bigint.
MAX_AMOUNT = 10**14

_DECIMAL = re.compile(r"(-?)([0-9]{1,30})(?:\.([0-9]{1,30}))?")


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    digits: int

    def parse(self, text: str, *, least: int = 1) -> int:
        """Read a decimal string exactly. ``least`` is the smallest amount allowed."""
        match = _DECIMAL.fullmatch(text)
        if not match:
            raise BadInput("bad_amount", f"{text[:40]!r} is not an amount; write it like 1250.00")
        sign, whole, fraction = match[1], match[2], (match[3] or "").rstrip("0")
        if len(fraction) > self.digits:
            raise BadInput(
                "bad_amount", f"{text} is finer than {self.code}'s smallest unit, {self.plain(1)}"
            )
        amount = int(sign + whole + fraction.ljust(self.digits, "0"))
        if not least <= amount <= MAX_AMOUNT:
            raise BadInput(
                "bad_amount",
                f"{text} is not between {self.show(least)} and {self.show(MAX_AMOUNT)}",
            )
        return amount

    def plain(self, amount: int) -> str:
        """For programs: ``-1250.00``."""
        return self._write(amount, "d")

    def show(self, amount: int) -> str:
        """For people: ``-1,250.00``."""
        return self._write(amount, ",d")

    def _write(self, amount: int, style: str) -> str:
        whole, fraction = divmod(abs(amount), 10**self.digits)
        text = ("-" if amount < 0 else "") + format(whole, style)
        return f"{text}.{fraction:0{self.digits}d}" if self.digits else text


def percent_rounded_up(amount: int, percent: Decimal, step: int) -> int:
    """A commission: rounded up to a multiple of ``step``, and never above ``amount``."""
    top, bottom = percent.as_integer_ratio()
    return min(amount, -(-amount * top // (100 * bottom * step)) * step)


def percent_to_nearest(amount: int, percent: Decimal, step: int) -> int:
    """A cagnotte: rounded to the nearest ``step``, halves up, and never above ``amount``."""
    top, bottom = percent.as_integer_ratio()
    divisor = 100 * bottom * step
    return min(amount, (2 * amount * top + divisor) // (2 * divisor) * step)
