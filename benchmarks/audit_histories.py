"""The time and memory of `croupier audit` on each vendor's history, start-up included.

    python benchmarks/audit_histories.py [BETS [FILE…]]

Each history repeats the sound rounds of a file in tests/cases/histories, under new ids.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from croupier.interfaces.hand_logs.hand_log import audit_log

CASES = Path(__file__).parents[1] / "tests" / "cases" / "histories"
#: By file: the keys that lead to its records, and the fields that must differ in each copy.
HISTORIES: dict[str, tuple[list[Any], list[str]]] = {
    "evolution.json": (["data", 0, "games"], ["id"]),
    "pragmatic.json": (["gameResult"], ["gameId"]),
    "dreamgaming.json": (["list"], ["id", "ext", "shoeId"]),
    "wm.json": (["result"], ["betId", "round"]),
    "allbet.json": (["histories"], ["betNum", "gameRoundId"]),
    "sexy.json": (["transactions"], ["platformTxId", "roundId"]),
    "ezugi.json": (["data"], ["ID", "RoundID"]),
    "sagaming.json": (["UserBetItemList", "UserBetItem"], ["BetID", "GameID", "Set"]),
}


def as_xml(name: str, value: Any) -> str:
    if isinstance(value, dict):
        value = "".join(as_xml(*field) for field in value.items())
    return f"<{name}>{value}</{name}>"


def write(path: Path, size: int) -> tuple[int, int]:
    """Writes at least so many bets, or coups where there are no bets. Gives both counts."""
    keys, ids = HISTORIES[f"{path.stem}.json"]
    records = json.loads((CASES / f"{path.stem}.json").read_bytes())
    for key in keys:
        records = records[key]
    records = [each for each in records if not audit_log(json.dumps(each).encode(), "")["findings"]]
    one = audit_log(json.dumps(records).encode(), "")
    copies = -(-size // (one["wagers"] or one["coups"]))
    is_xml = path.suffix == ".xml"
    with path.open("w", encoding="utf-8") as out:
        out.write("<UserBetItemList>" if is_xml else '{"data": [')
        for copy in range(copies):
            renamed = [each | {key: f"{copy}.{each[key]}" for key in ids} for each in records]
            if is_xml:
                out.writelines(as_xml("UserBetItem", each) for each in renamed)
            else:
                out.write("," * bool(copy) + json.dumps(renamed, ensure_ascii=False)[1:-1])
        out.write("</UserBetItemList>" if is_xml else "]}")
    return copies * one["coups"], copies * one["wagers"]


def measure(path: Path, coups: int, bets: int) -> str:
    program = str(Path(sys.executable).with_name("croupier"))
    start = time.monotonic()
    with subprocess.Popen([program, "audit", path, "--format=json"], stdout=subprocess.PIPE) as run:
        result = json.load(run.stdout)  # type: ignore[arg-type]
        used = os.wait4(run.pid, 0)[2]
    if (result["coups"], result["wagers"], result["findings"]) != (coups, bets, []):
        sys.exit(f"{path.name} was misread")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (
        f"{path.name:<17} {path.stat().st_size / 1e6:4.0f} MB {coups:>8,} coups {bets:>8,} bets "
        f"{used.ru_utime + used.ru_stime:5.1f} s CPU {time.monotonic() - start:5.1f} s elapsed "
        f"{peak / 1e6:4.0f} MB at peak"
    )


def main() -> None:
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    for name in sys.argv[2:] or [*HISTORIES, "sagaming.xml"]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            print(measure(path, *write(path, size)), flush=True)


if __name__ == "__main__":
    main()
