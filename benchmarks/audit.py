"""The CPU time and memory of `croupier audit`: python benchmarks/audit.py [ROWS]…"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import xlsxwriter  # type: ignore[import-untyped]

from croupier.domain.cards import DECK, total
from croupier.domain.games.punto_banco.draws import next_hand

HEADERS = ["shoe", "coup", "player", "banker", "winner", "spot", "stake", "net"]


def honest_rows() -> Iterator[list[object]]:
    dice, coups = random.Random(1), count(1)
    for shoe in count(1):
        cards = dice.sample(DECK * 8, 416)
        while len(cards) > 16:
            hands: dict[str, list[str]] = {"player": [], "banker": []}
            while hand := next_hand(**hands):
                hands[hand].append(cards.pop())
            lead = total(hands["player"]) - total(hands["banker"])
            winner = "Tie" if lead == 0 else "Player" if lead > 0 else "Banker"
            stake = dice.randint(5, 5000)
            net = {"Tie": 0, "Player": stake, "Banker": -stake}[winner]
            yield [shoe, next(coups), *map(" ".join, hands.values()), winner, "Player", stake, net]


def write(path: Path, rows: list[list[object]]) -> None:
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([HEADERS, *rows]):
                sheet.write_row(number, 0, row)
    elif path.suffix == ".json":
        path.write_text(json.dumps([dict(zip(HEADERS, row, strict=True)) for row in rows]))
    else:
        with path.open("w", newline="") as out:
            csv.writer(out).writerows([HEADERS, *rows])


def cpu_seconds(path: Path, coups: int) -> float:
    command = [Path(sys.executable).with_name("croupier"), "audit", path, "--format", "json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = json.loads(subprocess.run(list(map(str, command)), capture_output=True).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if (result["coups"], result["wagers"], result["findings"]) != (coups, coups, []):
        sys.exit(f"{path.name} was misread")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for size in map(int, sys.argv[1:] or ("100000", "200000")):
            rows = list(islice(honest_rows(), size))
            for kind in ("csv", "xlsx", "json"):
                path = Path(folder, f"log.{kind}")
                write(path, rows)
                print(f"{size:>9,} rows  {kind:<5} {cpu_seconds(path, size):5.1f} s", end="")
                peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
                print(f"  at most {peak} MB", flush=True)


if __name__ == "__main__":
    main()
