"""Runs `croupier bench` and textbook.py alternately on one server; prints medians and ratios.

python benchmarks/compare.py postgresql://user@127.0.0.1:5432/scratch [ROUNDS]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

BASELINE = Path(__file__).with_name("textbook.py")
PROGRAM = Path(sys.executable).with_name("croupier")


def figures(name, command, url):
    environment = os.environ | {"CROUPIER_DATABASE_URL": url}
    result = json.loads(
        subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
    )
    for measure, value in result.items():
        for callers, figure in value.items() if isinstance(value, dict) else [("", value)]:
            yield f"{name} {measure} {callers}".strip(), figure


def main(url, rounds="5"):
    found = {}
    for _ in range(int(rounds)):
        for name, command in (
            ("baseline", [sys.executable, BASELINE, url]),
            ("croupier", [PROGRAM, "bench", "--format", "json"]),
        ):
            for measure, figure in figures(name, command, url):
                found.setdefault(measure, []).append(figure)
    middle = {measure: median(runs) for measure, runs in found.items()}
    for measure, runs in found.items():
        print(f"{measure:<46}{middle[measure]:>9,.0f}  {runs}")
    rate, fold = "commands_per_second", middle["baseline fold_events_per_second"]
    best = max(middle[f"baseline {rate} {callers}"] for callers in (1, 8, 64))
    for measure, against, target in (
        (f"{rate} 64", best, 6),
        (f"{rate} 1", middle[f"baseline {rate} 1"], 1.8),
        ("verify_events_per_second", fold, 2.5),
        ("rebuild_events_per_second", fold, 2),
    ):
        ratio = middle[f"croupier {measure}"] / against
        print(f"{measure}: {ratio:.2f} times the baseline, for a target of {target}")


if __name__ == "__main__":
    main(*sys.argv[1:])
