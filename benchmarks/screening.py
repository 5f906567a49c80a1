"""Screening against a large register: its speed, misses and false matches, on invented names.

python benchmarks/screening.py [ENTRIES]
"""

import random
import sys
from collections.abc import Callable
from datetime import date, timedelta
from statistics import quantiles
from time import perf_counter

from croupier.application import commands as c
from croupier.application.exclusion.matching import People, Person
from croupier.application.simulation.bench import throwaway
from croupier.infrastructure.settings import Settings

_TRIALS, _STRANGERS, _OPENINGS = 2000, 20_000, 200
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
chance = random.Random(1)


def _word() -> str:
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))).title()


_GIVEN, _FAMILY = [_word() for _ in range(500)], [_word() for _ in range(5000)]


def invented(count: int) -> list[Person]:
    """As in life, a few names are very common: the nth is drawn in proportion to 1/(n + 10)."""
    given, family = (
        chance.choices(names, [1 / (n + 10) for n in range(len(names))], k=count)
        for names in (_GIVEN, _FAMILY)
    )
    days = [date(1940, 1, 1) + timedelta(days=chance.randrange(60 * 365)) for _ in range(count)]
    return [
        Person("", "", (f"{first} {last}",), born.isoformat())
        for first, last, born in zip(given, family, days, strict=True)
    ]


def slip(text: str) -> str:
    """One letter wrong, missing or extra, or two changed over."""
    at, letter = chance.randrange(len(text) - 1), chance.choice("abcdefghijklmnopqrstuvwxyz")
    one, two = text[at : at + 2]
    return (
        text[:at]
        + chance.choice([letter + two, two, one + letter + two, two + one])
        + text[at + 2 :]
    )


VARIANTS: dict[str, Callable[[str], str]] = {
    "Case, accents and punctuation": lambda n: n.upper().replace("E", "É").replace(" ", "-"),
    "Family name first": lambda name: ", ".join(reversed(name.split())),
    "A middle name added": lambda name: name.replace(" ", f" {_word()} "),
    "One slip": slip,
    "One slip, and family name first": lambda name: slip(" ".join(reversed(name.split()))),
    "Two slips": lambda name: slip(slip(name)),
    "An initial for the given name": lambda name: f"{name[0]}. {name.split()[1]}",
}


def measure_matching(listed: list[Person]) -> None:
    register = People(listed, by_name=True)
    for what, vary in VARIANTS.items():
        missed = 0
        for person in chance.choices(listed, k=_TRIALS):
            keyed = Person("", "", (vary(person.names[0]),), person.birth_date)
            missed += all(found is not person for found, _ in register.like(keyed))
        print(f"{what}: {missed:,} of {_TRIALS:,} missed")
    wrong = sum(any(register.like(stranger)) for stranger in invented(_STRANGERS))
    print(f"Strangers: {wrong:,} of {_STRANGERS:,} matched", flush=True)


def measure_speed(listed: list[Person]) -> None:
    """Each opening is a whole command: checks, screening and the commit."""
    people = [
        {"full_name": one.names[0], "birth_date": one.birth_date, "document": f"L{number:08}"}
        for number, one in enumerate(listed)
    ]
    with throwaway(Settings()) as floor:
        staff = floor.casino.sign_in(floor.hire("compliance", "cashier"))
        for step in ("Importing", "Importing again"):
            began = perf_counter()
            staff.do(c.ImportExclusions(people=people))
            print(f"{step}: {perf_counter() - began:.1f} s", flush=True)
        times = []
        for number, one in enumerate(invented(_OPENINGS)):
            details = {"birth_date": one.birth_date, "document": f"P{number:08}"}
            began = perf_counter()
            staff.do(c.OpenAccount(full_name=one.names[0], **details))
            times.append((perf_counter() - began) * 1000)
    cuts = quantiles(times, n=100)
    print(f"Opening an account: median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f} ms")


if __name__ == "__main__":
    everyone = invented(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
    measure_matching(everyone)
    measure_speed(everyone)
